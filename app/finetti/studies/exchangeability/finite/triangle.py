"""The shapes in the triangle of laws on two draws. Across is the chance of red, and up that of one of each colour."""

from dataclasses import dataclass

import numpy as np

from finetti.maths.arrays import Floats
from finetti.maths.exchangeability.finite import iid_curve, urn_corners

_REDS = np.linspace(0, 1, 201)
IID_CURVE = _REDS, iid_curve(_REDS)


@dataclass(frozen=True, eq=False)
class Polygon:
    """The laws that extend to `draws` draws lie on or under these corners."""

    draws: int
    reds: Floats
    mixed: Floats


# One for each step. By the last, the eye can no longer tell it from its limit.
POLYGONS = tuple(Polygon(draws, *urn_corners(draws)) for draws in (*range(2, 31), 35, 40, 50, 60, 80, 100))
