"""The group that does not belong: one whose data the other groups would not have forecast."""

from dataclasses import dataclass

import numpy as np

from finetti.models.groups.hierarchy import Hierarchy
from finetti.models.groups.pooling import Posterior

# Exchangeable groups raise the warning about this often, or less.
FALSE_ALARMS = 0.02
# Among more groups than this, one cannot hide by widening the spread, so the others are not fitted again without it.
_FEW_GROUPS = 200
_SUSPECTS_A_SIDE = 2
_SLICES_A_STEP = 4


@dataclass(frozen=True)
class Misfit:
    group: int
    high: bool
    # Of so extreme a result in any of the groups, on either side, by Bonferroni's bound.
    chance: float


def worst_fit(posterior: Posterior) -> Misfit | None:
    """None where too few groups would be left to judge it."""
    hierarchy = posterior.hierarchy
    order = np.argsort(hierarchy.surprises(posterior.spread.quantiles([0.5])[0]))
    order = order[hierarchy.has_data[order]]
    suspects = np.union1d(order[:_SUSPECTS_A_SIDE], order[-_SUSPECTS_A_SIDE:]).tolist()
    worst = _worst_of(suspects, hierarchy, posterior)
    if hierarchy.size > _FEW_GROUPS:
        return worst
    others = hierarchy.only(np.delete(np.arange(hierarchy.size), worst.group))
    return None if others.lacks else _worst_of([worst.group], hierarchy, Posterior(others))


def _worst_of(suspects: list[int], hierarchy: Hierarchy, judge: Posterior) -> Misfit:
    thetas, chances = judge.new_group.slices(_SLICES_A_STEP)
    tests = 2 * int(hierarchy.has_data.sum())
    misfits = [
        Misfit(group, high, tests * float(chances @ tail))
        for group in suspects
        for high, tail in zip((False, True), hierarchy.tails(group, thetas), strict=True)
    ]
    return min(misfits, key=lambda misfit: misfit.chance)
