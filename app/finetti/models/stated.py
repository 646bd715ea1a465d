"""A prior from a statement such as “90% sure between 0.2 and 0.5”."""

import math

import numpy as np
from scipy import special

from finetti.maths.arrays import Floats, floats
from finetti.maths.roots import find_root
from finetti.models.data import Events, Sums, Trials
from finetti.models.prior import Part

_LOG_SHAPES = (math.log(1e-3), math.log(1e11))


def law_between(model: type[Sums], low: float, high: float, chance: float) -> Part:
    """The Beta, Gamma or Normal law that leaves equal tails outside `low` < `high`, both inside θ's range."""
    tail = (1 - chance) / 2
    if issubclass(model, Trials):
        return _beta_between(low, high, tail)
    if issubclass(model, Events):
        return _gamma_between(low, high, tail)
    sd = (low - high) / (2 * special.ndtri(tail))
    return _rounded("normal", ((low + high) / 2, sd), abs(low + high) / sd)


def _beta_between(low: float, high: float, tail: float) -> Part:
    def upper_tail(log_b: Floats) -> Floats:
        b = np.exp(log_b)
        return floats(special.betaincc(special.btdtria(tail, b, low), b, high))

    b = math.exp(find_root(upper_tail, *_LOG_SHAPES, tail, tolerance=1e-11))
    a = float(special.btdtria(tail, b, low))
    return _rounded("beta", (a, b), math.sqrt(min(a, b)))


def _gamma_between(low: float, high: float, tail: float) -> Part:
    def ratio(log_shape: Floats) -> Floats:
        return floats(special.gammaincinv(np.exp(log_shape), tail) / special.gammainccinv(np.exp(log_shape), tail))

    shape = math.exp(find_root(ratio, *_LOG_SHAPES, low / high, tolerance=1e-11))
    return _rounded("gamma", (shape, float(special.gammainccinv(shape, tail)) / high), math.sqrt(shape))


def _rounded(kind: str, numbers: tuple[float, float], sharpness: float) -> Part:
    """To four digits, and one more for each factor of ten by which the centre exceeds the spread."""
    digits = 4 + round(math.log10(max(sharpness, 1)))
    return Part(kind, tuple(float(f"{number:.{digits}g}") for number in numbers))
