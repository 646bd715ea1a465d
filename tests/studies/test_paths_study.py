import math
import re
import tracemalloc
from functools import partial

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, logit

from finetti.engine.cache import clear_cache
from finetti.engine.task import finish
from finetti.engine.workers import Cancelled, Workers
from finetti.maths.log_odds.law import LogOddsLaw
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.learning.ensemble.bars import bars_at
from finetti.studies.learning.paths import STUDY
from finetti.studies.simulated import TOO_FEW, TOO_RARE
from helpers import compute

# Each draw moves the log odds by ±log 2: a gambler's ruin.
RUIN = {"f": f"bernoulli({2 / 3})", "g": f"bernoulli({1 / 3})"}
NATURES = ["f", "g", "once", "mix"]


@pytest.fixture(autouse=True)
def _nothing_kept():
    clear_cache()


@pytest.mark.parametrize("nature", ["once", "mix"])
def test_the_numbers_do_not_depend_on_the_cores(nature):
    one = compute("paths", cores=1, nature=nature, paths=150_000, horizon=5)
    clear_cache()
    many = compute("paths", cores=5, nature=nature, paths=150_000, horizon=5)
    assert one.ensemble.sample is not many.ensemble.sample
    np.testing.assert_equal(one.table(), many.table())


@pytest.mark.parametrize("paths", [1, 2, 47, 48])
def test_a_small_ensemble_is_just_its_sample_paths(paths):
    result = compute("paths", paths=paths, nature="mix", prior=0.2)
    log_odds, table = result.ensemble.sample.log_odds, result.table()
    assert len(log_odds) == paths
    np.testing.assert_allclose(result.ensemble.average_belief, expit(log_odds).mean(axis=0))
    median = np.quantile(log_odds, 0.5, axis=0, method="inverted_cdf")
    np.testing.assert_array_equal(result.ensemble.crowds[0].median, median)
    assert table["median_log_odds_withheld"][-1] == (TOO_FEW if paths < 26 else None)


def test_the_sample_paths_are_members_of_a_larger_ensemble():
    few, more = (compute("paths", paths=paths, horizon=30, nature="mix").ensemble for paths in (48, 49))
    newcomer = 49 * more.average_belief - 48 * few.average_belief
    assert np.all((newcomer > -1e-12) & (newcomer < 1 + 1e-12))


@pytest.mark.parametrize(
    ("chosen", "mean"),
    [
        ({"horizon": 2000}, 1.61e-107),
        # The tail of a Normal law, summed directly.
        ({"f": "normal(0,1)", "g": "normal(5,1)"}, 4.89e-70),
    ],
)
def test_a_mean_that_rare_paths_decide_is_exact_and_its_simulation_is_withheld(chosen, mean):
    result = compute("paths", nature="g", details="on", **chosen)
    values = result.values()
    assert values["final_mean_belief"] == pytest.approx(mean, rel=2e-3, abs=0)
    assert np.isnan([values["final_standard_error"], values["final_simulated_mean_belief"]]).all()
    assert values["final_simulated_mean_belief_withheld"] == TOO_RARE
    assert "is practically 0. That mean turns on very rare paths" in result.sentence(result.steps)
    assert compute("overview", nature="g", **chosen).table()["mean_belief"][-1] == values["final_mean_belief"]
    assert (
        compute("wrong-model", mix=0, **{"horizon": 50} | chosen).table()["mean_belief"][-1]
        == values["final_mean_belief"]
    )


@pytest.mark.parametrize("nature", NATURES)
def test_the_sentence_quotes_the_mean_of_the_scale_on_show(nature):
    chosen = {"f": "normal(0,1)", "g": "normal(1,1)", "prior": 0.75, "mix": 0.25, "nature": nature}
    drift = {"f": 0.5, "g": -0.5, "once": 0.25, "mix": -0.25}[nature]
    sentence = compute("paths", **chosen, scale="log-odds").sentence(10)
    assert f"mean log odds of f are {math.log(3) + 10 * drift:.3g}".replace("-", "−") in sentence
    assert "log odds" not in compute("paths", **chosen).sentence(10)


