"""Shares of simulated trials."""

import numpy as np

from finetti.maths.arrays import Floats, Integers


def ratio(part: Floats | Integers, whole: Integers | int) -> Floats:
    """NaN where `whole` is 0."""
    return np.where(np.greater(whole, 0), part / np.maximum(whole, 1), np.nan)
