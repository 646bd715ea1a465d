import re
from dataclasses import replace

import pytest
from pypdf import PdfReader

from driver import wait_until, words_on_screen
from finetti.core.resources import resource
from finetti.document.marking import answer_in, answer_text, live_texts
from finetti.document.notes import live_names, read_notes, spans_in
from finetti.engine.task import finish
from finetti.files.lessons import LESSONS
from finetti.files.scene_file import read_lecture
from finetti.gui.export.handout import handout_job
from finetti.gui.shell.question_widgets import Question
from finetti.gui.text.formulas import typeset_all
from finetti.studies.catalogue import CATALOGUE, SECTIONS
from lesson_steps import PROBLEMS, STEPS


def open_lesson(lab, path):
    lecture = replace(read_lecture(path), lesson=True)
    lab.document.load(lecture)
    return lecture


def settle(lab):
    lab.settle()
    wait_until(lambda: not lab.window.scenes.notes.busy)
    return lab.settle()


def answer_rightly(lab, question):
    answer = answer_text(answer_in(lab.window.scenes.notes.result, question.answer_key))
    if question.answer_key.kind == "choice":
        question.choices[answer].click()
        question.check.click()
    else:
        lab.enter(question.field, answer.replace("−", "-"))
    assert "Right" in question.verdict.text()


@pytest.mark.parametrize("path", LESSONS.values(), ids=lambda path: path.stem)
def test_every_step_opens_paused_and_can_be_answered(lab, path):
    notes = lab.window.scenes.notes
    for number, scene in enumerate(open_lesson(lab, path).scenes):
        settle(lab)
        assert lab.document.scene.title == scene.title
        assert not lab.pane.clock.playing
        assert number or lab.document.hidden != "figure"
        if scene.title in PROBLEMS:
            words = re.sub(r"draw(s \d+ to)? \d+|\d(st|nd|rd|th)|1 − \s*π", "", words_on_screen(lab))
            assert lab.document.hidden == "figure" or not re.search(r"\d", words), scene.title
        for question in (block for block in notes.blocks if isinstance(block, Question)):
            answer_rightly(lab, question)
        wait_until(lambda: not lab.document.hidden)
        result = settle(lab)
        assert lab.pane.live.complete, scene.title
        assert lab.sentence
        if scene.text_only:
            wait_until(lambda: not any(block.isVisible() for block in lab.window.scenes.notes.blocks))
        blocks = read_notes(scene.notes)
        spans = spans_in(blocks)
        assert scene.text_only or {"try", "question"} & {block.kind for block in blocks}
        assert all(typeset_all(spans, lambda: None).values()), scene.title
        assert live_texts(live_names(blocks), result).keys() == live_names(blocks), scene.title
        assert not any(re.search(r"[$\\{*]|Answer:", span.text) for span in spans if span.kind == "text"), scene.title
        for example in re.findall(r"(?:[Ll]oad|then) “(.*?)”", scene.notes):
            assert example in CATALOGUE[scene.view].study.examples
        lab.press("PgDown")


def test_no_two_steps_share_a_title():
    assert len(STEPS) == sum(len(read_lecture(path).scenes) for path in LESSONS.values())


def test_the_theorem_s_step_is_its_text_and_formula():
    step = STEPS["De Finetti’s theorem"]
    (formula,) = (span.text for span in spans_in(read_notes(step.notes)) if span.kind == "display")
    assert step.text_only
    assert formula.startswith(r"\int_0^1 \theta^k")


def test_every_file_is_in_the_menu():
    assert set(resource("lessons").iterdir()) == set(LESSONS.values())


def test_each_decision_has_a_step():
    views = [scene.view for scene in read_lecture(LESSONS["Decisions"]).scenes]
    assert views == [entry.name for entry in SECTIONS["Decisions"]]


def test_a_handout_prints_the_hints_and_the_answers(qapp, tmp_path):
    scene = read_lecture(LESSONS["Problems: Pólya’s urn"]).scenes[1]
    finish(handout_job(tmp_path / "handout.pdf", [scene], "Problems"))
    text = " ".join(" ".join(page.extract_text() for page in PdfReader(tmp_path / "handout.pdf").pages).split())
    assert re.search(r"Question 2.*Hint: Black then red.*Here that is 0\.04.*Answers: .1. 0\.4 .2. 0\.04", text)
    assert "frac" not in text


def test_a_handout_prints_the_question_s_own_answer(qapp, tmp_path):
    scene = read_lecture(LESSONS["Problems: Pólya’s urn"]).scenes[2].with_choices({"reveal": "none"})
    finish(handout_job(tmp_path / "handout.pdf", [scene], "Problems"))
    text = " ".join(PdfReader(tmp_path / "handout.pdf").pages[0].extract_text().split())
    assert re.search(r"keeps “You are told: the second was red”.*Answers: .1. 0\.375", text)
