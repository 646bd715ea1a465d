"""NumPy values as plain Python ones."""

import math
from collections.abc import Callable, Mapping

import numpy as np


def plain(value: object, infinity: Callable[[float], object] = float) -> object:
    """Plain Python values, with NaN as None."""
    if isinstance(value, np.ndarray | np.generic):
        all_plain = value.dtype.kind in "biuU" or (value.dtype.kind == "f" and np.isfinite(value).all())
        return value.tolist() if all_plain else plain(value.tolist(), infinity)
    if isinstance(value, Mapping):
        return {name: plain(item, infinity) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, infinity) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else infinity(value)
    return value
