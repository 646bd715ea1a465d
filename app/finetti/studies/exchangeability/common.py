"""What the views of exchangeability share."""

import math
from collections.abc import Sequence

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.wording import number
from finetti.engine.workers import Workers
from finetti.maths.arrays import Integers

# Eleven probabilities, each rounded to nine decimals, sum to 1 within this.
_ROUNDING = 1e-8
_PROMPT_CHUNKS = 4


def check_total(shares: Sequence[float], what: str, setting: str) -> None:
    total = math.fsum(shares)
    if abs(total - 1) > _ROUNDING:
        hint = " Fractions such as 1/3 are read too." if abs(total - 1) < 0.02 else ""
        raise BadInput(f"The {what} in {setting} must sum to 1, but they sum to {number(total, 10)}.{hint}", setting)


def worth_showing(chunk: int, chunks: float, workers: Workers) -> bool:
    """A run of more than a few chunks shows its first at once, so that a slider still feels live."""
    return (chunk == 0 and chunks > _PROMPT_CHUNKS) or workers.due()


def round_lengths(longest: int) -> Integers:
    """1, 2, 3, 5, 7, 10, 15, 20, 30, …: about evenly spaced on a log axis, and ending at `longest`."""
    lengths = np.outer(10 ** np.arange(len(str(longest))), [10, 15, 20, 30, 50, 70]) // 10
    return np.unique(np.append(lengths[lengths < longest], longest))


def with_share(shares: tuple[float, ...], index: int, share: float) -> tuple[float, ...]:
    """The others divide what is left of 1, in their present proportions."""
    others = scaled_to(1 - share, shares[:index] + shares[index + 1 :])
    return (*others[:index], share, *others[index:])


def scaled_to(total: float, weights: tuple[float, ...]) -> tuple[float, ...]:
    """To three digits, with the largest taking up the rounding."""
    weights = weights if any(weights) else (1,) * len(weights)
    shares = [float(f"{total * weight / sum(weights):.3g}") for weight in weights]
    largest = shares.index(max(shares))
    shares[largest] = round(shares[largest] + total - sum(shares), 12)
    return tuple(shares)
