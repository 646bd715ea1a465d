"""The log of the rising factorial Γ(a + k) / Γ(a), for many shapes a and many counts k."""

import numpy as np
from scipy.special import gammaln

from finetti.maths.arrays import Floats, Integers, floats

# Past this the difference of two log Gammas loses more than Stirling's formula does.
_LARGE_SHAPE = 1e6
# Fewer are worked out sooner than their repeats are found.
_FEW_TERMS = 1500


class Rising:
    """Counts repeat, and so do shapes, so each is worked out once."""

    def __init__(self, counts: Floats) -> None:
        self._counts, self._places, self._repeats = np.unique(counts, return_inverse=True, return_counts=True)

    def each(self, shapes: Floats) -> Floats:
        """A row for each shape, and a column for each count."""
        table, rows = self._table(shapes)
        return floats(table[rows].take(self._places, axis=1))

    def total(self, shapes: Floats) -> Floats:
        """Summed over the counts."""
        table, rows = self._table(shapes)
        return floats((table @ self._repeats)[rows])

    def _table(self, shapes: Floats) -> tuple[Floats, Integers | slice]:
        k, is_few = self._counts, shapes.size * self._counts.size < _FEW_TERMS
        distinct, rows = (shapes, slice(None)) if is_few else np.unique(shapes, return_inverse=True)
        column, is_large = distinct[:, None], distinct >= _LARGE_SHAPE
        table = gammaln(column + k) - gammaln(column)
        if is_large.any():
            large = column[is_large]
            table[is_large] = (large - 0.5) * np.log1p(k / large) + k * (np.log(large + k) - 1)
        return table, rows
