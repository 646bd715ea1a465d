"""Fast simulation of the random walk Z₀ + Z₁ + …, where Z = log ℓ(W).

Sixteen random bits pick one of 65,536 equally likely cells of the draws' law, and a table gives Z at its middle.
Where one value will not do for a cell (in a tail, at a jump, or where Z is steep) the draw is made in full.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from finetti.engine.cache import cached
from finetti.maths.arrays import Flags, Floats
from finetti.maths.law import Law
from finetti.maths.pair import Pair
from finetti.maths.walks.quantiles import draw_at

# A row for each date and a column for each path, in single or double precision.
Block = NDArray[np.floating[Any]]
Precision = TypeVar("Precision", bound=np.floating[Any])

CELLS = 2**16
_TAIL_CELLS = 16
# The most that Z may change from one cell to the next, as a fraction of its size there.
_STEEPEST = 1 / 32
# Small enough to stay in a core's cache, large enough that threads seldom meet at the GIL.
_BLOCK_STEPS = {np.dtype(np.float64): 100_000, np.dtype(np.float32): 300_000}
_CHUNK = 5_000_000
_NARROWEST_CHUNK, _WIDEST_CHUNK = 1024, 2**15
_ROW_BY_ROW_FROM = 256
_RESERVE = 1024
# Steps are clustered where their density is over this many to a standard deviation. A Normal law's peaks at 0.4.
_CLUSTERED = 8
# A walk is smooth once fewer than this share of paths have taken clustered steps alone.
_ALL_CLUSTERED = 1e-6
# Within this many steps' standard deviations of 0, single precision rounds by less than the table's cells do.
_SINGLE_REACH = 500
_SOON_SMOOTH = 10
_FEWEST_FOR_SINGLE = 4096


@dataclass(frozen=True)
class Blend:
    """Each draw comes from `first` with probability `weight`, and otherwise from `second`."""

    first: Law
    second: Law
    weight: float


DrawLaw = Law | Blend
# Each law owns a stretch of the unit interval: where it starts, and its length.
_Shares = tuple[tuple[Law, float, float], ...]


@dataclass(frozen=True)
class Chunk:
    """Some of the paths. Seed it by its index, and the number of cores cannot matter."""

    index: int
    paths: int


def chunks(paths: int, horizon: int, draws: int = _CHUNK, widest: int = _WIDEST_CHUNK) -> Iterator[Chunk]:
    """Nearly equal shares of the paths, of about `draws` draws each: some tens of milliseconds of work."""
    count = math.ceil(paths / min(max(draws // horizon, _NARROWEST_CHUNK), widest))
    return (Chunk(index, (paths + index) // count) for index in range(count))


class Steps:
    """The law of one step Z when `source` draws. It is never changed, so threads can share it."""

    def __init__(self, pair: Pair, source: DrawLaw) -> None:
        self._pair = pair
        self.atomic = pair.f.discrete or pair.equal
        blend = source if isinstance(source, Blend) else Blend(source, source, 1.0)
        shares = ((blend.first, 0.0, blend.weight), (blend.second, blend.weight, 1 - blend.weight))
        self._shares = tuple(share for share in shares if share[2] > 0)
        rough = self._tail_cells()
        self._table = pair.log_ratio(_draws_of_cells(self._shares))
        # From the least step to the greatest, leaving out any rarer than a cell.
        self.span = float(np.ptp(self._table))
        self._mean, self._sd = float(self._table.mean()), float(self._table.std())
        self.draws_to_smooth = math.inf if self.atomic else self._draws_to_smooth()
        steep = self._steep_gaps()
        rough[1:] |= steep
        rough[:-1] |= steep
        self._rough_cells = np.flatnonzero(rough)
        self._table[rough] = np.nan

    def draw(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
        """Independent steps."""
        steps = np.empty(shape)
        _Stream(self, rng, steps.dtype).fill(steps.reshape(-1))
        return steps

    def walk(
        self, rng: np.random.Generator, paths: int, horizon: int, start: float = 0.0
    ) -> Iterator[tuple[slice, Floats]]:
        """Blocks of `start` + Z₀ + … + Z_t, a row for each date and a column for each path, with their dates t.

        The reader may overwrite a block, and the next block reuses its memory.
        """
        return self._walk(rng, np.full(paths, start, dtype=float), horizon)

    def quick_walk(
        self, rng: np.random.Generator, paths: int, horizon: int, start: float
    ) -> Iterator[tuple[slice, Block]]:
        """The same walks, in single precision where the paths are many and that loses nothing."""
        near = abs(start) + abs(self._mean) * horizon < _SINGLE_REACH * self._sd
        ordinary = self.draws_to_smooth <= _SOON_SMOOTH and 1e-20 < self._sd < 1e20
        single = paths >= _FEWEST_FOR_SINGLE and near and ordinary
        return self._walk(rng, np.full(paths, start, dtype=np.float32 if single else float), horizon)

    def _walk(
        self, rng: np.random.Generator, reached: NDArray[Precision], horizon: int
    ) -> Iterator[tuple[slice, NDArray[Precision]]]:
        paths = len(reached)
        rows = min(horizon, max(1, round(_BLOCK_STEPS[reached.dtype] / paths)))
        memory = np.empty((rows, paths), reached.dtype)
        stream = _Stream(self, rng, memory.dtype)
        for first in range(0, horizon, rows):
            block = memory[: horizon - first]
            stream.fill(block.reshape(-1))
            block[0] += reached
            if paths < _ROW_BY_ROW_FROM:
                np.cumsum(block, axis=0, out=block)
            else:
                for row in range(1, len(block)):
                    block[row] += block[row - 1]
            reached[:] = block[-1]
            yield slice(first, first + len(block)), block

    def _at(self, points: Floats) -> Floats:
        """Z at points of the unit interval."""
        return self._pair.log_ratio(_draws_at(self._shares, points))

    def _tail_cells(self) -> Flags:
        tails = np.zeros(CELLS, dtype=bool)
        for end in (0, self._shares[-1][1], 1):
            cell = round(end * CELLS)
            tails[max(cell - _TAIL_CELLS, 0) : cell + _TAIL_CELLS] = True
        return tails

    def _steep_gaps(self) -> Flags:
        change = np.abs(np.diff(self._table))
        if self.atomic:
            return change > 0
        size = np.abs(self._table[1:])
        return change > _STEEPEST * (size + min(1.0, size.mean()))

    def _draws_to_smooth(self) -> float:
        """One step that is not in a cluster spreads a sum out. The first few sums can still have sharp edges."""
        steps, window = np.sort(self._table[::16]), 32
        widths = steps[window:] - steps[:-window]
        clustered = float(np.mean(_CLUSTERED * widths <= window / len(steps) * self._sd))
        return math.inf if clustered > 0.9 else math.log(_ALL_CLUSTERED) / math.log(max(clustered, 0.01))


def _draws_at(shares: _Shares, points: Floats) -> Floats:
    draws = np.empty_like(points)
    for law, start, length in shares:
        own = points >= start if start else points <= length
        draws[own] = draw_at(law, np.minimum((points[own] - start) / length, 1))
    return draws


@cached(4)
def _draws_of_cells(shares: _Shares) -> Floats:
    """They outlast a change to a law that does not draw."""
    return _draws_at(shares, (np.arange(CELLS) + 0.5) / CELLS)


class _Stream:
    """One thread's supply of steps."""

    def __init__(self, steps: Steps, rng: np.random.Generator, kind: np.dtype[Any]) -> None:
        self._steps, self._table = steps, steps._table.astype(kind, copy=False)
        self._bits = rng.bit_generator
        # Full draws have their own generator, so that the cells picked stay the same as a slider moves.
        self._rng = rng.spawn(1)[0]
        self._reserve = np.empty(0)

    def fill(self, out: Block) -> None:
        cells = self._bits.random_raw(-(-out.size // 4)).view(np.uint16)[: out.size]
        self._table.take(cells, out=out, mode="wrap")
        rough = np.isnan(out).nonzero()[0]
        out[rough] = self._full_draws(len(rough))

    def _full_draws(self, count: int) -> Floats:
        """Steps given that the cell is rough. They are made in batches, since a call costs more than a draw."""
        if count > len(self._reserve):
            size = max(_RESERVE, 2 * count)
            cells = self._rng.choice(self._steps._rough_cells, size)
            self._reserve = self._steps._at((cells + self._rng.random(size)) / CELLS)
        drawn, self._reserve = self._reserve[:count], self._reserve[count:]
        return drawn


@cached(8)
def steps_of(pair: Pair, source: DrawLaw) -> Steps:
    """The table takes a few milliseconds, so recent ones are kept."""
    return Steps(pair, source)


def blocks_of(walks: Floats) -> Iterator[tuple[slice, Floats]]:
    """Walks in hand, a row for each path, as the blocks that `Steps.walk` would yield."""
    rows = max(1, _BLOCK_STEPS[walks.dtype] // len(walks))
    for first in range(0, walks.shape[1], rows):
        block = walks[:, first : first + rows].T.copy()
        yield slice(first, first + len(block)), block
