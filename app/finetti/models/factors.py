"""Bayes factors of an unknown θ over a null, and the safe interval that they give."""

import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from finetti.engine.cache import cached
from finetti.maths.adaptive import Integral, Layout
from finetti.maths.arrays import Floats, Integers, floats
from finetti.maths.roots import find_root
from finetti.models.data import Measurements, Sums, Trials
from finetti.models.learner import Learner
from finetti.models.thetas import LOG_OF_ZERO, Thetas, at_logit

S = TypeVar("S", bound=Sums)
# From a variable, and the row that each is in: a log factor, and its slope.
_Curve = Callable[[Floats, Integers], tuple[Floats, Floats]]

# A logistic tail this long holds nothing.
_REACH = 50.0
# Half the square of the Cauchy law's scale, 1/√2.
_CAUCHY_RATE = 0.25
# Newton's method stops within this of the log factor, and its last step leaves about the square of it.
_NEAR_ENOUGH, _NEAR_ENOUGH_ON_GRID = 1e-3, 1e-4
_MAX_NEWTON_STEPS = 60
# A grid of the likelihood reaches this many standard deviations, and on until its log has fallen this much more.
_GRID_NODES, _GRID_SDS, _GRID_FALL = 96, 7.0, 18.0
# With a count of 0, the log likelihood has fallen by under 0.1 this far from its bell, and no level asks so little.
_TOWARD_THE_PEAK = 2.0
# Only a count of one lets a safe null lie further from the peak than this. Each unit more then adds 1 to its factor.
_PLATEAU = 21.0


def log_bayes_factor(learner: Learner[S], null: float) -> Floats:
    """Of an unknown θ over θ = `null`. The alternative is the learner's prior, unless that is the default.

    Then r/(1 + r) is uniform, where r is θ's odds or rate over the null's, so the null must be inside θ's range.
    For measurements, the effect (θ − null)/σ is Cauchy with scale 1/√2.
    """
    data = learner.data
    if not learner.prior.is_default:
        with np.errstate(invalid="ignore"):
            return learner.log_fit - data.log_fit(Thetas(null))
    if isinstance(data, Measurements):
        # One measurement says nothing, as its distance from the null could all be σ.
        spread = np.where(data.count > 1, data.log_spread(floats(null)), 0)
        return log_effect_factor(data.count, data.count, spread)
    return log_ratio_factor(data, data.coordinate.of(Thetas(null)))


def safe_interval(learner: Learner[S], level: float) -> Floats:
    """The ends, along a new first axis, of the nulls whose factor is below 1/(1 − level).

    The factor is a martingale under its null, so θ ever leaves this interval with a chance of at most 1 − level.
    For measurements that is true only of the default alternative, which is therefore used whatever the prior.
    """
    data, log_bound = learner.data.ravel(), -math.log1p(-level)
    if isinstance(data, Measurements):
        return _safe_means(data, log_bound).reshape(2, *learner.data.shape)
    is_default = learner.prior.is_default
    low, high = data.coordinate.support
    ends = np.array([[low], [high]]) * np.where(data.is_usable & (is_default | learner.is_defined.ravel()), 1, np.nan)
    # The likelihood falls toward an end of θ's range only once something has been seen against that end.
    against_high = data.failures if isinstance(data, Trials) else data.sums[1]
    sides, rows = np.nonzero((np.array([data.sums[0], against_high]) > 0) & ~np.isnan(ends))
    seen = data[rows]
    if is_default:
        u = _safe_nulls(seen, log_bound, 2 * sides - 1)
    else:
        u = _where_fit_falls_to(seen, learner.log_fit.ravel()[rows] - log_bound, 2 * sides - 1)
    ends[sides, rows] = data.coordinate.to_thetas(u).values
    return floats(ends).reshape(2, *learner.data.shape)


def log_ratio_factor(data: Sums, null: ArrayLike) -> Floats:
    """For an alternative that is standard logistic about the null. Both are in the model's coordinate."""
    null = np.broadcast_to(np.where(np.isfinite(null) & data.is_usable, null, np.nan), data.shape)
    shape, data, null, coordinate = data.shape, data.ravel(), null.ravel(), data.coordinate

    def integrand(u: Floats, rows: Integers) -> tuple[Floats, Floats]:
        distance = np.abs(u - null[rows])
        log_logistic = -distance - 2 * np.log(1 + np.exp(-distance))
        return data[rows].log_fit(coordinate.to_thetas(u)) + log_logistic, np.ones_like(u)

    with np.errstate(all="ignore"):
        centre, sd = coordinate.bell(*data.bell)
        centre = np.where(data.is_informative, centre, null)
        low, high = np.minimum(centre, null) - _REACH, np.maximum(centre, null) + _REACH
        integral = Integral(integrand, Layout.of(centre, np.minimum(sd, 1.5), low, high, coarseness=1))
        log_factors = integral.log_total - data.log_fit(coordinate.to_thetas(null))
        return np.where(data.is_informative, log_factors, 0 * null).reshape(shape)


def log_effect_factor(size: Floats, power: Floats, log_spread: Floats) -> Floats:
    """For a Cauchy effect size (Rouder and others, 2009), given t with ν degrees of freedom.

    `size` is the effective number of measurements, `power` is ν + 1, and `log_spread` is log(1 + t²/ν).
    """
    return _effect_curve(size.ravel(), power.ravel(), log_spread.ravel())[0].reshape(size.shape)


