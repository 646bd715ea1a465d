"""P-values from statistics drawn under a null hypothesis, one at a time and allowing for several."""

from typing import NamedTuple

import numpy as np

from finetti.maths.arrays import Floats

# Statistics closer than this, relative to their spread, differ only by rounding.
_TIE = 1e-9


class PValues(NamedTuple):
    each: Floats
    combined: float


def p_values(observed: Floats, drawn: Floats, two_sided: tuple[bool, ...]) -> PValues:
    """`drawn` has a row for each statistic. The combined p ranks the smallest p among the draws' own smallest.

    The observation is treated as one more draw throughout, so under the null P(p ≤ α) ≤ α for any number of draws.
    """
    pooled = np.column_stack([observed, drawn])
    centred = pooled - pooled.mean(axis=1, keepdims=True)
    extremity = np.where(np.array(two_sided)[:, None], np.abs(centred), centred)
    slack = _TIE * pooled.std(axis=1) + 1e-13 * np.abs(pooled).max(axis=1) + 1e-15
    as_extreme = np.array([_count_at_least(row, tie) for row, tie in zip(extremity, slack, strict=True)])
    # Draws often share their smallest p, so the product of all their p's breaks the tie.
    least, product = as_extreme.min(axis=0), np.log(as_extreme).sum(axis=0)
    beyond = (least < least[0]) | ((least == least[0]) & (product <= product[0] + _TIE))
    return PValues(as_extreme[:, 0] / len(least), float(beyond.mean()))


def sidak(p: float, tests: int) -> float:
    """The chance that the smallest of several independent p-values is this small: 1 − (1 − p)^tests."""
    return 1 - (1 - p) ** tests


def _count_at_least(row: Floats, slack: float) -> Floats:
    rising = np.argsort(row)
    counts = np.empty(len(row))
    counts[rising] = len(row) - np.searchsorted(row[rising], row[rising] - slack)
    return counts
