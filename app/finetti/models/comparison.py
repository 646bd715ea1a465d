"""Two groups, a and b, that each have their own θ."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.data import Events, Measurements, Sums, Trials
from finetti.models.derived import DerivedLaw, centre_and_spread
from finetti.models.factors import log_effect_factor, log_ratio_factor
from finetti.models.learner import Learner
from finetti.models.thetas import LOG_OF_ZERO, Thetas
from finetti.models.two_chances import log_two_chances_factor

S = TypeVar("S", bound=Sums)
# A level that a jump reaches only to within rounding counts as reached.
_TIE = 1e-12
# The share of its size that rounding cannot move a value by, and the size of a point at 0.
_BLUR, _LEAST_SIZE = 1e-13, 1e-280


@dataclass(frozen=True, eq=False)
class Comparison(Generic[S]):
    """The learners may have any priors, and have histories of one shape. Probabilities are right to about 1e-9."""

    a: Learner[S]
    b: Learner[S]
    # Called now and then during a search for quantiles, and may raise to cancel it.
    checkpoint: Callable[[], None] = lambda: None

    @cached_property
    def chance_b_above_a(self) -> Floats:
        return 1 - self.difference.cdf(0)

    @cached_property
    def chance_equal(self) -> Floats:
        """Only the points that the priors share give it any."""
        a, b = (each.weights[..., each.prior.is_point] for each in (self.a, self.b))
        shared = np.equal.outer(self.a.prior.points, self.b.prior.points)
        return np.where(self.a.is_defined & self.b.is_defined, np.vecdot(a @ shared, b), np.nan)

    @cached_property
    def difference(self) -> DerivedLaw:
        """Of b − a."""
        return _Difference(self)

    @cached_property
    def ratio(self) -> DerivedLaw:
        """Of b/a, for a chance or a rate."""
        return _Ratio(self)

    @cached_property
    def expected_losses(self) -> Floats:
        """Along a new first axis: E[max(b − a, 0)], lost by choosing a, and E[max(a − b, 0)], lost by choosing b.

        That is for a θ that is better high. They swap for one that is better low.
        """
        a, b, rows = self.a, self.b, self.a.rows.ravel()
        gap = (b.mean - a.mean).ravel()
        # Sums are taken about a's mean, in units of the two spreads, so that their digits are not spent on θ's size.
        origin = a.mean.ravel()
        unit = 2.5 * np.hypot(*(_spread(each).ravel() for each in (a, b)))
        unit = np.where(unit > 0, unit, 1)

        def gained(thetas: Thetas, jobs: Integers) -> Floats:
            return (thetas.values - origin[jobs]) / unit[jobs] * a.cdf_at(thetas, jobs, strict=True)

        def given_up(thetas: Thetas, jobs: Integers) -> Floats:
            return (thetas.values - origin[jobs]) / unit[jobs] * (1 - b.cdf_at(thetas, jobs))

        of_a = unit * (b.expect(gained, rows, a.marks) - a.expect(given_up, rows, b.marks))
        of_a = np.maximum(of_a, np.maximum(gap, 0))
        return np.array([of_a, of_a - gap]).reshape(2, *a.data.shape)

    @cached_property
    def log_bayes_factor(self) -> Floats:
        """Of two θs over one. It has priors of its own, and does not use the learners'.

        For chances, the mean of the two logits and their difference are each standard logistic. For rates,
        r/(1 + r) is uniform for their ratio r. For means, the effect size is Cauchy with scale 1/√2, with one σ.
        """
        a, b = self.a.data, self.b.data
        if isinstance(a, Trials) and isinstance(b, Trials):
            return log_two_chances_factor(a.ravel(), b.ravel()).reshape(a.shape)
        if isinstance(a, Events) and isinstance(b, Events):
            # Given all the events, b's are successes whose odds are the ratio of the numbers expected.
            both = a.is_informative & b.is_informative
            null = np.log(np.where(both, b.exposure, 1) / np.where(both, a.exposure, 1))
            return np.where(both, log_ratio_factor(Trials(b.events, a.events + b.events), null), 0)
        assert isinstance(a, Measurements)
        assert isinstance(b, Measurements)
        count, within = a.count + b.count, a.scatter + b.scatter
        size = a.count * b.count / np.maximum(count, 1)
        log_spread = np.log1p(size * (b.mean - a.mean) ** 2 / np.where(within > 0, within, np.nan))
        return log_effect_factor(floats(size), np.where(size > 0, count - 1, 0), floats(log_spread))


def _spread(learner: Learner[Any]) -> Floats:
    """Roughly θ's. A chance has no heavy tail, so its standard deviation will do, and needs no search."""
    if isinstance(learner.data, Trials):
        return floats(np.sqrt(learner.variance))
    return centre_and_spread(learner.spread_quantiles)[1]


