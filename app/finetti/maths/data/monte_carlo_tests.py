"""P-values from statistics drawn under a null hypothesis, one at a time and allowing for several."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from finetti.maths.arrays import Flags, Floats

# Statistics closer than this, relative to their spread, differ only by rounding.
_TIE = 1e-9


class PValues(NamedTuple):
    each: Floats
    combined: float
    # The smallest combined p of any draw. Few or much tied values keep it large.
    floor: float
    # By statistic and draw: whether the draw is at least as extreme as the observation.
    extreme: Flags


def p_values(observed: Floats, drawn: Floats, two_sided: tuple[bool, ...], means: ArrayLike = np.nan) -> PValues:
    """`drawn` has a row for each statistic. The combined p ranks the smallest p among the draws' own smallest.

    The observation is treated as one more draw throughout, so under the null P(p ≤ α) ≤ α for any number of draws.
    Give the exact `means` where they are known: the draws' own would part two values that lie equally far out.
    """
    pooled = np.column_stack([observed, drawn])
    centred = pooled - np.where(np.isnan(means), pooled.mean(axis=1), means)[:, None]
    extremity = np.where(np.array(two_sided)[:, None], np.abs(centred), centred)
    slack = _TIE * pooled.std(axis=1) + 1e-13 * np.abs(pooled).max(axis=1) + 1e-15
    as_extreme = np.array([_count_at_least(row, tie) for row, tie in zip(extremity, slack, strict=True)])
    # Draws often share their smallest p, so the product of all their p's breaks the tie.
    least, product = as_extreme.min(axis=0), np.log(as_extreme).sum(axis=0)

    def combined(draw: int) -> float:
        return float(((least < least[draw]) | ((least == least[draw]) & (product <= product[draw] + _TIE))).mean())

    worst = int(np.where(least == least.min(), product, np.inf).argmin())
    extreme = as_extreme[:, 1:] <= as_extreme[:, :1]
    return PValues(as_extreme[:, 0] / len(least), combined(0), combined(worst), extreme)


def sidak(p: float, tests: int) -> float:
    """The chance that the smallest of several independent p-values is this small: 1 − (1 − p)^tests."""
    return 1 - (1 - p) ** tests


def _count_at_least(row: Floats, slack: float) -> Floats:
    rising = np.argsort(row)
    counts = np.empty(len(row))
    counts[rising] = len(row) - np.searchsorted(row[rising], row[rising] - slack)
    return counts
