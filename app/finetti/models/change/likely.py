"""The few changes that a sentence can name, and the alarms that would have come as the rows arrived."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit, softmax

from finetti.maths.arrays import Floats, Integers
from finetti.models.change.posterior import Cuts
from finetti.models.change.screening import LONGEST_OUTLIER
from finetti.models.data import Measurements, Sums

ALARM_CHANCE = 0.95
# Measurements either side of a change must differ by so many of their own standard errors.
_LEVEL_ERRORS, _SPREAD_ERRORS = 3.0, 3.5
_MOST_PASSES = 6
# An alarm that the rows do not bear out waits until its stretch is this much longer.
_SECOND_LOOK = 0.1
Aspect = Literal["level", "spread"]


@dataclass(frozen=True, eq=False)
class Change:
    """One cut, given the likely cuts on either side. All three are indices of edges."""

    start: int
    edge: int
    end: int
    # That there is a cut at all.
    chance: float
    # Of where it is, over the edges between `start` and `end`.
    law: Floats
    aspect: Aspect

    def between(self, edges: Integers, level: float) -> tuple[int, int]:
        """The central interval of the number of rows before the change, out to the far side of any wider block."""
        found = np.searchsorted(np.cumsum(self.law)[:-1], [(1 - level) / 2, (1 + level) / 2]) + self.start + 1
        return int(edges[min(found[0], self.edge) - 1]) + 1, int(edges[max(found[1], self.edge) + 1]) - 1


def likely_changes(cuts: Cuts, rows: Sums) -> list[Change]:
    """Starts with two cuts for each one expected. Each then moves to its likeliest place, or goes if it is weak."""
    expected = np.cumsum(cuts.chances[1:-1])
    places = [0, *(np.unique(np.searchsorted(expected, np.arange(0.25, expected[-1], 0.5))) + 1).tolist(), cuts.last]
    for attempt in range(_MOST_PASSES):
        before, changes, kept = places, [], [0]
        for end in before[2:]:
            if change := _best_change(cuts, rows, kept[-1], end, confirm=attempt > 0):
                changes.append(change)
                kept.append(change.edge)
        places = [*kept, cuts.last]
        if attempt and places == before:
            break
    return changes


def _best_change(cuts: Cuts, rows: Sums, start: int, end: int, *, confirm: bool) -> Change | None:
    logs = cuts.log_odds_of_cut(start, end)
    log_odds, edge = np.logaddexp.reduce(logs), start + 1 + int(logs.argmax())
    if log_odds < 0:
        return None
    first, middle, stop = cuts.edges[[start, edge, end]]
    aspect = _what_differs(rows[first:middle], rows[middle:stop]) if confirm else "level"
    return aspect and Change(start, edge, end, float(expit(log_odds)), softmax(logs), aspect)


def _what_differs(before: Sums, after: Sums) -> Aspect | None:
    if not isinstance(before, Measurements):
        used = (np.count_nonzero(side.sums[0] + side.sums[1]) for side in (before, after))
        return "level" if min(used) > LONGEST_OUTLIER else None
    first, second = (side.sums[1][side.sums[0] > 0] for side in (before, after))
    if min(len(first), len(second)) <= LONGEST_OUTLIER:
        return None
    if _differ(first, second, _LEVEL_ERRORS):
        return "level"
    first, second = np.abs(first - first.mean()), np.abs(second - second.mean())
    return "spread" if _differ(first, second, _SPREAD_ERRORS) else None


def _differ(first: Floats, second: Floats, errors: float) -> bool:
    """Welch's test, which heavy tails make more cautious."""
    error = np.sqrt(first.var(ddof=1) / len(first) + second.var(ddof=1) / len(second))
    return bool(abs(first.mean() - second.mean()) > errors * error)


def alarms(cuts: Cuts, rows: Sums) -> list[int]:
    """The edges by which a cut since the last alarm is nearly sure, with too many rows after it to be outliers."""
    edges, found, latest_cut, next_look = cuts.edges, [0], 0, 0.0
    settled = np.searchsorted(edges, edges - LONGEST_OUTLIER)
    for edge in np.flatnonzero(cuts.starts[:, 0] <= 1 - ALARM_CHANCE).tolist():
        chances = cuts.starts[edge, found[-1] + 1 : settled[edge]]
        if edges[edge] < next_look or chances.sum() < ALARM_CHANCE:
            continue
        cut = edges[found[-1] + 1 + chances.argmax()]
        if _what_differs(rows[latest_cut:cut], rows[cut : edges[edge]]):
            found.append(edge)
            latest_cut = cut
        else:
            next_look = edges[edge] + _SECOND_LOOK * (edges[edge] - cut)
    return found[1:]
