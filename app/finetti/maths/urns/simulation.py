"""Many urns at once, drawn ball by ball.

Each draw picks one of the urn's balls by number, every number equally likely. The red balls have the low numbers.
"""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from finetti.maths.arrays import Integers
from finetti.maths.urns.urn import Urn

BallNumbers = NDArray[np.signedinteger[Any]]
# Passes on the blocks of picks, and may check for cancellation or make them on another thread.
Relay = Callable[[Iterator[BallNumbers]], Iterator[BallNumbers]]

# Threads queue for the GIL between array operations, so the picks are made in few, large ones.
_BLOCK = 2**20
_MAX_ROWS = 1024
# The 32-bit words behind a block are worked on this many at a time, so that they stay in a core's cache.
_IN_CACHE = 2**17
# Random bits are the main cost, so eight urns share a 32-bit word, each taking it times one of these, modulo 2³².
# An odd multiple of a uniform word is uniform, so each urn's own draws are exact. Together the eight fill a lattice
# of 2³² points, so evenly that the chance of any eight colours is within about 10⁻⁶ of the product of their chances.
MULTIPLIERS = np.array([pow(0x93D765DD, power, 2**32) for power in range(8)], np.uint32)[:, None]
_MAX_BALLS_FOR_A_WORD = 2**24


def red_counts(
    urn: Urn, urns: int, stops: Integers, rng: np.random.Generator, relay: Relay = iter
) -> Iterator[Integers]:
    """The reds drawn so far from each of `urns` urns, at each of the rising numbers of draws in `stops`."""
    draws = int(stops[-1])
    # With replacement the pile only tallies the reds, since the urn itself never changes.
    gain = urn.add or 1
    kind = np.promote_types(np.min_scalar_type(-1 - urn.balls - abs(gain) * draws), np.int16)
    picks = chain.from_iterable(relay(_picks(urn.balls + urn.add * np.arange(draws)[:, None], urns, kind, rng)))
    pile = np.full(urns, urn.red, kind)
    red_balls = pile if urn.add else pile.copy()
    sign_bit, step = np.array(8 * kind.itemsize - 1, kind), np.array(gain, kind)
    for stretch in np.diff(stops, prepend=0).tolist():
        for ball in islice(picks, stretch):
            # −1 where the ball's number is a red one's, and 0 elsewhere: quicker than comparing and casting.
            ball -= red_balls
            ball >>= sign_bit
            if gain != 1:
                ball *= step
            pile -= ball
        yield ((pile - urn.red) // gain).astype(np.int64)


def _picks(balls: Integers, urns: int, kind: np.dtype[Any], rng: np.random.Generator) -> Iterator[BallNumbers]:
    """Blocks of ball numbers, a row for each draw and a column for each urn: uniform below the row's `balls`."""
    rows = min(max(1, _BLOCK // urns), _MAX_ROWS)
    for first in range(0, len(balls), rows):
        counts = balls[first : first + rows]
        if counts.max() <= _MAX_BALLS_FOR_A_WORD:
            yield _picks_from_shared_words(counts, urns, kind, rng)
        else:
            yield np.array([rng.integers(count, size=urns, dtype=kind) for count in counts[:, 0]])


def _picks_from_shared_words(balls: Integers, urns: int, kind: np.dtype[Any], rng: np.random.Generator) -> BallNumbers:
    rows, words = len(balls), -(-urns // len(MULTIPLIERS))
    raw = rng.bit_generator.random_raw(rows * words // 2 + 1).view(np.uint32)[: rows * words]
    shares = (np.iinfo(np.uint32).max // balls).astype(np.uint32)
    picks: BallNumbers = np.empty((rows, len(MULTIPLIERS) * words), kind)
    at_once = max(1, _IN_CACHE // picks.shape[1])
    with np.errstate():
        # NumPy would copy rows shorter than its buffer, and take three times as long.
        np.setbufsize(256)
        for first in range(0, rows, at_once):
            some = slice(first, first + at_once)
            spread = (raw.reshape(rows, 1, words)[some] * MULTIPLIERS).reshape(-1, picks.shape[1])
            spread //= shares[some]
            picks[some] = spread
    # Each ball owns an equal share of a word's values. The few left over would bias it, so they are redrawn.
    for row in (picks.max(axis=1) >= balls[:, 0]).nonzero()[0]:
        left_over = np.flatnonzero(picks[row] >= int(balls[row, 0]))
        picks[row, left_over] = rng.integers(balls[row, 0], size=len(left_over))
    return picks[:, :urns]
