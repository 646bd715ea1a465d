import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from finetti.maths.arrays import Floats, floats
from finetti.maths.law import Shape, scaled
from finetti.maths.remainders import Numbers, deviance, digamma_rest, stirling_remainder, stirling_rest
from finetti.models.families.log_concave import FAR_TAIL, LogConcaveLaw, log_gamma_variates


@dataclass(frozen=True)
class Beta(LogConcaveLaw):
    """u = logit w, T = (log w, log(1 − w)) and η = (a, b)."""

    a: float
    b: float

    family = "beta"
    support = (0.0, 1.0)

    @property
    def mean(self) -> float:
        return self.a / (self.a + self.b)

    @property
    def variance(self) -> float:
        total = self.a + self.b
        return self.a * self.b / (total**2 * (total + 1))

    @property
    def bulk(self) -> tuple[float, float]:
        return math.log(self.a / self.b), min(1.0, math.sqrt(1 / self.a + 1 / self.b))

    def to_draw(self, u: ArrayLike) -> Floats:
        return floats(special.expit(floats(u)))

    def to_coordinate(self, w: ArrayLike) -> Floats:
        return floats(special.logit(floats(w)))

    def log_density_at_coordinate(self, u: ArrayLike) -> Floats:
        return _log_powers(self.a - 1, self.b - 1, floats(u)) - self._log_beta

    def log_coordinate_density(self, u: ArrayLike) -> Floats:
        return _log_powers(self.a, self.b, floats(u)) - self._log_beta

    def coordinate_tails(self, u: ArrayLike) -> tuple[Floats, Floats]:
        return beta_tails(self.a, self.b, floats(u), self._log_beta)

    def sample_coordinates(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return log_gamma_variates(rng, self.a, shape) - log_gamma_variates(rng, self.b, shape)

    def natural(self, law: Self) -> Floats:
        return np.array([law.a, law.b])

    def with_natural(self, natural: Floats) -> Self:
        return type(self)(*natural)

    def score(self, step: Floats) -> Callable[[Floats], Floats]:
        da, db = map(float, step)
        whole = digamma_rest(self.a + self.b)
        mean = da * (digamma_rest(self.a) - whole - math.log1p(self.b / self.a))
        mean += db * (digamma_rest(self.b) - whole - math.log1p(self.a / self.b))
        return lambda u: _log_powers(da, db, u) - mean

    def turning_point(self, step: Floats) -> float | None:
        return math.log(step[0] / step[1]) if step[0] * step[1] > 0 else None

    def cumulant(self, step: Numbers, end: Numbers) -> Numbers:
        # The x log x parts of the three log Γ are large, and cancel to two deviances of the mean.
        (da, db), (a, b), total = step, end, self.a + self.b
        growth, excess = (a + b) / total, (da * self.b - db * self.a) / total
        return np.asarray(
            deviance(a, self.a * growth, excess)
            + deviance(b, self.b * growth, -excess)
            + stirling_remainder(self.a, da, a)
            + stirling_remainder(self.b, db, b)
            - stirling_remainder(total, da + db, a + b)
        )

    @cached_property
    def _log_beta(self) -> float:
        return float(log_beta(floats(self.a), floats(self.b)))


def log_beta(a: Floats, b: Floats) -> Floats:
    """log B(a,b), without the cancellation between its log Γ."""
    rests = stirling_rest(np.array([a, b, a + b]))
    return floats(rests[0] + rests[1] - rests[2] - a * np.log1p(b / a) - b * np.log1p(a / b))


def beta_tails(a: Floats | float, b: Floats | float, u: Floats, log_scale: Floats | float) -> tuple[Floats, Floats]:
    """`Beta.tails` for many shapes at once, given log B(a,b)."""
    left = u < np.log(a / b)
    near, far, outward = np.where(left, a, b), np.where(left, b, a), np.where(left, u, -u)
    leading = np.exp(np.minimum(near * outward - log_scale, 0.0)) / near
    tail = np.where(outward < FAR_TAIL, leading, special.betainc(near, far, special.expit(outward)))
    return np.where(left, tail, 1 - tail), np.where(left, 1 - tail, tail)


def _log_powers(a: float, b: float, u: Floats) -> Floats:
    """a log w + b log(1 − w)."""
    shared = np.log1p(np.exp(-np.abs(u)))
    return scaled(a, np.minimum(u, 0.0) - shared) - scaled(b, np.maximum(u, 0.0) + shared)
