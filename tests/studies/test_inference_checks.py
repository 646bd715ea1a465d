import re

import numpy as np
import pytest
from scipy import stats

import finetti
import inference_cases as cases
from finetti.engine.workers import Workers
from finetti.models.data import Events, Measurements, Trials, Waits
from finetti.models.misfit import prior_conflict, spread_test
from finetti.models.prior import Part, Prior, beta, point
from finetti.studies.inference.checks import check_sample

RNG = np.random.default_rng(4)
STEPS = np.arange(120)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"data": "nile"}, "^Order matters.* Change"),
        ({"data": "rat-tumours"}, "^The counts are overdispersed.* Groups"),
        ({"data": RNG.poisson(RNG.gamma(2, 4, 80)), "model": "poisson"}, "^The counts are overdispersed"),
        ({"data": np.insert(RNG.normal(size=50), 20, 9)}, "^The value 9 in row 21 lies far out: check it"),
        ({"data": RNG.exponential(3, 300)}, "^The tails are heavy.* exponential model"),
        ({"data": RNG.gamma(8, 1, 60), "model": "exponential"}, "^The waits are too regular.* Normal model"),
        ({"data": RNG.normal(STEPS % 2 * 2), "group": STEPS % 2}, "^The groups .* differ: Compare"),
        ({"data": RNG.normal(STEPS % 4), "group": STEPS % 4}, "^The groups .* differ: Groups"),
        ({"data": RNG.binomial(20 + STEPS, 0.2 + STEPS / 600), "trials": 20 + STEPS}, "^Order matters"),
        ({"data": "20 of 60", "theta_prior": "beta(80,20)"}, "^The data are far from what the prior"),
        (
            {"data": "500 of 1000", "theta_prior": "0.5*point(0.2)+0.5*point(0.8)"},
            "^The data are far from what the prior",
        ),
        ({"data": "sleep", "theta_prior": "normal(-2,0.3)"}, "^The data are far from what the prior"),
        ({"data": "0 of 1000", "theta_prior": "flat"}, "^After"),
        ({"data": "sleep"}, "^After"),
    ],
)
def test_a_doubt_comes_first_and_names_what_fits(settings, said):
    assert re.search(said, finetti.run("estimate", **settings).sentence)


@pytest.mark.parametrize("kind", cases.SOUND)
def test_sound_data_seldom_raise_an_alarm(kind):
    trials = 80
    assert cases.alarm_rate(cases.SOUND[kind], 25, trials) * trials <= stats.binom(trials, 0.04).ppf(0.999)


def test_the_test_of_dispersion_agrees_with_chi_square_for_large_counts():
    counts, ones = np.random.default_rng(0).poisson(400, 30) * 1.0, np.ones(30)
    found = spread_test(Events, counts, ones, ones, np.random.default_rng(1))
    statistic, p = stats.chisquare(counts)
    assert found.ratio == pytest.approx(statistic / 29)
    assert found.p_high == pytest.approx(p, abs=0.05)


def test_a_table_of_counts_is_checked_as_its_rows_would_be():
    values, times = [0, 1, 2, 9], [50, 20, 8, 3]
    tallied = check_sample(cases.sample("poisson", values, count=times), Workers())
    assert tallied == check_sample(cases.sample("poisson", np.repeat(values, times)), Workers())[-1:]


@pytest.mark.parametrize(
    ("part", "data", "tail"),
    [
        (beta(30, 10), Trials(20, 60), stats.betabinom(60, 30, 10).cdf(20)),
        (Part("gamma", (4, 2)), Events(70, 10), stats.nbinom(4, 2 / 12).sf(69)),
        (Part("gamma", (4, 2)), Waits(5, 30), stats.f(10, 8).sf(6 * 2)),
        (point(0), Measurements(10, 1, 9), stats.t(9).sf(10**0.5)),
    ],
)
def test_conflict_with_the_prior_is_its_predictive_tail(part, data, tail):
    assert prior_conflict(Prior.only(part), data) == pytest.approx(2 * tail, rel=1e-5)


@pytest.mark.parametrize("model", cases.MODELS)
def test_the_credible_interval_covers_a_theta_from_the_prior(model):
    assert cases.coverage_under_the_prior(model, 800) == pytest.approx(0.95, abs=3.3 * (0.95 * 0.05 / 800) ** 0.5)


@pytest.mark.parametrize("model", cases.MODELS)
def test_the_safe_interval_survives_constant_looking_and_the_credible_one_does_not(model):
    safe, credible = cases.misses_under_constant_looking(model, 120, rows=40)
    assert safe <= stats.binom(120, 0.05).ppf(0.99) / 120 < credible
