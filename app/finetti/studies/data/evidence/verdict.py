"""The result of weighing a column of observations, and the words for it."""

import math
from dataclasses import dataclass
from typing import Literal

from scipy.special import expit, logit

from finetti.core.wording import belief, counted, either, exponential, number, rounded_belief
from finetti.maths.arrays import Floats, Integers
from finetti.maths.data.belief_path import Crossings
from finetti.maths.data.goodness_of_fit import SIMULATIONS
from finetti.studies.common import F, G
from finetti.studies.data.column import ColumnResult
from finetti.studies.data.evidence.cumulative import Cumulative
from finetti.studies.data.evidence.outlook import Wait
from finetti.studies.data.evidence.settings import ROUNDING
from finetti.studies.data.findings import Finding, order_doubts, order_finding
from finetti.studies.data.order_check import FALSE_ALARMS, OrderCheck, order_obstacle, order_values, p_text
from finetti.studies.learning.paths import THRESHOLD
from finetti.studies.stories import retold
from finetti.studies.study import Table, Values

# A log Bayes factor this small is rounding in a sum that is really 0.
_EVEN = 1e-12


@dataclass(frozen=True, kw_only=True, eq=False)
class Evidence(ColumnResult):
    # The single observations that the rows stand for.
    draws: int
    log_ratios: Floats
    # From the prior on.
    log_odds: Floats
    log_bayes_factor: float
    # Not 0 where each value is weighed by its rounding interval.
    rounding_shift: float
    crossings: Crossings
    influential: Integers
    at_ends: int
    band_dates: Floats
    log_odds_range: tuple[float, float]
    push_range: tuple[float, float]
    cumulative: Cumulative
    # Each is None until it is done. The bands are by truth (f, g), level and date.
    bands: Floats | None = None
    wait: Wait | None = None
    fit_p: tuple[float, float] | None = None
    order: OrderCheck | None = None

    @property
    def sure_log_odds(self) -> float:
        return float(logit(self.settings[THRESHOLD]))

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
        return doubts + order_doubts(self.order, level)

    @retold
    def sentence(self, step: int) -> str:
        """The verdict on the whole column, whatever the step."""
        dataset, end = self.dataset, float(self.log_odds[-1])
        asides = [f"{dataset.left_out:,} left out"] * bool(dataset.left_out)
        if self.rounding_shift:
            asides.append(f"weighed as rounded to {number(self.settings[ROUNDING])}")
        elif self.at_ends:
            asides.append(f"{self.at_ends:,} at an end, read as rounded")
        subject = counted(self.draws, "trial" if dataset.trials else "observation")
        subject += f" ({'; '.join(asides)})" if asides else ""
        favour = "favours" if self.draws == 1 else "favour"
        if self.favoured:
            verdict = f"{subject} {favour} {self.favoured} by {self._odds} to 1"
            if (end > 0) == (self.favoured == "f") or abs(end) < _EVEN:
                settles = f"settles it for {self.settled_for}, if one of the two is true"
                settles = settles if self.settled_for else "does not settle it"
                verdict += f": belief in f is {rounded_belief(end)}" + f", which {settles}" * (not self.doubts)
            else:
                verdict += f", too little to overturn the prior: belief in f is {rounded_belief(end)}"
        else:
            reason = ", which are one law" if self.settings[F] == self.settings[G] else ""
            verdict = f"{subject} {favour} neither f nor g{reason}: belief in f stays at {rounded_belief(end)}"
        if doubts := self.doubts:
            return f"{verdict}. Do not trust that: {either(doubts, 'and')}."
        if self.fit_p is None or not (self.order or order_obstacle(dataset)):
            return f"{verdict}. The checks are still running."
        sound = (self.settled_for or self.favoured) if self.misfits else "either"
        if not self.order:
            return f"{verdict}. The check of fit finds nothing against {sound}; these rows’ order cannot be checked."
        if self.order.floor > self.settings[FALSE_ALARMS]:
            return f"{verdict}. The values are too few, or too alike, to check their order."
        return f"{verdict}. The checks of fit and order find nothing against {sound}."

    def reading(self, step: int) -> str:
        """One step of the path, in two lines."""
        after = f"belief in f: {belief(float(self.log_odds[step]))}"
        return f"{self.observation(step - 1)}\n{after}" if step else after

    def influence(self, index: int) -> str:
        ratio = float(self.log_ratios[index])
        return f"{exponential(abs(ratio))} to 1 for {'f' if ratio > 0 else 'g'}" if ratio else "no push either way"

    def findings(self) -> list[Finding]:
        favoured, first = self.favoured, self.crossings.first
        factor = f"{self._odds} to 1 for {favoured}" if favoured else "1 to 1"
        crossing = self.dataset.place(first - 1) if first else "from the prior on" if self.settled_for else "never"
        left_out = self.dataset.left_out
        return [
            Finding("Observations", f"{self.draws:,}" + f", and {counted(left_out, 'row')} left out" * bool(left_out)),
            Finding("Bayes factor", factor, favoured or "plain"),
            Finding(f"First sure of {self._side_at(first)}" if first else "First sure", crossing),
            self._outlook(),
            Finding("Reversing P(f)" if self.words.f_name else "Reversing prior in f", self._reversal()),
            Finding("Most influential", self._most_influential()),
            *(self._fit(name) for name in "fg"),
            order_finding(self.dataset, self.order, self.settings[FALSE_ALARMS]),
        ]

    def _most_influential(self) -> str:
        rows = self.dataset.rows[self.influential[:3]]
        if not len(rows):
            return "none"
        # Longer row numbers have commas of their own, and would not read as a list.
        if self.dataset.per or len(rows) == 1 or rows.max() >= 1000:
            return self.short_place(int(self.influential[0]))
        return "rows " + either([str(row) for row in rows], "and")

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
        dataset, first = self.dataset, self.crossings.first
        fit_f, fit_g = self.fit_p or (None, None)
        return {
            "verdict": self.sentence(self.steps),
            **self.counts(),
            "n": self.draws,
            "success": dataset.labels and dataset.labels[1],
            "at_ends": self.at_ends,
            "weighed_as_rounded": bool(self.rounding_shift),
            "rounding_shift": self.rounding_shift,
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
            **order_values(self.order, self.settings[FALSE_ALARMS]),
        }

    def table(self) -> Table:
        after = self.log_odds[1:]
        return self.observations() | {"log_ratio": self.log_ratios, "log_odds": after, "belief": expit(after)}

    def remarks(self) -> list[str]:
        """What was done to the data on the way in."""
        remarks, step = [], number(self.settings[ROUNDING])
        if shift := self.rounding_shift:
            moved = f"the log Bayes factor by {number(abs(shift), 2)} toward {'f' if shift > 0 else 'g'}"
            remarks.append(f"Each value counts by the chance of its rounding interval, which moves {moved}.")
        elif self.at_ends:
            remarks.append(f"{counted(self.at_ends, 'value')} at an end, read as rounded to {step}.")
        return remarks + [self.dataset.note] * bool(self.dataset.note)
