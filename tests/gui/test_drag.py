import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from finetti.studies.common import PRIOR


@pytest.fixture
def slider(lab):
    lab.open("paths", step=5)
    grabbed = lab.panel.controls["prior"].row.slider
    grabbed.setSliderDown(True)
    return grabbed


def prior_of(lab):
    return lab.document.scene.settings()[PRIOR]


def priors_edited(lab):
    edited = []
    lab.document.changed.connect(lambda: edited.append(prior_of(lab)))
    return edited


def test_moves_that_outrun_the_picture_become_one_edit_while_the_mouse_is_still_down(lab, slider):
    edited = priors_edited(lab)
    for notch in (600, 650, 700, 750, 250):
        slider.setSliderPosition(notch)
    assert len(edited) == 1
    result = lab.settle()
    assert len(edited) == 2
    assert result.settings[PRIOR] == edited[1] < 0.5 < edited[0]


def test_letting_go_makes_the_last_edit_at_once_and_all_of_it_is_one_step_of_undo(lab, slider):
    for notch in (600, 700, 250):
        slider.setSliderPosition(notch)
    slider.setSliderDown(False)
    assert prior_of(lab) < 0.5
    lab.document.undo()
    assert lab.settle().settings[PRIOR] == 0.5


def test_a_move_that_waits_does_not_reach_the_next_view(lab, slider):
    for notch in (600, 250):
        slider.setSliderPosition(notch)
    dragged_to = prior_of(lab)
    lab.document.open_view("drift")
    assert lab.settle().settings[PRIOR] == dragged_to


def test_letting_go_in_the_figure_makes_the_last_edit_at_once(lab):
    lab.open("stopping", step=0)
    plot = next(plot for plot in lab.figure.plots if plot.handles)
    viewport, height = lab.pane.figure.viewport(), sum(plot.frame.y_range) / 2
    grab, *moves = (lab.point(plot.name, prior, height) for prior in (0.5, 0.6, 0.7, 0.3))
    QTest.mousePress(viewport, Qt.MouseButton.LeftButton, pos=grab)
    for point in moves:
        QTest.mouseMove(viewport, point)
    QTest.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=moves[-1])
    assert prior_of(lab) == pytest.approx(0.3, abs=0.01)


def test_a_press_on_the_track_brings_the_handle_there_and_drags_on_as_one_step_of_undo(lab):
    lab.open("field")
    slider = lab.panel.controls["prior"].row.slider
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=QPoint(slider.width() // 4, 2))
    assert slider.sliderPosition() == pytest.approx(250, abs=60)
    assert lab.settle().settings[PRIOR] < 0.5
    QTest.mouseMove(slider, QPoint(3 * slider.width() // 4, 2))
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=QPoint(3 * slider.width() // 4, 2))
    assert slider.value() == pytest.approx(750, abs=60)
    assert lab.settle().settings[PRIOR] > 0.5
    assert lab.press("Ctrl+Z").settings[PRIOR] == 0.5


def test_a_press_on_the_transport_s_track_goes_there(lab):
    steps = lab.open("paths", step=0).steps
    scrubber = lab.pane.transport.scrubber
    QTest.mouseClick(scrubber, Qt.MouseButton.LeftButton, pos=QPoint(scrubber.width() // 2, 10))
    assert lab.pane.clock.step == pytest.approx(steps / 2, abs=1)
    assert not scrubber.isSliderDown()


def hold_right(slider, repeats):
    def send(kind, repeating):
        QApplication.sendEvent(slider, QKeyEvent(kind, Qt.Key.Key_Right, Qt.KeyboardModifier.NoModifier, "", repeating))

    send(QEvent.Type.KeyPress, False)
    for _ in range(repeats):
        send(QEvent.Type.KeyRelease, True)
        send(QEvent.Type.KeyPress, True)
    send(QEvent.Type.KeyRelease, False)


@pytest.mark.parametrize(("gap", "steps_of_undo"), [(0, 1), (60, 3)])
def test_a_press_at_the_instant_of_a_release_is_a_repeat_even_if_qt_missed_that(lab, gap, steps_of_undo):
    lab.open("paths", step=5)
    slider = lab.panel.controls["prior"].row.slider
    for pressed_at in (1000, 1100, 1200):
        for kind, time in ((QEvent.Type.KeyPress, pressed_at + gap), (QEvent.Type.KeyRelease, pressed_at + 100)):
            event = QKeyEvent(kind, Qt.Key.Key_Right, Qt.KeyboardModifier.NoModifier)
            event.setTimestamp(time)
            QApplication.sendEvent(slider, event)
    lab.settle()
    undone = [lab.press("Ctrl+Z").settings[PRIOR] for _ in range(steps_of_undo)]
    assert undone.index(0.5) == steps_of_undo - 1


def test_a_held_key_goes_as_far_as_its_presses_would_and_is_one_step_of_undo(lab):
    lab.open("paths", step=5)
    slider = lab.panel.controls["prior"].row.slider
    hold_right(slider, 0)
    after_one = prior_of(lab)
    edited = priors_edited(lab)
    hold_right(slider, 20)
    assert len(edited) == 3
    assert slider.value() == pytest.approx(720, abs=10)
    assert lab.settle().settings[PRIOR] == edited[-1]
    assert lab.press("Ctrl+Z").settings[PRIOR] == after_one > 0.5
