"""Intervals for the level. Its law is a mixture over millions of stretches, so they come from evenly spread draws."""

import numpy as np

from finetti.maths.arrays import Floats, Integers, floats
from finetti.maths.seeds import generator
from finetti.models.change.posterior import Cuts

_DRAWS_A_STRETCH, _MOST_DRAWS = 20_000, 100_000
_DRAWS_A_DATE = 600
_BINS = 250


class LevelDraws:
    """They are always the same, and serve an interval of any `level`."""

    def __init__(self, cuts: Cuts, dates: Integers) -> None:
        random = generator(0)
        # With hindsight: the law of θ in each block, as its distribution function at `thetas`.
        count = min(int(_DRAWS_A_STRETCH * (1 + cuts.mean_changes)), _MOST_DRAWS)
        starts, ends = _evenly_drawn(cuts, np.arange(1, cuts.last + 1), cuts.chances[1:], count)
        draws = cuts.prior.draw(cuts.sums(starts, ends), random)
        rising = np.argsort(draws)
        # Bins are finer in the tails, where a short stretch spreads its few draws widely.
        bounds = (np.sin(np.linspace(0, np.pi / 2, _BINS + 1)) ** 2 * (count - 1)).round().astype(np.int64)
        self._thetas = draws[rising[bounds]]
        bins = np.maximum(np.searchsorted(bounds, np.arange(count)), 1)
        cells = (cuts.last + 1) * (_BINS + 1)
        entering, leaving = (np.bincount(each[rising] * (_BINS + 1) + bins, minlength=cells) for each in (starts, ends))
        self._below = (entering - leaving).reshape(-1, _BINS + 1).cumsum(axis=0)[:-1].cumsum(axis=1)
        # With none: the latest θ, at each of `dates`.
        starts, ends = _evenly_drawn(cuts, dates, np.ones(len(dates)), _DRAWS_A_DATE * len(dates))
        self._latest = np.sort(cuts.prior.draw(cuts.sums(starts, ends), random).reshape(len(dates), -1))

    def quantile(self, level: float) -> Floats:
        """In each block, given the whole series."""
        wanted = level * self._below[:, -1]
        bins = np.clip((self._below < wanted[:, None]).sum(axis=1), 1, _BINS)
        before, after = (self._below[np.arange(len(bins)), each] for each in (bins - 1, bins))
        share = (wanted - before) / np.maximum(after - before, 1)
        return floats(self._thetas[bins - 1] + share * np.diff(self._thetas)[bins - 1])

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
