"""What is kept of many walks of the log odds, in memory that does not grow with their number."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from finetti.maths.arrays import Floats, Integers
from finetti.maths.walks.bins import Bins

# Past these log odds a belief counts as 0 or 1. Near its limits, exp is many times slower.
_SURE_OF_G, _SURE_OF_F = -700.0, 40.0
_RANK_SCORES = np.array([-5.0, -3.0, 3.0, 5.0])
# With fewer, the outer ranks do not exist.
_FEWEST_FOR_A_MEDIAN = 26


@dataclass(frozen=True, eq=False)
class Moments:
    """At each date, over `paths` paths."""

    paths: int
    mean_belief: Floats
    # The sum of squared distances from the mean belief.
    squares: Floats

    def __add__(self, other: Moments) -> Moments:
        """Chan's formula, which does not cancel where beliefs are all alike."""
        paths = self.paths + other.paths
        gap = other.mean_belief - self.mean_belief
        return Moments(
            paths,
            (self.paths * self.mean_belief + other.paths * other.mean_belief) / paths,
            self.squares + other.squares + gap**2 * self.paths * other.paths / paths,
        )

    @property
    def standard_error(self) -> Floats:
        """Of the mean belief. One path leaves it undefined."""
        if self.paths == 1:
            return np.full_like(self.squares, np.nan)
        return np.sqrt(self.squares / (self.paths * (self.paths - 1)))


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


def tally(blocks: Iterable[tuple[slice, Floats]], bins: Bins) -> Tally:
    """Of blocks of log odds as `Steps.walk` yields them, which it overwrites."""
    horizon = len(bins.centre)
    counts = np.zeros((horizon, bins.count), dtype=np.int32)
    origin, sums, squares = np.empty((3, horizon))
    scale = bins.scale.astype(np.float32)
    for dates, block in blocks:
        if dates.start == 0:
            paths = block.shape[1]
            spare, narrow = np.empty_like(block), np.empty((2, *block.shape), dtype=np.float32)
            row_starts = bins.count * np.arange(len(block))[:, None]
        rows = len(block)
        work, (y, size) = spare[:rows], narrow[:, :rows]

        # Single precision is ample for choosing a bin, and twice as fast.
        y[:] = np.subtract(block, bins.centre[dates, None], out=work)
        np.abs(y, out=size)
        size += scale[dates, None]
        y /= size
        y *= bins.stretch
        y += bins.count / 2
        cells = work.view(np.int64)
        cells[:] = y
        cells[1:] += row_starts[1:rows]
        counts[dates] = np.bincount(cells.ravel(), minlength=rows * bins.count).reshape(rows, -1)
        for date in bins.uneven.keys() & range(dates.start, dates.stop):
            below = np.sort(block[date - dates.start]).searchsorted(bins.uneven[date], "right")
            below[[0, -1]] = 0, paths
            counts[date] = np.diff(below)

        odds = np.exp(block.clip(_SURE_OF_G, _SURE_OF_F, out=block), out=block)
        beliefs = np.divide(odds, np.add(odds, 1, out=work), out=block)
        # Measured from one path, the squares keep their digits where the beliefs are all alike.
        origin[dates] = beliefs[:, 0]
        beliefs -= origin[dates, None]
        np.einsum("ij->i", beliefs, out=sums[dates])
        np.einsum("ij,ij->i", beliefs, beliefs, out=squares[dates])
    mean = origin + sums / paths
    mean[mean < 2 * np.exp(_SURE_OF_G)] = 0
    return Tally(bins, Moments(paths, mean, np.maximum(squares - sums**2 / paths, 0)), counts)
