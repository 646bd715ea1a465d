import re
from functools import partial
from types import SimpleNamespace

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog

from dialogs import answer, choose_file, dialog, question
from driver import wait_until, words_on_screen
from finetti.core.errors import BadInput
from finetti.document.hiding import as_shown
from finetti.document.scene import Lecture, Scene
from finetti.engine.task import finish
from finetti.files.scene_file import write_lecture
from finetti.gui.export.formats import Options
from finetti.gui.export.handout import handout_job
from finetti.gui.export.jobs import view_job
from finetti.gui.export.picture import Picture
from finetti.gui.plot.hidden_numbers import as_written, numbers_hidden
from finetti.gui.shell.welcome import Welcome
from finetti.studies.catalogue import CATALOGUE

URN = {"red": 2, "black": 5, "depth": 2, "string": "RR"}
NOTES = """Question: With {red} red, how probable is red twice?
Answer: string_probability
Reply to ({red}/7)^2: The draws are not independent.
Hide: numbers
Hint: Count the balls.
Derivation: Multiply, to get {string_probability}."""
# Any but the one that numbers a column of the tree.
DIGIT = r"(?<!draw )\d"
PROBLEM = Scene("urn-tree", URN, notes=NOTES)


def blocks(lab):
    lab.settle()
    wait_until(lambda: not lab.window.scenes.notes.busy)
    lab.settle()
    return lab.window.scenes.notes.blocks


def test_numbers_are_hidden_until_the_answer_is_right(lab):
    lab.document.load(Lecture((PROBLEM,)))
    problem = blocks(lab)[0]
    assert not re.search(DIGIT, words_on_screen(lab))
    assert "?" in words_on_screen(lab)
    assert "draw 2" in words_on_screen(lab)
    assert "3 significant digits" in problem.field.placeholderText()
    assert problem.field.width() > problem.field.fontMetrics().horizontalAdvance("2/5*3/6*3/7*4/8") + 40
    before = lab.pane.figure.grab().toImage()
    QTest.mouseMove(lab.pane.figure.viewport(), QPointF(lab.figure.plots[0].rect.center()).toPoint())
    assert lab.pane.figure.grab().toImage() == before
    lab.enter(problem.field, "(2/7)^2")
    assert problem.reply.accessibleName() == "The draws are not independent."
    assert "hidden" in lab.sentence
    lab.enter(problem.field, "2/7*3/8")
    wait_until(lambda: not lab.document.hidden)
    assert "3/28" in words_on_screen(lab)
    assert not problem.reply.isVisible()
    lab.pane.apply({"red": 3})
    wait_until(lambda: "right for the earlier numbers" in problem.verdict.text())
    problem.check.click()
    assert problem.verdict.property("outcome") == "wrong"


def test_insert_says_which_values_belong_to_the_end_of_the_run(lab):
    lab.document.load(Lecture((Scene("urn", {"draws": 20}, step=3, notes="Draw."),)))
    blocks(lab)
    menu = lab.window.scenes.question_tools.menu
    menu.aboutToShow.emit()
    listed = {action.text().partition("\t")[0] for each in menu.findChildren(type(menu)) for action in each.actions()}
    assert {"next red at the end", "next red where draw = 3"} <= listed


def test_the_welcome_makes_way_for_a_lesson(lab):
    welcome = Welcome(lab.window)
    lab.document.load(Lecture((PROBLEM,)))
    wait_until(welcome.isVisible)
    lab.document.load(Lecture((PROBLEM,), lesson=True))
    assert welcome.isHidden()
    late = Welcome(lab.window)
    lab.settle()
    assert not late.isVisible()


def test_a_choice_and_prose_hide_the_figure_but_not_from_their_author(lab):
    notes = "Question: Alike?\nChoice: No\nChoice: Yes\nAnswer: B\nHide: figure\nQuestion: Why?\nAnswer: By symmetry."
    lab.document.load(Lecture((Scene("urn-tree", URN, notes=notes),)))
    choice, prose = blocks(lab)
    assert words_on_screen(lab).strip() == "The figure is hidden until you have answered."
    lab.window.scenes.edit_notes.click()
    assert "3/28" in words_on_screen(lab)
    lab.window.scenes.edit_notes.click()
    for letter, verdict in ("A", "Not that one"), ("B", "Right"):
        assert lab.document.hidden == "figure"
        choice.choices[letter].click()
        choice.check.click()
        lab.settle()
        assert verdict in choice.verdict.text()
    wait_until(lambda: not lab.document.hidden)
    QTest.keyClicks(prose.field, "Order")
    assert not prose.reply.isVisible()
    prose.reveal.click()
    assert prose.reply.accessibleName() == "By symmetry."
    assert lab.document.scene.answers == {"Alike?": "B", "Why?": "Order"}


@pytest.mark.parametrize("view", CATALOGUE)
def test_no_view_writes_a_hidden_number(qapp, view):
    scene = Scene(view, {"paths": 20}, notes="Question: How much?\nAnswer: 1\nHide: numbers")
    result = as_shown(finish(partial(CATALOGUE[view].study.run, scene.settings())), "numbers", "Hidden.")
    picture = Picture(scene, result, (880, 550), Options())
    words = words_on_screen(SimpleNamespace(figure=picture.figure, sentence=picture.sentence))
    assert len(words) > len("Hidden.")
    assert re.findall(f".*{DIGIT}.*", re.sub(r"draw(s \d+ to)? \d+", "", words).replace("1 − ", "")) == []


