"""Predict, against SciPy's laws and sums over a fine grid."""

import re

import numpy as np
import pytest
from scipy import stats

import finetti
from finetti.core.errors import BadInput
from helpers import compute

ENDS = [0.025, 0.5, 0.975]
WAITS = [0.9, 4.7, 0.4, 2.2, 7.5, 1.3]


def ends(values, name):
    return [values[f"{name}_{end}"] for end in ("lower", "median", "upper")]


@pytest.mark.parametrize("seed", range(12))
def test_trials_give_the_beta_binomial_and_plug_in_the_binomial(seed):
    rng = np.random.default_rng(seed)
    trials, ahead = (int(10 ** rng.uniform(0, 4)) for _ in range(2))
    successes = int(rng.choice([0, trials, rng.integers(trials + 1), rng.integers(trials + 1)]))
    result = finetti.run("predict", data=f"{successes} of {trials}", ahead=ahead)
    law = stats.betabinom(ahead, successes + 1, trials - successes + 1)
    plug_in = stats.binom(ahead, (successes + 1) / (trials + 2))
    cdf = np.append(0, law.pmf(np.arange(ahead + 1)).cumsum())
    values, table = result.values, result.table
    assert ends(values, "ahead") == (np.searchsorted(cdf, np.array(ENDS) - 1e-9) - 1).tolist()
    assert ends(values, "plug_in") == plug_in.ppf(ENDS).tolist()
    low, high = (np.array(table[name], dtype=int) for name in ("low", "high"))
    assert table["forecast"] == pytest.approx(cdf[high + 1] - cdf[low], abs=1e-8)
    assert table["plug_in"] == pytest.approx(plug_in.cdf(high) - plug_in.cdf(low - 1), abs=1e-8)
    lower, _, upper = map(int, ends(values, "plug_in"))
    assert values["plug_in_chance"] == pytest.approx(cdf[upper + 1] - cdf[lower], abs=1e-8)


@pytest.mark.parametrize("ahead", [5, 10**6])
def test_the_other_plug_in_laws(ahead):
    counts = finetti.run("predict", data=[3, 0, 2, 5], model="poisson", ahead=ahead).values
    assert ends(counts, "plug_in") == stats.poisson(ahead * 10.5 / 4).ppf(ENDS).tolist()
    waits = finetti.run("predict", data=WAITS, model="exponential", ahead=ahead).values
    assert ends(waits, "plug_in") == pytest.approx(stats.gamma(ahead, scale=np.mean(WAITS) / ahead).ppf(ENDS))
    normal = finetti.run("predict", data=WAITS, ahead=ahead).values
    known = stats.norm(np.mean(WAITS), np.std(WAITS, ddof=1) / ahead**0.5)
    assert ends(normal, "plug_in") == pytest.approx(known.ppf(ENDS))


def test_any_prior_averages_the_binomial_over_its_posterior():
    thetas = (np.arange(200_000) + 0.5) / 200_000
    prior = stats.laplace(0.5, 0.1).pdf(thetas)
    thetas, weights = np.append(thetas, 0.25), np.append(0.7 * prior / prior.sum(), 0.3)
    weights *= stats.binom.pmf(20, 60, thetas)
    chances = [weights @ stats.binom.pmf(count, 5, thetas) / weights.sum() for count in range(6)]
    table = finetti.run("predict", data="20 of 60", ahead=5, theta_prior="0.3*point(0.25)+0.7*laplace(0.5,0.1)").table
    assert table["forecast"] == pytest.approx(chances, rel=1e-6)


@pytest.mark.parametrize(
    ("chosen", "limit"),
    [
        ({"data": "20 of 60"}, 1e9 * stats.beta(21, 41).ppf(ENDS)),
        ({"data": [3, 0, 2, 5], "model": "poisson"}, 1e9 * stats.gamma(10.5, scale=1 / 4).ppf(ENDS)),
        ({"data": WAITS, "model": "exponential"}, stats.invgamma(6, scale=sum(WAITS)).ppf(ENDS)),
        ({"data": WAITS}, stats.t(5, np.mean(WAITS), stats.sem(WAITS)).ppf(ENDS)),
    ],
)
def test_far_ahead_the_forecast_is_the_posterior_and_says_so(chosen, limit):
    far = finetti.run("predict", ahead=10**9, **chosen)
    assert ends(far.values, "ahead") == pytest.approx(limit, rel=1e-6)
    assert ends(far.values, "limit") == pytest.approx(limit, rel=1e-9)
    assert far.table["forecast"] == pytest.approx(far.table["limit"], abs=1e-6)
    assert far.values["plug_in_chance"] < 0.001
    assert "the forecast is the posterior" in far.sentence
    assert "posterior" not in finetti.run("predict", ahead=3, **chosen).sentence


