"""The picture of the fit check."""

from typing import NamedTuple

import numpy as np

from finetti.maths.arrays import Floats
from finetti.maths.data.rounded_pair import RoundedPair
from finetti.maths.pair import Pair

_CURVE_POINTS = 300


class Cumulative(NamedTuple):
    """The share at or below each value: in the data, and under each law."""

    span: tuple[float, float]
    seen: Floats
    shares: Floats
    grid: Floats
    under_f: Floats
    under_g: Floats
    # Whether the laws give only the values of `grid`, since they are discrete or rounded.
    stairs: bool


def cumulative(rising: Floats, pair: Pair, rounded: RoundedPair | None) -> Cumulative:
    n, f, laws = len(rising), pair.f, (pair.f, pair.g)
    seen = np.unique(rising[np.linspace(0, n - 1, min(n, _CURVE_POINTS)).round().astype(int)])
    bulk = np.concatenate([law.to_draw(law.coordinate_quantile(np.linspace(0.005, 0.995, 34))) for law in laws])
    # A far outlier would squeeze everything else into a line.
    lower, upper = rising[n // 10], rising[-1 - n // 10]
    low, high = min(bulk.min(), max(rising[0], 2 * lower - upper)), max(bulk.max(), min(rising[-1], 2 * upper - lower))
    grid = np.union1d(np.linspace(low, high, _CURVE_POINTS), bulk)
    if rounded:
        grid, step = np.unique(rounded.nearest(grid)), rounded.step
        under_f, under_g = (rounded.cdf(law, grid) for law in laws)
    else:
        grid, step = (np.unique(grid.round()), 1) if f.discrete else (grid, 0)
        under_f, under_g = (law.coordinate_cdf(law.to_coordinate(grid)) for law in laws)
    span = grid[0] - step / 2, grid[-1] + step / 2
    return Cumulative(span, seen, np.searchsorted(rising, seen, side="right") / n, grid, under_f, under_g, step > 0)
