"""What the views of exchangeability share."""

import math
from collections.abc import Sequence

import numpy as np

from finetti.maths.arrays import Integers
from finetti.studies.parameters import BadInput
from finetti.studies.wording import number

# Eleven probabilities, each rounded to nine decimals, sum to 1 within this.
_ROUNDING = 1e-8


def check_total(shares: Sequence[float], what: str, setting: str) -> None:
    total = math.fsum(shares)
    if abs(total - 1) > _ROUNDING:
        hint = " Fractions such as 1/3 are read too." if abs(total - 1) < 0.02 else ""
        raise BadInput(f"The {what} in {setting} must sum to 1, but they sum to {number(total, 10)}.{hint}", setting)


def round_lengths(longest: int) -> Integers:
    """1, 2, 3, 5, 7, 10, 15, 20, 30, …: about evenly spaced on a log axis, and ending at `longest`."""
    lengths = np.outer(10 ** np.arange(len(str(longest))), [10, 15, 20, 30, 50, 70]) // 10
    return np.unique(np.append(lengths[lengths < longest], longest))


def estimate(value: float, error: float) -> str:
    """To the first digit of the standard error: 0.0115 ± 0.0005."""
    if not value or not error:
        return f"{number(value)} ± {number(error, 1)}"
    digits = math.floor(math.log10(abs(value))) - math.floor(math.log10(error)) + 1
    return f"{number(value, min(max(digits, 1), 6))} ± {number(error, 1)}"
