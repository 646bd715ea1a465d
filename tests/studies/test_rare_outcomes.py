"""Urns, pairs and Wald's test: simulated figures whose own samples would understate their errors."""

import numpy as np
import pytest
from scipy import stats

from finetti.maths.exchangeability.pairs import Nature, moments, sample_covariance
from finetti.maths.pair import Pair
from finetti.maths.spread import CentralMoments
from finetti.models.families import Bernoulli
from helpers import compute

ALL_OR_NOTHING = {"red": 1, "black": 99, "add": 10**6}


def assert_covered(runs, *figures):
    """Each figure is the names of a simulated value, its error and its exact partner."""
    for simulated, error, exact in figures:
        misses = np.hstack([abs(run[simulated] - run[exact]) for run in runs])
        errors = np.hstack([run[error] for run in runs])
        misses, errors = misses[~np.isnan(errors)], errors[~np.isnan(errors)]
        assert misses.size
        assert (misses <= 5 * errors).all(), simulated
        assert np.mean(misses <= 3 * errors) >= 0.97, simulated


def test_the_spread_of_a_rare_coin():
    spread, coin = CentralMoments.of(np.array([0.0, 1.0]), np.array([0.999, 0.001])), stats.bernoulli(0.001)
    assert spread.variance == pytest.approx(coin.var())
    assert spread.squared_jump == pytest.approx((coin.stats("k") + 3) * coin.var())
    assert spread.error(10**9) == pytest.approx(coin.std() / 10**4.5)
    assert spread.error(1) == pytest.approx(1, abs=0.002)


def test_a_rare_coins_covariance_is_not_ten_errors_from_zero():
    values = compute("pairs", story="covariance", f="bernoulli(0.01)", nature="f", seed=9).values()
    assert values["simulated_covariance_standard_error"] == pytest.approx(0.0099 / 20_000**0.5, rel=1e-3)
    assert abs(values["simulated_covariance"]) < 2 * values["simulated_covariance_standard_error"]


def test_two_large_draws_in_different_pairs_widen_the_error():
    draws = np.zeros((2, 30))
    draws[0, 0] = draws[1, 1] = 100
    covariance, error = sample_covariance(moments(draws).sum(axis=1), 30)
    assert covariance == pytest.approx(np.cov(draws)[0, 1])
    assert abs(covariance) < 2 * error


@pytest.mark.parametrize("once", [True, False])
def test_the_covariances_exact_error_is_that_of_the_product_of_two_coins(once):
    nature, coins = Nature(Pair(Bernoulli(0.1), Bernoulli(0.7)), 0.3, once), np.array([[0.9, 0.1], [0.3, 0.7]])
    centred = np.array([0, 1]) - 0.52
    chances, products = nature.joint(*coins), np.outer(centred, centred)
    variance = np.sum(chances * products**2) - np.sum(chances * products) ** 2
    assert nature.covariance_sd(-0.6, (0.09, 0.21), 10**12) == pytest.approx(variance**0.5)


@pytest.mark.parametrize(
    "chosen",
    [
        {"f": "bernoulli(0.01)", "nature": "f"},
        {"f": "gamma(0.01,1)", "g": "gamma(0.02,1)"},
        {"f": "normal(0,1)", "g": "normal(100,1)", "prior": 0.001},
        # The product of the two draws is all but constant.
        {"f": "bernoulli(1e-9)", "g": "bernoulli(0.999999999)"},
    ],
    ids=str,
)
def test_covariances_cover_the_truth(chosen):
    runs = [compute("pairs", 1, story="covariance", pairs=500, seed=seed, **chosen).values() for seed in range(60)]
    names = "covariance", "indicator_covariance"
    assert_covered(runs, *((f"simulated_{name}", f"simulated_{name}_standard_error", name) for name in names))


@pytest.mark.parametrize("urn", [{}, ALL_OR_NOTHING, {"red": 1, "black": 1, "draws": 1}], ids=str)
@pytest.mark.parametrize("urns", [2, 50])
def test_the_histogram_covers_the_truth(urn, urns):
    results = [compute("urn-histogram", 1, **{"draws": 5, **urn}, urns=urns, seed=seed) for seed in range(100)]
    figures = ((name, f"{name}_standard_error", f"exact_{name}") for name in ("mean", "sd", "ks_distance"))
    assert_covered([result.values() for result in results], *figures)
    assert_covered([result.table() for result in results], ("simulated", "standard_error", "exact"))


def test_ordinary_errors_stay_the_exact_ones():
    values, law = compute("urn-histogram", draws=50).values(), stats.betabinom(50, 2, 3)
    assert values["mean_standard_error"] == pytest.approx(law.std() / 50 / 20_000**0.5, rel=1e-3)
    sd_error = law.std() / 50 * ((law.stats("k") + 2) / 20_000) ** 0.5 / 2
    assert values["sd_standard_error"] == pytest.approx(sd_error, rel=0.03)


def test_what_the_urns_cannot_tell_is_withheld_with_the_reason():
    values = compute("urn-histogram", urns=1, draws=10, add=0).values()
    assert np.isnan([values["sd"], values["ks_distance"]]).all()
    assert values["sd_withheld"] == "one urn has no spread"
    assert values["ks_distance_withheld"] == "the urn has no Beta limit"
    unmet = compute("urn-forecast", urns=5, seen=100, reds=100, add=0).values()
    assert unmet["simulated_withheld"] == "no simulated urn drew that count"


@pytest.mark.parametrize(("story", "exact"), [("next", "next_red"), ("ahead", "exact")])
def test_forecasts_cover_the_truth(story, exact):
    chosen = {"story": story, "red": 1, "black": 60, "seen": 6, "reds": 0, "urns": 40}
    tables = [compute("urn-forecast", 1, seed=seed, **chosen).table() for seed in range(100)]
    assert_covered(tables, ("simulated", "standard_error", exact))


def test_an_outcome_that_no_urn_met_is_not_given_a_frequency_of_zero():
    result = compute("urn-forecast", story="ahead", seen=0, ahead=30, next_reds=30, add=0, urns=100)
    assert result.sentence(0).endswith("the frequency is 0 of 100.")


@pytest.mark.parametrize(
    "chosen",
    [{"alpha": 1e-6, "beta": 1e-6}, {"f": "normal(0,1)", "g": "normal(12,1)"}, {"paths": 1}, {"paths": 3}],
    ids=str,
)
def test_walds_test_covers_the_truth(chosen):
    runs = [compute("sprt", 1, **{"paths": 200, **chosen}, seed=seed).values() for seed in range(4)]
    names = "error_under_f", "error_under_g", "draws_under_f", "draws_under_g"
    assert_covered(runs, *((f"simulated_{name}", f"simulated_{name}_standard_error", name) for name in names))


def test_the_error_of_a_mean_wait_is_that_of_a_gamblers_ruin():
    values = compute("sprt", f="bernoulli(0.75)", g="bernoulli(0.25)", alpha=0.1, beta=0.1).values()
    # Two equal steps in a row end it.
    wait = stats.geom(0.75**2 + 0.25**2)
    assert values["simulated_draws_under_f_standard_error"] == pytest.approx(2 * wait.std() / 100, rel=1e-3)


@pytest.mark.parametrize(
    ("g", "reason"), [("normal(0,1)", "no test ever stops"), ("normal(0.0001,1)", "the tests are too long to simulate")]
)
def test_tests_that_are_not_simulated_say_why(g, reason):
    values = compute("sprt", f="normal(0,1)", g=g).values()
    assert values["simulated_error_under_f_withheld"] == values["simulated_draws_under_g_withheld"] == reason
