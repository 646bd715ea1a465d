"""Quantiles for the laws whose tails have no inverse in closed form."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from finetti.maths.arrays import Floats, floats
from finetti.maths.law import OFFSETS, Law
from finetti.maths.roots import invert

# Where w or 1 − w is below e to this power, the leading term of its tail is exact.
FAR_TAIL = -60.0


@dataclass(frozen=True)
class LogConcaveLaw(Law):
    """Inverts the normal score Φ⁻¹(F(u)), which is nearly straight in u and as precise in one tail as the other."""

    def coordinate_quantile(self, p: ArrayLike) -> Floats:
        return self._at_normal_score(floats(ndtri(floats(p))))

    def upper_coordinate_quantile(self, q: ArrayLike) -> Floats:
        return self._at_normal_score(floats(-ndtri(floats(q))))

    def _normal_score(self, u: Floats) -> Floats:
        below, above = self.coordinate_tails(u)
        return floats(np.copysign(ndtri(np.minimum(below, above)), below - above))

    @cached_property
    def _normal_scores(self) -> tuple[Floats, Floats]:
        centre, width = self.bulk
        grid = centre + width * np.concatenate([-OFFSETS[:0:-1], OFFSETS])
        return grid, self._normal_score(grid)

    def _at_normal_score(self, score: Floats) -> Floats:
        finite = np.isfinite(score)
        target = np.where(finite, score, 0.0)
        u = invert(self._normal_score, *self._normal_scores, target, residual=1e-13)
        return np.where(finite, u, score)


def log_gamma_variates(rng: np.random.Generator, shape: float, size: int | tuple[int, ...]) -> Floats:
    """Logs of Gamma(shape, 1) variates. For small shapes the variates themselves would underflow."""
    if shape > 1:
        return np.log(rng.standard_gamma(shape, size))
    return np.log(rng.standard_gamma(shape + 1, size)) - rng.standard_exponential(size) / shape
