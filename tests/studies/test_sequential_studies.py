import math

import numpy as np
import pytest
from scipy.special import expit

from finetti.core.errors import BadInput
from finetti.engine.cache import clear_cache
from finetti.engine.workers import Cancelled, Workers
from finetti.studies.catalogue import CATALOGUE
from helpers import compute

EQUAL = {"f": "beta(3,1.2)", "g": "beta(3,1.2)"}
NEARLY_EQUAL = {"f": "beta(3,1.2)", "g": "beta(3.01,1.2)"}
SLOW = {"stopping": NEARLY_EQUAL | {"cost": 1e-4}, "job-search": {"discount": 0.999}, "sprt": {"g": "beta(1.02,1)"}}
HEADLINES = {"stopping": "sequential_loss", "job-search": "wage_at_prior", "sprt": "error_under_f"}


def every_result(view, unwanted=lambda: False, partial_every=0, **chosen):
    study = CATALOGUE[view].study
    clear_cache()
    with Workers(unwanted, partial_every=partial_every) as workers:
        return list(study.run(study.settings(chosen), workers))


def test_the_default_rule_and_its_saving():
    result = compute("stopping")
    values = result.values()
    assert "12.27, against 18.47" in result.sentence(0)
    spent = 1.25 * values["mean_draws"] + 50 * (values["error_under_f"] + values["error_under_g"])
    assert spent == pytest.approx(values["sequential_loss"], rel=1e-3)
    assert values["saving"] == pytest.approx(18.4719 - 12.2676, abs=1e-3)


@pytest.mark.parametrize(("chosen", "loss"), [(EQUAL, 50), ({"cost": 20}, 50), ({"prior": 1e-9}, 1e-7)])
def test_it_says_when_no_draw_is_worth_its_cost(chosen, loss):
    result = compute("stopping", **chosen)
    assert result.words.label("no draw is worth its cost") in result.sentence(0).lower()
    values = result.values()
    assert (values["mean_draws"], values["fixed_draws"], result.steps) == (0, 0, 0)
    assert [values["sequential_loss"], values["fixed_loss"]] == pytest.approx([loss, loss])


@pytest.mark.parametrize("chosen", [{}, {"f": "normal(0,1)", "g": "normal(0.05,1)", "cost": 0.002}])
def test_paths_run_until_they_first_cross_a_cutoff(chosen):
    result = compute("stopping", **chosen)
    corridor = result.runs.corridor
    for trails in result.runs.trails:
        assert trails.stopped.sum() >= 10
        before_the_stop = trails.draws < trails.draws[:, -1:]
        assert corridor.holds(trails.log_odds[before_the_stop]).all()
        assert (corridor.holds(trails.log_odds[:, -1]) == ~trails.stopped).all()


@pytest.mark.parametrize("view", SLOW)
def test_a_slow_case_shows_progress_and_no_unconverged_number(view):
    *partials, final = every_result(view, **SLOW[view])
    progress = [result.progress for result in partials]
    assert len(progress) >= 2
    assert progress == sorted(progress)
    assert progress[-1] < final.progress == 1
    assert final.values()["accurate"]
    assert not partials[0].values()["accurate"]
    headline = partials[0].values()[HEADLINES[view]]
    assert headline is None or math.isnan(headline)


@pytest.mark.parametrize("view", SLOW)
def test_a_slow_case_can_be_cancelled(view):
    answers = iter([False] * 5)
    with pytest.raises(Cancelled):
        every_result(view, lambda: next(answers, True), **SLOW[view])


def test_what_is_out_of_reach_is_said_in_place_of_the_numbers():
    result = compute("sprt", f="beta(1,1)", g="beta(1.000000001,1)")
    assert "cannot reach its accuracy" in result.sentence(0)
    assert "limit is tests of about" in result.sentence(0)
    assert math.isnan(result.values()["draws_under_f"])


