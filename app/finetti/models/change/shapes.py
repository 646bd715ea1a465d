"""Steps, a trend or a wander: which best describes a series whose order matters, by Schwarz's criterion."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.legendre import legvander

from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.data import Measurements, Sums, Waits

_HIGHEST_DEGREE = 3
_ROWS_A_DEGREE = 15
# Curves are fitted to at most so many blocks' means.
_BLOCKS = 2000
_PERFECT_FIT = 1e-12


@dataclass(frozen=True, eq=False)
class Shapes:
    """Each score is −2 log likelihood and a price for its parameters, against a constant level. Lower is better."""

    steps: float
    trend: float
    # Each row leans toward the one before it.
    wander: float
    correlation: float
    # The best smooth curve: θ, at places counted in rows.
    places: Floats
    curve: Floats


def compare_shapes(rows: Sums, cuts: Integers) -> Shapes:
    """`cuts` count the rows before each step."""
    values, weights = _readings(rows)
    places = np.flatnonzero(weights)
    values, weights = values[places], weights[places] / weights[places].mean()
    size, centre = len(values), np.average(values, weights=weights)
    unit = np.abs(values - centre).max() or 1.0
    values = (values - centre) / unit
    total = float(weights @ values**2)

    def score(explained: float | Floats, parameters: int) -> float:
        return size * math.log(max(1 - float(explained) / (total or 1), _PERFECT_FIT)) + parameters * math.log(size)

    def means_from(firsts: Integers, of: Floats) -> tuple[Floats, Floats]:
        sizes = np.add.reduceat(weights, firsts)
        return np.add.reduceat(weights * of, firsts) / sizes, sizes

    means, sizes = means_from(np.unique(np.searchsorted(places, np.append(0, cuts)).clip(max=size - 1)), values)
    # Choosing each step's place gains about 2 log log n by chance alone.
    steps = score(sizes @ means**2, len(cuts)) + 2 * math.log(math.log(max(size, 3))) * len(cuts)

    firsts = np.linspace(0, size, min(size, _BLOCKS), endpoint=False).astype(np.int64)
    (means, sizes), (middles, _) = means_from(firsts, values), means_from(firsts, floats(places + 0.5))
    curves = []
    for degree in range(1, min(1 + size // _ROWS_A_DEGREE, _HIGHEST_DEGREE) + 1):
        powers = legvander(2 * middles / rows.shape[0] - 1, degree)
        fitted = powers @ np.linalg.lstsq(powers * np.sqrt(sizes)[:, None], means * np.sqrt(sizes))[0]
        curves.append((score(sizes @ fitted**2, degree), fitted))
    trend, fitted = min(curves, key=lambda curve: curve[0])
    curve = centre + unit * fitted
    if isinstance(rows, Waits):
        curve = 1 / np.where(curve > 0, curve, np.nan)

    scaled = values * np.sqrt(weights)
    correlation = float(scaled[:-1] @ scaled[1:]) / (total or 1)
    wander = score(max(correlation, 0) ** 2 * total, 1)
    return Shapes(steps, trend, wander, correlation, middles, curve)


def _readings(rows: Sums) -> tuple[Floats, Floats]:
    """Each row's measurement, wait, share or rate, and its weight."""
    if isinstance(rows, Measurements):
        return rows.mean, rows.count
    amounts, weights = rows.sums[::-1] if isinstance(rows, Waits) else rows.sums
    return amounts / np.where(weights, weights, 1), weights