def test_each_step_is_the_answer_to_the_rows_seen_by_then():
    chosen = {"model": "exponential", "theta_prior": "lognormal(0,1)", "ahead": 3}
    step = compute("predict", data=WAITS, **chosen).outlooks[4]
    alone = finetti.run("predict", data=WAITS[:4], **chosen).values
    assert list(step.forecast.interval) == pytest.approx(ends(alone, "ahead"), rel=1e-6)
    assert list(step.plug_in.interval) == pytest.approx(ends(alone, "plug_in"), rel=1e-6)


def test_past_forecasts_use_only_the_rows_before():
    data = np.random.default_rng(3).normal(size=40)
    laws = [stats.t(n - 1, data[:n].mean(), data[:n].std(ddof=1) * (1 + 1 / n) ** 0.5) for n in range(2, 40)]
    ranks = np.array([law.cdf(value) for law, value in zip(laws, data[2:], strict=True)])
    plugged = np.array([abs(data[n] - data[:n].mean()) / data[:n].std(ddof=1) for n in range(2, 40)])
    values = finetti.run("predict", data=data, level=0.8).values
    assert (values["past_forecasts"], values["past_inside"]) == (38, (abs(ranks - 0.5) < 0.4).sum())
    assert values["past_plug_in_inside"] == (plugged < stats.norm.ppf(0.9)).sum()
    assert values["past_expected_inside"] == pytest.approx(0.8 * 38)
    assert values["past_rank_counts"] == np.histogram(ranks, 5, (0, 1))[0].tolist()
    assert values["forecasts_check_p"] == pytest.approx(stats.binom.sf(37 - values["past_inside"], 38, 0.2))


def test_forecasts_that_keep_missing_raise_an_alarm_that_comes_first():
    result = finetti.run("predict", data=[(-1.6) ** n for n in range(25)])
    assert any("Past forecasts missed too often" in each for each in result.values["warnings"])
    assert result.sentence.startswith(result.values["warnings"][0])


def test_a_tally_has_no_past():
    values = finetti.run("predict", data={"k": [0, 1, 2], "times": [9, 5, 2]}, column="k", count="times").values
    assert (values["past_forecasts"], values["forecasts_check_p"]) == (0, None)


def test_the_sentence_uses_the_data_s_own_words():
    assert finetti.run("predict").sentence.startswith("Expect about 7 heads in the next 20 flips (2 to 12, with a")
    assert finetti.run("predict", ahead=1).sentence.startswith("The chance of heads in the next flip is 0.34.")
    assert "“explosions” in the next 10 years (9 to 26" in finetti.run("predict", data="coal", ahead=10).sentence
    assert "34,000 heads in the next 100,000 flips (23,000 to 46,000" in finetti.run("predict", ahead=10**5).sentence


@pytest.mark.parametrize(
    ("chosen", "said"),
    [
        ({"data": [2.5]}, "two measurements that differ"),
        ({"source": "none", "model": "normal", "theta_prior": "normal(0,1)"}, "two measurements that differ"),
        ({"source": "none", "model": "exponential"}, "one wait longer than 0, or a prior"),
        ({"data": "1 of 2", "theta_prior": "point(0)"}, "The prior rules out these data"),
    ],
)
def test_with_no_forecast_it_says_what_is_needed(chosen, said):
    result = finetti.run("predict", **chosen)
    assert said in result.sentence
    assert (result.values["ahead_mean"], result.values["ahead_upper"]) == (None, None)


def test_only_an_exposure_can_be_a_fraction():
    with pytest.raises(BadInput, match="ahead must be a whole number"):
        finetti.run("predict", ahead=2.5)
    hours = {"data": {"faults": [3, 1], "hours": [0.02, 0.04]}, "column": "faults", "exposure": "hours"}
    assert finetti.run("predict", **hours).values["ahead_mean"] == pytest.approx(0.03 * 4.5 / 0.06)


@pytest.mark.parametrize("ahead", [1, 10**12])
@pytest.mark.parametrize(
    "chosen",
    [
        {"data": "0 of 1000000000"},
        {"data": "500000000 of 1000000000"},
        {"data": [1, 1, 1], "theta_prior": "0.5*point(0)+0.5*point(1)"},
        {"data": [0, 0], "model": "poisson"},
        {"data": [10**9, 10**9 + 999], "model": "poisson"},
        {"data": [1, 2], "model": "poisson", "theta_prior": "point(2)"},
        {"data": [0, 1e-9], "model": "exponential"},
        {"data": [1e9, 1e9 + 0.001]},
        {"data": WAITS, "theta_prior": "point(0)"},
    ],
    ids=str,
)
def test_extremes_give_ordered_ends_and_a_readable_sentence(chosen, ahead):
    result = compute("predict", ahead=ahead, **chosen)
    for name in ("ahead", "plug_in", "limit"):
        lower, median, upper = ends(result.values(), name)
        assert lower <= median <= upper
    assert result.values()["ahead_chance"] > 0.9499
    for step in range(result.steps + 1):
        assert not re.search(r"nan|inf|undefined", result.sentence(step))
