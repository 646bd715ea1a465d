"""A mixing law as curves to draw."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import logit

from finetti.maths.arrays import Floats
from finetti.maths.exchangeability.mixing import Mixing, Point

# A lighter part does not widen the axis of a posterior.
_SPECK = 1e-3


@dataclass(frozen=True, eq=False)
class Shape:
    """A mixing law as curves over the range of θ that holds its mass."""

    mixing: Mixing
    thetas: Floats
    # A row for each part: its weight times its density, which is 0 for a point mass.
    densities: Floats
    span: tuple[float, float]

    @property
    def peak(self) -> float:
        """The greatest density, short of the very ends, where it may be infinite."""
        low, high = self.span
        inner = abs(self.thetas - (low + high) / 2) < 0.49 * (high - low)
        total = self.densities.sum(axis=0)
        return float(min(total.max(), 3 * total[inner].max()))

    @cached_property
    def cdf(self) -> Floats:
        return self.mixing.cdf(self.thetas)


def shape_of(mixing: Mixing, *, follow_mass: bool = False) -> Shape:
    terms = list(zip(mixing.weights, mixing.parts, strict=True))
    reaches = [part.mean + math.sqrt(part.variance) * np.linspace(-6, 6, 97) for _, part in terms]
    heavy = np.clip([reach for reach, (weight, _) in zip(reaches, terms, strict=True) if weight > _SPECK], 0, 1)
    low, high, margin = heavy.min(), heavy.max(), np.ptp(heavy) / 10
    span = (max(low - margin, 0), min(high + margin, 1)) if follow_mass and 0 < high - low < 0.3 else (0, 1)
    thetas = np.unique([*np.linspace(*span, 801)[1:-1], *np.concatenate(reaches)])
    thetas = thetas[(thetas > span[0]) & (thetas < span[1])]
    densities = [
        np.zeros(len(thetas))
        if isinstance(part, Point)
        else weight * np.exp(part.log_density_at_coordinate(logit(thetas)))
        for weight, part in terms
    ]
    return Shape(mixing, thetas, np.array(densities), span)
