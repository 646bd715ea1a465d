import subprocess
import sys

import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest

from driver import wait_until
from finetti.core.vocabulary import Vocabulary
from finetti.document.notes import read_notes, spans_in
from finetti.document.scene import Lecture, Scene
from finetti.files.lessons import LESSONS
from finetti.files.scene_file import read_lecture, write_lecture
from finetti.gui.text.formulas import typeset_all
from finetti.gui.text.notes_text import Substitutions, notes_block
from finetti.gui.text.sentence import paint_sentence
from finetti.gui.theme import LIGHT

COINS = {"f": "bernoulli(0.5)", "g": "bernoulli(0.25)"}


def show(lab, notes):
    lab.document.load(Lecture((Scene("drift", COINS, notes=notes),)))
    return settle(lab)


def settle(lab):
    view = lab.window.scenes.notes
    lab.settle()
    wait_until(lambda: not view.busy)
    return view


def laid_out(notes, width):
    (block,) = read_notes(notes)
    return notes_block(block.lines, Substitutions(typeset_all(spans_in([block]), lambda: None)), "#000000", width)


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


def test_a_wide_formula_fits(qapp):
    wide = "+".join("abcdefghijklmnopqrstuvwxyz")
    for notes in (f"$${wide}$$", f"Then ${wide}$ and on."):
        assert 140 < max(inked_columns(laid_out(notes, 200), 200)) <= 200


def test_words_make_room_for_a_formula(qapp):
    plain, formula, both = (max(inked_columns(laid_out(n, 300), 300)) for n in ("so", "$a+b+c$", "$a+b+c$ so"))
    assert both == pytest.approx(plain + formula + 5, abs=3)


def test_a_long_sentence_shrinks_into_its_box_with_f_in_blue(qapp):
    image = QImage(300, 90, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        paint_sentence(
            painter, Vocabulary().sentence("😀 “g” " + "Belief in f is 0.25. " * 6), QRectF(0, 20, 300, 50), LIGHT
        )
    inked = [(y, image.pixelColor(x, y)) for x in range(25, 300) for y in range(90) if image.pixel(x, y) != 0xFFFFFFFF]
    assert {y // 10 for y, _ in inked} == {2, 3, 4, 5, 6}
    assert any(colour.blue() - colour.red() > 100 for _, colour in inked)
    assert not any(colour.red() - colour.blue() > 20 for _, colour in inked)


def test_a_question_follows_the_live_model(lab):
    (question,) = show(lab, "Question: At {prior}?\nAnswer: under_f_at_prior").blocks
    assert question.text.accessibleName() == "At 0.5?"
    lab.enter(question.field, "16/15")
    assert "Right" in question.verdict.text()
    lab.document.choose({"prior": 0.3})
    assert "Waiting" in question.verdict.text()
    lab.settle()
    assert question.text.accessibleName() == "At 0.3?"
    assert "right for the earlier numbers" in question.verdict.text()
    QTest.mouseClick(question.reveal, Qt.MouseButton.LeftButton)
    assert question.verdict.text() == "The model gives 1.14."
    lab.document.choose({"prior": 0.5})
    lab.settle()
    assert "Right" in question.verdict.text()
    lab.document.open_view("ratio")
    settle(lab)
    assert "Right" in question.verdict.text()


def test_a_question_keeps_what_its_wording_does_not_state(lab):
    lab.document.load(Lecture(read_lecture(LESSONS["Problems: Pólya’s urn"]).scenes, 2))
    question = settle(lab).blocks[0]
    lab.enter(question.field, "3/8")
    lab.document.choose({"reveal": "first-black"})
    settle(lab)
    assert "Right" in question.verdict.text()
    assert "keeps “You are told: the second was red”" in question.difference.text()
    lab.document.choose({"add": 10})
    settle(lab)
    assert "right for the earlier numbers" in question.verdict.text()
    lab.enter(question.field, "12/17")
    assert "Right" in question.verdict.text()
    lab.document.open_view("ratio")
    QTest.mouseClick(question.restore, Qt.MouseButton.LeftButton)
    settle(lab)
    assert lab.sentence.startswith("Told that the second was red")
    assert "Right" in question.verdict.text()
    assert not question.restore.isVisible()


def test_an_author_sets_a_question_on_another_picture(lab):
    (question,) = show(lab, "Question: At 0.3?\nAnswer: under_f_at_prior").blocks
    panel = lab.window.scenes
    lab.document.choose({"prior": 0.3})
    lab.enter(question.field, "1.14")
    assert "Try again" in question.verdict.text()
    assert not panel.pose.isVisible()
    panel.edit_notes.click()
    QTest.mouseClick(panel.pose, Qt.MouseButton.LeftButton)
    settle(lab)
    assert "Right" in question.verdict.text()
    assert not panel.pose.isVisible()


def test_an_answer_outlasts_paging_edits_and_saving(lab, tmp_path):
    notes = "Question: Under f?\nAnswer: under_f_at_prior"
    lab.document.load(Lecture((Scene("drift", COINS, notes=notes), Scene("drift", COINS, notes=notes))))
    QTest.keyClicks(settle(lab).blocks[0].field, "16/15")
    lab.press("PgDown")
    assert settle(lab).blocks[0].field.text() == ""
    lab.press("PgUp")
    assert "Right" in settle(lab).blocks[0].verdict.text()
    lab.window.scenes.editor.setPlainText(f"Question: Under g?\nAnswer: under_g_at_prior\n{notes}\nHint: Add up.")
    write_lecture(tmp_path / "mine.finetti", lab.document.lecture)
    lab.document.load(read_lecture(tmp_path / "mine.finetti"))
    new, old, _ = settle(lab).blocks
    assert (new.field.text(), old.field.text()) == ("", "16/15")
    assert (new.verdict.isVisible(), old.verdict.isVisible()) == (False, True)
    assert "Right" in old.verdict.text()


def test_a_hint_stays_open_through_new_results_and_themes(lab):
    view = show(lab, "Hint: $x^2$")
    (hint,) = view.blocks
    assert not hint.text.isVisible()
    QTest.mouseClick(hint.button, Qt.MouseButton.LeftButton)
    lab.document.choose({"prior": 0.3})
    lab.window.theme_choice.choose("dark")
    lab.settle()
    assert view.blocks == [hint]
    assert hint.text.isVisible()


@pytest.mark.parametrize(
    "notes",
    ["x" * 20_000, "$x$" * 6000, "$a " * 6000, "Try: a\n" * 2500, "a\n" * 9000, "😀 שלום $x$ \0\u202e" * 1000],
    ids=lambda notes: ascii(notes[:8]),
)
def test_huge_notes_stay_inside_the_panel(lab, notes):
    view = show(lab, notes)
    assert view.widget().width() <= view.viewport().width()
    assert view.widget().height() > view.height()
    view.display(Scene(), None, LIGHT)
    assert view.blocks == []
