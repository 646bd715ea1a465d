import json
import math

import numpy as np
import pytest
from scipy import stats

from finetti.core.errors import BadInput
from finetti.engine.workers import Workers
from finetti.files.report import report_json
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.exchangeability.finite.settings import COUNTS
from helpers import compute

PAIRS = [
    ("beta(1,1)", "beta(3,1.2)", stats.beta(1, 1), stats.beta(3, 1.2)),
    ("normal(1000,1)", "normal(1000.5,2)", stats.norm(1000, 1), stats.norm(1000.5, 2)),
    ("gamma(2,1)", "gamma(3,2)", stats.gamma(2), stats.gamma(3, scale=0.5)),
    ("bernoulli(0.3)", "bernoulli(0.8)", stats.bernoulli(0.3), stats.bernoulli(0.8)),
    ("poisson(3)", "poisson(5)", stats.poisson(3), stats.poisson(5)),
]
by_family = pytest.mark.parametrize(("f", "g", "f_law", "g_law"), PAIRS, ids=[pair[0] for pair in PAIRS])


@pytest.mark.parametrize(
    ("view", "chosen", "words"),
    [
        ("finite", {"counts": "0.5,0.6,0.2"}, "sum to 1.3"),
        ("finite", {"counts": "0.333,0.333,0.333"}, "1/3"),
        ("finite", {"counts": "0.5,0.5"}, "3 to 11"),
        ("finite", {"counts": "1" + ",0" * 11}, "3 to 11"),
        ("finite", {"counts": "1.2,-0.2,0"}, "from 0 to 1"),
        ("finite", {"counts": "nan,1,0"}, "from 0 to 1"),
        ("mixing", {"seen": 5, "reds": 6}, "at most 5"),
        ("mixing", {"mixing": "point(0)", "reds": 1}, "one colour"),
        ("shuffle", {"add": -1, "tiles": 6}, "holds 5 balls"),
        ("shuffle", {"tiles": 3, "order": "0,1,1"}, "each once"),
        ("shuffle", {"tiles": 3, "order": "1,0"}, "3 tiles"),
        ("shuffle", {"process": "once", "g": "poisson(2)"}, "one family"),
        ("pairs", {"w0": 1.5}, "from 0 to 1"),
        ("pairs", {"f": "poisson(2)", "cut": -1}, "from 0 to"),
        ("pairs", {"g": "poisson(2)"}, "one family"),
    ],
)
def test_an_impossible_request_is_told_why(view, chosen, words):
    with pytest.raises(BadInput) as refusal:
        CATALOGUE[view].study.settings(chosen)
    assert words in str(refusal.value)
    assert refusal.value.setting in str(refusal.value)


@pytest.mark.parametrize(
    ("view", "chosen", "fitted"),
    [
        ("mixing", {"mixing": "point(0)", "reds": 3}, {"reds": 0}),
        ("shuffle", {"add": -1, "order": "5,4,3,2,1,0"}, {"tiles": 5, "order": "4,3,2,1,0"}),
        ("shuffle", {"tiles": 4, "order": "1,0"}, {"order": "1,0,2,3"}),
        ("pairs", {"f": "poisson(3)", "w0": -0.25}, {"w0": 2}),
    ],
)
def test_a_choice_left_over_gives_way(view, chosen, fitted):
    assert CATALOGUE[view].study.settings(chosen, validate=()).to_json().items() >= fitted.items()


@pytest.mark.parametrize(
    ("view", "chosen"), [("pairs", {"pairs": 45_000, "story": "covariance"}), ("mixing", {"sequences": 6000})]
)
def test_the_core_count_does_not_matter(view, chosen):
    assert report_json(view, compute(view, 1, **chosen)) == report_json(view, compute(view, 3, **chosen))


@by_family
@pytest.mark.parametrize("nature", ["once", "mix", "g"])
def test_covariances_by_formula_and_by_simulation(f, g, f_law, g_law, nature):
    result = compute("pairs", f=f, g=g, prior=0.3, nature=nature, story="covariance")
    values, cut, weight = result.values(), result.settings.to_json()["cut"], 0.21 * (nature == "once")
    for name, gap in (
        ("covariance", f_law.mean() - g_law.mean()),
        ("indicator_covariance", f_law.sf(cut) - g_law.sf(cut)),
    ):
        assert values[name] == pytest.approx(weight * gap**2, rel=1e-10)
        assert abs(values[f"simulated_{name}"] - values[name]) < 4 * values[f"simulated_{name}_standard_error"]


def test_the_covariances_standard_error_is_honest():
    runs = [compute("pairs", story="covariance", pairs=1000, seed=seed).values() for seed in range(150)]
    misses = [run["simulated_covariance"] - run["covariance"] for run in runs]
    scores = np.divide(misses, [run["simulated_covariance_standard_error"] for run in runs])
    assert stats.kstest(scores, "norm").pvalue > 0.001


