import numpy as np
import pytest
from scipy import stats
from scipy.integrate import trapezoid

from finetti.engine.workers import Workers
from finetti.studies.decisions.merging import STUDY
from helpers import compute


def test_open_minds_merge_at_the_known_rates():
    result = compute("merging", flips=100_000)
    assert result.gap[100_000] / result.gap[1000] == pytest.approx(0.01, rel=0.15)
    assert result.distance[100_000] / result.distance[1000] == pytest.approx(0.1, rel=0.15)
    assert np.all(result.gap <= result.distance)
    assert "tend to 0" in result.sentence(1000)


def test_a_prior_cut_off_below_the_truth_piles_up_at_its_ceiling():
    result = compute("merging", story="cut-off", flips=20_000)
    values = result.values()
    assert values["forecast_b"] == pytest.approx(0.5, abs=1e-3)
    assert values["whole_future_gap"] == pytest.approx(1)
    assert "never merge" in result.sentence(20_000)


def test_a_prior_cut_off_above_the_truth_still_merges():
    result = compute("merging", story="cut-off", ceiling=0.9)
    assert result.distance[-1] == pytest.approx(compute("merging").distance[-1])
    assert "tend to 0" in result.sentence(1000)


def test_a_point_prior_at_the_truth_agrees_on_the_next_flip_alone():
    result = compute("merging", story="point", bias=0.3, flips=50_000)
    assert result.gap[-1] < 0.01
    assert np.all(result.distance == 1)


def test_equal_priors_never_disagree():
    result = compute("merging", b_heads=2, b_tails=2)
    assert not result.distance.any()
    assert "never disagree" in result.sentence(5)


@pytest.mark.parametrize("step", [0, 30, 100_000])
def test_each_posterior_is_drawn_finely_enough_to_hold_its_mass(step):
    result = compute("merging", story="cut-off", flips=100_000)
    assert list(result.posteriors(step)) == ["A", "B"]
    for biases, density in result.posteriors(step).values():
        assert trapezoid(density, biases) == pytest.approx(1, abs=0.03)


def test_a_setting_that_just_misses_the_truth_is_not_rounded_to_it():
    assert "every bias above 0.6999," in compute("merging", story="cut-off", ceiling=0.6999, flips=5).sentence(5)
    assert "exactly 0.70001," in compute("merging", story="point", point=0.70001, flips=5).sentence(5)


@pytest.mark.parametrize("story", ["merge", "cut-off"])
def test_the_posteriors_are_beta_laws_cut_at_the_ceiling(story):
    result = compute("merging", story=story, flips=300)
    heads = result.heads[300]
    law, (biases, density) = stats.beta(3 + heads, 309 - heads), result.posteriors(300)["B"]
    assert density == pytest.approx(law.pdf(biases) * (biases <= result.ceiling) / law.cdf(result.ceiling), rel=1e-9)


@pytest.mark.parametrize("story", ["merge", "cut-off", "point"])
def test_a_first_picture_is_the_finished_one_at_fewer_flips(story):
    with Workers(in_window=True) as workers:
        workers.resting_step = 4321
        first, final = STUDY.run(STUDY.settings({"story": story, "flips": 5000}), workers)
    assert first.progress < final.progress == 1
    assert first.flips.size < 250
    for name, column in first.table().items():
        assert column == pytest.approx(final.table()[name][first.flips], rel=1e-9)
    assert first.late_gap == pytest.approx(final.late_gap, rel=1e-9)
    for step in (0, 4321, 5000):
        assert first.sentence(step) == final.sentence(step)
    assert first.sentence(4322).startswith("After 4,321 flips")