class _Contrast(DerivedLaw):
    """The priors' points give it jumps, which a search would come close to slowly, and never land on."""

    def __init__(self, both: Comparison[Any]) -> None:
        self._a, self._b, self._checkpoint, self.shape = both.a, both.b, both.checkpoint, both.a.data.shape

    def _chances(self, values: Floats, rows: Integers) -> Floats:
        self._checkpoint()
        return super()._chances(values, rows)

    @abstractmethod
    def _jumps(self) -> tuple[Floats, Floats]:
        """Rising values with a chance of their own, and for each a distance that rounding stays within."""

    def _quantiles(self, levels: Floats, rows: Integers) -> Floats:
        jumps, blur = self._jumps()
        if not jumps.size:
            return super()._quantiles(levels, rows)
        beside = np.array([jumps - blur, jumps + blur]).reshape(2, -1, *[1] * len(self.shape))
        before, through = self.cdf(beside).reshape(2, len(jumps), -1)[:, :, rows]
        is_within = (before < levels - _TIE) & (levels - _TIE <= through)
        quantiles, elsewhere = jumps[is_within.argmax(axis=0)], ~is_within.any(axis=0)
        if elsewhere.any():
            quantiles[elsewhere] = super()._quantiles(levels[elsewhere], rows[elsewhere])
        return floats(quantiles)


class _Difference(_Contrast):
    def _jumps(self) -> tuple[Floats, Floats]:
        a, b = self._a.prior.points, self._b.prior.points
        jumps = np.unique(np.subtract.outer(b, a))
        return jumps, np.full_like(jumps, _BLUR * np.abs([*a, *b]).max(initial=_LEAST_SIZE))

    def _cdf(self, values: Floats, rows: Integers) -> Floats:
        def given_a(thetas: Thetas, jobs: Integers) -> Floats:
            # With no shift, a θ that rounds to 0 or 1 keeps its place.
            return self._b.cdf_at(Thetas(thetas.values + values[jobs]) if values.any() else thetas, rows[jobs])

        return self._a.expect(given_a, rows, self._b.marks[rows] - values[:, None])

    def _bell(self) -> tuple[Floats, Floats]:
        (a, spread_a), (b, spread_b) = (centre_and_spread(each.spread_quantiles) for each in (self._a, self._b))
        return b - a, np.hypot(spread_a, spread_b)


class _Ratio(_Contrast):
    def _jumps(self) -> tuple[Floats, Floats]:
        a, b = (points[points > 0] for points in (self._a.prior.points, self._b.prior.points))
        jumps = np.unique(np.divide.outer(b, a))
        return jumps, _BLUR * jumps

    def _cdf(self, values: Floats, rows: Integers) -> Floats:
        logs = Thetas(values).log

        def given_a(thetas: Thetas, jobs: Integers) -> Floats:
            scaled = Thetas(thetas.values * values[jobs])
            scaled.log = thetas.log + logs[jobs]
            return self._b.cdf_at(scaled, rows[jobs])

        return self._a.expect(given_a, rows, self._b.marks[rows] / values[:, None])

    def _bell(self) -> tuple[Floats, Floats]:
        logs = (np.maximum(Thetas(each.spread_quantiles).log, -LOG_OF_ZERO) for each in (self._a, self._b))
        (a, spread_a), (b, spread_b) = map(centre_and_spread, logs)
        return b - a, np.hypot(spread_a, spread_b)

    def _from_scale(self, scaled: Floats) -> Floats:
        return np.exp(scaled)
