import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest

from driver import wait_until
from finetti.document.notes import read_notes, spans_in
from finetti.document.scene import Lecture, Scene
from finetti.gui.text.formulas import EM, LONGEST_FORMULA, typeset, typeset_all
from finetti.gui.text.passage import Passage, Substitutions
from finetti.gui.theme import LIGHT

COINS = {"f": "bernoulli(0.5)", "g": "bernoulli(0.25)"}


def show(lab, notes):
    lab.document.load(Lecture((Scene("drift", COINS, notes=notes),)))
    view = lab.window.scenes.notes
    wait_until(lambda: not view.typesetting)
    lab.settle()
    return view


def passage(notes, width):
    (block,) = read_notes(notes)
    return Passage(block.lines, Substitutions(typeset_all(spans_in([block]), lambda: None)), "#000000", width)


def inked_columns(text, width):
    image = QImage(2 * width, round(text.height), QImage.Format.Format_Grayscale8)
    image.fill(255)
    with QPainter(image) as painter:
        text.paint(painter, 0, 0)
    return [x for x in range(image.width()) if any(image.pixelColor(x, y).red() < 200 for y in range(image.height()))]


def test_the_window_does_not_load_the_typesetter():
    code = "import sys, finetti.gui.shell.window; sys.exit('ziamath' in sys.modules)"
    path = f"import sys; sys.path[:] = {sys.path!r}; "
    assert subprocess.run([sys.executable, "-c", path + code], check=False).returncode == 0


def test_a_fraction_straddles_the_baseline(qapp):
    formula = typeset(r"\frac{a}{b} < 1", display=True)
    assert len(formula.outlines) == 5
    assert formula.box.top() < -EM
    assert formula.box.bottom() > EM / 2


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{",
        r"\left(",
        "x" * (LONGEST_FORMULA + 1),
        r"\left(" * 25 + "x" + r"\right)" * 25,
        "{" * 199 + "x" + "}" * 200,
        r"\newcommand{\a}{\a\a}\a",
        r"\href{file.txt}{x}",
        r"\includegraphics{x.png}",
        r"\left(\rule{1em}{999999999em}\right)",
    ],
    ids=lambda latex: latex[:20],
)
def test_a_hostile_formula_is_not_set(qapp, latex):
    assert typeset(latex, display=True) is None


def test_an_interrupted_formula_leaves_the_typesetter_sound(qapp):
    assert typeset(r"\left[" * 15 + r"\Xi" + r"\right]" * 15, display=False) is None
    assert len(typeset(r"[\Xi]", display=False).outlines) == 3


def test_a_wide_formula_shrinks_to_fit(qapp):
    wide = "+".join("abcdefghijklmnopqrstuvwxyz")
    for notes in (f"$${wide}$$", f"Then ${wide}$ and on."):
        assert 180 < max(inked_columns(passage(notes, 200), 200)) <= 200


def test_words_make_room_for_a_formula(qapp):
    plain, formula, both = (max(inked_columns(passage(n, 300), 300)) for n in ("so", "$a+b+c$", "$a+b+c$ so"))
    assert both == pytest.approx(plain + formula + 5, abs=3)


def test_a_question_follows_the_live_model(lab):
    (question,) = show(lab, "Question: At {prior}?\nAnswer: under_f_at_prior").blocks
    assert question.passage.accessibleName() == "At 0.5?"
    lab.enter(question.field, "16/15")
    assert "Right" in question.verdict.text()
    lab.document.choose({"prior": 0.3})
    assert "Waiting" in question.verdict.text()
    lab.settle()
    assert question.passage.accessibleName() == "At 0.3?"
    assert "Try again" in question.verdict.text()
    QTest.mouseClick(question.tell, Qt.MouseButton.LeftButton)
    assert question.verdict.text() == "The model gives 1.14."
    lab.document.choose({"prior": 0.5})
    lab.settle()
    assert "Right" in question.verdict.text()
    lab.document.open_view("ratio")
    lab.settle()
    assert "no answer" in question.verdict.text()


def test_a_hint_stays_open_through_new_results_and_themes(lab):
    view = show(lab, "Hint: $x^2$")
    (hint,) = view.blocks
    assert not hint.passage.isVisible()
    QTest.mouseClick(hint.button, Qt.MouseButton.LeftButton)
    lab.document.choose({"prior": 0.3})
    lab.window.theme_choice.choose("dark")
    lab.settle()
    assert view.blocks == [hint]
    assert hint.passage.isVisible()


@pytest.mark.parametrize(
    "notes",
    ["x" * 20_000, "$x$" * 6000, "$a " * 6000, "Try: a\n" * 2500, "a\n" * 9000, "😀 שלום $x$ \0\u202e" * 1000],
    ids=lambda notes: ascii(notes[:8]),
)
def test_huge_notes_stay_inside_the_panel(lab, notes):
    view = show(lab, notes)
    assert view.widget().width() <= view.viewport().width()
    assert view.widget().height() > view.height()
    view.display("", None, LIGHT)
    assert view.blocks == []