def test_rounding_is_not_quoted_as_a_drift_or_a_median():
    for laws in ({"f": "normal(0,1)", "g": "normal(5,1)"}, RUIN):
        sentence = compute("paths", **laws, nature="mix", scale="log-odds").sentence(50)
        assert sentence.endswith("are 0: on average each draw adds nothing. The exact median log odds are 0.")


@pytest.mark.parametrize("nature", NATURES)
@pytest.mark.parametrize("view", ["overview", "paths", "wrong-model"])
def test_the_first_picture_is_the_sample_paths_on_the_finished_axes_and_says_so(view, nature):
    study = CATALOGUE[view].study
    chosen = {"mix": 0.3} if view == "wrong-model" else {"nature": nature, "details": "on"}
    with Workers() as workers:
        results = list(study.run(study.settings(chosen | {"horizon": 12}), workers))
    first, last = results[0].ensemble, results[-1].ensemble
    assert [result.progress == 1 for result in results] == [False] * (len(results) - 1) + [True]
    assert (first.learners_text, last.learners_text) == ("48 of 1,000 learners", "1,000 learners")
    assert (first.sample, first.log_odds_range) == (last.sample, last.log_odds_range)
    assert all(crowd.bands is None for crowd in first.crowds)
    assert all(crowd.bands is not None for crowd in last.crowds)
    assert bars_at(first, 12).exact is None
    assert bars_at(first, 12, as_log_odds=True).simulated.sum() == pytest.approx(1)
    assert results[0].table().keys() == results[-1].table().keys()


@pytest.mark.parametrize("nature", NATURES)
@pytest.mark.parametrize("scale", ["probability", "log-odds"])
def test_the_first_sentence_quotes_only_the_finished_mean(nature, scale):
    settings = STUDY.settings({"nature": nature, "scale": scale, "details": "on", "horizon": 5})
    with Workers(in_window=True) as workers:
        first, *_, last = STUDY.run(settings, workers)
    np.testing.assert_array_equal(first.ensemble.mean_belief, last.ensemble.mean_belief)
    assert "mean" in first.sentence(5)
    assert not re.search("median|[Ss]imulate", first.sentence(5))
    assert [figure for figure, _ in first.certainty_figures()] == ["…"] * 3


def test_the_exact_bars_are_worked_out_for_details_alone_and_keep_the_ensemble():
    plain, detailed = (compute("paths", details=details).ensemble for details in ("off", "on"))
    assert (len(plain.exact_bars), len(detailed.exact_bars)) == (0, 2 * 51)
    assert plain.crowds is detailed.crowds


def test_a_long_run_has_exact_bars_near_every_date():
    ensemble = compute("overview", horizon=1001, paths=10, details="on").ensemble
    found = [bars_at(ensemble, step) for step in (7, 503, 1000, 1001)]
    assert [bars.step for bars in found] == [7, 500, 1000, 1001]
    assert [bars.exact.sum() for bars in found] == pytest.approx([1] * 4)


def test_the_simulation_matches_a_gaussian_walk():
    paths, draws = 200_000, np.arange(41)
    table = compute("paths", f="normal(0,1)", g="normal(0.5,1)", prior=1e-9, paths=paths, horizon=40).table()
    centre, error = logit(1e-9) + draws / 8, 0.5 * np.sqrt(draws / paths)
    np.testing.assert_allclose(table["mean_log_odds"], centre)
    assert np.all(np.abs(table["median_log_odds"] - centre) <= 4 * 1.26 * error)
    np.testing.assert_allclose(table["log_odds_q95"], centre + 0.5 * np.sqrt(draws) * stats.norm.ppf(0.95), rtol=1e-3)
    # So far from 1, belief is a lognormal variable.
    lognormal = 1e-9 * np.exp(draws[:12] / 4)
    np.testing.assert_allclose(table["mean_belief"][:12], lognormal, rtol=1e-5)
    assert np.all(np.abs(table["simulated_mean_belief"][:12] - lognormal) <= 4 * table["standard_error"][:12])


