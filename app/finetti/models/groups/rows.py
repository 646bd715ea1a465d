"""From rows that each belong to a group, to the hierarchy of those groups."""

import numpy as np

from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.data import Events, Measurements, Sums, Trials
from finetti.models.groups.beta import BetaGroups
from finetti.models.groups.gamma import GammaGroups
from finetti.models.groups.hierarchy import Hierarchy
from finetti.models.groups.normal import NormalGroups


def hierarchy_of(rows: Sums, codes: Integers, size: int, errors: Floats | None = None) -> Hierarchy:
    """Row i is in the group `codes[i]`. Measurements with known standard `errors` need no σ."""

    def by_group(terms: Floats) -> Floats:
        return floats(np.bincount(codes, terms, size))

    if isinstance(rows, Trials):
        return BetaGroups(Trials(*map(by_group, rows.sums)))
    if isinstance(rows, Events):
        return GammaGroups(type(rows)(*map(by_group, rows.sums)))
    assert isinstance(rows, Measurements)
    weights = rows.count if errors is None else rows.count / errors**2
    information = by_group(weights)
    # Distances from one of a group's own values lose few digits, and equal values none.
    anchors = np.zeros(size)
    anchors[codes] = rows.mean
    means = anchors + by_group(weights * (rows.mean - anchors[codes])) / np.where(information, information, 1)
    scatters = by_group(weights * (rows.mean - means[codes]) ** 2) if errors is None else None
    return NormalGroups(means, information, scatters)


def draw_thetas(model: type[Sums], centre: float, spread: float, size: int, random: np.random.Generator) -> Floats:
    """From the model's law of θs with this mean. For measurements the spread is τ."""
    if model is Measurements:
        return random.normal(centre, spread, size)
    if not (spread and centre) or (model is Trials and centre == 1):
        return np.full(size, float(centre))
    strength = max(spread, 1e-6) ** -2
    if model is Trials:
        return random.beta(centre * strength, (1 - centre) * strength, size)
    return random.gamma(strength, centre / strength, size)
