from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest

from finetti.files.report import strict
from finetti.files.scene_file import read_lecture, write_lecture
from finetti.gui.theme import LIGHT
from finetti.gui.views.view import Drawing
from finetti.studies.learning.guess.game import MAX_DRAWS
from helpers import compute


def press_button(lab, text):
    (button,) = (each for each in lab.pane.toolbar.buttons if each.text() == text and each.isVisible())
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)
    return lab.settle()


def picture(result):
    drawing, image = Drawing("guess", result, LIGHT, (900, 560), {}), QImage(900, 560, QImage.Format.Format_RGB32)
    drawing.move_to(result.steps)
    with QPainter(image) as painter:
        drawing.figure.paint(painter)
    return image


@pytest.fixture
def projected(lab):
    lab.open("guess")
    lab.window.toggle_projector()
    lab.settle()
    return lab


def test_played_by_keys(projected):
    for key in ("D", "7", "Return", "Down", "Shift+Down", "D", "Left", "Left", "2"):
        result = projected.press(key)
    assert (result.game.beliefs, result.bayes, result.truth) == ((0.2, 0.64, 0.64), None, None)
    assert projected.press("D").steps == 3
    assert projected.pane.clock.step == 2
    result = projected.press("S")
    assert (len(result.bayes), result.truth) == (4, None)
    assert projected.press("9").game.beliefs == (0.2, 0.64, 0.64)
    assert projected.press("T").truth in ("f", "g")
    assert projected.sentence.startswith(f"Nature picked “{projected.result.words.name(projected.result.truth)}”.")


def test_played_by_mouse_and_buttons(projected):
    projected.click("draws", 5, 0.5)
    projected.drag("beliefs", (1, 0.5), (1, 0.8))
    press_button(projected, "Next offer")
    press_button(projected, "More likely good")
    assert projected.result.game.beliefs == pytest.approx((0.8, 0.75), abs=0.011)
    assert press_button(projected, "Show Bayes").truth is None
    assert press_button(projected, "Reveal the truth").truth in ("f", "g")
    assert press_button(projected, "Play again").steps == 0


def test_new_draws_hide_everything_and_bring_a_fresh_secret(lab):
    lab.open("guess")
    secrets = set()
    for _ in range(3):
        for key in "DST":
            secrets.add(lab.press(key).game.secret)
        result = lab.press("N")
        assert (result.steps, result.bayes, result.truth) == (0, None, None)
    assert len(secrets) == 3


@pytest.mark.parametrize("shown", ["", " bayes"])
def test_the_same_draws_look_the_same_whichever_law_made_them(qapp, shown):
    coins = {"f": "bernoulli(0.4)", "g": "bernoulli(0.6)"}
    by_truth = {}
    for secret in range(100):
        game = f"secret={secret} beliefs=0.3,0.8{shown}"
        told = compute("guess", game=f"{game} truth", **coins)
        if np.array_equal(told.draws, [0, 1]):
            by_truth[told.truth] = compute("guess", game=game, **coins)
    f, g = by_truth["f"], by_truth["g"]
    assert picture(f) == picture(g) != picture(replace(g, truth="g"))
    assert [f.sentence(step) for step in range(3)] == [g.sentence(step) for step in range(3)]
    assert strict([f.values(), f.table()]) == strict([g.values(), g.table()])


def test_a_game_survives_undo_and_saving(lab, tmp_path):
    lab.open("guess")
    for key in "D3D":
        played = lab.press(key)
    lab.press("T")
    lab.document.undo()
    assert lab.settle().truth is None
    write_lecture(tmp_path / "game.finetti", lab.document.lecture)
    lab.open("drift")
    lab.document.load(read_lecture(tmp_path / "game.finetti"))
    assert (lab.settle().game, list(lab.result.draws)) == (played.game, list(played.draws))
    assert lab.pane.clock.step == 2


def test_the_draws_stop_at_their_limit(lab):
    lab.open("guess", MAX_DRAWS, game="secret=1 beliefs=" + ",".join(["0.5"] * MAX_DRAWS))
    assert lab.press("D").steps == MAX_DRAWS


def test_stepping_back_leaves_no_trace_of_later_draws(qapp):
    drawing = Drawing("guess", compute("guess", game="secret=7 beliefs=0.4,0.25,0.1"), LIGHT, (1000, 540), {})
    still = [len(plot.back.marks) for plot in drawing.figure.plots]
    for step in (3, 1):
        drawing.move_to(step)
    assert [len(plot.back.marks) for plot in drawing.figure.plots] == still
