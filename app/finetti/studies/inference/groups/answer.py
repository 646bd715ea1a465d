"""What is known of the groups after some of their rows, as the numbers that are drawn."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from finetti.engine.cache import cached
from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.groups.curves import Curves
from finetti.models.groups.hierarchy import Hierarchy
from finetti.models.groups.pooling import Pooled, Posterior, central, pooled_given
from finetti.studies.inference.groups.grouped import Grouped

# A separation of 1 stands for this many times the spread that pulls halfway.
_UNRELATED = 1000
_FEW_GROUPS = 30
# A group with less than this share of a middling one's information does not stretch the picture's axis far.
_TINY = 0.1
_CURVE_POINTS, _FAN_POINTS, _FAN_GROUPS = 300, 33, 80


@dataclass(frozen=True)
class Separations:
    """The spread on a scale from 0, all the same, to 1, unrelated. At ½ a middling group is pulled halfway."""

    halfway: float

    def of(self, spreads: ArrayLike) -> Floats:
        return floats(floats(spreads) / (floats(spreads) + self.halfway))

    def spreads(self, separations: ArrayLike) -> Floats:
        within = np.minimum(separations, _UNRELATED / (_UNRELATED + 1))
        return floats(self.halfway * within / (1 - within))

    def rounded_spread(self, separation: float) -> float:
        """As the panel and the sentence both give it."""
        return float(f"{float(self.spreads(separation)):.3g}")

    def pulls(self, spreads: ArrayLike) -> Floats:
        """How far toward the rest a group of middling size is pulled, as a share."""
        return floats(1 / (1 + (floats(spreads) / self.halfway) ** 2))


@dataclass(frozen=True, eq=False)
class Raw:
    estimates: Floats
    lower: Floats
    upper: Floats


@dataclass(frozen=True, eq=False)
class Estimates:
    """Pooled, for each group and then for a new one."""

    # NaN where it is infinite.
    mean: Floats
    lower: Floats
    median: Floats
    upper: Floats
    p_above: Floats
    new: Floats
    new_p_above: float
    new_thetas: Floats
    new_density: Floats

    @property
    def shown(self) -> Floats:
        return np.where(np.isnan(self.mean), self.median, self.mean)

    @property
    def typical(self) -> float:
        """Half of all groups have a lower θ."""
        return float(self.new[1])


@dataclass(frozen=True, eq=False)
class SpreadCurve:
    # The lower end, the median and the upper end.
    quantiles: Floats
    separations: Floats
    # Over its greatest value.
    density: Floats


@dataclass(frozen=True, eq=False)
class Answer:
    rows: int
    raw: Raw
    # What pooling needs first. Unless this is empty, there are no estimates and no spread.
    lacks: str = ""
    estimates: Estimates | None = None
    spread: SpreadCurve | None = None


@dataclass(frozen=True, eq=False)
class Fan:
    """Some groups' means as the spread grows."""

    groups: Integers
    separations: Floats
    means: Floats


