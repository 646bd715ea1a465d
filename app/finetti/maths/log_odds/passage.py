"""First passage: the draws until the log odds are at most `lower` or at least `upper`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from finetti.maths.arrays import Flags, Floats
from finetti.maths.log_odds.counts import CountWalk
from finetti.maths.log_odds.exits import Chain, FirstPassage
from finetti.maths.log_odds.operator import MESH_SIZES, Mesh, OneMoreDraw, settled
from finetti.maths.log_odds.outcomes import Cutter
from finetti.maths.log_odds.step import TIE
from finetti.maths.log_odds.sums import Checkpoint, keep_going
from finetti.maths.pair import Pair

__all__ = ["Corridor", "FirstPassage", "first_passage", "first_passages"]

ACCURACY = 1e-3
_CELLS_A_NODE = 4
# Three meshes are always needed, and finding their exits together costs little more than for one.
_BATCHES = (MESH_SIZES[1:4], *((size,) for size in MESH_SIZES[4:]))
# The square of a smaller step is lost in rounding.
_LEAST_STEP = 1e-7
# In seconds. Up to the first, following the counts is quick. Past the second it takes too long.
_QUICK_COUNT, _LONGEST_COUNT = 0.05, 10


@dataclass(frozen=True)
class Corridor:
    start: float
    lower: float
    upper: float

    @property
    def inner(self) -> tuple[float, float]:
        """The thresholds, drawn in by a rounding error so that an atom on one of them stops."""
        slack = TIE * max(1, abs(self.lower), abs(self.upper))
        return self.lower + slack, self.upper - slack

    def holds(self, log_odds: Floats | float) -> Flags:
        lower, upper = self.inner
        return np.asarray((lower < log_odds) & (log_odds < upper))


def first_passage(
    pair: Pair, mix: float, start: float, lower: float, upper: float, checkpoint: Checkpoint = keep_going
) -> FirstPassage:
    """Each draw comes from f with probability `mix`, and otherwise from g."""
    return first_passages(pair, (mix,), start, lower, upper, checkpoint)[0]


def first_passages(
    pair: Pair, mixes: tuple[float, ...], start: float, lower: float, upper: float, checkpoint: Checkpoint = keep_going
) -> list[FirstPassage]:
    """`first_passage` for several mixes, which share most of the work."""
    lower, upper = Corridor(start, lower, upper).inner
    if not lower < start < upper:
        return [FirstPassage.at_once(upper=start >= upper) for _ in mixes]
    if pair.equal:
        return [FirstPassage.never() for _ in mixes]
    solver = _Solver(pair, lower - start, upper - start, checkpoint)
    return [solver.passage(mix) for mix in mixes]


def _allowed(summary: Floats, mix: float) -> Floats:
    """0.1% of each number. A rare side may be off by 0.00005, but under f or g alone by 1% of itself at most."""
    rare = np.minimum(5e-5, summary / 100 + 1e-300) if mix in (0, 1) else 5e-5
    return np.maximum(ACCURACY * summary, rare)


@dataclass(frozen=True, eq=False)
class _Level:
    """One fineness of the mesh."""

    origins: Floats
    under_f: Chain
    under_g: Chain

    def chain(self, mix: float) -> Chain:
        f, g = self.under_f, self.under_g
        if mix in (0, 1):
            return f if mix else g
        return Chain(mix * f.onward + (1 - mix) * g.onward, mix * f.exits + (1 - mix) * g.exits)

    def summary(self, mix: float) -> Floats:
        chain = self.chain(mix)
        summary = chain.summary()
        if mix in (0, 1):
            # The wrong side may be very rare, but P_f(lower) = E_g[exp(x) at the stop; lower] keeps its digits.
            side, sign = (0, 1) if mix else (1, -1)
            summary[side] = self.chain(1 - mix).total(np.exp(sign * self.origins) * chain.exits[:, side])
            summary[1 - side] = 1 - summary[side]
        return summary


class _Solver:
    """A walk from 0, between `lower` and `upper`."""

    def __init__(self, pair: Pair, lower: float, upper: float, checkpoint: Checkpoint) -> None:
        self._pair, self._lower, self._upper, self._checkpoint = pair, lower, upper, checkpoint
        self._cutter = Cutter(pair, upper - lower)
        self._levels: dict[tuple[tuple[int, ...], float], list[_Level]] = {}

    def passage(self, mix: float) -> FirstPassage:
        if not self._pair.f.discrete:
            return self._on_mesh(mix)
        walk = CountWalk(self._pair, mix, self._lower, self._upper)
        if walk.rough_seconds <= _QUICK_COUNT:
            return walk.passage(self._checkpoint)
        smooth = walk.grain < ACCURACY * min(1, -self._lower, self._upper)
        if (walk.lattice or smooth) and (passage := self._on_mesh(mix, walk.lattice)).accurate:
            return passage
        if walk.rough_seconds > _LONGEST_COUNT:
            return FirstPassage.never(accurate=False)
        return walk.passage(self._checkpoint)

    def _on_mesh(self, mix: float, lattice: float = 0) -> FirstPassage:
        """Values are a staircase if the walk keeps to multiples of `lattice`, but smooth along those multiples."""
        if self._cutter.step_size < _LEAST_STEP:
            return FirstPassage.never(accurate=False)
        answers = []
        for level in self._finer_levels(lattice):
            answers.append(summary := level.summary(mix))
            if accurate := settled(answers, _allowed(summary, mix)):
                break
        return level.chain(mix).passage(summary, self._checkpoint, accurate=accurate)

    def _finer_levels(self, lattice: float) -> Iterator[_Level]:
        for sizes in _BATCHES:
            self._checkpoint()
            if (sizes, lattice) not in self._levels:
                self._levels[sizes, lattice] = self._levels_of(sizes, lattice)
            yield from self._levels[sizes, lattice]

    @cached_property
    def _bends(self) -> list[tuple[float, float]]:
        """Values bend next to each threshold, and sharply where the longest step toward it first gets there."""
        width = min(self._cutter.step_size, self._upper - self._lower)
        least, most = self._pair.log_ratio_range
        bends = [
            (threshold - steps * longest, width * sharpness)
            for threshold, longest in ((self._lower, least), (self._upper, most))
            for steps, sharpness in ((1, 0.005), (2, 0.1))
        ]
        inside = [bend for bend in bends if self._lower < bend[0] < self._upper]
        return [(self._lower, width), (self._upper, width), *inside]

    def _levels_of(self, sizes: tuple[int, ...], lattice: float) -> list[_Level]:
        meshes = [Mesh.graded(self._lower, self._upper, size, self._bends) for size in sizes]
        meshes = [mesh.on_lattice(lattice) if lattice else mesh for mesh in meshes]
        origins = [np.append(mesh.nodes, 0) for mesh in meshes]
        firsts = np.cumsum([each.size for each in origins[:-1]], dtype=int)
        exits = np.split(self._exits(np.concatenate(origins)), firsts, axis=1)
        return list(map(self._level, sizes, meshes, origins, exits))

    def _exits(self, origins: Floats) -> Floats:
        """Under f and under g, the chances that one draw from each origin stops at the lower and the upper side."""
        pair = self._pair
        level_set = pair.level_set(np.array([[self._lower], [self._upper]]) - origins)
        tails = (pair.tails_at(level_set, law) for law in (pair.f, pair.g))
        return np.array([np.column_stack([below[0], above[1]]) for below, above in tails])

    def _level(self, size: int, mesh: Mesh, origins: Floats, exits: Floats) -> _Level:
        draw = OneMoreDraw(mesh, self._cutter.cells(_CELLS_A_NODE * size), origins, self._checkpoint)
        onward = np.array([draw.matrix(draw.cells.under_f), draw.matrix(draw.cells.under_g)])
        # The spline is flat beyond the thresholds. Taking the exact exits from its ends leaves no jump to sum over.
        onward[..., [0, -1]] -= exits
        return _Level(origins, *map(Chain, onward, exits))