def test_a_formula_keeps_its_one():
    with numbers_hidden(True):
        assert as_written("1 − πₜ is 1 − 3×10⁻⁹, or 0.1 − π") == "1 − πₜ is ?, or ? − π"


def test_a_revealed_figure_stands_where_its_scene_does(lab):
    lab.document.load(Lecture((Scene("urn", step=2, notes="Question: Next?\nAnswer: 1\nHide: figure"),)))
    lab.settle()
    lab.press("Ctrl+U")
    assert (lab.document.hidden, lab.pane.clock.step) == ("", 2)


def test_a_reader_gets_a_text_only_scene_once(lab):
    scene = Scene(notes="Read me.\nQuestion: Well?\nAnswer: prose", text_only=True)
    lab.document.load(Lecture((scene,), lesson=True))
    assert [block.isVisible() for block in blocks(lab)] == [False, True]


def test_a_click_reveals_the_numbers_to_an_audience(lab):
    lab.document.load(Lecture((PROBLEM, Scene())))
    lab.press("F5")
    assert "3/28" not in words_on_screen(lab)
    lab.press("PgDown")
    assert "3/28" in words_on_screen(lab)


def test_exports_hide_what_the_question_does(qapp, tmp_path):
    def printed(job):
        finish(job)
        return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())

    path = tmp_path / "out.pdf"
    assert not re.search(DIGIT, printed(view_job(path, PROBLEM, Options(caption=True))))
    with pytest.raises(BadInput, match="hides"):
        view_job(tmp_path / "out.csv", PROBLEM, Options())
    assert re.search(r"3/28.*Multiply, to get 0\.107.*Answers: .1. 0\.1071", printed(handout_job(path, [PROBLEM], "A")))
    questions = printed(handout_job(path, [PROBLEM], "A", answers=False))
    assert "Count the balls" in questions
    assert not re.search(r"3/28|107|Multiply|Answer|independent", questions)


def test_a_lesson_is_for_reading_until_it_is_copied(lab, tmp_path):
    path, panel = tmp_path / "lesson.finetti", lab.window.scenes
    write_lecture(path, Lecture((Scene("paths", title="One"), PROBLEM)))
    lab.window.file_commands.open_lesson("A lesson", path)
    lab.settle()
    assert (lab.pane.clock.playing, lab.pane.clock.step) == (False, lab.result.steps)
    assert not panel.edit_notes.isVisible()
    lab.press("Ctrl+M")
    lab.document.choose({"prior": 0.3})
    assert (len(lab.document.lecture.scenes), lab.document.modified) == (2, False)
    panel.reader_bar.next.click()
    QTest.keyClicks(blocks(lab)[0].field, "1/2")
    lab.press("Ctrl+N")
    assert question(lab) == "Save your answers to “A lesson”?"
    answer(lab, "Cancel")
    panel.reader_bar.edit_copy.click()
    assert panel.edit_notes.isVisible()
    assert lab.document.modified
    assert list(lab.document.scene.answers.values()) == ["1/2"]


def pick(tools, *path):
    tools.menu.aboutToShow.emit()
    menu = tools.menu
    for text in path:
        action = next(each for each in menu.actions() if each.text().replace("&", "").startswith(text))
        menu = action.menu()
    action.trigger()


def test_homework_is_set_answered_and_marked_in_the_window(lab, tmp_path):
    lab.open("urn-tree", **URN)
    panel, commands = lab.window.scenes, lab.window.homework_commands
    lab.press("Ctrl+L")
    panel.edit_notes.click()
    QTest.keyClicks(panel.editor, "Question: With {red} red, red twice?")
    assert "has no “Answer:” line" in panel.question_tools.mistakes.text()
    pick(panel.question_tools, "Question about a value", "string probability\t0.1071")
    pick(panel.question_tools, "Each student’s own", "Red")
    QTest.keyClicks(panel.editor, "40")
    assert lab.document.scene.notes.endswith("?\nAnswer: string_probability\nHide: numbers\nVary: red from 2 to 40")
    assert not panel.question_tools.mistakes.isVisible()
    (tmp_path / "returned").mkdir()
    master, copy = tmp_path / "master.finetti", tmp_path / "returned" / "copy.finetti"
    commands.make_student_copy()
    choose_file(lab, master)
    choose_file(lab, copy)
    answer(lab, "OK")

    lab.window.file_commands.open(copy)
    naming = dialog(lab, QInputDialog)
    assert [block.objectName() for block in panel.notes.blocks] == ["text"]
    naming.setTextValue("Student 01")
    naming.accept()
    (problem,) = blocks(lab)
    red = int(re.search(r"\d+", problem.text.accessibleName())[0])
    lab.enter(problem.field, "about half")
    assert "cannot be read as a number" in problem.verdict.text()
    lab.enter(problem.field, f"{red}/{red + 5}*{red + 1}/{red + 6}")
    lab.press("Ctrl+U")
    assert not re.search(DIGIT, words_on_screen(lab))
    assert problem.verdict.text().startswith("= 0.")
    assert panel.student_bar.progress.text() == "1 of 1 answered, not saved"
    panel.student_bar.save.click()
    wait_until(lambda: not lab.document.modified)

    lab.window.file_commands.open(master)
    lab.settle()
    commands.mark()
    choose_file(lab, copy.parent)
    choose_file(lab, tmp_path / "marks.csv")
    assert question(lab) == "Marked 1 of 1 file, into marks.csv."
    answer(lab, "OK")
    assert f"Student 01,1,1,,copy.finetti,red = {red}," in (tmp_path / "marks.csv").read_text(encoding="utf-8")
