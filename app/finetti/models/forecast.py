"""The law of results still to come, and how well such forecasts did."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from finetti.maths.adaptive import MARKS
from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.data import Events, Measurements, Sums, Trials, Waits
from finetti.models.derived import DerivedLaw, centre_and_spread
from finetti.models.learner import Learner, clipped_normal_score
from finetti.models.pieces import Function, Piece
from finetti.models.pieces.integrated import LARGEST_EXACT_SHAPE
from finetti.models.prior import Part, Prior, beta, point
from finetti.models.thetas import Thetas

S = TypeVar("S", bound=Sums)
# A chance that falls short of a level by less than the quadrature's error is a tie, and reaches it.
_TIE = 2e-9
_NEIGHBOURS = np.arange(-1.0, 2.0)
_NEWTON_ROUNDS = 5
# Any shorter or longer wait is as good as 0, or as never.
_WAITS = (1e-120, 1e120)
# After this many measurements, σ is as good as known.
_ENDLESS = 1e15
# Up to this many terms, a sum is quicker than an integral.
_LONGEST_SUM = 600
# Under Beta laws, a count's chance needs no integral.
_FEW_TRIALS, _FEW_TRIALS_IF_BETA = 50, 300
# Where the log of the prior's fit is below this, a ratio of two fits loses digits.
_POOR_FIT = -1000.0


class Forecast(DerivedLaw, Generic[S]):
    """Of the total in the next `ahead` trials or units of exposure, or the mean of the next `ahead` waits or
    measurements. Make one with `forecast_of`."""

    def __init__(self, learner: Learner[S], ahead: ArrayLike) -> None:
        self.shape = np.broadcast_shapes(learner.data.shape, np.shape(ahead))
        self.learner, self._ahead = learner, np.broadcast_to(floats(ahead), self.shape).ravel()
        self._histories = np.broadcast_to(learner.rows, self.shape).ravel()
        self._known_thetas: dict[tuple[float, ...], Floats] = {}

    def theta_quantiles(self, levels: ArrayLike) -> Floats:
        """The learner's. A search for the forecast's own at those levels may have made them."""
        distinct, which = np.unique(floats(levels), return_inverse=True)
        key = tuple(distinct.tolist())
        if key not in self._known_thetas:
            self._known_thetas[key] = self.learner.quantile(key)
        return floats(self._known_thetas[key][which])

    @property
    def mean(self) -> Floats:
        return self.learner.forecast * self._scale

    def limit_cdf(self, values: Floats) -> Floats:
        """Of what the result would be with no luck in it: its mean given θ. Far ahead, this is `cdf`."""
        return self.learner.cdf(values / self._scale)

    def given(self, thetas: Floats) -> Floats:
        """The result's mean at each θ."""
        return thetas * self._scale

    @property
    def _scale(self) -> Floats:
        return self._ahead.reshape(self.shape) if self.discrete else np.ones(self.shape)

    @staticmethod
    @abstractmethod
    def _outcomes(rows: S) -> tuple[Floats, Floats]:
        """Each row's result, and how far ahead it reaches."""

    def _theta_spreads(self) -> Floats:
        return self.learner.spread_quantiles.reshape(-1, self.learner.rows.size)[:, self._histories]

    def _chance_below(self, pivots: Learner[Any], rows: Integers) -> Floats:
        """P(θ < the pivot), with a pivot for each job. Given θ, each of the counting laws is such a chance."""
        learner, histories = self.learner, self._histories[rows]
        if not learner.prior.laws:
            return 1 - learner.expect(pivots.cdf_at, histories, pivots.marks)
        # The pivots are new at each call, so it is they that are integrated, and θ's table that is looked up.
        marks = learner.marks[histories]
        return pivots.expect(lambda thetas, jobs: learner.cdf_at(thetas, histories[jobs]), pivots.rows, marks)


