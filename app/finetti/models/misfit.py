"""Tests of what a model and a prior assume. Each gives a p-value, which is small where the data are surprising."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from finetti.engine.cache import cached
from finetti.maths.arrays import Floats, floats
from finetti.models.data import Measurements, Sums, Trials, Waits
from finetti.models.defaults import default_prior
from finetti.models.forecast import forecast_of
from finetti.models.learner import Learner
from finetti.models.prior import Part, Prior

SIMULATIONS = 999
# A longer column is simulated at this length, and the simulated statistics drawn in to suit its own.
_LONGEST_SIMULATED = 1000


@dataclass(frozen=True)
class Spread:
    # The variance over what the model allows; for measurements, the kurtosis over a Normal law's.
    ratio: float
    # The chances of a ratio as high, and of one as low.
    p_high: float
    p_low: float


def spread_test(model: type[Sums], values: Floats, sizes: Floats, repeats: Floats, rng: np.random.Generator) -> Spread:
    """Against columns simulated from the fitted model. NaN where the data leave nothing to test."""
    used = sizes > 0
    values, sizes, repeats = values[used], sizes[used], repeats[used]
    count = float(repeats.sum())
    fewest = 4 if model is Measurements else 2
    ratio = float(_spread_ratio(model, values, sizes, repeats)) if count >= fewest else math.nan
    if math.isnan(ratio) or (model is Trials and sizes.max() <= 1):
        return Spread(math.nan, math.nan, math.nan)
    length = int(min(count, _LONGEST_SIMULATED))
    picked = sizes[np.searchsorted(repeats.cumsum(), (np.arange(length) + 0.5) * count / length)]
    theta = float(values @ repeats / (sizes @ repeats))
    columns = simulated_rows(model, theta, np.broadcast_to(picked, (SIMULATIONS, length)), rng)
    ratios = np.nan_to_num(_spread_ratio(model, columns, picked, np.ones(length)), nan=1)
    ratios = 1 + (ratios - 1) * math.sqrt(length / count)
    high, low = (ratios >= ratio - 1e-9).sum(), (ratios <= ratio + 1e-9).sum()
    return Spread(ratio, float(high + 1) / (SIMULATIONS + 1), float(low + 1) / (SIMULATIONS + 1))


def _spread_ratio(model: type[Sums], values: Floats, sizes: Floats, repeats: Floats) -> Floats:
    """Of each column along the last axis."""
    count, theta = repeats.sum(), np.vecdot(values, repeats)[..., None] / np.vecdot(sizes, repeats)
    gaps = values - theta * sizes
    with np.errstate(invalid="ignore", divide="ignore"):
        if model is Measurements:
            squares = (gaps / np.abs(gaps).max(axis=-1, keepdims=True)) ** 2
            return floats(count * np.vecdot(squares**2, repeats) / np.vecdot(squares, repeats) ** 2 / 3)
        variance = theta**2 if model is Waits else theta * (1 - theta) if model is Trials else theta
        return floats(np.vecdot(gaps**2 / variance, repeats / sizes) / (count - 1))


def simulated_rows(model: type[Sums], theta: float | Floats, sizes: Floats, rng: np.random.Generator) -> Floats:
    if model is Measurements:
        return rng.standard_normal(sizes.shape)
    if model is Waits:
        return rng.standard_exponential(sizes.shape)
    means = theta * sizes
    # Past this, NumPy's whole numbers overflow, and the counts are as good as Normal.
    if sizes.max() > 1e15 or means.max() > 1e15:
        return floats(rng.normal(means, np.sqrt(means * (1 - theta if model is Trials else 1))))
    return floats(rng.binomial(sizes.astype(np.int64), theta) if model is Trials else rng.poisson(means))


def count_ranks(model: type[Sums], counts: Floats, sizes: Floats, rng: np.random.Generator) -> Floats:
    """Each count's place in its own law under one fitted θ, spread at random over its chance.

    They are nearly uniform whatever the trials or exposure, so rows of unequal size can be shuffled.
    """
    theta = counts.sum() / sizes.sum()

    def cdf(at: Floats) -> Floats:
        whole = np.maximum(at, 0)
        if model is Trials:
            chances = np.where(at < sizes, special.betainc(np.maximum(sizes - whole, 1), whole + 1, 1 - theta), 1)
        else:
            chances = special.gammaincc(whole + 1, theta * sizes)
        return floats(np.where(at < 0, 0, chances))

    below = cdf(counts - 1)
    return below + rng.random(len(counts)) * (cdf(counts) - below)


def prior_conflict(prior: Prior, data: Sums, log_fit: float | None = None) -> float:
    """The two-sided chance of a total as far out as this, under whichever part of the prior finds it least strange.

    A prior that foresaw the data at least as well as the flat one is in no conflict. `log_fit` is its learner's,
    where the caller has that.
    """
    if prior.is_default or not data.is_informative:
        return math.nan
    default = Learner(default_prior(type(data)), data)
    if default.prior.is_proper:
        log_fit = float(Learner(prior, data).log_fit) if log_fit is None else log_fit
        if log_fit >= default.log_fit - 1e-9:
            return 1.0
    parts = [part for weight, part in zip(prior.weights, prior.parts, strict=True) if weight > 0]
    return min(1.0, 2 * max(_smaller_tail(part, type(data), *map(float, data.sums)) for part in parts))


@cached(24)
def _smaller_tail(part: Part, model: type[Sums], *sums: float) -> float:
    data = model(*sums)
    before, default = Learner(Prior.only(part), model()), Learner(default_prior(model), data)
    if isinstance(data, Measurements | Waits):
        # Given θ, the default posterior's distribution function at θ is exactly uniform.
        rows = np.zeros(1, dtype=np.int64)
        below = float(before.expect(lambda thetas, jobs: default.cdf_at(thetas, 0 * jobs), rows, default.marks)[0])
        return max(min(below, 1 - below), 0)
    count, size = data.sums
    under, reached = forecast_of(before, size).cdf([count - 1, count])
    return max(float(min(reached, 1 - under)), 0)
