"""Values of θ that keep their digits next to 0 and 1."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from finetti.maths.arrays import Floats, floats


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

    @property
    def logit(self) -> Floats:
        return self.log - self.log_rest


def at_logit(u: Floats) -> Thetas:
    """The logs stay exact where θ itself rounds to 0 or 1."""
    shared = np.log1p(np.exp(-np.abs(u)))
    log = np.minimum(u, 0) - shared
    thetas = Thetas(np.exp(log))
    thetas.log, thetas.log_rest = log, -np.maximum(u, 0) - shared
    return thetas