class _CountForecast(Forecast[S]):
    discrete = True

    @staticmethod
    def _outcomes(rows: S) -> tuple[Floats, Floats]:
        return rows.sums[0], rows.sums[1]

    @staticmethod
    @abstractmethod
    def _variance_of_one(thetas: Floats) -> Floats:
        """Of the count in one trial or unit of exposure."""

    def _bell(self) -> tuple[Floats, Floats]:
        """From θ's. Smoothing the steps moves a count down by a half, and adds a variance of 1/12."""
        ahead, (centre, spread) = self._ahead, centre_and_spread(self._theta_spreads())
        return ahead * centre - 0.5, np.sqrt((ahead * spread) ** 2 + ahead * self._variance_of_one(centre) + 1 / 12)

    def _quantiles(self, levels: Floats, rows: Integers) -> Floats:
        """Newton's method on the normal score settles most in a round or two. A bracketed search takes the rest."""
        counts = self._guesses(levels, rows)
        unsettled = ~np.isnan(counts)
        for _ in range(_NEWTON_ROUNDS):
            jobs = np.flatnonzero(unsettled & np.isfinite(counts))
            if not jobs.size:
                break
            near = np.ceil(np.maximum(counts[jobs], 0))
            chances, wanted = self._chances_around(near, rows[jobs]), levels[jobs] - _TIE
            short, (before, at, after) = (chances < wanted).sum(axis=0), clipped_normal_score(chances)
            unsettled[jobs] = (short == 0) | (short == len(_NEIGHBOURS))
            with np.errstate(divide="ignore", invalid="ignore"):
                better = near + 2 * (special.ndtri(wanted) - at) / (after - before)
            counts[jobs] = np.where(unsettled[jobs], better, near - 1 + short)
        if unsettled.any():
            wanted, rows = levels[unsettled] - _TIE, rows[unsettled]
            near = np.ceil(super()._quantiles(wanted, rows))
            counts[unsettled] = near - 1 + (self._chances_around(near, rows) < wanted).sum(axis=0)
        return counts

    def _guesses(self, levels: Floats, rows: Integers) -> Floats:
        """The count that θ's own quantile leads to, moved out by as much as luck widens a Normal law."""
        distinct, which = np.unique(levels, return_inverse=True)
        ahead, histories = self._ahead[rows], self._histories[rows]
        thetas = self.theta_quantiles(distinct).reshape(len(distinct), -1)[which, histories]
        doubt = ahead * np.sqrt(self.learner.variance.ravel()[histories])
        widening = np.sqrt(doubt**2 + ahead * self._variance_of_one(thetas)) - doubt
        return floats(ahead * thetas - 0.5 + np.nan_to_num(special.ndtri(levels) * widening))

    def _chances_around(self, counts: Floats, rows: Integers) -> Floats:
        around = counts + _NEIGHBOURS[:, None]
        return self._chances(around.ravel(), np.tile(rows, len(_NEIGHBOURS))).reshape(around.shape)


class _TrialsForecast(_CountForecast[Trials]):
    def _cdf(self, values: Floats, rows: Integers) -> Floats:
        ahead = self._ahead[rows]
        within = np.clip(values, 0, np.maximum(ahead - 1, 0))
        seen, mean = self.learner.data.ravel()[self._histories[rows]], self.learner.mean.ravel()[self._histories[rows]]
        if (ahead <= 1).all():
            chances = 1 - mean
        elif isinstance(self.learner, _Certain):
            chances = _beta_cdf(ahead - within, within + 1, 1 - mean, mean)
        elif self.learner.prior.is_default and np.minimum(ahead, seen.trials).max() <= _LONGEST_SUM:
            chances = _flat_prior_cdf(within, ahead, seen)
        else:
            pivots = Learner(Prior.only(beta(1, 1)), Trials(within, np.maximum(ahead - 1, 0)))
            chances = self._chance_below(pivots, rows)
        return _ramped(chances, values, ahead - 1)

    @staticmethod
    def _variance_of_one(thetas: Floats) -> Floats:
        return thetas * (1 - thetas)


