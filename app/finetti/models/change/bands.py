"""Intervals for the level. Its law is a mixture over millions of stretches, so they come from evenly spread draws."""

import numpy as np

from finetti.maths.arrays import Floats, Integers, floats
from finetti.maths.seeds import generator
from finetti.models.change.posterior import Cuts

_DRAWS_A_STRETCH, _MOST_DRAWS = 15_000, 75_000
_DRAWS_A_DATE = 400
_BINS = 250


class LevelDraws:
    """They are always the same, and serve an interval of any `level`."""

    def __init__(self, cuts: Cuts, dates: Integers) -> None:
        random = generator(0)
        # With hindsight. Draws are sorted into bins of one size, and each counts in the blocks of its own stretch.
        per_bin = min(int(_DRAWS_A_STRETCH * (1 + cuts.mean_changes)), _MOST_DRAWS) // _BINS
        starts, ends = _evenly_drawn(cuts, np.arange(1, cuts.last + 1), cuts.chances[1:], per_bin * _BINS)
        draws = cuts.prior.draw(cuts.sums(starts, ends), random)
        binned = np.argsort(draws).reshape(_BINS, per_bin)
        self._draws, self._starts, self._ends = draws[binned], starts[binned], ends[binned]
        entering, leaving = (
            np.bincount((each * _BINS + np.arange(_BINS)[:, None]).ravel(), minlength=(cuts.last + 1) * _BINS)
            for each in (self._starts, self._ends)
        )
        # By block and bin: the draws in the bins before it.
        self._below = np.pad(
            (entering - leaving).reshape(-1, _BINS).cumsum(axis=0)[:-1].cumsum(axis=1), [(0, 0), (1, 0)]
        )
        # With none: the latest θ, at each of `dates`.
        starts, ends = _evenly_drawn(cuts, dates, np.ones(len(dates)), _DRAWS_A_DATE * len(dates))
        self._latest = np.sort(cuts.prior.draw(cuts.sums(starts, ends), random).reshape(len(dates), -1))

    def quantile(self, level: float) -> Floats:
        """In each block, given the whole series."""
        wanted, blocks = np.ceil(level * self._below[:, -1]), np.arange(len(self._below))
        bins = (self._below[:, 1:] < wanted[:, None]).sum(axis=1)
        counts = (self._starts[bins] <= blocks[:, None]) & (blocks[:, None] < self._ends[bins])
        reached = counts.cumsum(axis=1, dtype=np.int16) >= (wanted - self._below[blocks, bins])[:, None]
        return floats(self._draws[bins, reached.argmax(axis=1)])

    def latest_quantile(self, level: float) -> Floats:
        """At each date, given the rows up to it."""
        return floats(self._latest[:, int(level * _DRAWS_A_DATE)])


def _evenly_drawn(cuts: Cuts, ends: Integers, weights: Floats, count: int) -> tuple[Integers, Integers]:
    """The starts and ends of stretches, each drawn as often as its end's weight and its start's chance ask."""
    totals = np.append(0, np.cumsum(weights))
    spots = (np.arange(count) + 0.5) * (totals[-1] / count)
    bounds = np.searchsorted(spots, totals)
    starts = np.empty(count, dtype=np.int64)
    for place in np.flatnonzero(np.diff(bounds)):
        share = slice(bounds[place], bounds[place + 1])
        below = np.cumsum(cuts.starts[ends[place], : ends[place] - 1])
        starts[share] = np.searchsorted(below, (spots[share] - totals[place]) / weights[place])
    return starts, ends.repeat(np.diff(bounds))
