"""What holds for all views, so that a new one is tested by being in the catalogue."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QWidget

from driver import words_on_screen
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.law_parameter import FAMILY_SETTINGS

NOT_A_NUMBER = re.compile(r"\b(nan|inf|None|undefined)\b")
PAIR_VIEWS = [name for name, entry in CATALOGUE.items() if any(each.name == "g" for each in entry.study.parameters)]
HARD_PAIRS = [
    ("beta(3,1.2)", "beta(3,1.2)"),
    ("beta(9999,1)", "beta(9000,1)"),
    ("beta(0.01,0.01)", "beta(100000,100000)"),
    ("normal(0,1e-6)", "normal(1e6,1000)"),
    *(form.pair for family, form in FAMILY_SETTINGS.items() if family != "beta"),
]


def switch_positions(view):
    switches = [each for each in CATALOGUE[view].study.parameters if each.place == "switch"]
    return [{}, *({switch.name: option} for switch in switches for option in list(switch.options)[1:])]


def check_every_part_of_the_animation(lab):
    steps = lab.result.steps
    for step in {0, min(1, steps), steps // 2, steps}:
        lab.pane.clock.seek(step)
        words = words_on_screen(lab)
        assert lab.sentence
        assert not NOT_A_NUMBER.search(words), words


@pytest.mark.parametrize("view", CATALOGUE)
def test_it_draws_every_story_and_example(lab, view):
    for chosen in [*switch_positions(view), *CATALOGUE[view].study.examples.values()]:
        lab.open(view, **{name: value for name, value in chosen.items() if value is not None})
        assert lab.pane.live.complete, lab.pane.live.problem
        check_every_part_of_the_animation(lab)


@pytest.mark.parametrize("view", PAIR_VIEWS)
def test_it_draws_hard_pairs_or_says_why_not(lab, view):
    for f, g in HARD_PAIRS:
        if lab.open(view, f=f, g=g, paths=100, horizon=12):
            check_every_part_of_the_animation(lab)
        else:
            assert view in ("job-search", "data", "data-order")
            assert "Beta" in lab.pane.live.problem or "row" in lab.pane.live.problem


@pytest.mark.parametrize("view", CATALOGUE)
def test_it_fits_a_small_screen_and_every_control_has_a_name(lab, view):
    lab.open(view)
    assert (lab.window.width(), lab.window.height()) == (1280, 720)
    assert lab.panel.minimumSizeHint().width() <= lab.panel.parentWidget().width()
    for widget in lab.window.findChildren(QWidget):
        if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
            text = widget.text() if isinstance(widget, QAbstractButton) else ""
            assert widget.accessibleName() or text or isinstance(widget, QScrollArea), widget


@pytest.mark.parametrize("view", CATALOGUE)
def test_scrubbing_back_shows_the_same_picture(lab, view):
    steps = lab.open(view, step=0, game="secret=7 beliefs=0.4,0.25,0.1 bayes").steps
    pictures = []
    still_marks = [len(plot.back.marks) + len(plot.revealed.marks) for plot in lab.figure.plots]
    for step in (steps // 3, steps, 0, steps // 3):
        lab.pane.clock.seek(step)
        pictures.append((lab.pane.figure.grab().toImage(), lab.sentence))
    assert pictures[0] == pictures[-1]
    assert [len(plot.back.marks) + len(plot.revealed.marks) for plot in lab.figure.plots] == still_marks
    assert (pictures[0] != pictures[1]) == (steps > 0)


@pytest.mark.parametrize("view", CATALOGUE)
def test_its_keys_leave_the_windows_alone(lab, view):
    lab.open(view)
    taken = {key for action in lab.window.menus.actions for key in action.keys}
    # A clicker's B must blank the projector, so there the urn's black ball is drawn by its button.
    assert taken & lab.figure.keys.keys() == ({"B"} if view == "urn" else set())