class _FewTrialsForecast(_TrialsForecast):
    """With few counts to choose from, it is quicker to work out all their chances at once than to search."""

    @cached_property
    def _table(self) -> Floats:
        """A line for each history, from the count −1 up."""
        counts, rows = np.meshgrid(np.arange(-1, self._ahead.max() + 1), np.arange(len(self._ahead)))
        learner = self.learner
        if learner.prior.laws and self._ahead.max() > 1 and (learner.log_fit > _POOR_FIT).all():
            below = np.pad(self._masses(counts[:, 1:]).cumsum(axis=1), [(0, 0), (1, 0)])
            return floats(below / below[:, -1:])
        return super()._chances(counts.ravel(), rows.ravel()).reshape(counts.shape)

    def _masses(self, counts: Floats) -> Floats:
        """By Bayes's rule at any one θ, a count's chance is its chance given θ, over how it moves the density there."""
        seen, ahead = self.learner.data.ravel()[self._histories, None], self._ahead[:, None]
        coming, theta = Trials(np.minimum(counts, ahead), ahead), Thetas(seen.bell[0])
        after = Learner(self.learner.prior, seen + coming)
        log_orders = -special.betaln(coming.successes + 1, coming.failures + 1)
        logs = log_orders + coming.log_peak + coming.log_fit(theta) + after.log_fit - after.data.log_fit(theta)
        return floats(np.exp(logs - logs.max(axis=1, keepdims=True)) * (counts <= ahead))

    def _chances(self, values: Floats, rows: Integers) -> Floats:
        places = np.clip(np.nan_to_num(values) + 1, 0, self._table.shape[1] - 1).astype(np.int64)
        return np.where(np.isnan(values), np.nan, self._table[rows, places])

    def _quantiles(self, levels: Floats, rows: Integers) -> Floats:
        chances = self._table[rows, 1:]
        return np.where(np.isnan(chances[:, 0]), np.nan, (chances < levels[:, None] - _TIE).sum(axis=1))


class _EventsForecast(_CountForecast[Events]):
    def _cdf(self, values: Floats, rows: Integers) -> Floats:
        ahead, within = self._ahead[rows], np.maximum(values, 0)
        if gamma := self.learner.gamma_numbers:
            shape, rate = (each[self._histories[rows]] for each in gamma)
            chances = _beta_cdf(shape, within + 1, rate, ahead)
        elif isinstance(self.learner, _Certain) and within.max(initial=0) < LARGEST_EXACT_SHAPE:
            chances = special.gammaincc(within + 1, ahead * self.learner.mean.ravel()[self._histories[rows]])
        else:
            pivots = Learner(Prior.only(Part("power", (1,))), Events(within, ahead))
            chances = np.where(ahead > 0, self._chance_below(pivots, rows), 1)
        return _ramped(chances, values, np.inf)

    @staticmethod
    def _variance_of_one(thetas: Floats) -> Floats:
        return thetas