def _safe_nulls(data: Sums, log_bound: float, directions: Integers) -> Floats:
    """The u, on that side of the likelihood's peak, at which `log_ratio_factor` reaches the bound.

    One grid of the likelihood serves the whole search. The integrand is smooth and dies away at both ends, so the
    trapezoid rule's error falls exponentially with its step.
    """
    coordinate, (count, size) = data.coordinate, data.sums
    centre, sd = coordinate.bell(*data.bell)
    # Far below its peak and far above, the log likelihood falls at least this steeply.
    falls = np.array([count, size - count if isinstance(data, Trials) else np.full_like(count, np.inf)])
    below, above = np.where(falls == 1, 1.6 * _PLATEAU, _GRID_SDS * sd + (_GRID_FALL + log_bound) / (falls + 1))
    offsets = np.linspace(-below, above, _GRID_NODES)
    masses = np.exp(data.log_fit(coordinate.to_thetas(centre + offsets))) * (below + above) / (_GRID_NODES - 1)
    exponentials = np.exp(offsets)

    def curve(null: Floats, rows: Integers) -> tuple[Floats, Floats]:
        offset = null - centre[rows]
        near = np.minimum(np.maximum(offset, -_PLATEAU), _PLATEAU)
        odds = exponentials[:, rows] * np.exp(-near)
        shares = 1 / (1 + odds)
        terms = masses[:, rows] * odds * shares**2
        total, at_null = terms.sum(axis=0), coordinate.to_thetas(centre[rows] + near)
        # In these coordinates, the log likelihood's slope is the count less the count expected.
        slope = 1 - 2 * (terms * shares).sum(axis=0) / total - (count[rows] - size[rows] * at_null.values)
        log_factor = np.log(total) - data[rows].log_fit(at_null)
        growth = 1 + np.abs(offset - near) * np.exp(-log_factor)
        return log_factor + np.log(growth), slope / growth

    depth = np.sqrt(2 * (log_bound - np.log(np.minimum(0.6 * sd, 0.5))))
    return _newton(curve, centre + directions * depth * sd, centre, log_bound, _NEAR_ENOUGH_ON_GRID)


def _effect_curve(size: Floats, power: Floats, log_spread: Floats) -> tuple[Floats, Floats]:
    """The log factor, and its slope in `log_spread`. The effect is Normal given its variance eᵘ."""
    with np.errstate(all="ignore"):
        log_size = np.log(size)

        def integrand(u: Floats, rows: Integers) -> tuple[Floats, Floats]:
            # The share of the mean's variance that is the effect's.
            share = at_logit(u + log_size[rows])
            explained = share.log - log_spread[rows]
            unexplained = np.logaddexp(explained, share.log_rest)
            log_prior = math.log(_CAUCHY_RATE / math.pi) / 2 - u / 2 - _CAUCHY_RATE * np.exp(-u)
            return log_prior + (share.log_rest - power[rows] * unexplained) / 2, np.exp(explained - unexplained)

        layout = Layout.of(log_spread - 0.5, 1.2, -6, log_spread + _REACH, coarseness=1)
        integral = Integral(integrand, layout)
        return np.where(power > 1, integral.log_total, 0), power / 2 * integral.mean()


def _safe_means(data: Measurements, log_bound: float) -> Floats:
    count = data.count[data.is_informative]
    log_spread = _safe_log_spreads(tuple(count.tolist()), log_bound)
    # Until two measurements differ, no null is ruled out.
    reach = np.full(data.shape, np.inf)
    with np.errstate(over="ignore"):
        reach[data.is_informative] = np.sqrt(np.expm1(log_spread) * data.scatter[data.is_informative] / count)
    return np.array([data.mean - reach, data.mean + reach])


@cached(2)
def _safe_log_spreads(counts: tuple[float, ...], log_bound: float) -> Floats:
    """They are the same whatever was measured."""
    count = floats(counts)

    def curve(log_spread: Floats, rows: Integers) -> tuple[Floats, Floats]:
        return _effect_curve(count[rows], count[rows], log_spread)

    return _newton(curve, (2 * log_bound + np.log(count)) / (count - 1), np.zeros_like(count), log_bound, _NEAR_ENOUGH)


def _where_fit_falls_to(data: Sums, log_fits: Floats, directions: Integers) -> Floats:
    """The u, on that side of the likelihood's peak."""
    coordinate = data.coordinate
    peak = np.clip(coordinate.of(Thetas(data.sums[0] / data.sums[1])), -LOG_OF_ZERO, LOG_OF_ZERO)
    centre, sd = coordinate.bell(*data.bell)
    depth = np.sqrt(-2 * log_fits)
    # The fall is at least linear in u, and at first quadratic.
    far = centre + directions * (2 * sd * (depth + 1) + (depth * sd) ** 2)
    near = np.where(abs(peak) < LOG_OF_ZERO, peak, centre - directions * _TOWARD_THE_PEAK)

    def depth_at(u: Floats, rows: Integers) -> Floats:
        return floats(np.sqrt(np.clip(-2 * data[rows].log_fit(coordinate.to_thetas(u)), 0, np.finfo(float).max)))

    return find_root(depth_at, near, far, depth, residual=1e-9, args=[np.arange(len(far))])


def _newton(curve: _Curve, start: Floats, centre: Floats, target: float, near: float) -> Floats:
    """Where the curve, which rises away from `centre`, reaches the target on the side of `start`."""
    found, rows = start.copy(), np.arange(len(start))
    for _ in range(_MAX_NEWTON_STEPS):
        if not rows.size:
            break
        value, slope = curve(found[rows], rows)
        distance = found[rows] - centre[rows]
        growth = np.where(slope * distance > 0, 1 + (target - value) / (slope * distance), 2)
        found[rows] = centre[rows] + distance * np.clip(growth, 0.5, 8)
        rows = rows[np.abs(target - value) > near]
    return found
