import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from finetti.maths.arrays import Floats, floats
from finetti.maths.law import Law, Shape, scaled
from finetti.maths.remainders import Numbers, log_remainder


@dataclass(frozen=True)
class Normal(Law):
    """T = (x, −x²/2) and η = (mean × precision, precision), all in this law's standard units x."""

    mean: float = field()
    sd: float

    family = "normal"
    support = (-math.inf, math.inf)

    @property
    def variance(self) -> float:
        return self.sd**2

    def log_density_at_coordinate(self, u: ArrayLike) -> Floats:
        with np.errstate(over="ignore"):
            return -(self._standard(u) ** 2) / 2 - math.log(self.sd * math.sqrt(2 * math.pi))

    def coordinate_tails(self, u: ArrayLike) -> tuple[Floats, Floats]:
        x = self._standard(u)
        tail = special.ndtr(-np.abs(x))
        return np.where(x < 0, tail, 1 - tail), np.where(x < 0, 1 - tail, tail)

    def coordinate_quantile(self, p: ArrayLike) -> Floats:
        return self.mean + self.sd * floats(special.ndtri(floats(p)))

    def upper_coordinate_quantile(self, q: ArrayLike) -> Floats:
        return self.mean - self.sd * floats(special.ndtri(floats(q)))

    def sample_coordinates(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return rng.normal(self.mean, self.sd, shape)

    def natural(self, law: Self) -> Floats:
        precision = (self.sd / law.sd) ** 2
        return np.array([(law.mean - self.mean) / self.sd * precision, precision])

    def with_natural(self, natural: Floats) -> Self:
        return type(self)(self.mean + self.sd * natural[0] / natural[1], self.sd / math.sqrt(natural[1]))

    def step(self, start: Self, end: Self) -> Floats:
        sharpening = (start.sd - end.sd) * (start.sd + end.sd) * (self.sd / (start.sd * end.sd)) ** 2
        near, far = sorted((start, end), key=lambda law: (abs(law.mean - self.mean), law.sd))
        shift = (near.mean - self.mean) * sharpening + (end.mean - start.mean) * (self.sd / far.sd) ** 2
        return np.array([shift / self.sd, sharpening])

    def admits(self, natural: Numbers) -> Any:
        return natural[1].real > 0

    def score(self, step: Floats) -> Callable[[Floats], Floats]:
        slope, bend = float(step[0]), float(step[1]) / 2

        def at(u: Floats) -> Floats:
            x = self._standard(u)
            with np.errstate(over="ignore"):
                return x * (slope - bend * x) + bend if bend else scaled(slope, x)

        return at

    def turning_point(self, step: Floats) -> float | None:
        return float(self.mean + self.sd * step[0] / step[1]) if step[1] else None

    def cumulant(self, step: Numbers, end: Numbers) -> Numbers:
        # The two shifts are equal but for rounding, which a small precision at the end would magnify.
        shift = np.where(np.abs(end[1]) < 0.5, end[0], step[0])
        return np.asarray((log_remainder(step[1], end[1]) + shift**2 / end[1]) / 2)

    def _standard(self, u: ArrayLike) -> Floats:
        with np.errstate(over="ignore"):
            return (floats(u) - self.mean) / self.sd
