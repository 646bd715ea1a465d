"""What is kept of many walks of the log odds, in memory that does not grow with their number."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from finetti.maths.arrays import Floats, Integers
from finetti.maths.walks.bins import Bins
from finetti.maths.walks.moments import Moments, to_beliefs
from finetti.maths.walks.steps import Block

_RANK_SCORES = np.array([-5.0, -3.0, 3.0, 5.0])
# With fewer, the outer ranks do not exist.
_FEWEST_FOR_A_MEDIAN = 26
# With fewer, a belief for each path costs little more than one for each bin.
_FEWEST_TO_SUM_BY_BIN = 4096
# Within 2²² of this, single floats are the whole numbers. So adding it rounds, and their bits count up one by one.
_WHOLE = np.float32(3 * 2**22)
_WHOLE_BITS = _WHOLE.view(np.int32)


@dataclass(frozen=True, eq=False)
class Tally:
    bins: Bins
    moments: Moments
    # A row for each date, a column for each bin.
    counts: NDArray[np.int32]

    def __add__(self, other: Tally) -> Tally:
        return Tally(self.bins, self.moments + other.moments, self.counts + other.counts)

    def quantiles(self, levels: Floats, dates: slice | Integers = slice(None)) -> Floats:
        """The log odds at each level in (0, 1), a row for each date."""
        return self.bins.log_odds(self._positions(levels, dates), np.arange(len(self.counts))[dates])

    def median_error(self, median: Floats) -> Floats:
        """At each date. It holds for any law, with atoms or gaps, and is NaN where the paths are too few.

        The true median lies between the paths whose ranks are z standard deviations either side of the middle. The
        error is the least of which z reach the far edges of those paths' bins.
        """
        if self.moments.paths < _FEWEST_FOR_A_MEDIAN:
            return np.full_like(median, np.nan)
        positions = self._positions(0.5 + _RANK_SCORES / (2 * math.sqrt(self.moments.paths)))
        edges = np.where(_RANK_SCORES < 0, np.ceil(positions) - 1, np.ceil(positions))
        reach = self.bins.log_odds(edges, np.arange(len(self.counts))) - median[:, None]
        return np.asarray(np.abs(reach / _RANK_SCORES).max(axis=1))

    def _positions(self, levels: Floats, dates: slice | Integers = slice(None)) -> Floats:
        """Of the quantiles, counted in bins."""
        paths, rows = self.moments.paths, np.arange(len(self.counts))[dates]
        # One running total over all the dates lets one search serve them all.
        reached = self.counts[dates].astype(np.int64).ravel()
        reached.cumsum(out=reached)
        wanted, before = levels * paths, paths * np.arange(len(rows))[:, None]
        cells = np.searchsorted(reached, before + np.ceil(wanted).astype(np.int64))
        columns = cells % self.bins.count
        short = 0.5 if self.bins.atomic else (reached[cells] - before - wanted) / self.counts[rows[:, None], columns]
        return np.asarray(columns + 1 - short)

    def cdf(self, log_odds: Floats, date: int) -> Floats:
        """The share of the paths at or below each log odds."""
        reached = np.append(0, self.counts[date].cumsum()) / self.moments.paths
        return np.asarray(np.interp(self.bins.position(log_odds, date), np.arange(self.bins.count + 1), reached))


def tally(blocks: Iterable[tuple[slice, Block]], bins: Bins) -> Tally:
    """Of blocks of log odds as `Steps.walk` yields them, which it overwrites."""
    horizon = len(bins.centre)
    counts = np.empty((horizon, bins.count), dtype=np.int32)
    origin, sums, squares = np.empty((3, horizon))
    by_bin = np.zeros(horizon, dtype=bool)
    for dates, block in blocks:
        counts[dates], paths = _counts(bins, block, dates), block.shape[1]
        if paths >= _FEWEST_TO_SUM_BY_BIN:
            by_bin[dates] = bins.stand_in_for(counts[dates], dates)
        (rows,) = np.nonzero(~by_bin[dates])
        if len(rows):
            left = block if len(rows) == len(block) else block[rows]
            origin[dates][rows], sums[dates][rows], squares[dates][rows] = _sums_path_by_path(left)
    if by_bin.any():
        for total, binned in zip((origin, sums, squares), _belief_sums(*bins.beliefs, counts), strict=True):
            total[by_bin] = binned[by_bin]
    return Tally(bins, Moments.of(paths, origin, sums, squares), counts)


def tally_of_counts(blocks: Iterable[tuple[slice, Floats, Integers]], bins: Bins) -> Tally:
    """Of log odds with the number of paths at each, as `Lattice.walk` yields them."""
    horizon = len(bins.centre)
    counts = np.empty((horizon, bins.count), dtype=np.int32)
    origin, sums, squares = np.empty((3, horizon))
    for dates, log_odds, paths in blocks:
        counts[dates] = _counts(bins, log_odds, dates, paths)
        beliefs = to_beliefs(log_odds)
        likeliest = beliefs[np.arange(len(paths)), paths.argmax(axis=1)]
        origin[dates], sums[dates], squares[dates] = _belief_sums(likeliest, beliefs - likeliest[:, None], paths)
    return Tally(bins, Moments.of(int(counts[0].sum()), origin, sums, squares), counts)


def _sums_path_by_path(log_odds: Block) -> tuple[Floats, Floats, Floats]:
    """What `Moments.of` takes, from the log odds of every path, which it overwrites."""
    beliefs = to_beliefs(log_odds.astype(float, copy=False))
    origin = beliefs[:, 0].copy()
    beliefs -= origin[:, None]
    return origin, np.einsum("ij->i", beliefs), np.einsum("ij,ij->i", beliefs, beliefs)


def _belief_sums(origin: Floats, distances: Floats, paths: NDArray[np.integer]) -> tuple[Floats, Floats, Floats]:
    """What `Moments.of` takes, from beliefs as distances from an origin, and the number of paths at each."""
    sums = np.einsum("ij,ij->i", paths, distances)
    return origin, sums, np.einsum("ij,ij,ij->i", paths, distances, distances)


def _counts(bins: Bins, log_odds: Block, dates: slice, paths: Integers | None = None) -> Integers:
    """A row for each date. Each log odds is one path's, unless `paths` says how many have it."""
    rows = len(log_odds)
    # Single precision is ample for choosing a bin, and twice as fast.
    y = np.subtract(log_odds, bins.centre[dates, None].astype(log_odds.dtype), out=np.empty(log_odds.shape, np.float32))
    size = np.abs(y)
    size += bins.scale[dates, None].astype(np.float32)
    y /= size
    # The counting takes over its memory, which is still in the cache.
    del size
    y *= bins.stretch
    y += (_WHOLE + bins.count // 2 + bins.count * np.arange(rows)[:, None]).astype(np.float32)
    cells = y.view(np.int32).ravel()
    cells -= _WHOLE_BITS
    counts = np.zeros((rows, bins.count), np.int64)
    # `bincount` is slower, and holds the GIL for longer.
    np.add.at(counts.ravel(), cells, 1 if paths is None else paths.ravel())
    for date in bins.uneven.keys() & range(dates.start, dates.stop):
        row = date - dates.start
        counts[row] = _between(bins.uneven[date], log_odds[row], None if paths is None else paths[row])
    return counts


def _between(edges: Floats, log_odds: Block, paths: Integers | None) -> NDArray[np.number]:
    """The paths above each edge and up to the next. The outer bins take in all beyond them."""
    if paths is None:
        return np.diff(np.sort(log_odds).searchsorted(edges[1:-1], "right"), prepend=0, append=len(log_odds))
    return np.bincount(edges[1:-1].searchsorted(log_odds), paths, len(edges) - 1)
