import re

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from driver import words_on_screen
from finetti.files.data import attach
from finetti.files.data.options import ImportOptions
from finetti.files.data.reader import read_dataset
from finetti.files.data.text import Text
from finetti.studies.data.new_data import new_data

FEW = {"source": "nature", "observations": 5}


def test_picking_a_group_and_swapping(lab):
    lab.open("compare", step=2, **attach({"data": "x: 10 of 90\ny: 30 of 90\nz: 2 of 90"}))
    QTest.keyClick(lab.panel.controls["b"].options, Qt.Key.Key_Down)
    assert lab.settle().names == ("x", "z")
    assert lab.press("S").names == ("z", "x")
    lab.panel.controls["a"].options.activated.emit(0)
    assert lab.settle().names == ("x", "z")
    lab.document.choose(new_data(attach({"data": "z: 1 of 9\nx: 2 of 9"})["data"]))
    assert lab.settle().names == ("z", "x")


def test_data_with_no_groups_offer_two_ways_on(lab, tmp_path):
    path = tmp_path / "desks.csv"
    path.write_text("desk,minutes\nnorth,1.5\nsouth,2.5\nnorth,1.1\nsouth,3.5\n", encoding="utf-8")
    assert lab.open("compare", **attach({"file": path, "column": "minutes"})) is None
    assert "needs two groups" in lab.pane.live.problem
    control, opened = lab.panel.controls["a"], []

    def cancel():
        opened.append(QApplication.activeModalWidget().windowTitle())
        QApplication.activeModalWidget().reject()

    QTimer.singleShot(0, cancel)
    control.no_groups.choose_column.click()
    assert len(opened) == 1
    control.no_groups.show_example.click()
    assert lab.settle().names == ("old", "new")
    assert not control.no_groups.show_example.isVisible()


def test_hidden_thetas_are_nowhere_on_screen(lab):
    lab.open("compare", step=10, **FEW)
    assert "true" in words_on_screen(lab)
    lab.press("R")
    assert "true" not in words_on_screen(lab)
    assert not lab.panel.controls["truth_b"].isVisible()


def test_a_click_on_a_path_goes_to_that_step(lab):
    lab.open("compare", step=10, **FEW)
    lab.click("chance", 4, 0.5)
    assert lab.pane.clock.step == 4
    assert "2 trials" in words_on_screen(lab)


@pytest.mark.parametrize(
    "chosen",
    [
        {"source": "none"},
        {"source": "none", "model": "normal"},
        {"source": "none", "model": "poisson", "theta_prior": "gamma(0.01,0.01)"},
        {"data": "a: 0 of 1000000000\nb: 1000000000 of 1000000000"},
        FEW | {"model": "poisson", "truth": 0, "truth_b": 0},
        FEW | {"model": "normal", "truth": 1e9, "sigma": 1e-3},
        FEW | {"theta_prior": "point(0.5)"},
        FEW | {"theta_prior": "point(0)"},
        FEW | {"theta_prior": "0.5*point(0)+0.5*flat", "truth": 0},
    ],
    ids=str,
)
def test_hard_cases_draw_at_every_stage(lab, chosen):
    for story in ("higher", "size", "choice"):
        steps = lab.open("compare", step=0, story=story, **attach(chosen)).steps
        for step in {0, min(1, steps), steps}:
            lab.pane.clock.seek(step)
            assert not re.search(r"\b(nan|inf|None|undefined)\b", words := words_on_screen(lab)), words


@pytest.mark.parametrize("repeats", [1, 6])
@pytest.mark.parametrize(("successes", "is_labelled"), [(45, True), (900, False)])
def test_the_band_of_weak_evidence_is_labelled_where_it_can_be_seen(lab, repeats, successes, is_labelled):
    totals = Text("totals", "arm,won,n\n" + f"old,41,1000\nnew,{successes},1000\n" * repeats)
    lab.open("compare", data=read_dataset(totals, ImportOptions(column="won", trials="n", group="arm")))
    assert ("grey band" in words_on_screen(lab)) == is_labelled
