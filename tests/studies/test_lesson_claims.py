"""What each step says, before and after following its Try. A claim is a function of the view's values and columns."""

from math import inf, log

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats

from finetti.document.marking import live_texts
from finetti.document.notes import live_names, read_notes
from finetti.document.questions import check_question, question_scene
from lesson_steps import STEPS, eight_schools, result_of

SCHOOLS = eight_schools()


def another_road_to_the_same_end(v):
    return v["final_belief"] == approx(v["final_belief_as_drawn"]) and list(v["draw"]) != list(v["draw"][::-1])


def orders_agree(v):
    return all(np.ptp(v["probability"][v["reds"] == reds]) < 1e-15 for reds in v["reds"])


def two_orders_left(v):
    return len(v["reorderings"]) == 3 and len(v["possible_reorderings"]) == 2


def mean_is_slower(v):
    return v["chernoff"] < min(v["kl_fg"], v["kl_gf"])


# By title: each change in turn, as the Try makes it, with what the text then says.
CLAIMS = {
    "A fair coin, or a loaded one?": [({}, lambda v: (v["p_down_f"], v["p_down_g"]) == approx((1 / 2, 3 / 4)))],
    "How strong is a clue?": [
        ({}, lambda v: v["log_ratio_at_w"] == approx(log(2))),
        ({"w": 1}, lambda v: -log(2) < v["log_ratio_at_w"] < 0),
    ],
    "Bayes’s rule": [
        ({}, lambda v: v["belief_after"] == approx(2 / 3)),
        ({"w": 1}, lambda v: v["belief_after"] == approx(0.4)),
    ],
    "Where you start matters": [
        ({}, lambda v: v["belief_after"] == approx(160 / (160 + 392))),
        ({"prior": 0.5}, lambda v: round(v["belief_after"], 2) == 0.95),
    ],
    "The truth comes out": [
        ({}, lambda v: v["final_mean_belief"] > 0.99),
        ({"nature": "g"}, lambda v: v["final_mean_belief"] < 0.01),
    ],
    "A coin that you know": [({"w0": w0}, lambda v: v["mean_after_w0"] == approx(0.5)) for w0 in (1, 0)],
    "An unknown coin links the flips": [
        ({}, lambda v: (v["mean"], v["chance_of_f_after_w0"], v["mean_after_w0"]) == approx((0.625, 0.4, 0.65))),
        ({"w0": 0}, lambda v: v["mean_after_w0"] == approx(7 / 12)),
    ],
    "Does the order matter?": [({"order": "7,6,5,4,3,2,1,0"}, another_road_to_the_same_end)],
    "When the order does matter": [({}, lambda v: np.ptp(v["log_joint_shuffled"]) > 1 and not v["exchangeable"])],
    "Is the urn exchangeable?": [
        ({}, lambda v: v["red_then_black"] == approx(2 / 5 * 3 / 6)),
        ({"depth": 4}, orders_agree),
    ],
    "The theorem at work": [
        ({}, lambda v: v["variance"] == approx(0.125**2)),
        ({"mixing": "beta(2,3)"}, lambda v: v["variance"] == approx(stats.beta(2, 3).var())),
    ],
    "An unknown θ": [({}, lambda v: v["upper"] == approx(stats.beta(21, 41).ppf(0.975)) and v["upper"] < 0.5)],
    "What comes next?": [
        ({}, lambda v: v["plug_in_chance"] < 0.9),
        ({"ahead": 10_000}, lambda v: v["ahead_upper"] / 10_000 == approx(stats.beta(21, 41).ppf(0.975), rel=0.005)),
    ],
    "Your turn: find θ": [({"truth_shown": "yes"}, lambda v: v["lower"] < v["truth"] < v["upper"])],
    "The same balls in another order": [({}, lambda v: v["string_probability"] == approx(1 / 12) and orders_agree(v))],
    "Where does an urn settle?": [
        ({}, lambda v: v["limit"] == "beta(1,1)"),
        ({"red": 10, "black": 10}, lambda v: v["limit_sd"] == approx(stats.beta(10, 10).std())),
    ],
    "Many groups, a θ for each": [({}, lambda v: v["size"][v["raw"] == 1].tolist() == [3] == [min(v["size"])])],
    "Pooling": [({}, lambda v: v["size"][np.argmax(abs(v["mean"] - v["raw"]))] == 3 and max(v["size"]) == 45)],
    "Does pooling help?": [
        ({}, lambda v: v["pooled_error"] < v["raw_error"] and v["pooled_closer"] < v["groups"]),
        ({"group_size": 1000}, lambda v: v["mean"] == approx(v["raw"], abs=0.01)),
    ],
    "The eight schools": [({}, lambda v: all(v["raw"] == SCHOOLS.raw) and all(v["raw_lower"] < 0))],
    "All the same, or unrelated?": [
        ({}, lambda v: v["mean"] == approx(np.average(SCHOOLS.raw, weights=SCHOOLS.weights), abs=0.01)),
        ({}, lambda v: set(v["mean"].round()) == {8} and min(v["se"]) == max(v["se"]) / 2),
        ({"separation": 1}, lambda v: v["mean"] == approx(SCHOOLS.raw, abs=0.01)),
    ],
    "Let the data set the spread": [
        ({}, lambda v: v["mean"] == approx(SCHOOLS.gains.mean(axis=0), abs=0.1)),
        ({}, lambda v: sum(((v["raw"] - 8) / v["se"]) ** 2) < stats.chi2(7).median()),
    ],
    "Which school is best?": [({}, lambda v: round(4 * v["p_first"][0], 1) == 1 and all(v["rank_lower"] == 1))],
    "A ninth school": [
        ({}, lambda v: [round(v[f"new_group_{each}"]) for each in ("lower", "median", "upper")] == [-12, 8, 29]),
        ({}, lambda v: v["new_group_p_above"] == approx(np.mean(SCHOOLS.new_gains > 0), abs=0.005)),
        ({"above": 28}, lambda v: v["new_group_p_above"] == approx(np.mean(SCHOOLS.new_gains > 28), abs=0.002)),
    ],
    "Belief is a random walk": [
        ({}, lambda v: v["p_f_first"] > 0.9),
        ({"nature": "g"}, lambda v: v["p_g_first"] > 0.9),
    ],
    "How fast: the typical path": [
        ({"f": "beta(2,1)", "prior": prior}, lambda v: 0 < v["kl_fg"] < 0.1) for prior in (0.5, 0.1)
    ],
    "How fast: the rare paths": [({}, mean_is_slower)],
    "Drift and the martingale": [
        ({"prior": 0.01}, lambda v: v["under_f_at_prior"] - 1 == approx(99 * (1 - v["under_g_at_prior"]))),
    ],
    "Where urns settle": [
        ({}, lambda v: v["limit"] == "beta(2,3)"),
        ({"add": 0}, lambda v: v["limit_sd"] == 0),
    ],
    "Exchangeability depends on the evidence": [
        ({}, two_orders_left),
        ({"reveal": "second-red"}, lambda v: two_orders_left(v) and v["red_at_each_draw"][0] == approx(1 / 2)),
    ],
    "Finite sequences": [({"counts": "0,1,0"}, lambda v: v["longest_extension"] == 2)],
    "Prediction with no parameter": [({"reds": 1, "story": "next"}, lambda v: v["bayesian"] == approx(v["next_red"]))],
    "Which prior?": [
        ({}, lambda v: v["next_red"] == approx(9 / 12)),
        ({"mixing": "0.5*point(0.3)+0.5*point(0.7)"}, lambda v: 0.69 < v["next_red"] < 0.7),
        ({"mixing": "point(0.5)"}, lambda v: v["next_red"] == 0.5),
    ],
    "When the evidence is enough": [
        ({"reds": 6}, lambda v: v["next_red"] == approx(6 / 20) and v["why_no_bayesian"]),
        ({"add": 1}, lambda v: v["next_red"] == approx(18 / 40) == v["bayesian"]),
    ],
    "When to stop sampling": [({"cost": 25}, lambda v: v["dearest_draw"] < 25 and v["mean_draws"] == 0)],
    "A wrong model": [
        ({"mix": 0.4}, lambda v: v["grows_certain_of"] == "f"),
        ({"mix": 0.3}, lambda v: v["grows_certain_of"] == "g"),
    ],
    "Merging of opinions": [
        ({"story": "cut-off"}, lambda v: v["next_flip_gap"] > 0.1),
        ({"story": "point"}, lambda v: v["next_flip_gap"] < 0.05 and v["whole_future_gap"] == 1),
    ],
    "Covariance when nature picks once": [({"g": "beta(2,2)"}, lambda v: v["covariance"] == approx(0))],
    "Any function of the draws": [({"cut": 0.5}, lambda v: v["indicator_covariance"] == approx(0))],
    "The two-ball urn, and larger ones": [({"red": 50, "black": 50}, lambda v: v["correlation"] == approx(-1 / 99))],
    "Exchangeable, but is it a mixture?": [({"counts": "1/3,1/3,1/3"}, lambda v: v["longest_extension"] == inf)],
    "How far can it go on?": [({"counts": "0.2,0.6,0.2"}, lambda v: v["longest_extension"] == 6)],
    "Alike, but are they independent?": [
        ({"add": 0}, lambda v: v["covariance"] == 0),
        ({"add": -1}, lambda v: v["covariance"] < 0),
    ],
    "The urn and the Bayesian": [({"add": 3}, lambda v: v["bayesian"] == approx(v["next_red"]))],
    "Several draws ahead": [({"red": 1, "black": 1, "seen": 0}, lambda v: v["ahead_law"] == approx([1 / 4] * 4))],
    "Does the spread ever go?": [({"draws": 2000, "add": 0}, lambda v: v["exact_sd"] == approx((0.24 / 2000) ** 0.5))],
    "The error after one draw": [({"g": "bernoulli(0.7)"}, lambda v: v["error_f"][1] > 0.69)],
    "Two errors, one curve": [
        ({}, lambda v: v["error_f"] / v["error_g"] == approx(7 / 3)),
        ({"prior": 0.5}, lambda v: v["error_f"] == approx(v["error_g"])),
    ],
    "The typical rate": [({"f": "gamma(1,2)", "g": "gamma(1,6)"}, lambda v: v["kl_fg"] == approx(2 - log(3)))],
    "Where the prior comes in": [({}, lambda v: v["log_odds_q50"][1] < 0 < v["log_odds_q50"][2])],
    "The rate of the mean error": [({"prior": 0.8}, mean_is_slower)],
}


@pytest.mark.parametrize("title", CLAIMS)
def test_a_step_stays_true_through_its_try(title):
    scene = STEPS[title]
    names = live_names(read_notes(scene.notes))
    for changes, claim in CLAIMS[title]:
        scene = scene.with_choices(changes)
        pictured = result_of(scene)
        columns = {name: np.asarray(column) for name, column in pictured.table().items()}
        assert claim(columns | pictured.values()), changes
        asked = question_scene(scene)
        check_question(scene, asked)
        written = pictured if asked.settings() == scene.settings() else result_of(asked)
        assert live_texts(names, written).keys() == names


def test_a_step_states_the_rule_that_its_try_changes():
    assert {"red", "black", "add"} <= live_names(read_notes(STEPS["When the evidence is enough"].notes))
