"""The pooled answer: averaged over the spread, or given one."""

from dataclasses import dataclass

import numpy as np

from finetti.maths.arrays import Floats
from finetti.models.groups.curves import Curves
from finetti.models.groups.hierarchy import Hierarchy
from finetti.models.groups.spread import SpreadLaw, fitted_grid

# As a share of the least spread that matters. Less would change an interval by under 1 part in 1,000.
_AS_GOOD_AS_NONE = 0.04


@dataclass(frozen=True, eq=False)
class Pooled:
    # A law for each group, or only one where all share it.
    groups: Curves
    new_group: Curves


class Posterior:
    """Only for a hierarchy that lacks nothing."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        grid = fitted_grid(hierarchy)
        self.hierarchy = hierarchy
        self.mixture = hierarchy.mixture(grid.spreads, grid.log_widths)
        self.spread = SpreadLaw(grid, self.mixture.log_masses)
        self.new_group = self.mixture.new_group()
        self._pooled: Pooled | None = None

    @property
    def pooled(self) -> Pooled:
        # Before Python 3.12, `cached_property` would let only one thread pool at a time.
        self._pooled = self._pooled or Pooled(self.mixture.groups(), self.new_group)
        return self._pooled


def pooled_given(hierarchy: Hierarchy, spread: float) -> Pooled:
    if spread < _AS_GOOD_AS_NONE * hierarchy.least_spread:
        shared = hierarchy.all_the_same()
        return Pooled(shared, shared)
    mixture = hierarchy.mixture(np.array([spread]), np.zeros(1))
    return Pooled(mixture.groups(), mixture.new_group())


def central(level: float) -> Floats:
    """The chances below an interval's lower end, the median and the upper end."""
    return np.array([(1 - level) / 2, 0.5, (1 + level) / 2])