class _WaitsForecast(Forecast[Waits]):
    def limit_cdf(self, values: Floats) -> Floats:
        return 1 - self.learner.cdf(1 / np.clip(values, *_WAITS))

    def given(self, thetas: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return 1 / thetas

    @staticmethod
    def _outcomes(rows: Waits) -> tuple[Floats, Floats]:
        return rows.exposure / np.maximum(rows.events, 1), rows.events

    def _cdf(self, values: Floats, rows: Integers) -> Floats:
        ahead = self._ahead[rows]
        total = ahead * np.clip(values, *_WAITS)
        if gamma := self.learner.gamma_numbers:
            shape, rate = (each[self._histories[rows]] for each in gamma)
            chances = _beta_cdf(ahead, shape, total, rate)
        elif isinstance(self.learner, _Certain) and ahead.max(initial=0) < LARGEST_EXACT_SHAPE:
            chances = special.gammainc(ahead, total * self.learner.mean.ravel()[self._histories[rows]])
        else:
            chances = 1 - self._chance_below(Learner(Prior.only(Part("power", (0,))), Waits(ahead, total)), rows)
        return chances * (values > 0)

    def _bell(self) -> tuple[Floats, Floats]:
        centre, spread = centre_and_spread(np.log(np.maximum(self._theta_spreads(), _WAITS[0])))
        return -centre, np.sqrt(spread**2 + 1 / self._ahead)

    def _from_scale(self, scaled: Floats) -> Floats:
        return np.exp(scaled)


class _MeasurementsForecast(Forecast[Measurements]):
    @staticmethod
    def _outcomes(rows: Measurements) -> tuple[Floats, Floats]:
        return rows.mean, rows.count

    def _cdf(self, values: Floats, rows: Integers) -> Floats:
        seen, ahead = self.learner.data.ravel()[self._histories[rows]], self._ahead[rows]
        # With nothing seen, σ could be anything.
        count = np.where(seen.is_informative, seen.count, np.nan)
        if self.learner.prior.is_default:
            scale = np.sqrt(seen.scatter / (count - 1) * (1 / ahead + 1 / count))
            return floats(special.stdtr(count - 1, (values - seen.mean) / scale))

        def scale_at(thetas: Floats, jobs: Integers | slice) -> Floats:
            return floats(np.sqrt((seen.scatter[jobs] / count[jobs] + (thetas - seen.mean[jobs]) ** 2) / ahead[jobs]))

        def given(thetas: Thetas, jobs: Integers) -> Floats:
            scores = (values[jobs] - thetas.values) / scale_at(thetas.values, jobs)
            return self._students.cdf(Thetas(scores), self._histories[rows[jobs]])

        marks = values[:, None] + np.outer(scale_at(values, slice(None)), MARKS)
        return self.learner.expect(given, self._histories[rows], marks)

    @cached_property
    def _students(self) -> Piece[Measurements]:
        """Once θ is known, σ has n degrees of freedom. A table of that t law is quicker than its formula."""
        seen = self.learner.data.ravel()
        freedom = seen.count * seen.is_informative
        return Piece(Part("constant", ()), Measurements(freedom + 1, 0, freedom * (freedom + 1)))

    def _bell(self) -> tuple[Floats, Floats]:
        (centre, spread), seen = centre_and_spread(self._theta_spreads()), self.learner.data.ravel()[self._histories]
        return centre, np.sqrt(spread**2 + (seen.scatter / seen.count + (centre - seen.mean) ** 2) / self._ahead)


_FORECASTS: dict[type[Sums], type[Forecast[Any]]] = {
    Trials: _TrialsForecast,
    Events: _EventsForecast,
    Waits: _WaitsForecast,
    Measurements: _MeasurementsForecast,
}


def forecast_of(learner: Learner[S], ahead: ArrayLike) -> Forecast[S]:
    """`ahead` broadcasts against the learner's histories."""
    prior = learner.prior
    is_beta = prior.laws and not prior.is_default and all(law == Part("beta", law.numbers) for law in prior.laws)
    few = _FEW_TRIALS_IF_BETA if is_beta else _FEW_TRIALS
    are_few = isinstance(learner.data, Trials) and 0 < np.max(ahead, initial=0) <= few
    kind: type[Forecast[Any]] = _FewTrialsForecast if are_few else _FORECASTS[type(learner.data)]
    return kind(learner, ahead)


@dataclass(frozen=True, eq=False)
class _Certain(Learner[Any]):
    """Sure of one θ in each history. It answers only what a forecast asks."""

    thetas: Floats

    @cached_property
    def mean(self) -> Floats:
        return self.thetas

    @property
    def variance(self) -> Floats:
        return np.zeros_like(self.thetas)

    @property
    def forecast(self) -> Floats:
        with np.errstate(divide="ignore"):
            return 1 / self.thetas if isinstance(self.data, Waits) else self.thetas

    def quantile(self, levels: ArrayLike, residual: float = 0.0) -> Floats:
        return np.multiply.outer(np.ones(np.shape(levels)), self.thetas)

    def expect(self, function: Function, rows: Integers, marks: Floats) -> Floats:
        thetas = self.thetas.ravel()[rows]
        return np.where(np.isnan(thetas), np.nan, function(Thetas(thetas), np.arange(len(rows))))


def plug_in_forecast(learner: Learner[S], ahead: ArrayLike) -> Forecast[Any]:
    """As if θ were known to be its posterior mean (with none, its median), and σ the sample's standard deviation."""
    data: Sums = learner.data
    thetas = learner.mean
    if np.isnan(thetas).any():
        thetas = np.where(np.isnan(thetas), learner.quantile(0.5), thetas)
    if isinstance(data, Measurements):
        data = Measurements(_ENDLESS, thetas, _ENDLESS * data.scatter / np.maximum(data.count - 1, 1))
    return forecast_of(_Certain(Prior.only(point(0)), data, thetas), ahead)


def row_outcomes(rows: S) -> tuple[Floats, Floats]:
    """Each row's result, and how far ahead it reaches: 0 for an empty row."""
    return _FORECASTS[type(rows)]._outcomes(rows)


def ranks(prior: Prior, rows: S, which: Integers, rng: np.random.Generator) -> Floats:
    """Where each of those rows fell in its own forecast, made from all the rows before it.

    If the model holds, the ranks are independent and uniform. A count's is spread at random over its own chance.
    NaN where there was too little to forecast from, or the row is empty.
    """
    outcomes, ahead = row_outcomes(rows[which])
    forecast = forecast_of(Learner(prior, rows.running(which)), np.where(ahead > 0, ahead, 1))
    if forecast.discrete:
        below, reached = forecast.cdf([outcomes - 1, outcomes])
        return np.where(ahead > 0, below + rng.random(len(which)) * (reached - below), np.nan)
    return np.where(ahead > 0, forecast.cdf(outcomes), np.nan)


def _flat_prior_cdf(counts: Floats, ahead: Floats, seen: Trials) -> Floats:
    """The Beta-binomial law, summed over the trials ahead or the trials seen, whichever are fewer.

    It is P(θ < a Beta pivot), and both are Beta laws with whole shapes, so the two can change places.
    """
    forward = [counts, ahead, seen.successes + 1, seen.failures + 1]
    backward = [seen.successes, seen.trials + 1, counts + 1, ahead - counts]
    is_forward = ahead <= seen.trials
    last, trials, a, b = np.where(is_forward, forward, backward)[..., None]
    before = np.arange(trials.max())
    rest = np.maximum(trials - before - 1, 0)
    ratios = (rest + 1) * (a + before) / ((before + 1) * (b + rest))
    logs = np.pad(np.log(ratios).cumsum(axis=1), ((0, 0), (1, 0)))
    terms = np.arange(logs.shape[1])
    logs[terms > trials] = -np.inf
    weights = np.exp(logs - logs.max(axis=1, keepdims=True))
    chances = np.vecdot(weights, np.clip(last + 1 - terms, 0, 1)) / weights.sum(axis=1)
    return floats(np.where(is_forward, chances, 1 - chances))


def _ramped(chances: Floats, values: Floats, last: Floats | float) -> Floats:
    """Chances known for counts from 0 to `last`, carried on in straight lines to 0 at −1, and to 1 at `last` + 1."""
    chances = chances * np.clip(values + 1, 0, 1)
    return floats(chances + (1 - chances) * np.clip(values - last, 0, 1))


def _beta_cdf(a: Floats, b: Floats, part: Floats, rest: Floats) -> Floats:
    """At part / (part + rest), from whichever end keeps its digits."""
    low = part < rest
    tail = special.betainc(np.where(low, a, b), np.where(low, b, a), np.minimum(part, rest) / (part + rest))
    return np.where(low, tail, 1 - tail)
