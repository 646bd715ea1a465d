"""Statistics of a change in spread. A value's distance is its squared rank about the middle, as in Mood's test."""

import math

import numpy as np

from finetti.maths.arrays import Floats, Integers

_LONGEST_MEMORY = 10


class Spread:
    def __init__(self, ranks: Integers, sizes: Integers) -> None:
        """`ranks` holds groups of these sizes, end to end."""
        squares = np.square(ranks, dtype=float)
        means = np.add.reduceat(squares, np.cumsum(sizes) - sizes) / sizes
        self._centre = np.repeat(means, sizes) if len(sizes) > 1 else means[0]
        distances = self.distances(ranks)
        self._squares = float(np.square(distances).sum())
        # How many earlier values each one is compared with. Calm and wild spells last longer than one step.
        self.memory = min(_LONGEST_MEMORY, max(1, int(sizes[-1]) // _LONGEST_MEMORY))
        self.kurtosis = len(ranks) * float(np.square(distances**2).sum()) / (self._squares**2 or 1.0)

    def distances(self, rows: Integers) -> Floats:
        """About the mean of their group."""
        distances: Floats = np.square(rows, dtype=float)
        distances -= self._centre
        return distances

    def statistics(self, rows: Integers) -> tuple[Floats, Floats]:
        """For each row: the largest shift in the distances, and their mean correlation over lags 1 to `memory`."""
        distances, squares = self.distances(rows), self._squares or 1.0
        sums = np.cumsum(distances, axis=1)
        shift = np.maximum(sums.max(axis=1), -sums.min(axis=1)) / math.sqrt(squares)
        # The distances sum to 0, so their products over all pairs sum to −½Σd². Take away the pairs too far apart.
        gap = self.memory + 1
        far = np.einsum("ij,ij->i", distances[:, gap:], sums[:, :-gap])
        return shift, (-self._squares / 2 - far) / (self.memory * squares)
