import re

import pytest
from pypdf import PdfReader

from driver import wait_until
from finetti.core.resources import resource
from finetti.document.marking import live_texts
from finetti.document.notes import live_names, read_notes, spans_in
from finetti.engine.task import finish
from finetti.files.lessons import LESSONS
from finetti.files.scene_file import read_lecture
from finetti.gui.export.handout import handout_job
from finetti.gui.text.formulas import typeset_all
from finetti.studies.catalogue import CATALOGUE, SECTIONS


@pytest.mark.parametrize("path", LESSONS.values(), ids=lambda path: path.stem)
def test_every_step_opens(lab, path):
    lecture, notes = read_lecture(path), lab.window.scenes.notes
    lab.document.load(lecture)
    for scene in lecture.scenes:
        result = lab.settle()
        wait_until(lambda: not notes.busy)
        assert lab.document.scene.title == scene.title
        assert lab.pane.live.complete, scene.title
        assert lab.sentence
        blocks = read_notes(scene.notes)
        spans = spans_in(blocks)
        assert len(notes.blocks) == len(blocks)
        assert "try" in {block.kind for block in blocks}
        assert all(typeset_all(spans, lambda: None).values()), scene.title
        assert live_texts(live_names(blocks), result).keys() == live_names(blocks), scene.title
        assert not any(re.search(r"[$\\{*]|Answer:", span.text) for span in spans if span.kind == "text"), scene.title
        for example in re.findall(r"(?:[Ll]oad|then) “(.*?)”", scene.notes):
            assert example in CATALOGUE[scene.view].study.examples
        lab.press("PgDown")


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
