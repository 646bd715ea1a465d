"""A mixing law as curves to draw."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from finetti.maths.arrays import Floats
from finetti.models.data import Trials
from finetti.models.laws import range_of
from finetti.models.learner import Learner
from finetti.models.prior import Part, Prior, beta
from finetti.studies.prior_parameter import name_of

# A lighter part does not widen the axis of a posterior.
_SPECK = 1e-3
# A density is drawn this close to each side of a cut.
_BESIDE = 1e-12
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
    learner: Learner[Trials]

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
        return self.learner.cdf(self.thetas)


def _updated(part: Part, seen: Trials) -> Part | None:
    """A point mass stays where it is, and Beta(a,b) becomes Beta(a + k, b + n − k). Other laws lose their form."""
    if part.kind == "beta":
        a, b = part.numbers
        return beta(a + float(seen.successes), b + float(seen.failures), part.cut)
    return part if part.is_point or not seen.trials else None


def posterior_of(learner: Learner[Trials]) -> Prior | None:
    """Where it can be written as a prior is."""
    parts = tuple(filter(None, (_updated(part, learner.data) for part in learner.prior.parts)))
    return Prior(tuple(learner.weights.tolist()), parts) if len(parts) == len(learner.prior.parts) else None


def _name_after(part: Part, seen: Trials) -> str:
    updated = _updated(part, seen)
    return name_of(updated) if updated else f"from {name_of(part)}"


def shape_of(learner: Learner[Trials], *, follow_mass: bool = False) -> Shape:
    reaches = learner.part_means[:, None] + np.outer(np.sqrt(learner.part_variances), _STANDARD_DEVIATIONS)
    heavy = np.clip(reaches[learner.weights > _SPECK], 0, 1)
    low, high, margin = heavy.min(), heavy.max(), np.ptp(heavy) / 10
    span = (max(low - margin, 0), min(high + margin, 1)) if follow_mass and 0 < high - low < 0.3 else (0, 1)
    ends = np.array([range_of(law, (0, 1)) for law in learner.prior.laws])
    ends = ends[(ends > 0) & (ends < 1)]
    thetas = np.unique(np.concatenate([np.linspace(*span, 801), reaches, ends - _BESIDE, ends + _BESIDE], axis=None))
    thetas = thetas[(thetas > span[0]) & (thetas < span[1])]
    parts = tuple(
        DrawnPart(_name_after(part, learner.data), part.is_point, weight, float(mean))
        for part, weight, mean in zip(learner.prior.parts, learner.weights.tolist(), learner.part_means, strict=True)
    )
    densities = learner.part_densities(thetas).T
    return Shape(parts, float(learner.mean), float(learner.variance), thetas, densities, span, learner)
