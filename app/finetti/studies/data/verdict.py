"""The result of weighing a column of observations, and the words for it."""

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit

from finetti.core.wording import belief, counted, either, exponential, number
from finetti.maths.arrays import Floats, Integers
from finetti.maths.data.evidence import Crossings
from finetti.maths.data.goodness_of_fit import SIMULATIONS
from finetti.studies.common import F, G
from finetti.studies.data.dataset import DATA, Dataset
from finetti.studies.data.order_check import FALSE_ALARMS, OrderCheck, p_text
from finetti.studies.data.weighing import ROUNDING
from finetti.studies.learning import paths
from finetti.studies.study import Result, Table, Values

SCALE = replace(paths.SCALE, default="log-odds")
_TEXTS_AT_ONCE = 20_000
# A log Bayes factor this small is rounding in a sum that is really 0.
_EVEN = 1e-12


class Wait(NamedTuple):
    """How many more observations take belief past the threshold, with a chance of one half and of 90%."""

    median: float
    ninety: float


class Cumulative(NamedTuple):
    """The share at or below each value: in the data, and under each law."""

    span: tuple[float, float]
    seen: Floats
    shares: Floats
    grid: Floats
    under_f: Floats
    under_g: Floats


class Finding(NamedTuple):
    title: str
    text: str
    tone: Literal["plain", "f", "g", "alarm", "waiting"] = "plain"


