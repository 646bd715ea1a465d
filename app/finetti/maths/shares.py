"""Shares of simulated trials."""

import numpy as np

from finetti.maths.arrays import Floats, Integers


def share_error(chance: Floats, trials: Integers | int) -> Floats:
    """The standard error of a simulated share: √(p(1 − p)/n). NaN with no trials."""
    return np.asarray(np.sqrt(ratio(chance * (1 - chance), trials)))


def ratio(part: Floats | Integers, whole: Integers | int) -> Floats:
    """NaN where `whole` is 0."""
    return np.where(np.greater(whole, 0), part / np.maximum(whole, 1), np.nan)
