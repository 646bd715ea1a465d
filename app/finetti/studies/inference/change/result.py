"""Change's result. The transport stops at each edge, and its last step is the view with hindsight."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from finetti.core.wording import counted
from finetti.maths.arrays import Flags, Floats, Integers, floats
from finetti.studies.data.dataset import DATA
from finetti.studies.inference.change import sentences
from finetti.studies.inference.change.analysis import Analysis, Outline
from finetti.studies.inference.change.summary import Summary, date_of
from finetti.studies.inference.result import InferenceResult
from finetti.studies.inference.settings import FIRST, MODEL, SOURCE
from finetti.studies.study import Table, Values

_CARRIED = "the series that nature drew"


class Dots(NamedTuple):
    """Observation i stands at i, counted from 1."""

    places: Floats
    heights: Floats
    outlying: Flags
    rows_each: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Series(InferenceResult):
    """The rows alone. A long series is shown so while its changes are looked for."""

    # Nature's θ for each draw.
    truth: Floats | None

    @property
    def steps(self) -> int:
        return 0

    @property
    def outliers(self) -> Integers:
        return np.arange(0)

    def sentence(self, step: int) -> str:
        return f"Looking for changes in {counted(self.sample.size, 'observation')}…"

    def values(self) -> Values:
        return self.counts()

    def table(self) -> Table:
        return self.observations()

    def dots(self, first: int, stop: int, most: int) -> Dots:
        """Each row's value, share or rate; or if there are too many, those of even blocks, without the outliers."""
        sample, outliers = self.sample, self.outliers
        values, sizes = sample.dataset.values[first:stop], sample.sizes[first:stop]
        outlying = np.zeros(stop - first, dtype=bool)
        outlying[outliers[(outliers >= first) & (outliers < stop)] - first] = True
        width = 1 if stop - first <= most else math.ceil(2 * (stop - first) / most)
        firsts = np.linspace(0, stop - first, (stop - first) // width, endpoint=False).astype(np.int64)
        weights = sample.repeats[first:stop] * (~outlying | (width == 1))
        with np.errstate(invalid="ignore"):
            heights = np.add.reduceat(values * weights, firsts) / np.add.reduceat(sizes * weights, firsts)
        middles = first + (firsts + 1 + np.append(firsts[1:], stop - first)) / 2
        return Dots(middles, heights, outlying[firsts] & (width == 1), width)


@dataclass(frozen=True, kw_only=True, eq=False)
class Outlined(Series):
    """With the level and the chances of a change, which are final. The bands and the verdict are to come."""

    outline: Outline

    @property
    def outliers(self) -> Integers:
        return self.outline.outliers

    @property
    def steps(self) -> int:
        return len(self.outline.edges) - 1

    def step_label(self, step: int) -> str:
        return date_of(self.sample, self.outline.edges[min(step, self.steps)] - 1) if step else "prior"

    @property
    def chance_so_far(self) -> Floats:
        """Of any change, at each edge, given only the rows before it."""
        return 1 - self.outline.count_laws[:, 0]

    def chances_within(self, gaps: Integers, step: int) -> Floats:
        """The changes expected from each of `gaps` up to the next, as of a step."""
        outline = self.outline
        latest = max(int(np.searchsorted(outline.dates, step, side="right")) - 1, 0)
        before = np.arange(1, self.steps) < outline.dates[latest]
        return self._within(gaps, outline.chances_by_date[latest, 1:-1] * before)

    def _within(self, gaps: Integers, chances: Floats) -> Floats:
        edges = self.outline.edges
        # An edge stands for the gaps that are nearest to it.
        so_far = np.interp(gaps - 0.5, (edges[:-1] + edges[1:]) / 2, np.append(0, np.cumsum(chances)))
        return floats(np.minimum(np.diff(so_far), 1))


@dataclass(frozen=True, kw_only=True, eq=False)
class Changes(Outlined):
    summary: Summary

    @property
    def analysis(self) -> Analysis:
        return self.summary.analysis

    def sentence(self, step: int) -> str:
        return sentences.as_it_stood(self.summary, step) if step < self.steps else self._answer

    @cached_property
    def _answer(self) -> str:
        return sentences.with_hindsight(self.summary)

    def report_sections(self) -> dict[str, str]:
        own = {"Findings": sentences.findings(self.summary), "Checks": sentences.checks(self.summary)}
        return super().report_sections() | own

    def values(self) -> Values:
        analysis, changes, stretches = self.analysis, self.summary.changes, self.summary.stretches
        return self.counts() | {
            "p_no_change": analysis.plain.p_no_change,
            "mean_changes": analysis.plain.mean_changes,
            "verdict": analysis.reading.verdict,
            "change_after": [change.after for change in changes],
            "change_after_lower": [change.earliest for change in changes],
            "change_after_upper": [change.latest for change in changes],
            "change_chance": [change.chance for change in changes],
            "stretch_level": stretches.mean.tolist(),
            "stretch_lower": stretches.lower.tolist(),
            "stretch_upper": stretches.upper.tolist(),
            "alarm_at": analysis.edges[analysis.alarms].tolist(),
            "stretch_data_mean": self.summary.plain_means.tolist(),
            "unsettled": len(analysis.reading.unsettled),
            "cycle": analysis.cycle and analysis.cycle.period,
            "outliers": len(self.summary.outliers),
            "dispersion": analysis.dispersion,
            "screened_p_no_change": analysis.screened.p_no_change,
            "screened_mean_changes": analysis.screened.mean_changes,
            "changes_law": analysis.count_laws[-1].tolist(),
            "shuffle_p": analysis.reading.shuffles.level,
            "resolution": analysis.resolution,
        }

    def table(self) -> Table:
        analysis, summary = self.analysis, self.summary
        lasts = analysis.edges[1:] - 1
        kept = np.zeros(self.sample.size, dtype=bool)
        kept[lasts] = True
        table = replace(self, sample=self.sample.part(kept)).observations() | {"observation": lasts + 1}
        return table | {
            "p_change_after": analysis.plain.chances,
            "level": analysis.plain.level,
            "set_aside": np.diff(np.searchsorted(analysis.outliers, analysis.edges)),
            "screened_p_change_after": analysis.screened.chances,
            "screened_level": analysis.screened.level,
            "lower": summary.hindsight.lower,
            "upper": summary.hindsight.upper,
            "level_so_far": summary.as_known.mean,
            "p_change_so_far": self.chance_so_far[1:],
        }

    def plain_chances_within(self, gaps: Integers) -> Floats:
        """With all rows taken at face value."""
        return self._within(gaps, self.analysis.plain.chances[:-1])

    @property
    def would_replace_own_data(self) -> bool:
        """A scene holds one dataset, and the user's stay in it while nature draws."""
        held = self.settings[DATA]
        return self.sample.is_simulated and not held.example and held.source != _CARRIED

    def latest_stretch(self) -> dict[str, object]:
        """The settings that show it in another view. Nature's draws go as data, since nature there keeps one θ."""
        first = int(self.analysis.bounds[-2])
        if not self.sample.is_simulated:
            return {DATA.name: self.dataset, FIRST.name: first + 1}
        draws = replace(self.dataset, source=_CARRIED)
        return {SOURCE.name: "data", DATA.name: draws, MODEL.name: self.sample.model, FIRST.name: first + 1}
