"""The expected value after one more draw, E[v(x + Z)], which serves first passage and every decision.

v is a cubic spline on a mesh of log odds. A spline carries the variance of even the tiniest step without adding any of
its own, so the mesh need only be fine where v bends, however many draws it takes to cross.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from scipy.special import expit

from finetti.maths.arrays import Floats, Integers, floats
from finetti.maths.log_odds.outcomes import Outcomes
from finetti.maths.log_odds.sums import Checkpoint, keep_going

Item = TypeVar("Item")

# Each is half as fine again as the last.
MESH_SIZES = (32, 48, 72, 108, 162, 243, 364, 546)
_MAX_POLICIES = 60
_ROUNDING = 1e-14
_LANDINGS_AT_ONCE = 2**15
_CROWDING = np.geomspace(0.05, 1e14, 160)


@dataclass(frozen=True, eq=False)
class Mesh:
    nodes: Floats

    @classmethod
    def graded(cls, low: float, high: float, count: int, bends: Iterable[tuple[float, float]]) -> "Mesh":
        """`count` intervals, which crowd toward each (place, width) in `bends`."""
        bends = list(bends)
        around = [place + sign * width * _CROWDING for place, width in bends for sign in (-1, 1)]
        x = np.unique(np.concatenate([np.linspace(low, high, 200), *around]).clip(low, high))
        rank = 6 * (x - low) / (high - low) + sum(np.arcsinh((x - place) / width) for place, width in bends)
        return cls(np.interp(np.linspace(rank[0], rank[-1], count + 1), rank, x))

    def on_lattice(self, spacing: float) -> "Mesh":
        """With each node moved to a multiple of `spacing` that lies within the mesh."""
        places = self.nodes / spacing
        return Mesh(spacing * np.unique(places.round().clip(np.ceil(places[0]), np.floor(places[-1]))))

    @cached_property
    def bending(self) -> Floats:
        """The matrix from a spline's values to its second derivatives, with no knot next to either end."""
        gaps, size = np.diff(self.nodes), self.nodes.size
        before, after, inner = gaps[:-1], gaps[1:], np.arange(1, size - 1)
        left, right = np.zeros((2, size, size))
        span = before + after
        left[inner, inner - 1], left[inner, inner], left[inner, inner + 1] = before / span, 2, after / span
        right[inner, inner - 1], right[inner, inner + 1] = 6 / (before * span), 6 / (after * span)
        right[inner, inner] = -6 / (before * after)
        left[0, :3] = after[0] / span[0], -1, before[0] / span[0]
        left[-1, -3:] = after[-1] / span[-1], -1, before[-1] / span[-1]
        return np.asarray(np.linalg.solve(left, right), float)

    def locate(self, x: Floats) -> tuple[Integers, tuple[Floats, Floats, Floats, Floats]]:
        """Each x's interval, and the weights of the values and second derivatives at its ends. Beyond, v is flat."""
        place = np.interp(x, self.nodes, np.arange(self.nodes.size))
        interval = np.minimum(place.astype(np.int64), self.nodes.size - 2)
        right = place - interval
        left = 1 - right
        sag = (np.diff(self.nodes) ** 2 / -6)[interval] * left * right
        return interval, (left, right, sag * (1 + left), sag * (1 + right))

    def spline(self, values: Floats, x: Floats) -> Floats:
        return _evaluate(values, self.bending @ values, *self.locate(x))


class OneMoreDraw:
    """From each of `origins`, the mesh's own nodes unless given, to where each cell of the draw leads."""

    def __init__(
        self, mesh: Mesh, cells: Outcomes, origins: Floats | None = None, checkpoint: Checkpoint = keep_going
    ) -> None:
        self.mesh, self.cells, self._checkpoint = mesh, cells, checkpoint
        self.origins = mesh.nodes if origins is None else origins
        self.landings = self.origins[:, None] + cells.log_ratio
        rows = max(1, _LANDINGS_AT_ONCE // cells.log_ratio.size)
        self._blocks = [slice(first, first + rows) for first in range(0, self.origins.size, rows)]
        self._located = [mesh.locate(self.landings[block]) for block in self._checked(self._blocks)]

    def _checked(self, items: Iterable[Item]) -> Iterator[Item]:
        for item in items:
            self._checkpoint()
            yield item

    @cached_property
    def forecast(self) -> Floats:
        """The chance of each landing, in the eyes of a learner at its origin."""
        origins = self.origins[:, None]
        return floats(expit(origins) * self.cells.under_f + expit(-origins) * self.cells.under_g)

    def after(self, values: Floats) -> Floats:
        """v at each landing, from its values on the mesh."""
        bends = self.mesh.bending @ values
        return np.concatenate([_evaluate(values, bends, *located) for located in self._checked(self._located)])

    def matrix(self, chances: Floats) -> Floats:
        """The M with (M @ values)[i] = Σ_j chances[i, j] v(landings[i, j])."""
        size, chances = self.mesh.nodes.size, np.broadcast_to(chances, self.landings.shape)
        left, right, bend_left, bend_right = sums = np.empty((4, self.origins.size, size))
        for block, (interval, weights) in zip(self._blocks, self._checked(self._located), strict=True):
            slots = (interval + size * np.arange(len(interval))[:, None]).ravel()
            for total, weight in zip(sums[:, block], weights, strict=True):
                total[:] = np.bincount(slots, (chances[block] * weight).ravel(), total.size).reshape(total.shape)
        left[:, 1:] += right[:, :-1]
        bend_left[:, 1:] += bend_right[:, :-1]
        return np.asarray(left + bend_left @ self.mesh.bending, float)

    def best(self, chances: Floats, reward: float, outside: Floats, guess: Floats, slack: float) -> tuple[Floats, bool]:
        """Solve v = reward + Σ chances × max(outside, v after the draw), by policy iteration from `guess`.

        Also says whether the equation holds to within `slack`.
        """
        values = guess
        for _ in range(_MAX_POLICIES):
            after = self.after(values)
            residual = reward + np.einsum("ij,ij->i", chances, np.maximum(after, outside)) - values
            if np.all(np.abs(residual) <= slack + _ROUNDING * np.abs(values)):
                return values, True
            onward = self.matrix(chances * (after > outside))
            self._checkpoint()
            values = values + np.linalg.solve(np.eye(values.size) - onward, residual)
        return values, False


def settled(answers: list[Floats], allowed: Floats | float) -> bool:
    """Whether the last of ever finer answers is within `allowed`. Two can agree by chance, so it takes three."""
    if len(answers) < 3:
        return False
    coarse, middle, fine = answers[-3:]
    return bool(np.all((np.abs(fine - middle) <= allowed / 2) & (np.abs(middle - coarse) <= 2 * allowed)))


def _evaluate(values: Floats, bends: Floats, interval: Integers, weights: tuple[Floats, ...]) -> Floats:
    total = weights[0] * values[interval]
    for weight, known in zip(weights[1:], (values[1:], bends, bends[1:]), strict=True):
        total += weight * known[interval]
    return total