@by_family
def test_the_forecast_moves_under_once_and_stays_put_under_mix(f, g, f_law, g_law):
    once, mix = (compute("pairs", f=f, g=g, prior=0.3, mix=0.3, nature=nature) for nature in ("once", "mix"))
    first, cells = once.settings.to_json()["w0"], once.cells
    by_f, by_g = ((law.pmf if cells.discrete else law.pdf)(first) for law in (f_law, g_law))
    belief = 0.3 * by_f / (0.3 * by_f + 0.7 * by_g)
    in_f, in_g = (np.diff(law.cdf(cells.edges)) / cells.width for law in (f_law, g_law))
    assert once.forecast == pytest.approx(belief * in_f + (1 - belief) * in_g)
    assert once.values()["mean_after_w0"] == pytest.approx(belief * f_law.mean() + (1 - belief) * g_law.mean())
    assert once.joint == pytest.approx(0.3 * np.outer(in_f, in_f) + 0.7 * np.outer(in_g, in_g))
    assert once.difference == pytest.approx(once.joint - once.product)
    assert mix.forecast == pytest.approx(0.3 * in_f + 0.7 * in_g)
    assert mix.joint == pytest.approx(once.product)
    assert not mix.difference.any()


@by_family
def test_long_runs_split_under_once_and_not_under_mix(f, g, f_law, g_law):
    for nature, kinds in (("once", {0, 2}), ("mix", {1})):
        table = compute("pairs", f=f, g=g, nature=nature, story="long-runs").table()
        limits = [share * f_law.cdf(table["w"]) + (1 - share) * g_law.cdf(table["w"]) for share in (0, 0.5, 1)]
        gaps = np.array([abs(limits - run).max(axis=1) for name, run in table.items() if name.startswith("run")])
        assert set(gaps.argmin(axis=1)) == kinds
        assert gaps.min(axis=1).max() < 0.05


def test_counts_keep_their_fractions():
    assert COUNTS.text(COUNTS.parse("1/3,1/6, 50%")) == "1/3, 1/6, 0.5"


def test_past_the_cap_the_answer_is_at_least():
    result = compute("finite", counts="0.24999,0.50002,0.24999")
    assert result.values()["longest_extension"] == "at least 10000"
    assert "at least 10,000 draws" in result.sentence(0)


def test_one_red_ball_and_one_black_is_a_preset_at_the_bound():
    values = compute("finite", **CATALOGUE["finite"].study.examples["One red ball and one black"]).values()
    assert (values["covariance"], values["correlation"], values["correlation_bound"]) == (-0.25, -1, -1)


def test_a_certain_colour_has_no_correlation():
    result = compute("finite", counts="0,0,1")
    assert json.loads(report_json("finite", result))["values"]["correlation"] is None
    assert result.values()["longest_extension"] == math.inf


def first_result(view, **chosen):
    study = CATALOGUE[view].study
    with Workers() as workers:
        return next(study.run(study.settings(chosen), workers))


def test_a_slow_search_first_shows_a_bound_that_is_true():
    counts = ",".join(map(str, stats.hypergeom.pmf(np.arange(11), 3000, 1000, 10)))
    first = first_result("finite", counts=counts)
    assert first.progress < 1
    assert "at least 40 draws, but not for ever" in first.sentence(0)
    assert compute("finite", counts=counts).values()["longest_extension"] == 3000


@pytest.mark.parametrize(
    ("view", "chosen"), [("mixing", {"sequences": 10**6}), ("pairs", {"story": "covariance", "pairs": 10**7})]
)
def test_a_long_simulation_shows_its_first_chunk_at_once(view, chosen):
    assert 0 < first_result(view, **chosen).progress < 0.002


def test_pairs_are_simulated_only_for_the_story_that_shows_them():
    assert first_result("pairs", story="joint", pairs=10**8).progress == 1


def test_a_draw_that_both_laws_make_alike_is_not_said_to_move_belief():
    sentence = compute("pairs", f="normal(-1,1)", g="normal(1,1)", w0=0).sentence(0)
    assert "belief in f stays near 0.5" in sentence


def test_a_longer_law_past_the_cap_says_that_its_dot_is_only_two_draws():
    counts = ",".join(map(str, stats.hypergeom.pmf(np.arange(4), 50_000, 25_000, 3)))
    assert compute("finite", counts=counts).sentence(0).endswith("The dot shows only two of its draws.")


def test_pairs_take_a_draw_and_a_threshold_at_an_end_of_the_support():
    assert compute("pairs", f="beta(1,5)", g="beta(1,1)", w0=0).values()["chance_of_f_after_w0"] == pytest.approx(5 / 6)
    values = compute("pairs", story="covariance", cut=0, pairs=100).values()
    assert values["simulated_indicator_covariance"] == values["indicator_covariance"] == 0
