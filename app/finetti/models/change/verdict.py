"""What a series shows: changes, a trend, a wander, or nothing that shuffling would not give."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from finetti.models.change.likely import ALARM_CHANCE, Change, likely_changes
from finetti.models.change.posterior import Cuts, find_cuts
from finetti.models.change.screening import Screening
from finetti.models.change.shapes import Shapes, compare_shapes, readings
from finetti.models.change.shuffles import ShuffleTest, shuffle_test
from finetti.models.change.stretches import StretchPrior, stretch_prior
from finetti.models.data import Sums

# IID data of any law pass one of the shuffle tests with a chance of at most about the sum of these.
_LEVEL_P, _SPREAD_P = 0.025, 0.005
# A change is asserted only where the model, too, leaves at most this chance of none.
_DOUBT = 0.25
# Another shape must beat steps by so much to be named in their place, and come within so much to be mentioned.
_BETTER, _NEARLY = 2.0, 2.0
# So many rows at the end can be plainly off the level, and yet too few for the shuffles to bear out.
_MOST_UNSETTLED = 5
Verdict = Literal["change", "trend", "wander", "unsure", "steady"]


@dataclass(frozen=True, eq=False)
class Reading:
    shuffles: ShuffleTest
    verdict: Verdict
    # Empty unless the verdict is "change".
    changes: list[Change]
    # None unless order matters.
    shapes: Shapes | None
    # The rows at the very end that are far off. Only later rows can tell if they are outliers or a change.
    unsettled: tuple[int, ...] = ()

    @property
    def may_be_trend(self) -> bool:
        return (
            self.shapes is not None and self.shapes.trend < min(self.shapes.steps, self.shapes.step_on_trend) + _NEARLY
        )

    @property
    def is_step_on_trend(self) -> bool:
        return self.shapes is not None and self.shapes.step_on_trend < self.shapes.steps - 3 * _BETTER


def screened_cuts(screening: Screening, prior: StretchPrior) -> Cuts:
    """`prior` is that of all the rows. It serves where nothing varies but the outliers."""
    return find_cuts(stretch_prior(screening.rows, screening.dispersion) or prior, screening.rows)


def read_series(rows: Sums, screening: Screening, cuts: Cuts) -> Reading:
    reading = _read_settled(screening.cycle.rows if screening.cycle else rows, screening, cuts)
    latest = np.flatnonzero(readings(rows)[1])[-_MOST_UNSETTLED:]
    unsettled = latest[np.logical_and.accumulate(np.isin(latest, screening.outliers)[::-1])[::-1]]
    if reading.verdict == "unsure" and len(latest):
        since = int(np.searchsorted(cuts.edges, max(latest[0], cuts.edges[-1] / 2)))
        if cuts.starts[-1, since:].sum() >= ALARM_CHANCE:
            unsettled = latest[latest >= cuts.edges[since + cuts.starts[-1, since:].argmax()]]
    verdict = "unsure" if len(unsettled) and reading.verdict == "steady" else reading.verdict
    return replace(reading, verdict=verdict, unsettled=tuple(unsettled.tolist()))


def _read_settled(rows: Sums, screening: Screening, cuts: Cuts) -> Reading:
    # Shuffles are fair only to rows that were not picked by their neighbours, so the outliers stay in.
    shuffles = shuffle_test(rows)
    undecided: Verdict = "steady" if cuts.p_no_change >= 0.5 else "unsure"
    if shuffles.level > _LEVEL_P and shuffles.spread > _SPREAD_P:
        return Reading(shuffles, undecided, [], None)
    changes = likely_changes(cuts, screening.rows) if cuts.p_no_change <= _DOUBT else []
    steps = [change.edge for change in changes if change.aspect == "level"]
    shapes = compare_shapes(screening.rows, cuts.edges[steps])
    rival, with_steps = min(shapes.trend, shapes.wander), min(shapes.steps, shapes.step_on_trend + 2 * _BETTER, 0)
    if cuts.p_no_change <= _DOUBT and shuffles.level <= _LEVEL_P and rival < with_steps - _BETTER:
        return Reading(shuffles, "trend" if rival == shapes.trend else "wander", [], shapes)
    return Reading(shuffles, "change" if changes else undecided, changes, shapes)
