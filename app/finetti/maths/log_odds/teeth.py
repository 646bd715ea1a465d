"""The law of a sum of steps from a blend of two narrow laws, tooth by tooth.

Given how many of the n draws come from the first law, the sum is one tooth of a comb. Where the teeth are nearly
Normal, one term of Edgeworth's series gives each, and the next terms give its error. The comb has hundreds of waves.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, gammaln, ndtr

from finetti.maths.arrays import Floats
from finetti.maths.remainders import Numbers

# A tooth lies wholly within this many of its standard deviations.
_REACH = 8.5
_MOST_TEETH_A_SIDE = 12
# The most `_crookedness` that a tooth may have.
_NEARLY_NORMAL = 0.25
# Far out, a crooked tooth's tail may fall as slowly as e to the minus this, for each standard deviation.
_SLOWEST_FALL = 1.8
# The cumulant function is read at this many points, on a circle of this radius in units of 1 / sd.
_POINTS, _RADIUS = 16, 0.1


def cumulants(cumulant_function: Callable[[Numbers], Numbers], sd: float) -> Floats:
    """The first four, by Cauchy's formula. NaN where a heavy tail makes the function diverge."""
    radius, orders = _RADIUS / sd, np.arange(1, 5)
    turns = np.exp(2j * np.pi * np.arange(_POINTS) / _POINTS)
    around = cumulant_function(radius * turns)
    if not np.isfinite(around).all():
        return np.full(4, np.nan)
    return np.asarray((around @ turns[:, None] ** -orders).real / _POINTS * orders.cumprod() / radius**orders)


@dataclass(frozen=True, eq=False)
class Teeth:
    # The `cumulants` of the law whose steps are the higher and of the other, and the chance of the higher.
    high: Floats
    low: Floats
    chance: float

    def at(self, draws: Floats, x: Floats) -> Floats:
        """Rows of P(S ≤ x), the density and the error. NaN where the teeth are too wide, or not Normal enough."""
        found, gap = np.full((3, x.size), np.nan), self.high[0] - self.low[0]
        nearest = ((x - draws * self.low[0]) / gap).round().clip(0, draws)
        _, variance, third, fourth = self._cumulants(draws, nearest)
        widest = variance + _MOST_TEETH_A_SIDE * abs(self.high[1] - self.low[1])
        reach = _REACH * np.sqrt(widest) / gap
        served = (reach <= _MOST_TEETH_A_SIDE) & (_crookedness(variance, third, fourth) <= _NEARLY_NORMAL)
        if served.any():
            side = math.ceil(reach[served].max())
            near = nearest[served] + np.arange(-side, side + 1)[:, None]
            found[:, served] = self._summed(draws[served], x[served], near)
        return found

    def _cumulants(self, draws: Floats, highs: Floats) -> Floats:
        return np.asarray(np.multiply.outer(self.high, highs) + np.multiply.outer(self.low, draws - highs))

    def _summed(self, draws: Floats, x: Floats, near: Floats) -> Floats:
        """Each column of `near` is a run of numbers of high steps. Any fewer leave the sum below x, and more above."""
        highs = near.clip(0, draws)
        lows = draws - highs
        log_ways = gammaln(draws + 1) - gammaln(highs + 1) - gammaln(lows + 1)
        masses = np.exp(log_ways + highs * math.log(self.chance) + lows * math.log1p(-self.chance)) * (near == highs)
        sums: Floats = np.einsum("ij,kij->kj", masses, _edgeworth(x, *self._cumulants(draws, highs)))
        sums[0] += np.where(highs[0] > 0, 1 - betainc(np.maximum(highs[0], 1), lows[0] + 1, self.chance), 0)
        return sums


def _edgeworth(x: Floats, mean: Floats, variance: Floats, third: Floats, fourth: Floats) -> Floats:
    """The rows of `Teeth.at` for single teeth, from their cumulants."""
    sd, crookedness = np.sqrt(variance), _crookedness(variance, third, fourth)
    z = ((x - mean) / sd).clip(-2 * _REACH, 2 * _REACH)
    square = z * z
    bell = np.where(crookedness <= _NEARLY_NORMAL, np.exp(-square / 2) / math.sqrt(2 * math.pi), np.nan)
    cdf = ndtr(z) - bell * third / variance / sd / 6 * (square - 1)
    # About twice the next terms, He₃ / 24 and He₅ / 72 by their shares of the crookedness, and never 0.
    next_terms = (np.abs(z) + 1) * (square * square + 15) / 144
    far_tail = np.sqrt(crookedness) * square * np.exp(-_SLOWEST_FALL * np.abs(z)) / 8
    return np.array([cdf, bell / sd, crookedness * (bell * next_terms + far_tail)])


def _crookedness(variance: Floats, third: Floats, fourth: Floats) -> Floats:
    """The squared skewness, plus the size of the excess kurtosis."""
    return ((third / variance) ** 2 + np.abs(fourth) / variance) / variance
