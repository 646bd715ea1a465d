"""The posterior of the spread between groups, on a grid that is fitted to it.

The grid is the midpoint rule in t, where spread = least · sinh(t). Everything is even in the spread, so the rule
converges as fast at no spread as anywhere, and t is a log far out, where the tail is heavy.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from finetti.maths.arrays import Floats, floats
from finetti.models.groups.hierarchy import NEGLIGIBLE, Hierarchy

_FIRST_STEP, _WIDEST_STEP = 1.5, 0.3
# The step is at most about one standard deviation when the log density's second difference is below this.
_MOST_BEND = 1.0
_FINER = 24


@dataclass(frozen=True, eq=False)
class SpreadGrid:
    least: float
    step: float
    t: Floats

    @property
    def spreads(self) -> Floats:
        return floats(self.least * np.sinh(self.t))

    @property
    def log_widths(self) -> Floats:
        return floats(np.log(np.cosh(self.t)))


def fitted_grid(hierarchy: Hierarchy) -> SpreadGrid:
    least, step = hierarchy.least_spread, _FIRST_STEP
    low, high = 0.0, math.asinh(max(hierarchy.wide_spread / least, 1)) + NEGLIGIBLE
    while True:
        grid = SpreadGrid(least, step, step * (np.arange(math.floor(low / step), math.ceil(high / step)) + 0.5))
        logs = hierarchy.log_evidence(grid.spreads) + grid.log_widths
        kept = grid.t[logs > logs.max() - NEGLIGIBLE]
        peak = min(max(int(logs.argmax()), 1), logs.size - 2)
        bend = max(2 * logs[peak] - logs[peak - 1] - logs[peak + 1], 1e-9)
        if step <= _WIDEST_STEP and bend <= _MOST_BEND:
            return SpreadGrid(least, step, grid.t[(grid.t >= kept[0]) & (grid.t <= kept[-1])])
        low, high = max(kept[0] - step, 0), kept[-1] + step
        step = min(_WIDEST_STEP, step * max(0.8 * math.sqrt(_MOST_BEND / bend), 1 / 6))


class SpreadLaw:
    def __init__(self, grid: SpreadGrid, log_masses: Floats) -> None:
        t, logs = grid.t, log_masses - log_masses.max()
        start = t[0]
        if start < grid.step:
            t, logs, start = np.append(-t[1::-1], t), np.append(logs[1::-1], logs), 0
        fine = np.linspace(start, t[-1], _FINER * t.size)
        masses = np.exp(_cubic_through(logs, (fine - t[0]) / grid.step))
        below = np.cumsum(masses) - (masses + masses[0]) / 2
        self.spreads = floats(grid.least * np.sinh(fine))
        self.density = floats(masses / (below[-1] * (fine[1] - fine[0]) * grid.least * np.cosh(fine)))
        self._below = below / below[-1]

    def quantiles(self, chances: ArrayLike) -> Floats:
        return floats(np.interp(floats(chances), self._below, self.spreads))


def _cubic_through(values: Floats, places: Floats) -> Floats:
    """Lagrange's cubic through the four nearest values, at fractional indices."""
    cells = np.clip(places.astype(np.int64), 1, values.size - 3)
    x = places - cells
    outer = x * (x - 1) * ((x + 1) * values[cells + 2] - (x - 2) * values[cells - 1]) / 6
    return floats(outer + (x + 1) * (x - 2) * ((x - 1) * values[cells] - x * values[cells + 1]) / 2)