def test_picked_once_each_truth_has_its_own_paths_and_bands():
    result = compute("paths", nature="once", prior=0.3, paths=50_000)
    table, values = result.table(), result.values()
    assert values["paths_f"] + values["paths_g"] == 50_000
    assert stats.binomtest(values["paths_f"], 50_000, 0.3).pvalue > 1e-3
    assert np.all(table["mean_belief"] == 0.3)
    assert np.all(np.abs(table["simulated_mean_belief"] - 0.3) <= 4 * table["standard_error"])
    for truth in "fg":
        alone = compute("paths", nature=truth, prior=0.3).table()["log_odds_q50"]
        np.testing.assert_array_equal(table[f"log_odds_q50_{truth}"], alone)
        np.testing.assert_allclose(table[f"median_log_odds_{truth}"], alone, atol=0.4)


@pytest.mark.parametrize("nature", NATURES)
@pytest.mark.parametrize("scale", ["probability", "log-odds"])
@pytest.mark.parametrize("laws", [{}, RUIN, {"f": "poisson(3)", "g": "poisson(4)"}], ids=["beta", "ruin", "poisson"])
def test_the_simulated_bars_match_the_exact_ones(laws, scale, nature):
    result = compute("paths", **laws, nature=nature, scale=scale, paths=40_000, horizon=20, details="on")
    for step in range(21):
        bars = bars_at(result.ensemble, step, as_log_odds=result.as_log_odds)
        assert bars.exact.sum() == pytest.approx(1, abs=0.01)
        assert np.all(np.abs(bars.simulated - bars.exact) < 5 * np.sqrt(bars.exact / 40_000) + 1e-3)


@pytest.mark.parametrize(
    "chosen",
    [
        {"f": "gamma(0.034,0.032)", "g": "gamma(0.018,3756)"},
        {"f": "normal(0,92)", "g": "normal(0,0.002)", "nature": "mix", "mix": 0.9},
        {"f": "normal(34,0.3)", "g": "normal(-23,237)", "nature": "mix", "mix": 0.9},
        {"f": "poisson(50000)", "g": "poisson(0.005)", "nature": "mix", "mix": 0.02},
    ],
    ids=str,
)
def test_a_tight_cluster_in_a_wide_law_is_resolved(chosen):
    result = compute("paths", **chosen, paths=20_000, horizon=3)
    law = LogOddsLaw(result.ensemble.pair, chosen.get("mix", 1), 0.0)
    for step in (1, 2, 3):
        bars = bars_at(result.ensemble, step)
        exact = np.diff(law.cdf(step, logit(bars.edges)))
        assert np.all(np.abs(bars.simulated - exact) < 5 * np.sqrt(np.abs(exact) / 20_000) + 1e-3)
        low, high = law.quantile(step, [0.48, 0.52])
        assert low - 1e-3 * abs(low) <= result.table()["median_log_odds"][step] <= high + 1e-3 * abs(high)


@pytest.mark.parametrize("nature", ["f", "g", "once"])
def test_the_threshold_figures_solve_the_gamblers_ruin(nature):
    values = compute("paths", **RUIN, nature=nature, threshold=0.79).values()
    # Two net steps make odds of 4 to 1. Each two draws end it with probability 5/9, wrongly one time in five.
    assert values["p_wrong_first"] == pytest.approx(1 / 5)
    assert (values["median_draws_to_threshold"], values["q90_draws_to_threshold"]) == (2, 6)


def test_a_blend_has_no_wrong_side():
    values = compute("paths", **RUIN, nature="mix", threshold=0.79).values()
    assert math.isnan(values["p_wrong_first"])
    assert values["p_f_first"] == pytest.approx(0.5)


