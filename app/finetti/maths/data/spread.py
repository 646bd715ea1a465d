"""Statistics of a change in spread. A value's distance is its squared rank about the middle, as in Mood's test."""

import math

import numpy as np

from finetti.maths.arrays import Floats, Integers

_LONGEST_MEMORY = 10
_SUM_BITS = 61


class SpreadScores:
    def __init__(self, ranks: Integers, sizes: Integers) -> None:
        """`ranks` holds groups of these sizes, end to end."""
        squares = np.square(ranks, dtype=float)
        # Distances are held in fixed point, with all the bits that their sums leave: whole numbers add far faster.
        self._bits = _SUM_BITS - int(squares.sum()).bit_length()
        means = np.add.reduceat(squares, np.cumsum(sizes) - sizes) / sizes
        centres = np.rint(means * 2.0**self._bits).astype(np.int64)
        self._centre = np.repeat(centres, sizes) if len(sizes) > 1 else centres[0]
        distances = self.distances(ranks).astype(float)
        self._squares = float(np.square(distances).sum())
        # How many earlier values each one is compared with. Calm and wild spells last longer than one step.
        self.memory = min(_LONGEST_MEMORY, max(1, int(sizes[-1]) // _LONGEST_MEMORY))
        self.kurtosis = len(ranks) * float(np.square(distances**2).sum()) / (self._squares**2 or 1.0)

    def distances(self, rows: Integers) -> Integers:
        """About the mean of their group."""
        distances = rows * rows
        shift = np.left_shift if self._bits >= 0 else np.right_shift
        shift(distances, abs(self._bits), out=distances)
        distances -= self._centre
        return distances

    def statistics(self, rows: Integers) -> tuple[Floats, Floats]:
        """For each row: the largest shift in the distances, and their mean correlation over lags 1 to `memory`."""
        distances, squares = self.distances(rows), self._squares or 1.0
        # In place, since a second array would cost more in page faults than all the arithmetic.
        sums = np.cumsum(distances, axis=1, out=distances)
        shift = np.maximum(sums.max(axis=1), -sums.min(axis=1)) / math.sqrt(squares)
        # The distances sum to 0, so their products over all pairs sum to −½Σd². Take away the pairs too far apart.
        gap = self.memory + 1
        through, before = (
            np.einsum("ij,ij->i", later, sums[:, :-gap], dtype=float)
            for later in (sums[:, gap:], sums[:, gap - 1 : -1])
        )
        return shift, (-self._squares / 2 - (through - before)) / (self.memory * squares)
