"""Many urns at once, drawn ball by ball.

Each draw picks one of the urn's balls by number, every number equally likely. The red balls have the low numbers.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from finetti.maths.arrays import Floats, Integers
from finetti.maths.urns import Urn

# Picks are made ahead, in blocks that stay in the processor's cache.
_BLOCK = 2**18
_MOST_ROWS = 1024
_FEW_BALLS = np.iinfo(np.int16).max
# Random bits are the main cost, so four urns share a 32-bit word, each taking it times one of these, modulo 2³².
# An odd multiple of a uniform word is uniform, so each urn's own draws are exact. Together the four fill a lattice of
# 2³² points, so evenly that the chance of any four colours is their product to about 10⁻⁸.
_MULTIPLIERS = np.array([pow(0x93D765DD, power, 2**32) for power in range(4)], np.uint32)[:, None]


def red_counts(
    urn: Urn, urns: int, stops: Integers, rng: np.random.Generator, checkpoint: Callable[[], None] = lambda: None
) -> Iterator[Integers]:
    """The reds drawn so far from each of `urns` urns, at each of the rising numbers of draws in `stops`."""
    draws = int(stops[-1])
    # With replacement the pile only tallies the reds, since the urn itself never changes.
    gain = urn.add or 1
    few = urn.balls + abs(gain) * draws <= _FEW_BALLS
    pick, kind = (_picks_among_few, np.int16) if few else (_picks_among_many, np.float64)

    def picks() -> Iterator[NDArray[Any]]:
        balls, rows = urn.balls + urn.add * np.arange(draws)[:, None], min(max(1, _BLOCK // urns), _MOST_ROWS)
        for first in range(0, draws, rows):
            checkpoint()
            yield from pick(balls[first : first + rows], urns, rng)

    pile: NDArray[Any] = np.full(urns, urn.red, kind)
    red_balls = pile if urn.add else pile.copy()
    is_red = np.empty(urns, bool)
    ones, step, coming = is_red.view(np.int8), kind(gain), picks()
    for stretch in np.diff(stops, prepend=0).tolist():
        for ball in islice(coming, stretch):
            np.less(ball, red_balls, is_red)
            np.add(pile, ones if gain == 1 else ones * step, pile)
        gained = pile - urn.red
        yield (gained // gain if few else gained / gain).astype(np.int64)


def _picks_among_few(balls: Integers, urns: int, rng: np.random.Generator) -> NDArray[np.int16]:
    rows, words = len(balls), -(-urns // len(_MULTIPLIERS))
    raw = rng.bit_generator.random_raw(rows * words // 2 + 1).view(np.uint32)[: rows * words]
    spread = (raw.reshape(rows, 1, words) * _MULTIPLIERS).reshape(rows, -1)
    spread //= (np.iinfo(np.uint32).max // balls).astype(np.uint32)
    picks: NDArray[np.int16] = spread.astype(np.int16)
    # Each ball owns an equal share of a word's values. The few left over would bias it, so they are redrawn.
    for row in (picks.max(axis=1) >= balls[:, 0]).nonzero()[0]:
        left_over = picks[row] >= balls[row]
        picks[row, left_over] = rng.integers(balls[row, 0], size=left_over.sum())
    return picks[:, :urns]


def _picks_among_many(balls: Integers, urns: int, rng: np.random.Generator) -> Floats:
    picks = rng.random((len(balls), urns))
    picks *= balls.astype(float)
    return picks
