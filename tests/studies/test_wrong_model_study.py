import math

import numpy as np
import pytest

from helpers import compute


@pytest.mark.parametrize(("mix", "winner", "belief"), [(0.4, "f", 1), (0.2, "g", 0)])
def test_one_learner_grows_certain_of_a_falsehood_and_the_other_finds_the_blend(mix, winner, belief):
    result = compute("wrong-model", mix=mix, horizon=3000, paths=200)
    values, table = result.values(), result.table()
    assert values["grows_certain_of"] == winner
    assert values["final_mean_belief"] == pytest.approx(belief, abs=1e-3)
    assert table["mean_log_odds"][-1] == pytest.approx(table["exact_mean_log_odds"][-1], rel=0.08)
    assert values["final_blend_mean"] == pytest.approx(mix, abs=0.06)
    assert f"certain that the market is {result.words.name(winner)}, wrongly" in result.sentence(10)


def test_the_flat_learners_interval_covers_the_blend_nine_times_in_ten():
    blends = np.random.default_rng(0).random(80)
    runs = [
        compute("wrong-model", f="poisson(3)", g="poisson(5)", mix=mix, seed=seed, paths=1, horizon=60).values()
        for seed, mix in enumerate(blends)
    ]
    covered = sum(run["final_blend_q05"] < mix < run["final_blend_q95"] for run, mix in zip(runs, blends, strict=True))
    assert 64 <= covered <= 78


def test_at_the_tipping_point_nothing_wins():
    result = compute("wrong-model", f="normal(0,1)", g="normal(1,1)", mix=0.5)
    assert result.values()["grows_certain_of"] is None
    assert "is the tipping point" in result.sentence(5)
    assert "all but the tipping point" in compute("wrong-model", mix=0.3116, horizon=5).sentence(5)


def test_equal_laws_have_no_tipping_point():
    values = compute("wrong-model", g="beta(1,1)").values()
    assert math.isnan(values["tipping_mix"])
    assert values["final_blend_q95"] == pytest.approx(0.95, abs=1e-4)


def test_a_pure_law_is_no_wrong_model():
    assert "the model is right" in compute("wrong-model", mix=1).sentence(5)


def test_a_tipping_point_that_rounds_to_1_is_still_short_of_it():
    lopsided = {"f": "normal(0,1e-6)", "g": "normal(1e6,1e3)", "paths": 1, "horizon": 2}
    assert "Every draw comes from f" in compute("wrong-model", mix=1, **lopsided).sentence(2)
    assert "below the tipping point 1 − 10⁻¹⁸" in compute("wrong-model", **lopsided).sentence(2)
