from dataclasses import replace

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.false_alarms import column
from driver import words_on_screen
from finetti.core.errors import BadInput
from finetti.document.scene import Lecture, Scene
from finetti.engine.task import finish
from finetti.files.scene_file import read_lecture, write_lecture
from finetti.gui.export.report import report_job
from finetti.studies.data.dataset import Dataset, Groups, Order
from finetti.studies.data.new_data import awaits_laws, new_data


def test_a_click_goes_to_an_observation_and_hovering_names_its_row(lab):
    lab.open("data", step=0, data="nile", f="normal(1100,130)", g="normal(850,130)")
    lab.click("pushes", 43, 0)
    assert lab.pane.clock.step == 43
    assert lab.plot("pushes").readout(43, 0).startswith("row 44 (1913): 456")


@pytest.mark.parametrize("view", ["data", "data-order"])
@pytest.mark.parametrize(("size", "groups"), [(1, 1), (3, 3), (500, 9), (60_000, 1)])
def test_columns_of_any_shape_are_drawn(lab, view, size, groups):
    result = lab.open(view, step=1, data=column(np.random.default_rng(0).random(size), groups), shuffles=200)
    assert result.progress == 1
    assert max(len(series.x) for plot in lab.figure.plots for series in plot.back.series) < 2500


@pytest.mark.parametrize("name", ["<b>x</b> &amp;", "W" * 200])
def test_the_report_is_one_page_with_the_settings_and_text_stays_text(qapp, tmp_path, name):
    places = np.arange(40)
    dataset = Dataset(
        source=name,
        column=name,
        values=places // 20 * 1.0,
        rows=places + 9_000_000,
        left_out=7,
        labels=(name + "0", name + "1"),
        order=Order(name, places * 3601.5, dates=True),
        groups=Groups(name, places % 2, (name, "b")),
    )
    scene = Scene("data-order", {"data": dataset, "f": "bernoulli(0.1)", "g": "bernoulli(0.8)", "prior": 0.3})
    finish(report_job(tmp_path / "report.pdf", scene))
    (page,) = PdfReader(tmp_path / "report.pdf").pages
    text = " ".join(page.extract_text().split())
    assert all(part in text for part in ("bernoulli(0.1)", "prior belief in f 0.3", "7 rows left out", name[:14]))


def test_new_data_wait_for_their_laws_every_time(lab, tmp_path):
    lab.open("data", step=0)
    lab.document.choose(new_data(column([1120, 456, 963])))
    lab.settle()
    assert "impossible" in words_on_screen(lab)
    assert lab.press("Return").values()["log_bayes_factor"] is None
    lab.document.choose({"f": "normal(1100,130)", "g": "normal(850,130)"})
    assert lab.settle().values()["log_bayes_factor"] is None
    assert "Bayes factor" not in words_on_screen(lab)
    with pytest.raises(BadInput, match="no verdict"):
        report_job(tmp_path / "report.pdf", lab.document.scene)
    assert lab.press("Return").favoured == "g"
    assert not lab.panel.controls["laws"].isVisible()
    lab.document.choose(new_data(column([1100, 1200])))
    assert lab.settle().values()["log_bayes_factor"] is None
    lab.panel.controls["laws"].button.click()
    assert lab.settle().favoured == "f"


def test_a_saved_scene_still_waits_for_its_laws(tmp_path):
    scene = Scene("data-order").with_choices(new_data(column([0.2, 0.9])))
    write_lecture(tmp_path / "talk.finetti", Lecture((scene, replace(scene, view="data"))))
    for saved in read_lecture(tmp_path / "talk.finetti").scenes:
        assert awaits_laws(replace(saved, view="data").settings())


def test_pasted_values_show_no_verdict_even_under_laws_that_could_weigh_them(lab):
    lab.open("data", step=0)
    QApplication.clipboard().setText("score\n0.2\n0.55\n0.9\n")
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().use.click())
    lab.panel.controls["data"].buttons["Paste"].click()
    QApplication.clipboard().clear()
    assert lab.settle().dataset.values.tolist() == [0.2, 0.55, 0.9]
    assert lab.sentence.startswith("No verdict yet")
    lab.press("Return")
    assert lab.sentence.startswith("3 observations")
