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
# Two can agree by chance.
ANSWERS_TO_SETTLE = 3
_MAX_POLICIES = 60
_ROUNDING = 1e-14
_LANDINGS_AT_ONCE = 2**14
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

    @cached_property
    def sags(self) -> Floats:
        """For each interval, how far a unit of second derivative at its ends pulls the spline from its chord."""
        return (self.nodes[1:] - self.nodes[:-1]) ** 2 / -6

    def locate(self, x: Floats) -> tuple[Integers, Floats]:
        """The node at or before each x, and the share t of the way on to the next. Beyond the ends, v is flat."""
        place = np.interp(x, self.nodes, np.arange(float(self.nodes.size)))
        node = place.astype(np.int64)
        return node, place - node

    def cubics(self, values: Floats) -> Floats:
        """The coefficients of 1, t, t² and t³, in the spline from each node on."""
        bends = self.bending @ values
        left, right = self.sags * bends[:-1], self.sags * bends[1:]
        cubics = np.zeros((4, values.size))
        cubics[0] = values
        cubics[1:, :-1] = values[1:] - values[:-1] + (2 * left + right), -3 * left, left - right
        return cubics

    def spline(self, values: Floats, x: Floats) -> Floats:
        return _evaluate(self.cubics(values), *self.locate(x))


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
        cubics = self.mesh.cubics(values)
        return np.concatenate([_evaluate(cubics, *located) for located in self._checked(self._located)])

    def matrix(self, chances: Floats) -> Floats:
        """The M with (M @ values)[i] = Σ_j chances[i, j] v(landings[i, j])."""
        size, chances = self.mesh.nodes.size, np.broadcast_to(chances, self.landings.shape)
        # The sums of chance × 1, t, t² and t³ over the landings in each interval.
        sums = np.empty((4, self.origins.size, size))
        for block, (node, share) in zip(self._blocks, self._checked(self._located), strict=True):
            slots, terms = (node + size * np.arange(len(node))[:, None]).ravel(), chances[block].copy()
            for power, total in enumerate(sums[:, block]):
                if power:
                    terms *= share
                total[:] = np.bincount(slots, terms.ravel(), total.size).reshape(total.shape)
        linear, square, cube = sums[1:, :, :-1]
        of_values, of_bends = sums[0], np.zeros_like(sums[0])
        of_values[:, :-1] -= linear
        of_values[:, 1:] += linear
        of_bends[:, :-1] = self.mesh.sags * (2 * linear - 3 * square + cube)
        of_bends[:, 1:] += self.mesh.sags * (linear - cube)
        return np.asarray(of_values + of_bends @ self.mesh.bending, float)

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
    """Whether the last of ever finer answers is within `allowed`."""
    if len(answers) < ANSWERS_TO_SETTLE:
        return False
    coarse, middle, fine = answers[-ANSWERS_TO_SETTLE:]
    return bool(np.all((np.abs(fine - middle) <= allowed / 2) & (np.abs(middle - coarse) <= 2 * allowed)))


def _evaluate(cubics: Floats, node: Integers, share: Floats) -> Floats:
    total: Floats = cubics[3].take(node)
    for coefficients in cubics[2::-1]:
        total *= share
        total += coefficients.take(node)
    return total
