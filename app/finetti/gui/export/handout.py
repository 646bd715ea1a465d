"""All scenes as one PDF: for each its title, figure, sentence, settings and notes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from finetti.core.errors import BadInput
from finetti.core.wording import quoted
from finetti.document.notes import is_withheld
from finetti.document.questions import check_question, difference_from_picture, question_scene
from finetti.document.scene import Scene
from finetti.document.student_copy import without_keys
from finetti.engine.workers import Workers
from finetti.files.atomic import replacing
from finetti.gui.export.jobs import Job, final_result, pictured_result
from finetti.gui.export.pdf import Pages, pdf_pages
from finetti.gui.export.picture import shown_step
from finetti.gui.text.printed_notes import printed_notes
from finetti.gui.text.text_block import plain_block
from finetti.gui.theme import LIGHT
from finetti.gui.views.view import view_named
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.study import Result

_LONGEST_SETTING = 60


def handout_job(path: Path, scenes: Sequence[Scene], title: str, *, answers: bool = True) -> Job:
    if path.suffix.lower() != ".pdf":
        raise BadInput(f"Cannot export to {path}: the name of a handout must end in .pdf.")
    if not scenes:
        raise BadInput("A handout needs at least one scene. Add a scene first.")
    scenes = [_with_answers(scene) if answers else without_keys(scene) for scene in scenes]

    def job(workers: Workers) -> Iterator[float]:
        with replacing(path) as file, pdf_pages(file, title) as pages:
            for index, scene in enumerate(scenes):
                try:
                    span = index / len(scenes), (index + 0.5) / len(scenes)
                    result = yield from pictured_result(scene, workers, span=span)
                    asked = question_scene(scene)
                    check_question(scene, asked)
                    at_hand = result if asked.view == scene.view else None
                    for_notes = yield from final_result(asked, workers, at_hand, span=(span[1], span[1]))
                except BadInput as error:
                    raise BadInput(f"Scene {index + 1}, {quoted(scene.heading)}: {error}") from error
                if index:
                    pages.new_page()
                _write_picture(pages, index + 1, scene, result)
                if difference := difference_from_picture(scene, asked):
                    pages.text(plain_block(difference, LIGHT.muted, pages.width))
                if scene.notes:
                    pages.text(printed_notes(scene.notes, for_notes, LIGHT.ink, pages.width, workers.checkpoint))
                yield (index + 1) / len(scenes)

    return job


def _with_answers(scene: Scene) -> Scene:
    """A student's copy has none to print, and hides what it did."""
    return scene if is_withheld(scene.notes) else replace(scene, still_hidden="")


def _write_picture(pages: Pages, number: int, scene: Scene, result: Result) -> None:
    if scene.step is None and not view_named(scene.view).autoplay:
        # As the window shows it.
        scene = replace(scene, step=0)
    step = shown_step(scene, result)
    pages.text(plain_block(f"{number}. {scene.heading}", LIGHT.ink, pages.width, 20, bold=True), gap=12)
    if scene.text_only or scene.hidden == "figure":
        return
    pages.figure(scene, result, gap=0)
    pages.sentence(result.sentence(step), gap=2)
    pages.text(plain_block(_settings_line(scene, result, step), LIGHT.muted, pages.width, 10), gap=22)


def _settings_line(scene: Scene, result: Result, step: int) -> str:
    """What a reader would set to get the same picture."""
    entry, settings = CATALOGUE[scene.view], result.settings
    parts = [f"{entry.section} › {entry.title}", *([result.step_label(step)] if result.steps else [])]
    for parameter in settings:
        text = parameter.text(settings[parameter])
        shown = parameter.place != "figure" and settings.shows(parameter)
        if shown and 0 < len(text) <= _LONGEST_SETTING:
            parts.append(f"{parameter.name} = {text}")
    return "  ·  ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts)
