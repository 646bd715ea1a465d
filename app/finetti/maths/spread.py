"""How far a mean of independent trials strays from the truth, given the exact law of one trial."""

import math
from dataclasses import dataclass
from typing import Self

from finetti.maths.arrays import Floats


@dataclass(frozen=True)
class CentralMoments:
    variance: float
    # The mean square of the deviations that make up the variance: large where rare outcomes dominate it.
    squared_jump: float

    @classmethod
    def of(cls, values: Floats, chances: Floats) -> Self:
        squares = (values - chances @ values) ** 2
        variance = float(chances @ squares)
        return cls(variance, float(chances @ squares**2) / variance if variance > 0 else 0.0)

    def error(self, trials: int) -> float:
        """The exact standard error, widened by what one jump does to the mean.

        That adds next to nothing to many ordinary trials, and covers few trials and rare outcomes.
        """
        return math.sqrt(self.variance / trials + self.squared_jump / trials**2) if trials else math.nan
