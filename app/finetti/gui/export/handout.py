"""All scenes as one PDF: for each its title, figure, sentence, settings and notes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from finetti.document.notes import is_withheld
from finetti.document.scene import Scene
from finetti.document.student_copy import without_keys
from finetti.engine.workers import Workers
from finetti.files.atomic import replacing
from finetti.gui.export.every_scene import check_document, computed_scene
from finetti.gui.export.jobs import Job
from finetti.gui.export.pdf import Pages, pdf_pages
from finetti.gui.export.picture import shown_step
from finetti.gui.export.settings_line import settings_line
from finetti.gui.text.printed_notes import printed_notes
from finetti.gui.text.text_block import plain_block
from finetti.gui.theme import LIGHT
from finetti.studies.study import Result


def handout_job(path: Path, scenes: Sequence[Scene], title: str, *, answers: bool = True) -> Job:
    check_document(path, scenes, "a handout")
    scenes = [_with_answers(scene) if answers else without_keys(scene) for scene in scenes]

    def job(workers: Workers) -> Iterator[float]:
        with replacing(path) as file, pdf_pages(file, title) as pages:
            for index in range(len(scenes)):
                computed = yield from computed_scene(scenes, index, workers)
                if index:
                    pages.new_page()
                _write_picture(pages, index + 1, computed.scene, computed.pictured)
                if computed.difference:
                    pages.text(plain_block(computed.difference, LIGHT.muted, pages.width))
                if notes := computed.scene.notes:
                    pages.text(printed_notes(notes, computed.for_notes, LIGHT.ink, pages.width, workers.checkpoint))
                yield (index + 1) / len(scenes)

    return job


def _with_answers(scene: Scene) -> Scene:
    """A student's copy has none to print, and hides what it did."""
    return scene if is_withheld(scene.notes) else replace(scene, still_hidden="")


def _write_picture(pages: Pages, number: int, scene: Scene, result: Result) -> None:
    step = shown_step(scene, result)
    pages.text(plain_block(f"{number}. {scene.heading}", LIGHT.ink, pages.width, 20, bold=True), gap=12)
    if scene.text_only:
        return
    if scene.hidden != "figure":
        pages.figure(scene, result, gap=0)
        pages.sentence(result.sentence(step), gap=2)
    pages.text(plain_block(settings_line(scene, result, step), LIGHT.muted, pages.width, 10), gap=22)
