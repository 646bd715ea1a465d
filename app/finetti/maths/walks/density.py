"""A picture of where the paths are, between dates as well as at them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, ndtr, ndtri

from finetti.maths.arrays import Floats, Integers
from finetti.maths.walks.tally import Tally

_ROWS, _COLUMNS = 160, 400
_MAX_LEVELS = 160


@dataclass(frozen=True, eq=False)
class Fan:
    """Many quantiles of the log odds. Joined by straight lines from date to date, they stand in for the paths."""

    levels: Floats
    # A row for each step that some column of the picture needs.
    log_odds: Floats
    # For each column, the rows on its left and right, and how far it is from the one to the other.
    sides: Integers
    fractions: Floats
    atomic: bool

    @classmethod
    def of(cls, tally: Tally, start: float) -> "Fan":
        horizon, paths = len(tally.counts), tally.moments.paths
        positions = (np.arange(_COLUMNS) + 0.5) * horizon / _COLUMNS
        if horizon >= _COLUMNS:
            positions = np.ceil(positions)
        steps, sides = np.unique(np.array([np.floor(positions), np.ceil(positions)], np.int64), return_inverse=True)
        # With few paths, close quantiles would show little but noise.
        count = _MAX_LEVELS if tally.bins.atomic else min(_MAX_LEVELS, 8 + math.isqrt(paths))
        reach = max(1.0, -float(ndtri(0.5 / min(paths, 100_000))))
        levels = ndtr(np.linspace(-reach, reach, count))
        log_odds = np.full((len(steps), count), start, dtype=float)
        log_odds[steps > 0] = tally.quantiles(levels, steps[steps > 0] - 1)
        return cls(levels, log_odds, sides, positions % 1, tally.bins.atomic)

    def density(self, height: Callable[[Floats], Floats]) -> Floats:
        """[row, column], with row 0 at the bottom. Paths spread evenly over the whole height would give 1.

        `height` maps log odds to the picture, whose bottom is 0 and top is 1.
        """
        left, right = height(self.log_odds)[self.sides]
        # Each column gets a stretch of one line, with a spare row at each end for whatever is out of the picture.
        rows = np.clip((left + (right - left) * self.fractions[:, None]) * (_ROWS - 2e-6) + 1e-6, -0.5, _ROWS + 0.5)
        starts = (_ROWS + 2) * np.arange(_COLUMNS)[:, None] + 1
        points = (rows + starts).ravel()
        if self.atomic:
            weights = np.tile(np.gradient(self.levels), _COLUMNS)
            masses = np.bincount(points.astype(np.intp), weights, (_ROWS + 2) * _COLUMNS).reshape(_COLUMNS, -1)[:, 1:-1]
        else:
            reached = np.interp(starts + np.arange(_ROWS + 1), points, (self.levels + starts).ravel()) - starts
            masses = np.diff(np.clip(reached, self.levels[0], self.levels[-1]))
        return np.asarray(_ROWS * masses.T)


@dataclass(frozen=True, eq=False)
class Pictures:
    """The `Fan.density` of some paths on each scale. A run that is never drawn does not work them out."""

    tally: Tally
    start: float
    log_odds_range: tuple[float, float]

    @cached_property
    def over_beliefs(self) -> Floats:
        return self._fan.density(expit)

    @cached_property
    def over_log_odds(self) -> Floats:
        low, high = self.log_odds_range
        return self._fan.density(lambda log_odds: (log_odds - low) / (high - low))

    @cached_property
    def _fan(self) -> Fan:
        return Fan.of(self.tally, self.start)
