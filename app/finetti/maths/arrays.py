import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def floats(given: ArrayLike) -> Floats:
    return np.asarray(given, dtype=float)
