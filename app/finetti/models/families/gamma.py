import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from finetti.maths.arrays import Floats, floats
from finetti.maths.law import Shape, scaled
from finetti.maths.remainders import Numbers, deviance, digamma_rest, stirling_remainder, stirling_rest
from finetti.models.families.log_concave import FAR_TAIL, LogConcaveLaw, log_gamma_variates

# Past this, exp has long overflowed.
_HUGE_LOG = 1000.0


@dataclass(frozen=True)
class Gamma(LogConcaveLaw):
    """u = log w, T = (log w, −w) and η = (shape, rate)."""

    shape: float
    rate: float

    family = "gamma"
    support = (0.0, math.inf)

    @property
    def mean(self) -> float:
        return self.shape / self.rate

    @property
    def variance(self) -> float:
        return self.shape / self.rate**2

    @property
    def bulk(self) -> tuple[float, float]:
        return math.log(self.mean), min(1.0, self.shape**-0.5)

    def to_draw(self, u: ArrayLike) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp(floats(u))

    def to_coordinate(self, w: ArrayLike) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(floats(w))

    def log_density_at_coordinate(self, u: ArrayLike) -> Floats:
        constant = float(stirling_rest(self.shape)) + math.log(self.mean)
        return self._about_mean(self.shape - 1, self.shape, floats(u)) - constant

    def log_coordinate_density(self, u: ArrayLike) -> Floats:
        return self._about_mean(self.shape, self.shape, floats(u)) - float(stirling_rest(self.shape))

    def coordinate_tails(self, u: ArrayLike) -> tuple[Floats, Floats]:
        log_x = floats(u) + math.log(self.rate)
        x = self.to_draw(log_x)
        # Up to here the upper tail is above 0.002, so 1 − P keeps its digits, and P is much the quicker.
        left = x < max(self.shape, 1.1)
        tail = np.empty(x.shape)
        tail[left], tail[~left] = special.gammainc(self.shape, x[left]), special.gammaincc(self.shape, x[~left])
        leading = np.exp(self.shape * np.minimum(log_x, FAR_TAIL) - math.lgamma(self.shape + 1))
        tail = np.where(log_x < FAR_TAIL, leading, tail)
        return np.where(left, tail, 1 - tail), np.where(left, 1 - tail, tail)

    def sample_coordinates(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return log_gamma_variates(rng, self.shape, shape) - math.log(self.rate)

    def natural(self, law: Self) -> Floats:
        return np.array([law.shape, law.rate])

    def with_natural(self, natural: Floats) -> Self:
        return type(self)(*natural)

    def score(self, step: Floats) -> Callable[[Floats], Floats]:
        power, decay = float(step[0]), float(step[1]) * self.mean
        mean = power * digamma_rest(self.shape)
        return lambda u: self._about_mean(power, decay, u) - mean

    def turning_point(self, step: Floats) -> float | None:
        return math.log(step[0] / step[1]) if step[0] * step[1] > 0 else None

    def cumulant(self, step: Numbers, end: Numbers) -> Numbers:
        of_mean = deviance(end[0], end[1] * self.mean, step[0] - step[1] * self.mean)
        return np.asarray(of_mean + stirling_remainder(self.shape, step[0], end[0]))

    def _about_mean(self, power: float, decay: float, u: Floats) -> Floats:
        """power · log r − decay · (r − 1), where r = w / mean."""
        log = u - math.log(self.mean)
        if not decay:
            return scaled(power, log)
        with np.errstate(over="ignore"):
            return scaled(power, np.minimum(log, _HUGE_LOG)) - decay * np.expm1(log)
