"""Many laws of θ at once, each as its density on a grid of its own."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.thetas import Coordinate, Thetas

_WIDEST_STEP, _FINEST_STEP = 0.1, 0.02
# A part with at least this weight gets this many points to its width.
_NOTABLE_WEIGHT, _POINTS_A_WIDTH = 0.01, 3.5
_NEWTON_STEPS = 4


@dataclass(frozen=True, eq=False)
class Grids:
    """Row j runs over u = centre + scale · sinh(t), which is fine at the centre and reaches far tails quickly."""

    centres: Floats
    scales: Floats
    t: Floats
    step: float

    @classmethod
    def covering(cls, weights: Floats, centres: Floats, widths: Floats, reaches: Floats) -> Self:
        """For mixtures whose parts run down the first axis, from the narrowest. Like laws get the very same grid."""
        scales = 2 ** np.ceil(np.log2(widths[0]))
        middles = np.round(centres[0] / scales) * scales
        distances, notable = np.abs(centres - middles), weights >= _NOTABLE_WEIGHT
        needed = (widths / np.hypot(distances + 2 * widths, scales))[notable].min() / _POINTS_A_WIDTH
        step = min(max(float(needed), _FINEST_STEP), _WIDEST_STEP)
        steps = math.ceil(math.asinh(((distances + reaches) / scales).max()) / step)
        return cls(middles, scales, floats(step * np.arange(-steps, steps + 1)), step)

    @property
    def u(self) -> Floats:
        return floats(self.centres[:, None] + self.scales[:, None] * np.sinh(self.t))

    def of(self, rows: Integers) -> Self:
        return type(self)(self.centres[rows], self.scales[rows], self.t, self.step)

    def sharing(self) -> list[Integers]:
        """The rows, gathered by the grid that they have."""
        order = np.lexsort((self.centres, self.scales))
        differs = (np.diff(self.centres[order]) != 0) | (np.diff(self.scales[order]) != 0)
        return np.split(order, np.flatnonzero(differs) + 1)


class Curves:
    def __init__(self, coordinate: Coordinate, grids: Grids, densities: Floats, laws: Integers | None = None) -> None:
        """`densities` are in u, and each row may be off by a factor. Where laws repeat, `laws` gives each one's row."""
        self.coordinate, self.grids = coordinate, grids
        self._laws = slice(None) if laws is None else laws
        masses = densities * np.cosh(grids.t)
        self._masses = masses / masses.sum(axis=1, keepdims=True)
        # The trapezoid rule, with Euler and Maclaurin's correction.
        below = np.cumsum(self._masses, axis=1) - self._masses / 2 - np.gradient(self._masses, axis=1) / 12
        self._below = np.maximum.accumulate(np.clip(below, 0, 1), axis=1)
        self._rows = np.arange(len(masses))[:, None]

    @cached_property
    def means(self) -> Floats:
        thetas = self.coordinate.to_thetas(self.grids.u).values
        return floats((self._masses * np.where(self._masses > 0, thetas, 0)).sum(axis=1)[self._laws])

    def quantiles(self, chances: ArrayLike) -> Floats:
        """A row for each law, and a column for each chance."""
        wanted, grids = floats(chances), self.grids
        reached = self._below[:, 1:] >= wanted[:, None, None]
        reached[..., -1] = True
        cells = reached.argmax(axis=2).T
        start, linear, square, cube = self._cubic(cells)
        along = np.full(cells.shape, 0.5)
        for _ in range(_NEWTON_STEPS):
            miss = start + along * (linear + along * (square + along * cube)) - wanted
            slope = linear + along * (2 * square + 3 * along * cube)
            along = np.clip(along - miss / np.maximum(slope, 1e-300), 0, 1)
        u = grids.centres[:, None] + grids.scales[:, None] * np.sinh(grids.t[cells] + grids.step * along)
        return self.coordinate.to_thetas(u[self._laws]).values

    def below(self, thetas: ArrayLike) -> Floats:
        """P(θ < each of `thetas`), with a row for each law."""
        grids, u = self.grids, self.coordinate.of(Thetas(thetas))
        t = np.arcsinh((u - grids.centres[:, None]) / grids.scales[:, None])
        places = np.clip((t - grids.t[0]) / grids.step, 0, grids.t.size - 1)
        cells = np.minimum(places.astype(np.int64), grids.t.size - 2)
        start, linear, square, cube = self._cubic(cells)
        along = places - cells
        inside = np.clip(start + along * (linear + along * (square + along * cube)), 0, 1)
        return floats(np.where(np.isinf(u), u > 0, inside)[self._laws])

    def slices(self, each_step: int) -> tuple[Floats, Floats]:
        """A lone law, cut finer than its grid: the θ and the chance of each slice."""
        grids = self.grids
        t = np.linspace(grids.t[0], grids.t[-1], 2 * each_step * (grids.t.size - 1) + 1)
        thetas = self.coordinate.to_thetas(grids.centres[0] + grids.scales[0] * np.sinh(t)).values
        edges = np.concatenate([[0], self.below(thetas[2:-2:2])[0], [1]])
        return thetas[1::2], np.diff(np.maximum.accumulate(edges))

    def _cubic(self, cells: Integers) -> tuple[Floats, Floats, Floats, Floats]:
        """The coefficients of Hermite's cubic for the distribution function across each cell."""
        start, end = self._below[self._rows, cells], self._below[self._rows, cells + 1]
        first, last = self._masses[self._rows, cells], self._masses[self._rows, cells + 1]
        rise = end - start
        return start, first, 3 * rise - 2 * first - last, first + last - 2 * rise