@pytest.mark.parametrize(
    "chosen",
    [
        {},
        {"f": "gamma(2,1)", "g": "gamma(3,2)"},
        {"f": "poisson(3)", "g": "poisson(4)"},
        # Both thresholds lie exactly on atoms.
        {"f": "bernoulli(0.75)", "g": "bernoulli(0.25)", "alpha": 0.1, "beta": 0.1},
    ],
)
def test_simulated_tests_agree_with_the_exact_ones(chosen):
    values = compute("sprt", paths=100_000, **chosen).values()
    for name in ("error_under_f", "error_under_g", "draws_under_f", "draws_under_g"):
        assert abs(values[f"simulated_{name}"] - values[name]) < 4 * values[f"simulated_{name}_standard_error"]
    assert values["fixed_draws"] > max(values["draws_under_f"], values["draws_under_g"])


def test_simulated_tests_do_not_depend_on_the_cores():
    assert compute("sprt", cores=1, paths=70_000).values() == compute("sprt", cores=3, paths=70_000).values()


@pytest.mark.parametrize("view", ["sprt", "stopping", "job-search"])
def test_a_first_picture_has_only_final_numbers(view):
    first, *_, final = every_result(view, partial_every=math.inf)
    shown = {name: value for name, value in first.values().items() if isinstance(value, float) and math.isfinite(value)}
    assert first.progress < 1
    assert HEADLINES[view] in shown
    assert shown == {name: final.values()[name] for name in shown}


@pytest.mark.parametrize(
    ("view", "change"),
    [("sprt", {"seed": 2}), ("sprt", {"alpha": 0.2}), ("stopping", {"seed": 2}), ("job-search", {"nature": "g"})],
)
def test_what_is_kept_from_the_last_run_changes_no_answer(view, change):
    def shown(result):
        walks = [spell.offers for spell in result.spells] if view == "job-search" else result.runs.trails
        return result.values(), result.settings.to_json(), [getattr(walk, "log_odds", walk) for walk in walks]

    fresh = shown(every_result(view, **change)[-1])
    every_result(view)
    np.testing.assert_equal(shown(compute(view, **change)), fresh)


def test_a_test_between_very_rare_events_has_an_answer():
    """Wald's own formulas, which leave out an overshoot of about 0.01, give 5% and 1.004e10."""
    values = compute("sprt", f="bernoulli(1e-6)", g="bernoulli(1.02e-6)").values()
    assert (values["error_under_f"], values["draws_under_f"]) == pytest.approx((0.05, 1.004e10), rel=0.01)


def test_a_test_of_equal_laws_never_stops():
    result = compute("sprt", **EQUAL)
    assert "never stops" in result.sentence(0)
    assert result.values()["draws_under_f"] == math.inf


def test_error_rates_that_a_guess_would_meet_are_refused():
    with pytest.raises(BadInput, match="alpha and beta"):
        compute("sprt", alpha=0.6, beta=0.5)


def test_workers_accept_the_first_offer_that_reaches_the_wage_at_their_new_belief():
    result = compute("job-search", nature="g", discount=0.99)
    assert len(result.spells) >= 3
    for spell in result.spells:
        enough = spell.offers >= np.interp(expit(spell.log_odds[1:]), result.beliefs, result.wages)
        assert enough.tolist() == [False] * (spell.offers.size - 1) + [True]
    assert "accepts" in result.sentence(result.steps)


def test_a_benefit_above_the_top_wage_is_never_given_up():
    values = compute("job-search", benefit=3).values()
    assert (values["wage_at_prior"], values["mean_spell_under_f"]) == (pytest.approx(3), math.inf)


def test_job_search_explains_itself_to_other_families():
    result = compute("job-search", f="normal(0,1)", g="normal(1,1)")
    assert "needs Beta laws" in result.sentence(0)
    assert result.values()["wage_at_prior"] is None


def test_long_tests_are_simulated_fewer_times_and_still_agree():
    values = compute("sprt", f="poisson(2.99)", g="poisson(3.01)").values()
    assert 500 < values["tests_under_f"] == values["tests_under_g"] < 10_000
    for name in ("error_under_f", "error_under_g", "draws_under_f", "draws_under_g"):
        assert abs(values[f"simulated_{name}"] - values[name]) < 3 * values[f"simulated_{name}_standard_error"]


def test_the_workers_come_with_the_first_picture_and_the_law_of_a_spell_follows():
    first, final = every_result("job-search", partial_every=math.inf)
    assert first.waits is None
    assert final.waits.accurate
    assert [first.sentence(step) for step in range(first.steps)] == [
        final.sentence(step) for step in range(final.steps)
    ]
