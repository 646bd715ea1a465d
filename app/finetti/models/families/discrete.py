"""The two families of whole numbers. In both, T = u = w."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from finetti.maths.arrays import Floats, floats
from finetti.maths.law import Law, Shape, scaled
from finetti.maths.remainders import Numbers, deviance, exp_remainder, log_quotient, stirling_rest


@dataclass(frozen=True)
class DiscreteLaw(Law):
    discrete = True

    def coordinate_tails(self, u: ArrayLike) -> tuple[Floats, Floats]:
        values, _, below, above = self._table
        passed = np.searchsorted(values, floats(u), side="right")
        return below[passed], above[passed]

    def coordinate_quantile(self, p: ArrayLike) -> Floats:
        values, _, below, _ = self._table
        return floats(values[np.searchsorted(below[1:], floats(p))])

    def upper_coordinate_quantile(self, q: ArrayLike) -> Floats:
        values, _, _, above = self._table
        return floats(values[np.searchsorted(-above[1:], -floats(q))])

    def atoms(self, tail: float = 1e-30) -> tuple[Floats, Floats]:
        values, masses, below, above = self._table
        kept = (below[1:] > tail) & (above[:-1] > tail)
        return values[kept], masses[kept]

    def admits(self, natural: Numbers) -> Any:
        return np.isfinite(natural[0])

    def score(self, step: Floats) -> Callable[[Floats], Floats]:
        return lambda u: scaled(float(step[0]), u - self.mean)

    @abstractmethod
    def _masses(self) -> tuple[Floats, Floats]:
        """Every value whose mass a float can hold, and those masses."""

    @cached_property
    def _table(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The values, their masses, and the mass below and above each gap between them."""
        values, masses = self._masses()
        below, above = np.append(0.0, masses.cumsum()), np.append(masses[::-1].cumsum()[::-1], 0.0)
        return values, masses, np.where(below <= above, below, 1 - above), np.where(above <= below, above, 1 - below)


@dataclass(frozen=True)
class Bernoulli(DiscreteLaw):
    """η = logit p."""

    p: float

    family = "bernoulli"
    support = (0.0, 1.0)

    @property
    def mean(self) -> float:
        return self.p

    @property
    def variance(self) -> float:
        return self.p * (1 - self.p)

    def log_density_at_coordinate(self, u: ArrayLike) -> Floats:
        u = floats(u)
        return np.select([u == 0, u == 1], [math.log1p(-self.p), math.log(self.p)], -math.inf)

    def sample_coordinates(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return floats(rng.random(shape) < self.p)

    def natural(self, law: Self) -> Floats:
        return np.array([special.logit(law.p)])

    def with_natural(self, natural: Floats) -> Self:
        return type(self)(special.expit(natural[0]))

    def step(self, start: Self, end: Self) -> Floats:
        low, high = sorted((start.p, end.p))
        return np.array([math.copysign(math.log1p((high - low) / (low * (1 - high))), end.p - start.p)])

    def cumulant(self, step: Numbers, end: Numbers) -> Numbers:
        p, q = self.p, 1 - self.p
        return np.asarray(special.log1p(q * exp_remainder(-p * step[0]) + p * exp_remainder(q * step[0])))

    def _masses(self) -> tuple[Floats, Floats]:
        return np.array([0.0, 1.0]), np.array([1 - self.p, self.p])


@dataclass(frozen=True)
class Poisson(DiscreteLaw):
    """η = log rate."""

    rate: float

    family = "poisson"
    support = (0.0, math.inf)

    @property
    def mean(self) -> float:
        return self.rate

    @property
    def variance(self) -> float:
        return self.rate

    def log_density_at_coordinate(self, u: ArrayLike) -> Floats:
        u = floats(u)
        positive = (u > 0) & (u == np.floor(u)) & np.isfinite(u)
        count = np.where(positive, u, 1.0)
        log_mass = -deviance(count, floats(self.rate), count - self.rate) - stirling_rest(count) - np.log(count)
        return np.select([positive, u == 0], [log_mass, -self.rate], -math.inf)

    def sample_coordinates(self, rng: np.random.Generator, shape: Shape) -> Floats:
        return floats(rng.poisson(self.rate, shape))

    def natural(self, law: Self) -> Floats:
        return np.array([math.log(law.rate)])

    def with_natural(self, natural: Floats) -> Self:
        return type(self)(math.exp(natural[0]))

    def step(self, start: Self, end: Self) -> Floats:
        return np.array([log_quotient(end.rate, start.rate)])

    def cumulant(self, step: Numbers, end: Numbers) -> Numbers:
        return self.rate * exp_remainder(step[0])

    def _masses(self) -> tuple[Floats, Floats]:
        reach = 39 * math.sqrt(self.rate)
        values = np.arange(max(0, math.floor(self.rate - reach)), self.rate + reach + 260, dtype=float)
        masses = np.exp(self.log_density_at_coordinate(values))
        return values[masses > 0], masses[masses > 0]
