import numpy as np
import pytest
from scipy.special import expit

from finetti.gui.plot.hover import reading
from finetti.gui.theme import LIGHT
from finetti.gui.views.view import Drawing
from finetti.maths.log_odds.law import LogOddsLaw
from finetti.studies.decisions.wrong_model import BLEND
from finetti.studies.learning.ensemble import FOLLOW
from finetti.studies.learning.paths import THRESHOLD


@pytest.mark.parametrize(("grabbed", "dropped"), [(0.95, 0.8), (0.05, 0.2)])
def test_dragging_either_threshold_changes_the_figures_and_keeps_the_paths(lab, grabbed, dropped):
    before = lab.open("paths", step=20)
    after = lab.drag("paths", (30, grabbed), (30, dropped))
    assert after.settings[THRESHOLD] == pytest.approx(0.8, abs=0.011)
    assert after.certainty.median_draws < before.certainty.median_draws
    assert after.certainty.p_wrong_first > before.certainty.p_wrong_first
    assert after.ensemble.sample is before.ensemble.sample


def test_in_log_odds_the_threshold_reaches_its_limits_and_no_further(lab):
    lab.open("paths", step=20, scale="log-odds", threshold=0.9999)
    assert lab.drag("paths", (30, 9.2), (30, 70)).settings[THRESHOLD] == THRESHOLD.high
    assert lab.drag("paths", (30, 27.6), (30, 0)).settings[THRESHOLD] < 0.6


def test_hovering_a_bar_reads_the_exact_and_the_simulated_share(lab):
    lab.open("paths", step=1, f="bernoulli(0.5)", g="bernoulli(0.25)", details="on")
    plot = lab.plot("law")
    text, _ = reading(plot, plot.frame.point(0.1, 2 / 3))
    assert "exact: 50%" in text
    assert "± 2%" in text


def test_picked_once_paths_show_in_both_colours(lab):
    lab.open("paths", step=50, nature="once", scale="log-odds")
    picture = lab.pane.figure.grab().toImage()
    above, below = (picture.pixelColor(lab.point("paths", 30, log_odds)) for log_odds in (32, -14))
    assert above.blue() > above.red() + 20
    assert below.red() > below.blue() + 20


def test_dragging_the_blend_across_its_tipping_point_flips_the_verdict(lab):
    lab.open("wrong-model", step=400, paths=100)
    assert "certain that the market is poor" in lab.sentence
    result = lab.drag("drift", (0.5, 0), (0.35, 0), (0.15, 0))
    assert result.settings[BLEND] == pytest.approx(0.15, abs=0.005)
    assert "certain that the market is good" in lab.sentence
    assert result.ensemble.mean_belief[-1] < 0.01


def test_a_click_or_a_key_follows_another_path(lab):
    first = lab.open("wrong-model", step=10, paths=3, horizon=10)
    clicked = lab.click("paths", 4, expit(first.ensemble.sample.log_odds[2, 5]))
    np.testing.assert_array_equal(clicked.followed, first.ensemble.sample.log_odds[2])
    assert clicked.posterior.mean[-1] != first.posterior.mean[-1]
    assert lab.press("Down").settings[FOLLOW] == 1
    assert lab.press("Up").settings[FOLLOW] == 3


def test_a_frame_works_out_no_exact_law(lab, monkeypatch):
    result = lab.open("paths", nature="once", horizon=10, details="on")
    monkeypatch.delattr(LogOddsLaw, "cdf")
    drawing = Drawing("paths", result, LIGHT, (900, 600), {})
    drawing.move_to(3)
    (law,) = (plot for plot in drawing.figure.plots if plot.name == "law")
    assert "exact: " in law.readout(0.1, 0.5)
