"""A mixing law as curves to draw."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from finetti.maths.arrays import Floats
from finetti.models.data import Trials
from finetti.models.learner import Learner
from finetti.models.prior import Prior
from finetti.studies.prior_parameter import name_of

# A lighter part does not widen the axis of a posterior.
_SPECK = 1e-3
_STANDARD_DEVIATIONS = np.linspace(-6, 6, 97)


@dataclass(frozen=True)
class DrawnPart:
    name: str
    is_point: bool
    weight: float
    mean: float


@dataclass(frozen=True, eq=False)
class Shape:
    """A mixing law as curves over the range of θ that holds its mass."""

    parts: tuple[DrawnPart, ...]
    mean: float
    variance: float
    thetas: Floats
    # A row for each part: its weight times its density, which is 0 for a point mass.
    densities: Floats
    span: tuple[float, float]
    _learner: Learner[Trials]

    @property
    def points(self) -> dict[int, DrawnPart]:
        """The point masses, by their place among the parts."""
        return {index: part for index, part in enumerate(self.parts) if part.is_point}

    @property
    def peak(self) -> float:
        """The greatest density, short of the very ends, where it may be infinite."""
        low, high = self.span
        inner = abs(self.thetas - (low + high) / 2) < 0.49 * (high - low)
        total = self.densities.sum(axis=0)
        return float(min(total.max(), 3 * total[inner].max()))

    @cached_property
    def cdf(self) -> Floats:
        return self._learner.cdf(self.thetas)


def posterior_of(learner: Learner[Trials]) -> Prior:
    """A point mass stays where it is, and Beta(a,b) becomes Beta(a + k, b + n − k)."""
    seen = float(learner.data.successes), float(learner.data.failures)
    parts = (
        replace(part, numbers=tuple(np.add(part.numbers, seen).tolist())) if part.kind == "beta" else part
        for part in learner.prior.parts
    )
    return Prior(tuple(learner.weights.tolist()), tuple(parts))


def shape_of(learner: Learner[Trials], *, follow_mass: bool = False) -> Shape:
    reaches = learner.part_means[:, None] + np.outer(np.sqrt(learner.part_variances), _STANDARD_DEVIATIONS)
    heavy = np.clip(reaches[learner.weights > _SPECK], 0, 1)
    low, high, margin = heavy.min(), heavy.max(), np.ptp(heavy) / 10
    span = (max(low - margin, 0), min(high + margin, 1)) if follow_mass and 0 < high - low < 0.3 else (0, 1)
    thetas = np.unique(np.append(np.linspace(*span, 801)[1:-1], reaches))
    thetas = thetas[(thetas > span[0]) & (thetas < span[1])]
    posterior = posterior_of(learner)
    parts = tuple(
        DrawnPart(name_of(part), part.is_point, weight, float(mean))
        for part, weight, mean in zip(posterior.parts, posterior.weights, learner.part_means, strict=True)
    )
    densities = learner.part_densities(thetas).T
    return Shape(parts, float(learner.mean), float(learner.variance), thetas, densities, span, learner)
