"""Values that were rounded when they were written down."""

import math

import numpy as np
from scipy.special import logsumexp

from finetti.maths.arrays import Floats
from finetti.maths.law import Law

_MAX_DIGITS = 9
_ENOUGH = 12
_GLANCE = 500
_LEAST_TAIL = 1e-280


def recording_step(values: Floats) -> float:
    """The largest round step, such as 0.01, 0.25 or 5, of which every value is a multiple. 0 where there is none."""
    largest = float(np.abs(values).max())
    if largest < 1e-290:
        return 0.0
    top = math.floor(math.log10(largest))
    # A few values are multiples of many things by chance.
    varied = len(values) >= _ENOUGH and bool(((values != values.min()) & (values != values.max())).any())
    for power in range(top if varied else min(top, 0), top - _MAX_DIGITS, -1):
        for lead in (5, 2.5, 2, 1) if varied else (1,):
            step = float(f"{lead}e{power}")
            if _are_multiples(values[:_GLANCE], step) and _are_multiples(values, step):
                return step
    return 0.0


def log_end_chance(law: Law, step: float, *, upper: bool) -> float:
    """The log probability of a draw that rounds to an end of the support, even where a float cannot hold it."""
    low, high = law.support
    edge = float(law.to_coordinate(high - step / 2 if upper else low + step / 2))
    chance = float(law.coordinate_tails(edge)[upper])
    if chance > _LEAST_TAIL:
        return math.log(chance)
    # So deep in a tail the density falls all but exponentially, which suits Gauss–Laguerre.
    outward = 1e-3 * law.bulk[1] * (1 if upper else -1)
    here, further = law.log_coordinate_density([edge, edge + outward])
    stride = outward / (here - further)
    nodes, weights = np.polynomial.laguerre.laggauss(20)
    return float(logsumexp(law.log_coordinate_density(edge + stride * nodes) + nodes, b=weights * abs(stride)))


def _are_multiples(values: Floats, step: float) -> bool:
    steps = values / step
    return bool((np.abs(steps - np.rint(steps)) <= 1e-14 * np.abs(steps)).all())
