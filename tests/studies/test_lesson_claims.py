"""What each step says, before and after following its Try. A claim is a function of the view's values."""

from math import inf

import pytest
from pytest import approx  # noqa: PT013

from finetti.document.marking import live_texts
from finetti.document.notes import live_names, read_notes
from finetti.document.questions import check_question, question_scene
from finetti.files.lessons import LESSONS
from finetti.files.scene_file import read_lecture
from helpers import compute

SCENES = {scene.title: scene for path in LESSONS.values() for scene in read_lecture(path).scenes}
# No claim rests on a simulation, so these can be small.
QUICK = {"paths": 20, "urns": 20, "sequences": 10, "pairs": 100}


def forecast_moves(v):
    return v["mean_after_w0"] != approx(v["mean"])


def two_orders_left(v):
    return len(v["reorderings"]) == 3 and len(v["possible_reorderings"]) == 2


def mean_is_slower(v):
    return v["chernoff"] < min(v["kl_fg"], v["kl_gf"])


# By title: each change in turn, as the Try makes it, with what the text then says.
CLAIMS = {
    "A known law leaves nothing to learn": [({"w0": 0.1}, lambda v: not forecast_moves(v))],
    "If nature picks once": [({"w0": 0.1}, forecast_moves), ({"nature": "mix"}, lambda v: not forecast_moves(v))],
    "Exchangeable, not independent": [
        ({}, lambda v: v["exchangeable"]),
        ({"process": "markov"}, lambda v: not v["exchangeable"]),
    ],
    "De Finetti’s theorem": [({"mixing": "point(0.5)"}, lambda v: v["variance"] == 0)],
    "Paths of belief": [({}, lambda v: v["p_f_first"] > 0.9), ({"nature": "g"}, lambda v: v["p_g_first"] > 0.9)],
    "How fast: the rare paths": [({}, mean_is_slower)],
    "Drift and the martingale": [
        ({"prior": 0.01}, lambda v: v["under_f_at_prior"] - 1 == approx(99 * (1 - v["under_g_at_prior"]))),
    ],
    "Where urns settle": [
        ({"red": 1, "black": 1}, lambda v: v["limit"] == "beta(1,1)"),
        ({"add": 0}, lambda v: v["limit_sd"] == 0),
    ],
    "Exchangeability depends on the evidence": [
        ({}, two_orders_left),
        ({"reveal": "second-red"}, lambda v: two_orders_left(v) and v["red_at_each_draw"][0] == approx(1 / 2)),
    ],
    "Finite sequences": [({"counts": "0,1,0"}, lambda v: v["longest_extension"] == 2)],
    "Prediction with no parameter": [({"reds": 1, "story": "next"}, lambda v: v["bayesian"] == approx(v["next_red"]))],
    "The theorem does not pick a prior": [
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
    "The rate of the mean error": [({"prior": 0.8}, mean_is_slower)],
}


@pytest.mark.parametrize("title", CLAIMS)
def test_a_step_stays_true_through_its_try(title):
    scene = SCENES[title]
    names = live_names(read_notes(scene.notes))
    for changes, claim in CLAIMS[title]:
        scene = scene.with_choices(changes)
        asked = question_scene(scene)
        check_question(scene, asked)
        settings = asked.settings().to_json()
        result = compute(asked.view, **settings | {name: QUICK[name] for name in QUICK.keys() & settings.keys()})
        assert claim(result.values()), changes
        assert live_texts(names, result).keys() == names


def test_the_last_step_states_the_rule_that_its_try_changes():
    assert {"red", "black", "add"} <= live_names(read_notes(SCENES["When the evidence is enough"].notes))
