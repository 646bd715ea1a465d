"""Exchangeable laws on n draws of two colours, given as `counts`: P(k reds) for k = 0 … n.

A law on two draws is a point of a triangle: across, the chance of red; up, the chance of one of each colour.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from finetti.maths.arrays import Floats


@dataclass(frozen=True)
class TwoDraws:
    """In fractions, so that an IID law has a correlation of exactly 0."""

    red: Fraction
    one_of_each: Fraction

    @property
    def covariance(self) -> float:
        return float(self._covariance)

    @property
    def correlation(self) -> float:
        """Undefined where every draw has one colour."""
        variance = self.red * (1 - self.red)
        return float(self._covariance / variance) if variance else math.nan

    @property
    def _covariance(self) -> Fraction:
        return self.red * (1 - self.red) - self.one_of_each / 2


def any_two(counts: Sequence[float]) -> TwoDraws:
    """The law of any two of the draws. Each probability is taken as the simplest fraction that rounds to it."""
    draws, exact = len(counts) - 1, [_simplest(p) for p in counts]
    total = sum(exact, Fraction(0))
    red = sum(k * p for k, p in enumerate(exact)) / (total * draws)
    return TwoDraws(red, sum(k * (draws - k) * p for k, p in enumerate(exact)) / (total * math.comb(draws, 2)))


def least_correlation(draws: int) -> float:
    """−1/(n − 1), since the number of reds cannot have a negative variance."""
    return -1 / (draws - 1)


def nearest_counts(red: float, one_of_each: float) -> tuple[float, float, float]:
    """A law on two draws, in hundredths, near a point that may be outside the triangle."""
    mixed = min(max(round(100 * one_of_each), 0), 100)
    both_red = min(max(round(100 * red - mixed / 2), 0), 100 - mixed)
    return (100 - mixed - both_red) / 100, mixed / 100, both_red / 100


def iid_curve(reds: Floats) -> Floats:
    return 2 * reds * (1 - reds)


def urn_corners(balls: int) -> tuple[Floats, Floats]:
    """The urns of N balls. The laws that extend to N draws fill the polygon with these corners."""
    reds = np.arange(balls + 1) / balls
    return reds, iid_curve(reds) * balls / (balls - 1)


def _simplest(value: float) -> Fraction:
    simple = Fraction(value).limit_denominator(10**12)
    return simple if float(simple) == value else Fraction(value)
