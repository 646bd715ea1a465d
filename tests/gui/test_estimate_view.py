import json
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication
from scipy import stats

from driver import words_on_screen
from finetti.document.scene import Scene
from finetti.engine.task import finish
from finetti.files.data import attach
from finetti.gui.export.report import report_job
from finetti.studies.data.new_data import new_data
from finetti.studies.inference.settings import NULL

END, PRIOR_ROW = 999, 2
FOLDER = Path(__file__).parents[1] / "reference"


def test_pasted_data_open_here_with_an_answer_whatever_was_set_before(lab):
    lab.open("estimate", source="nature", model="normal", theta_prior="normal(5,1)", null=0.9)
    lab.document.open_view("urn")
    QGuiApplication.clipboard().setText("37 of 120")
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().use.click())
    lab.window.data_commands.paste()
    values = lab.settle().values()
    assert (lab.document.scene.view, values["p_above"]) == ("estimate", None)
    assert lab.sentence.startswith("After 37 successes")
    assert values["upper"] == pytest.approx(stats.beta(38, 84).ppf(0.975))


@pytest.mark.parametrize("step", [None, 3])
def test_new_data_show_their_answer_at_once_wherever_the_transport_stood(lab, step):
    lab.open("estimate", step=step)
    lab.panel.controls["data"].edited.emit(new_data(attach({"data": np.arange(150) % 7})["data"]), None)
    lab.settle()
    assert "After 150 measurements" in lab.sentence


def test_the_reference_cases_hold_in_the_window(lab):
    for case in json.loads((FOLDER / "estimate.json").read_text(encoding="utf-8")):
        chosen = {name: FOLDER / value if name == "file" else value for name, value in case["set"].items()}
        values = lab.open("estimate", step=END, **attach(chosen)).values()
        for name, wanted in case["values"].items():
            assert values[name] == pytest.approx(wanted, rel=case["rel"], abs=case["abs"])


def test_keys_enter_flips_and_keep_the_prior(lab):
    lab.open("estimate", source="none", theta_prior="beta(2,2)")
    assert "What the prior predicts" in words_on_screen(lab)
    for key in "HHTH":
        lab.press(key)
    assert lab.sentence.startswith("After 3 heads in 4 flips")
    assert lab.result.values()["mean"] == pytest.approx(5 / 8)
    lab.press("Ctrl+Z")
    assert lab.result.values()["mean"] == pytest.approx(4 / 7)


def test_quick_keys_lose_no_flip(lab):
    lab.open("estimate", step=END)
    flips = "HTTHHHTHTTHTHHHT"
    for key in flips:
        lab.pane.figure.perform(lab.figure.keys[key]())
        QApplication.processEvents()
    assert lab.settle().dataset.origin.text == flips


def test_no_key_replaces_the_users_own_data(lab):
    lab.open("estimate", step=END, **attach({"data": [1, 0, 1]}))
    assert lab.press("H").values()["n"] == 3


def test_dragging_a_handle_states_the_prior(lab):
    lab.open("estimate", step=END, null="none")
    lab.drag("intervals", (0.05, PRIOR_ROW), (0.2, PRIOR_ROW))
    lab.drag("intervals", (0.95, PRIOR_ROW), (0.6, PRIOR_ROW))
    (law,) = lab.result.prior.parts
    assert stats.beta(*law.numbers).ppf([0.05, 0.95]) == pytest.approx([0.2, 0.6], abs=0.003)


def test_dragging_an_end_in_makes_a_vague_prior_proper(lab):
    low, high = lab.open("estimate", step=END, data="sleep").span
    lab.drag("intervals", (high, PRIOR_ROW), (2, PRIOR_ROW))
    (law,) = lab.result.prior.parts
    assert stats.norm(*law.numbers).ppf([0.05, 0.95]) == pytest.approx([low, 2], abs=0.02)


def test_a_point_can_be_dragged_and_each_has_its_path(lab):
    lab.open("estimate", step=END, theta_prior="0.5*point(0.2)+0.3*point(0.4)+0.2*point(0.7)")
    lab.drag("intervals", (0.7, PRIOR_ROW), (0.6, PRIOR_ROW))
    assert lab.result.prior.points == pytest.approx([0.2, 0.4, 0.6], abs=0.002)
    assert len(lab.plot("weights").revealed.series) == 3


def test_dragging_the_null_reads_the_chance_above_it_and_stops_inside_the_range(lab):
    lab.open("estimate", step=END)
    values = lab.drag("curves", (0.5, 1), (0.3, 1)).values()
    null = lab.result.settings[NULL]
    assert null == pytest.approx(0.3, abs=0.002)
    assert values["p_above"] == pytest.approx(stats.beta(21, 41).sf(null))
    assert 0 < lab.drag("curves", (null, 1), (-0.02, 1)).settings[NULL] < 0.01


def test_the_null_has_a_control(lab):
    lab.open("estimate", step=END, data="coal")
    control = lab.panel.controls["null"]
    control.switch.click()
    assert lab.enter(control.row.field, "2").values()["p_above"] == pytest.approx(stats.gamma(191.5).sf(2 * 112))
    control.switch.click()
    assert lab.settle().values()["p_above"] is None


def test_a_hidden_theta_shows_nowhere(lab):
    lab.open("estimate", step=END, source="nature", truth=0.61234, observations=5000)
    assert "0.61234" in words_on_screen(lab)
    lab.document.choose({"truth_shown": "no"})
    lab.settle()
    assert "nature’s θ" not in words_on_screen(lab).lower()
    assert lab.result.span == (0, 1)
    assert not lab.panel.controls["truth"].isVisible()


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("priors", ["one", "three"])
def test_awkward_data_are_drawn_at_every_step(lab, priors):
    for chosen in (
        {"data": [3.2]},
        {"data": [0, 0, 0], "model": "poisson"},
        {"data": [0, 0, 4.5], "model": "exponential"},
        {"data": "1000000000 of 1000000000"},
        {"data": 1e12 + np.arange(5.0) / 8},
        {"data": [1e-30, 3e-30, 2e-30]},
        {"data": "HTT", "theta_prior": "0.5*point(0)+0.5*point(1)"},
        {"data": "sleep", "theta_prior": "0.5*point(40)+0.5*laplace(0,1)[0,1]", "null": -1e9},
        {"source": "none", "model": "exponential", "theta_prior": "gamma(0.5,1000)"},
        {"source": "none", "model": "normal", "theta_prior": "point(3)"},
    ):
        steps = lab.open("estimate", step=0, priors=priors, **attach(chosen)).steps
        for step in {0, min(steps, 1), steps}:
            lab.pane.clock.seek(step)
            assert not {"nan", "inf", "undefined", "None"} & set(words_on_screen(lab).replace(".", " ").split()), chosen


def test_data_with_standard_errors_are_kept_and_sent_to_groups(lab):
    lab.open("estimate")
    lab.document.choose(new_data(attach({"data": [1.5, 2, 4], "se": [1, 2, 1]})["data"]))
    lab.settle()
    assert "Groups" in lab.pane.live.problem
    assert lab.document.scene.chosen["data"].size == 3


def test_the_report_is_one_page_with_the_answer_the_settings_and_the_checks(qapp, tmp_path):
    scene = Scene("estimate", {"data": "coal", "theta_prior": "gamma(2,1)", "null": 2}, step=3)
    finish(report_job(tmp_path / "report.pdf", scene))
    (page,) = PdfReader(tmp_path / "report.pdf").pages
    text = " ".join(page.extract_text().split())
    assert all(part in text for part in ("Jarrett", "gamma(2,1)", "112 years", "Safe interval", "Order matters"))
