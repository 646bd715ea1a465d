"""Picks one ball by number from each of many urns, every number equally likely."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from finetti.maths.arrays import Integers

BallNumbers = NDArray[np.signedinteger[Any]]

# Enough picks that the calls cost little beside the work, and few enough to stay in the processor's cache.
_BLOCK = 600_000
_MAX_ROWS = 1024
_CACHE_LINE = 64
_SHORT_BUFFER, _LONG_BUFFER = 256, 8192
# Random bits are the main cost, so 64 urns share a 32-bit word, each taking it times one of these, modulo 2³².
# An odd multiple of a uniform word is uniform, so each urn's own draws are exact. Together they fill a lattice of 2³²
# points, so evenly that the chance of any two urns' colours is within 10⁻⁷ of the product of their chances.
MULTIPLIERS = np.array([pow(0xF53F6495, power, 2**32) for power in range(64)], np.uint32)[:, None]
# They are applied as products of two, the first eight and every eighth, which keeps NumPy's inner loops long.
_FACTORS = 8
_WORD_VALUES = 2**32
_MAX_BALLS_FOR_A_WORD = 2**24


def aligned(shape: tuple[int, ...], kind: DTypeLike) -> NDArray[Any]:
    """An empty array that starts on a cache line, where NumPy's vector loops are a tenth quicker."""
    size = math.prod(shape) * np.dtype(kind).itemsize
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    first = -memory.ctypes.data % _CACHE_LINE
    return memory[first : first + size].view(kind).reshape(shape)


def pick_balls(balls: Integers, urns: int, kind: np.dtype[Any], rng: np.random.Generator) -> Iterator[BallNumbers]:
    """Blocks of ball numbers, a row for each draw and a column for each urn: uniform below that draw's `balls`.

    The next block reuses a block's memory.
    """
    # Random bits come two words at a time.
    words = 2 * math.ceil(urns / (2 * len(MULTIPLIERS)))
    rows = min(max(1, _BLOCK // urns), _MAX_ROWS)
    spare = aligned((rows, _FACTORS, _FACTORS * words), np.uint32)
    memory = aligned((rows, len(MULTIPLIERS) * words), kind)
    # Each ball owns an equal share of the values of a word, and of a few more that make the shares come out whole.
    shares = -(-_WORD_VALUES // balls)
    values = shares * balls
    past_a_word = rng.binomial(urns, 1 - _WORD_VALUES / values)
    words_serve = (balls > 1) & (balls <= _MAX_BALLS_FOR_A_WORD)
    for first in range(0, len(balls), rows):
        draws, left = slice(first, first + rows), len(balls) - first
        picks = memory[:left, :urns]
        if words_serve[draws].all():
            _divide_words(shares[draws], rng, spare[:left], memory[:left])
            for draw in first + past_a_word[draws].nonzero()[0]:
                chosen = rng.choice(urns, past_a_word[draw], replace=False)
                picks[draw - first, chosen] = rng.integers(_WORD_VALUES, values[draw], len(chosen)) // shares[draw]
        else:
            picks[:] = [rng.integers(count, size=urns, dtype=kind) for count in balls[draws]]
        yield picks


def _divide_words(shares: Integers, rng: np.random.Generator, spare: NDArray[np.uint32], out: BallNumbers) -> None:
    """Fills each row of `out` with uniform words divided by its share."""
    rows, words = len(out), out.shape[1] // len(MULTIPLIERS)
    raw = rng.bit_generator.random_raw(rows * words // 2).view(np.uint32).reshape(rows, 1, words)
    # With a buffer longer than a row, NumPy would copy the rows into it, and take several times as long.
    with np.errstate():
        np.setbufsize(_SHORT_BUFFER)
        first_products = (raw * MULTIPLIERS[:_FACTORS]).reshape(rows, 1, -1)
        spread = np.multiply(first_products, MULTIPLIERS[::_FACTORS], out=spare).reshape(rows, -1)
        np.setbufsize(min(out.shape[1], _LONG_BUFFER))
        np.floor_divide(spread, shares.astype(np.uint32)[:, None], out=out, casting="unsafe")
