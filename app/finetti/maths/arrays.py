import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def floats(given: ArrayLike) -> Floats:
    return np.asarray(given, dtype=float)


def holding(*values: ArrayLike, margin: float) -> tuple[float, float]:
    """A range round all the finite values, with that share of their spread to spare each way."""
    known = np.concatenate([np.ravel(each) for each in values])
    known = known[np.isfinite(known)]
    if not known.size:
        return 0.0, 1.0
    low, high = float(known.min()), float(known.max())
    # Rounding alone must not pass for a spread.
    spare = margin * (high - low) if high - low > 1e-12 * abs(low) else abs(low) / 10 or 1.0
    return low - spare, high + spare