@dataclass(frozen=True, kw_only=True, eq=False)
class Evidence(Result):
    log_ratios: Floats
    # From the prior on.
    log_odds: Floats
    log_bayes_factor: float
    crossings: Crossings
    influential: Integers
    at_ends: int
    band_dates: Floats
    # By truth (f, g), level and date.
    bands: Floats
    log_odds_range: tuple[float, float]
    push_range: tuple[float, float]
    cumulative: Cumulative
    # Each is None until its check is done.
    wait: Wait | None = None
    fit_p: tuple[float, float] | None = None
    order: OrderCheck | None = None

    @property
    def dataset(self) -> Dataset:
        return self.settings[DATA]

    @property
    def steps(self) -> int:
        return self.dataset.size

    def step_label(self, step: int) -> str:
        return f"{step:,} seen" if step else "prior"

    @property
    def favoured(self) -> Literal["f", "g"] | None:
        """By the data alone."""
        return None if abs(self.log_bayes_factor) < _EVEN else "f" if self.log_bayes_factor > 0 else "g"

    @property
    def settled_for(self) -> Literal["f", "g"] | None:
        return None if self.crossings.lasting is None else self._side_at(self.steps)

    @property
    def misfits(self) -> list[str]:
        level = self.settings[FALSE_ALARMS]
        return [name for name, p in zip("fg", self.fit_p or (), strict=False) if p <= level]

    @property
    def doubts(self) -> list[str]:
        """Why the verdict should not be trusted."""
        level, leader = self.settings[FALSE_ALARMS], self.settled_for or self.favoured
        doubts = []
        if len(self.misfits) == 2:
            doubts.append("the data fit neither f nor g")
        elif self.misfits and leader in (None, *self.misfits):
            doubts.append(f"the data do not fit {self.misfits[0]}")
        if self.order and self.order.order_p <= level:
            doubts.append("their order matters" if doubts else "the order of the rows matters")
        if self.order and self.order.groups_p <= level:
            doubts.append("the groups differ")
        return doubts

    def sentence(self, step: int) -> str:
        """The verdict on the whole column, whatever the step."""
        dataset, end = self.dataset, float(self.log_odds[-1])
        asides = [f"{dataset.left_out:,} left out"] * bool(dataset.left_out)
        asides += [f"{self.at_ends:,} at an end, read as rounded"] * bool(self.at_ends)
        subject = counted(dataset.size, "observation") + (f" ({'; '.join(asides)})" if asides else "")
        favour = "favours" if dataset.size == 1 else "favour"
        if self.favoured:
            verdict = f"{subject} {favour} {self.favoured} by {self._odds} to 1"
            if (end > 0) == (self.favoured == "f") or abs(end) < _EVEN:
                settles = f"settles it for {self.settled_for}" if self.settled_for else "does not settle it"
                verdict += f": belief in f is {belief(end)}" + f", which {settles}" * (not self.doubts)
            else:
                verdict += f", too little to overturn the prior: belief in f is {belief(end)}"
        else:
            reason = ", which are one law" if self.settings[F] == self.settings[G] else ""
            verdict = f"{subject} {favour} neither f nor g{reason}: belief in f stays at {belief(end)}"
        if doubts := self.doubts:
            return f"{verdict}. Do not trust that: {either(doubts, 'and')}."
        if not self.order:
            return f"{verdict}. The checks are still running."
        if self.order.floor > self.settings[FALSE_ALARMS]:
            return f"{verdict}. The values are too few, or too alike, to check their order."
        sound = (self.settled_for or self.favoured) if self.misfits else "either"
        return f"{verdict}. The checks find nothing against {sound}."

    def reading(self, step: int) -> str:
        """One step of the path, in two lines."""
        after = f"belief in f: {belief(float(self.log_odds[step]))}"
        return f"{self.dataset.place(step - 1)}: {self.dataset.value_text(step - 1)}\n{after}" if step else after

    def influence(self, index: int) -> str:
        ratio = float(self.log_ratios[index])
        return f"{exponential(abs(ratio))} to 1 for {'f' if ratio > 0 else 'g'}" if ratio else "no push either way"

    def findings(self) -> list[Finding]:
        favoured, first = self.favoured, self.crossings.first
        factor = f"{self._odds} to 1 for {favoured}" if favoured else "1 to 1"
        crossing = self.dataset.place(first - 1) if first else "from the prior on" if self.settled_for else "never"
        dataset = self.dataset
        # Longer row numbers have commas of their own, and would not read as a list.
        most = self.influential[: 3 if (dataset.rows[self.influential] < 1000).all() else 1]
        rows = ("rows " if len(most) > 1 else "row ") + either([f"{row:,}" for row in dataset.rows[most]], "and")
        return [
            Finding(
                "Observations", f"{dataset.size:,}" + f", and {dataset.left_out:,} left out" * bool(dataset.left_out)
            ),
            Finding("Bayes factor", factor, favoured or "plain"),
            Finding(f"First sure of {self._side_at(first)}" if first else "First sure", crossing),
            self._outlook(),
            Finding("Reversing prior in f", self._reversal()),
            Finding("Most influential", rows if len(most) else "none"),
            *(self._fit(name) for name in "fg"),
            *self._order_findings(),
        ]

    def _outlook(self) -> Finding:
        if (since := self.crossings.lasting) is not None:
            return Finding(f"Sure of {self.settled_for} since", self.dataset.place(since - 1) if since else "the prior")
        title, wait = "More to settle it", self.wait
        if wait is None:
            return Finding(title, "working…", "waiting")
        if math.isnan(wait.median):
            return Finding(title, "out of the method’s reach")
        if math.isinf(wait.ninety):
            return Finding(title, "no number would")
        return Finding(title, f"about {number(wait.median)} (90% within {number(wait.ninety)})")

    def _reversal(self) -> str:
        """The priors at which the other hypothesis would end as the likelier."""
        side = "either side of" if abs(self.log_odds[-1]) < _EVEN else "below" if self.log_odds[-1] > 0 else "above"
        return f"{side} {belief(-self.log_bayes_factor)}"

    def _fit(self, name: str) -> Finding:
        title = f"Fit to {name}"
        if self.fit_p is None:
            return Finding(title, "checking…", "waiting")
        p = p_text(self.fit_p[name == "g"], SIMULATIONS)
        if name not in self.misfits:
            return Finding(title, f"no alarm, {p}")
        expected = len(self.misfits) == 1 and name != (self.settled_for or self.favoured)
        return Finding(title, f"does not fit, {p}", "plain" if expected else "alarm")

    def _order_findings(self) -> list[Finding]:
        order, level = self.order, self.settings[FALSE_ALARMS]
        if order is None:
            return [Finding("Order", "checking…", "waiting")]

        def finding(title: str, p: float, alarm: str) -> Finding:
            shown = p_text(p, order.draws)
            return Finding(title, f"{alarm}, {shown}", "alarm") if p <= level else Finding(title, f"no alarm, {shown}")

        first = (
            Finding("Order", "cannot be tested") if order.floor > level else finding("Order", order.order_p, "matters")
        )
        return [first] if math.isnan(order.groups_p) else [first, finding("Groups", order.groups_p, "differ")]

    @property
    def _odds(self) -> str:
        """The Bayes factor for the favoured side, never rounded to 1."""
        size = abs(self.log_bayes_factor)
        return exponential(size, 2 if size > 15 else 3 if size > 0.01 else 2 - math.floor(math.log10(size)))

    def _side_at(self, step: int) -> Literal["f", "g"]:
        return "f" if self.log_odds[step] > 0 else "g"

    def _row_at(self, step: int | None) -> int | None:
        return int(self.dataset.rows[step - 1]) if step else None

    def values(self) -> Values:
        dataset, order, first = self.dataset, self.order, self.crossings.first
        (fit_f, fit_g), level = self.fit_p or (None, None), self.settings[FALSE_ALARMS]
        return {
            "verdict": self.sentence(self.steps),
            "n": dataset.size,
            "left_out": dataset.left_out,
            "note": dataset.note or None,
            "success": dataset.labels and dataset.labels[1],
            "at_ends": self.at_ends,
            "log_bayes_factor": self.log_bayes_factor,
            "favoured": self.favoured,
            "log_odds": float(self.log_odds[-1]),
            "belief": float(expit(self.log_odds[-1])),
            "settled_for": self.settled_for,
            "first_crossing_row": self._row_at(first),
            "first_crossing_for": self._side_at(first) if first else None,
            "settled_since_row": self._row_at(self.crossings.lasting),
            "influential_rows": dataset.rows[self.influential].tolist(),
            "reversing_prior": float(expit(-self.log_bayes_factor)),
            "reversing_prior_log_odds": -self.log_bayes_factor,
            "more_observations": self.wait and self.wait.median,
            "more_observations_90": self.wait and self.wait.ninety,
            "fit_p_f": fit_f,
            "fit_p_g": fit_g,
            "fits_neither": self.fit_p and len(self.misfits) == 2,
            "runs_z": order and order.runs.z,
            "order_p": order and order.order_p,
            "order_matters": order and order.order_p <= level,
            "groups_p": order and order.groups_p,
        }

    def table(self) -> Table:
        """One line for each observation."""
        dataset = self.dataset
        table: Table = {"observation": np.arange(1, dataset.size + 1), "row": dataset.rows}
        if order := dataset.order:
            pieces = (slice(start, start + _TEXTS_AT_ONCE) for start in range(0, dataset.size, _TEXTS_AT_ONCE))
            table["order"] = [text for piece in pieces for text in order.texts(piece)] if order.dates else order.values
        if dataset.groups:
            table["group"] = np.array(dataset.groups.names, dtype=object)[dataset.groups.codes]
        if dataset.labels:
            table["label"] = np.array(dataset.labels, dtype=object)[dataset.values.astype(int)]
        after = self.log_odds[1:]
        return table | {
            "value": dataset.values,
            "log_ratio": self.log_ratios,
            "log_odds": after,
            "belief": expit(after),
        }

    def remarks(self) -> list[str]:
        """What was done to the data on the way in."""
        dataset = self.dataset
        remarks = [dataset.note] * bool(dataset.note)
        if self.at_ends:
            step = number(self.settings[ROUNDING])
            remarks.append(f"{counted(self.at_ends, 'value')} at an end, read as rounded to {step}.")
        return remarks
