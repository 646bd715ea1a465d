import threading
from dataclasses import replace

from PySide6.QtWidgets import QHBoxLayout, QWidget

from finetti.document.scene import Lecture, Scene
from finetti.gui.pane import live_study
from finetti.gui.pane.live_study import RunState
from finetti.gui.pane.pane import Pane
from finetti.gui.shell.open_document import OpenDocument
from finetti.gui.shell.window import Window
from helpers import compute


def test_a_window_holds_two_panes_each_with_its_own_study_and_state(qtbot, scratch_settings):
    window = QWidget()
    qtbot.addWidget(window)
    documents = OpenDocument(window), OpenDocument(window)
    left, right = panes = [Pane(document) for document in documents]
    row = QHBoxLayout(window)
    for pane in panes:
        row.addWidget(pane)
    window.show()
    documents[0].load(Lecture((Scene("urn", step=3),)))
    documents[1].load(Lecture((Scene("paths", {"paths": 100_000_000}),)))
    qtbot.waitUntil(lambda: left.live.state is RunState.DONE and right.live.current, timeout=20_000)
    assert (left.clock.step, right.live.state) == (3, RunState.WORKING)
    right.live.cancel()
    assert (left.live.state, right.live.state) == (RunState.DONE, RunState.STOPPED)
    documents[1].load(Lecture((Scene("paths", {"f": "beta(1,1)", "g": "poisson(3)"}),)))
    assert right.live.state is RunState.REFUSED
    assert "one family" in right.live.problem


def test_a_study_that_ends_while_its_first_picture_is_taken_in_counts_as_done(qtbot, monkeypatch):
    window, whole, taken_in = QWidget(), compute("urn"), threading.Event()
    qtbot.addWidget(window)
    live = live_study.LiveStudy(window)

    def run(*_):
        yield replace(whole, progress=0.5)
        taken_in.wait(20)
        yield whole

    def let_the_study_end(*_):
        taken_in.set()
        while not live.at_rest:
            pass

    monkeypatch.setattr(live_study, "_run_at", run)
    monkeypatch.setattr(live_study.TimeLeft, "note", let_the_study_end)
    live.request("urn", whole.settings)
    qtbot.waitUntil(lambda: live.result is whole, timeout=20_000)
    assert live.state is RunState.DONE


def test_the_tabs_show_when_the_first_scene_is_loaded_before_the_window_opens(qtbot, scratch_settings):
    window = Window()
    qtbot.addWidget(window)
    window.document.load(Lecture())
    window.show()
    qtbot.waitUntil(lambda: window.pane.live.complete, timeout=20_000)
    assert window.pane.tabs.height() >= window.pane.tabs.tabRect(0).height() > 0


def test_a_transport_that_the_end_carried_along_reopens_at_the_end(lab):
    lab.open("paths", step=0, horizon=20)
    lab.press("End")
    lab.document.choose({"horizon": 30})
    lab.settle()
    assert lab.pane.clock.step == 30
    lab.document.load(lab.document.lecture)
    lab.settle()
    assert (lab.pane.clock.step, lab.pane.clock.playing) == (30, False)
