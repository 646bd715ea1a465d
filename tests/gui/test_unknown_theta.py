"""What the views of an unknown θ have in common in the window."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from driver import wait_until
from finetti.files.data import attach
from finetti.studies.inference.compare import study as compare_study
from finetti.studies.inference.predict.outlook import Outlooks

END = 10**6


@pytest.mark.parametrize("view", ["estimate", "predict", "compare", "groups", "change"])
def test_one_key_reveals_and_hides_natures_theta(lab, view):
    lab.open(view, END, source="nature", truth_shown="no", observations=12)
    assert lab.press("R").shows_truth
    assert not lab.press("R").shows_truth


def test_the_users_data_open_on_the_answer_in_every_tab(lab):
    lab.open("estimate", END)
    lab.document.choose(attach({"data": "HHTHTTHHHTHT"}))
    lab.settle()
    for view in ("predict", "change", "estimate"):
        lab.document.open_view(view)
        assert (lab.settle().steps, False) == (lab.pane.clock.step, lab.pane.clock.playing)


def test_an_accepted_prior_hands_the_keys_back_and_a_refused_one_does_not(lab):
    lab.open("estimate", END)
    field = lab.panel.controls["theta_prior"].formula.field
    for text, holder in (("beta(", field), ("beta(2,2)", lab.pane.figure)):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        lab.settle()
        assert lab.window.focusWidget() is holder


def test_predict_works_out_no_step_on_the_gui_thread(lab, monkeypatch):
    threads, worked_out = set(), Outlooks._worked_out

    def noted(*arguments):
        threads.add(threading.current_thread())
        return worked_out(*arguments)

    monkeypatch.setattr(Outlooks, "_worked_out", noted)
    lab.open("predict", 4, data="sleep")
    lab.document.choose({"ahead": 7})
    wait_until(lambda: lab.pane.live.current)
    assert lab.sentence.startswith("So far, from 4 of 10 rows: expect the mean of the next 7")
    lab.pane.clock.seek(6)
    lab.settle()
    assert lab.sentence.startswith("So far, from 6 of 10 rows")
    assert threading.main_thread() not in threads


def test_a_drag_does_not_fade_the_picture_while_slower_figures_are_pending(lab, monkeypatch):
    lab.open("compare", END, source="nature", theta_prior="laplace(0.6,0.1)")
    released, all_answers = threading.Event(), compare_study.all_answers

    def held_back(*arguments):
        released.wait()
        return all_answers(*arguments)

    monkeypatch.setattr(compare_study, "all_answers", held_back)
    try:
        lab.document.choose({"truth_b": 0.75})
        wait_until(lambda: lab.pane.live.current and lab.pane.toolbar.progress.isVisible())
        lab.document.choose({"truth_b": 0.76})
        assert not lab.pane.figure.faded
    finally:
        released.set()