@dataclass(frozen=True, eq=False)
class Question:
    level: float
    above: float | None
    # The θs that the picture covers, and its scale of spreads. Both suit all the data.
    span: tuple[float, float]
    separations: Separations

    def estimates(self, hierarchy: Hierarchy, pooled: Pooled) -> Estimates:
        def each(values: Floats) -> Floats:
            return np.broadcast_to(values, hierarchy.size)

        groups, new, chances = pooled.groups, pooled.new_group, central(self.level)
        # With no data of its own, only a chance is bounded enough to be sure of a mean.
        has_mean = hierarchy.has_data | (hierarchy.coordinate.support == (0, 1))
        above, new_above = np.full(1, math.nan), math.nan
        if self.above is not None:
            above, new_above = 1 - groups.below([self.above])[:, 0], 1 - new.below([self.above]).item()
        lower, median, upper = map(each, _intervals(groups, self.level).T)
        start, end = np.clip(self.span, *hierarchy.coordinate.support)
        edges = np.linspace(start, end, _CURVE_POINTS)
        return Estimates(
            mean=np.where(has_mean, groups.means, math.nan),
            lower=lower,
            median=median,
            upper=upper,
            p_above=each(above),
            new=new.quantiles(chances)[0],
            new_p_above=new_above,
            new_thetas=(edges[1:] + edges[:-1]) / 2,
            new_density=np.diff(new.below(edges)[0]) / np.diff(edges),
        )

    def answer(self, rows: int, raw: Raw, posterior: Posterior, spread: float | None = None) -> Answer:
        """Given a spread, or else averaged over it."""
        hierarchy, law = posterior.hierarchy, posterior.spread
        pooled = posterior.pooled if spread is None else pooled_given(hierarchy, spread)
        density = law.density * (law.spreads + self.separations.halfway) ** 2
        curve = SpreadCurve(
            law.quantiles(central(self.level)), self.separations.of(law.spreads), density / density.max()
        )
        return Answer(rows, raw, "", self.estimates(hierarchy, pooled), curve)

    def after(self, groups: Grouped, rows: int) -> Answer:
        hierarchy = groups.after(rows)
        raw = raw_of(hierarchy, self.level)
        return Answer(rows, raw, hierarchy.lacks) if hierarchy.lacks else self.answer(rows, raw, Posterior(hierarchy))


@cached(1)
def _intervals(curves: Curves, level: float) -> Floats:
    return curves.quantiles(central(level))


def raw_of(hierarchy: Hierarchy, level: float) -> Raw:
    return Raw(hierarchy.raw, *hierarchy.raw_intervals(level))


@cached(2)
def posterior_of(groups: Grouped) -> Posterior:
    return Posterior(groups.hierarchy)


@cached(2)
def overview(groups: Grouped, level: float) -> tuple[Raw, tuple[float, float], Floats]:
    """The raw estimates, the θs to show and the pooled medians. None of these moves when the spread is fixed."""
    raw, posterior = raw_of(groups.hierarchy, level), posterior_of(groups)
    quantiles = _intervals(posterior.pooled.groups, level)
    known = groups.hierarchy.has_data
    span = span_around(groups, raw, float(quantiles[known, 0].min()), float(quantiles[known, 2].max()))
    return raw, span, quantiles[:, 1]


def span_around(groups: Grouped, raw: Raw, low: float, high: float) -> tuple[float, float]:
    """With room for the raw estimates, unless they lie very far out, and some for their intervals."""
    known = groups.hierarchy.has_data
    room = 30 * (high - low) if groups.sample.model == "bernoulli" else 10 * (high - low)
    information = groups.hierarchy.information[known]
    rooms = np.where(information < _TINY * np.median(information), (high - low) / 4, room)
    near = raw.estimates[known][np.abs(raw.estimates[known] - (low + high) / 2) <= (high - low) / 2 + rooms]
    low, high = near.min(initial=low), near.max(initial=high)
    room = (high - low) / (2 if groups.size <= _FEW_GROUPS else 8)
    low, high = max(min(low, np.nanmin(raw.lower)), low - room), min(max(high, np.nanmax(raw.upper)), high + room)
    margin = (high - low) / 50 or abs(low) / 1e9 or 1
    return float(low - margin), float(high + margin)


@cached(2)
def fan_of(groups: Grouped) -> Fan:
    hierarchy = groups.hierarchy
    order = np.argsort(hierarchy.raw)[: int(hierarchy.has_data.sum())]
    some = np.unique(order[np.linspace(0, order.size - 1, _FAN_GROUPS).round().astype(np.int64)])
    separations = np.linspace(0, 1, _FAN_POINTS)
    spreads = np.maximum(Separations(hierarchy.halfway_spread).spreads(separations), hierarchy.least_spread / 20)
    return Fan(some, separations, hierarchy.means_given(spreads, some).T)
