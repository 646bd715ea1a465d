"""Values of θ that keep their digits next to 0 and 1, and the coordinates that they are integrated in."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from finetti.maths.arrays import Floats, floats

# Past this, a log or logit gives exactly 0 or 1.
LOG_OF_ZERO = 746.0
_JUST_ABOVE_ZERO = 1e-200


class Thetas:
    """Values of θ, with log θ and log(1 − θ). Past the end of its range, a log is −∞."""

    def __init__(self, values: ArrayLike) -> None:
        self.values = floats(values)

    @cached_property
    def log(self) -> Floats:
        with np.errstate(divide="ignore"):
            return floats(np.log(np.maximum(self.values, 0)))

    @cached_property
    def log_rest(self) -> Floats:
        with np.errstate(divide="ignore"):
            return floats(np.log1p(-np.minimum(self.values, 1)))

    @cached_property
    def logit(self) -> Floats:
        return self.log - self.log_rest


def at_logit(u: Floats) -> Thetas:
    """The logs stay exact where θ itself rounds to 0 or 1."""
    shared = np.log1p(np.exp(-np.abs(u)))
    log = np.minimum(u, 0) - shared
    thetas = Thetas(np.exp(log))
    thetas.log, thetas.log_rest, thetas.logit = log, -np.maximum(u, 0) - shared, u
    return thetas


def at_log(u: Floats) -> Thetas:
    with np.errstate(over="ignore"):
        thetas = Thetas(np.exp(u))
    thetas.log = u
    return thetas


@dataclass(frozen=True)
class Coordinate:
    """A u that runs over the whole line as θ runs over `support`, so that no density has an edge or a pole."""

    support: tuple[float, float]
    to_thetas: Callable[[Floats], Thetas]
    of: Callable[[Thetas], Floats]
    # log dθ/du.
    log_slope: Callable[[Thetas], Floats | float]

    def bell(self, centre: ArrayLike, sd: ArrayLike) -> tuple[Floats, Floats]:
        """Roughly the centre and sd in u of a bell in θ, which may lie past an end of the support."""
        low, high = self.support
        known = np.isfinite(sd)
        centre, width = np.where(known, centre, 0.5), np.where(known, sd, 1)
        margin = np.minimum(width, (high - low) / 2) / 2
        inside = Thetas(np.clip(centre, low + margin, high - margin))
        return self.of(inside), floats(sd * np.exp(-self.log_slope(inside)))


LINE = Coordinate((-math.inf, math.inf), Thetas, lambda thetas: thetas.values, lambda _: 0.0)
LOG = Coordinate((0, math.inf), at_log, lambda thetas: thetas.log, lambda thetas: thetas.log)
LOGIT = Coordinate((0, 1), at_logit, lambda thetas: thetas.logit, lambda thetas: thetas.log + thetas.log_rest)


def just_inside(thetas: Floats, coordinate: Coordinate) -> Thetas:
    low, high = coordinate.support
    return Thetas(np.clip(thetas, low + _JUST_ABOVE_ZERO, np.nextafter(high, low)))


def narrowest(*coordinates: Coordinate) -> Coordinate:
    return max(coordinates, key=(LINE, LOG, LOGIT).index)
