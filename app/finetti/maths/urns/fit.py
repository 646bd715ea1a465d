"""Counts of reds in many urns, set against their exact law."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from finetti.maths.arrays import Floats, Integers
from finetti.maths.shares import ratio

# The χ² law needs a few expected urns in every bin.
_LEAST_EXPECTED = 10


def bulk(law: Floats, tail: float = 1e-4) -> tuple[int, int]:
    """The first count, and one past the last, that leave out at most `tail` on each side."""
    first, last = np.searchsorted(np.cumsum(law), [tail, 1 - tail])
    return int(first), int(last) + 1


def bar_count(urns: int, most: int) -> int:
    """More urns bear more bars: the best number grows as their cube root."""
    return min(round(12 + 2 * math.cbrt(urns)), most)


@dataclass(frozen=True)
class CountBins:
    """Runs of neighbouring counts: bin i holds the counts from `edges[i]` up to, but without, `edges[i + 1]`."""

    edges: Integers
    chance: Floats
    urns: Integers

    @classmethod
    def even(cls, law: Floats, urns: Integers, about: int) -> "CountBins":
        """Of nearly one width, with `about` that many across the law's bulk, and reaching as far as any urn."""
        first, stop = bulk(law)
        width = math.ceil((stop - first) / about)
        first, last = np.flatnonzero((law > 1e-9) | (urns > 0))[[0, -1]].tolist()
        edges = np.linspace(first, last + 1, math.ceil((last + 1 - first) / width) + 1).round().astype(np.int64)
        return cls(edges, np.add.reduceat(law, edges[:-1]), np.add.reduceat(urns, edges[:-1]))

    @cached_property
    def total(self) -> int:
        return int(self.urns.sum())

    @cached_property
    def shares(self) -> Floats:
        """Of the simulated urns. NaN while there are none."""
        return ratio(self.urns, self.total)

    def pooled(self) -> "CountBins":
        """Neighbours merged until each bin expects enough urns."""
        starts, expected = [0], 0.0
        for index, chance in enumerate(self.chance.tolist()):
            if expected >= _LEAST_EXPECTED:
                starts.append(index)
                expected = 0
            expected += self.total * chance
        if expected < _LEAST_EXPECTED and len(starts) > 1:
            starts.pop()
        return CountBins(
            self.edges[[*starts, -1]], np.add.reduceat(self.chance, starts), np.add.reduceat(self.urns, starts)
        )


@dataclass(frozen=True)
class ChiSquare:
    """Pearson's test of the simulated urns against the exact law."""

    bins: CountBins
    statistic: float
    degrees: int
    p_value: float
    # Each bin's simulated share less its exact chance, in standard errors.
    residuals: Floats


def chi_square(bins: CountBins) -> ChiSquare | None:
    """None where the urns are too few, or the count too certain, to fill two bins."""
    bins = bins.pooled()
    degrees = len(bins.chance) - 1
    if degrees == 0:
        return None
    expected = bins.total * bins.chance
    deviations = (bins.urns - expected) / np.sqrt(expected)
    statistic = float(np.sum(deviations**2))
    p_value = float(special.chdtrc(degrees, statistic))
    return ChiSquare(bins, statistic, degrees, p_value, deviations / np.sqrt(1 - bins.chance))
