"""Values weighed by the chances of their rounding intervals."""

import math

import mpmath
import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from benchmarks.false_alarms import column, wrongly_settled_rate
from finetti.maths.data.outcome_walk import sum_quantiles, wait_quantiles
from finetti.maths.data.rounded_pair import RoundedPair
from finetti.maths.log_odds.law import LEVELS
from finetti.maths.log_odds.outcomes import Cutter
from finetti.maths.pair import Pair
from finetti.models.families import Bernoulli, Normal
from finetti.studies.data.evidence.outlook import Walk
from helpers import compute

RNG = np.random.default_rng
CASES = [
    ("normal(10,0.5)", "normal(10,0.6)", stats.norm(10, 0.5), stats.norm(10, 0.6), 1),
    ("normal(0,1)", "normal(0.4,1)", stats.norm(0, 1), stats.norm(0.4, 1), 2),
    ("beta(0.8,1.2)", "beta(1.1,1.2)", stats.beta(0.8, 1.2), stats.beta(1.1, 1.2), 0.25),
    ("gamma(2,1)", "gamma(3,1.4)", stats.gamma(2), stats.gamma(3, scale=1 / 1.4), 1),
]


def rounded_draws(law, step, shape, seed=0):
    return (law.rvs(shape, random_state=RNG(seed)) / step).round() * step


def interval_ratios(first, second, step, values):
    levels, which = np.unique(values, return_inverse=True)
    under_f, under_g = (law.cdf(levels + step / 2) - law.cdf(levels - step / 2) for law in (first, second))
    return np.log(under_f / under_g)[which]


@pytest.mark.parametrize(("f", "g", "first", "second", "step"), CASES)
def test_coarse_values_and_their_bands_go_by_intervals(f, g, first, second, step):
    values = rounded_draws(first, step, 200)
    result = compute("data", data=column(values), f=f, g=g, shuffles=200)
    assert result.log_ratios == pytest.approx(interval_ratios(first, second, step, values), rel=1e-8)
    assert f"weighed as rounded to {step}" in result.sentence(0)
    assert "f" not in result.misfits
    assert result.cumulative.under_f == pytest.approx(first.cdf(result.cumulative.grid + step / 2))
    for band, law in zip(result.bands, (first, second), strict=True):
        ends = interval_ratios(first, second, step, rounded_draws(law, step, (4000, 200), 1)).sum(axis=1)
        assert band[:, -1] == pytest.approx(np.quantile(ends, LEVELS), abs=0.12 * ends.std())


@pytest.mark.parametrize(("f", "g", "first", "second", "step"), CASES)
def test_the_wait_is_for_rounded_draws(f, g, first, second, step):
    settings = compute("data", data=column([0.5]), f=f, g=g, shuffles=200).settings
    rounded = RoundedPair(Pair(*(settings[each] for each in list(settings)[:2])), step)
    start, sure, walks = 0.7, math.log(19), 4000
    from_f = round(walks * expit(start))
    draws = np.vstack([rounded_draws(first, step, (from_f, 500)), rounded_draws(second, step, (walks - from_f, 500))])
    done = np.abs(start + interval_ratios(first, second, step, draws).cumsum(axis=1)) >= sure
    done[:, -1] = True
    wanted = np.quantile(1 + done.argmax(axis=1), [0.5, 0.9])
    assert Walk(rounded, lambda: None).wait(start, sure) == pytest.approx(wanted, rel=0.06, abs=1)


@pytest.mark.parametrize(("p", "q"), [(0.3, 0.36), (0.03, 0.06), (0.001, 0.0031)])
def test_the_wait_on_a_mesh_is_that_of_counting_atoms(p, q):
    pair = Pair(Bernoulli(p), Bernoulli(q))
    found = wait_quantiles(Cutter(pair, 6).cells(2), 0.7, 3, np.array([0.5, 0.9]), lambda: None)
    assert found == pytest.approx(Walk(pair, lambda: None).wait(0.7, 3), rel=0.03)


@pytest.mark.parametrize("draws", [1, 7, 300, 1_000_000])
def test_the_quantiles_of_a_sum_are_binomial_for_two_outcomes(draws):
    found = sum_quantiles(np.array([-1, math.pi]), np.array([0.7, 0.3]), np.array([0.0, draws]), np.array(LEVELS))
    law = stats.binom(draws, 0.3)
    assert not found[:, 0].any()
    assert (found[:, 1] + draws) / (1 + math.pi) == pytest.approx(law.ppf(LEVELS), abs=0.03 * law.std())


@pytest.mark.parametrize(("value", "step"), [(60, 1), (-999, 1), (0.3, 1e-9), (45, 1e-3), (0, 200)])
def test_an_interval_keeps_its_digits_when_far_out_or_narrow(value, step):
    def log_chance(sd):
        ends = [(abs(mpmath.mpf(value)) + side * mpmath.mpf(step) / 2) / sd / mpmath.sqrt(2) for side in (-1, 1)]
        return mpmath.log(mpmath.erfc(ends[0]) - mpmath.erfc(ends[1]))

    with mpmath.workdps(50):
        wanted = float(log_chance(1) - log_chance(1.25))
    found = RoundedPair(Pair(Normal(0, 1), Normal(0, 1.25)), step).log_ratio(np.array([value], float))
    assert found[0] == pytest.approx(wanted, rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("size", [5, 20, 45, 100, 30_000])
def test_intervals_are_used_just_where_they_move_the_log_bayes_factor_by_a_tenth(size):
    first, second, step = stats.norm(0, 1), stats.norm(1.5, 1), 0.001 if size > 1000 else 0.2
    values = rounded_draws(first, step, size)
    by_density = (first.logpdf(values) - second.logpdf(values)).sum()
    by_interval = interval_ratios(first, second, step, values).sum()
    result = compute("data", data=column(values), f="normal(0,1)", g="normal(1.5,1)", rounding=step, shuffles=200)
    matters = abs(by_interval - by_density) > 0.1
    assert result.log_bayes_factor == pytest.approx(by_interval if matters else by_density, rel=1e-10)
    assert result.values()["weighed_as_rounded"] == matters == ("rounded" in result.sentence(0))


def test_a_long_column_of_many_values_is_weighed_as_rounded_where_it_matters():
    first, second = stats.gamma(0.3), stats.gamma(0.9)
    values = rounded_draws(first, 0.001, 60_000)
    result = compute("data", data=column(values), f="gamma(0.3,1)", g="gamma(0.9,1)", shuffles=200)
    assert len(np.unique(values)) > 2000
    assert result.log_bayes_factor == pytest.approx(interval_ratios(first, second, 0.001, values).sum(), rel=1e-9)


def test_class_midpoints_are_rounded_on_their_own_grid():
    values = np.floor(RNG(0).normal(10, 0.5, 400)) + 0.5
    result = compute("data", data=column(values), f="normal(10,0.5)", g="normal(10,0.8)", rounding=1, shuffles=200)
    assert (result.settled_for, result.misfits) == ("f", ["g"])
    assert result.bands[0, 0, -1] < result.log_odds[-1] < result.bands[0, -1, -1]


def test_coarse_draws_seldom_settle_it_for_the_wrong_law():
    assert wrongly_settled_rate(60) <= 0.05
