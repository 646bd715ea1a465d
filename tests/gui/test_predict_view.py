"""Predict, in the real window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from driver import words_on_screen
from finetti.gui.plot.hover import reading
from finetti.studies.inference.predict.settings import AHEAD
from helpers import compute

END = 10**6


def test_keys_carry_the_forecast_from_one_flip_to_the_posterior(lab):
    lab.open("predict", END, ahead=2)
    assert lab.press("Down").settings[AHEAD] == lab.press("Down").settings[AHEAD] == 1
    assert "The chance of heads in the next flip is 0.34" in lab.sentence
    assert [lab.press("Up").settings[AHEAD] for _ in range(3)] == [2, 5, 10]
    lab.press("J")
    assert "the forecast is the posterior: θ is 0.23 to 0.46" in lab.sentence


def test_the_slider_runs_from_one_to_far_beyond_the_data(lab):
    lab.open("predict", END)
    slider = lab.panel.controls["ahead"].row.slider
    for key, ahead in ((Qt.Key.Key_End, 100_000), (Qt.Key.Key_Home, 1)):
        QTest.keyClick(slider, key)
        assert lab.settle().settings[AHEAD] == ahead


def test_the_window_prepares_every_step_and_python_only_the_last(lab):
    def prepared(result):
        return [outlook is not None for outlook in result.outlooks._known]

    assert all(prepared(lab.open("predict", END, data="sleep")))
    assert prepared(compute("predict", data="sleep")) == [False] * 10 + [True]


def test_a_hidden_theta_is_nowhere_on_screen(lab):
    chosen = {"source": "nature", "truth": 0.6125, "observations": 10}
    lab.open("predict", END, **chosen)
    assert "true m" in words_on_screen(lab)
    lab.open("predict", END, truth_shown="no", **chosen)
    assert "true" not in words_on_screen(lab)
    assert "0.6125" not in f"{lab.result.values()} {lab.result.report_sections()}"


def test_a_click_on_a_past_row_goes_back_to_it_and_hovering_reads_a_bar(lab):
    lab.open("predict", END)
    plot = lab.plot("forecast")
    assert reading(plot, plot.frame.point(7, 0.05))[0] == "7\nforecast: 16%\nplug-in: 18%"
    lab.click("record", 12, 0.5)
    assert lab.pane.clock.step == 12
    assert "in 12 flips" in words_on_screen(lab)


@pytest.mark.parametrize("model", ["bernoulli", "poisson", "exponential", "normal"])
@pytest.mark.parametrize("source", ["nature", "none"])
def test_every_model_draws_every_step(lab, model, source):
    result = lab.open("predict", 0, source=source, model=model, observations=4)
    for step in range(result.steps + 1):
        lab.pane.clock.seek(step)
        words = words_on_screen(lab)
        assert ("plug-in: luck alone" in words) == result.outlooks[step].is_defined != ("A forecast needs" in words)