@pytest.mark.parametrize(("g", "at_once"), [("bernoulli(0.7)", True), ("bernoulli(0.52)", False)])
def test_a_dragged_threshold_has_its_figures_at_once_if_they_are_quick(g, at_once):
    chosen = {"f": "bernoulli(0.5)", "g": g, "horizon": 5}
    compute("paths", **chosen)
    with Workers() as workers:
        results = list(STUDY.run(STUDY.settings(chosen | {"threshold": 0.9}), workers))
    assert results[0].ensemble.paths == 1000
    assert results[0].certainty == (results[-1].certainty if at_once else None)
    assert results[-1].certainty.median_draws > 0


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        ({"seed": 2}, True),
        ({"paths": 99}, True),
        ({"prior": 0.4}, False),
        ({"mix": 0.4}, False),
        ({"horizon": 4}, False),
    ],
)
def test_the_first_picture_keeps_the_bands_only_if_they_still_hold(change, kept):
    chosen = RUIN | {"nature": "mix", "horizon": 5}
    before = compute("paths", **chosen).ensemble.crowds[0].bands
    with Workers() as workers:
        first = next(STUDY.run(STUDY.settings(chosen | change), workers))
    assert first.ensemble.crowds[0].bands is (before if kept else None)


def test_a_new_threshold_keeps_the_ensemble():
    assert compute("paths", threshold=0.9).ensemble.sample is compute("paths", threshold=0.99).ensemble.sample


@pytest.mark.parametrize("nature", NATURES)
@pytest.mark.parametrize(
    "chosen",
    [
        {"g": "beta(1,1)"},
        {"prior": 1e-12, "horizon": 1},
        {"prior": 1 - 1e-12, "paths": 1},
        {"f": "beta(0.01,100000)", "g": "beta(100000,0.01)"},
        {"f": "normal(0,1e9)", "g": "normal(0,1e-6)"},
        {"f": "bernoulli(1e-9)", "g": "bernoulli(2e-9)"},
    ],
    ids=str,
)
def test_extreme_settings_give_numbers_and_plain_words(chosen, nature):
    result = compute("paths", **{"horizon": 10} | chosen, nature=nature)
    table = result.table()
    means = table["mean_belief"]
    if nature == "mix":
        means = np.where(np.isnan(means), table["simulated_mean_belief"], means)
    assert np.all((means >= 0) & (means <= 1))
    for text in [*map(result.sentence, range(result.steps + 1)), *map(" ".join, result.certainty_figures())]:
        assert "undefined" not in text
        assert "nan" not in text
        assert len(text) <= 200


def test_partial_results_grow_and_a_cancelled_run_never_passes_for_finished():
    counts = []
    with Workers(lambda: len(counts) >= 6, partial_every=0) as workers, pytest.raises(Cancelled):
        counts.extend(each.ensemble.paths for each in STUDY.run(STUDY.settings({"paths": 10**8}), workers))
    assert counts == sorted(counts)
    assert counts[0] < counts[-1] < 10**6
    with Workers() as workers:
        assert next(STUDY.run(STUDY.settings({"paths": 10**8}), workers)).progress < 0.01


@pytest.mark.parametrize("change", [{"details": "on"}, {"threshold": 0.99}], ids=str)
@pytest.mark.parametrize("nature", ["f", "once"])
def test_a_run_cut_short_by_another_setting_goes_on_to_the_same_numbers(change, nature):
    chosen = {"paths": 250_000, "horizon": 5, "nature": nature}
    whole = compute("paths", **chosen)
    clear_cache()
    with Workers(partial_every=0) as workers:
        counts = (each.ensemble.paths for each in STUDY.run(STUDY.settings(chosen), workers))
        reached = next(count for count in counts if count > 100_000)
    with Workers() as workers:
        first, *_, last = STUDY.run(STUDY.settings(chosen | change), workers)
    assert first.ensemble.paths == reached < 250_000
    np.testing.assert_equal(last.table(), whole.table())
    with Workers() as workers:
        assert next(STUDY.run(STUDY.settings(chosen | {"seed": 2}), workers)).ensemble.sample_only


def test_memory_is_flat_in_the_number_of_paths():
    def peak(paths):
        tracemalloc.start()
        finish(partial(STUDY.run, STUDY.settings({"paths": paths, "horizon": 10})), cores=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(100_000) * 1.5 > peak(3_000_000)


@pytest.mark.parametrize(("prior", "law"), [(0.99, "f"), (0.01, "g")])
def test_a_prior_past_the_threshold_is_given_at_its_own_value(prior, law):
    ((_, caption),) = compute("paths", prior=prior, paths=10, horizon=3).certainty_figures()
    assert caption == f"the prior already gives {law} the probability 0.99, and 0.95 counts as sure"
