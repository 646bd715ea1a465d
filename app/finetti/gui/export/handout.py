"""All scenes as one PDF: for each its title, figure, sentence, settings and notes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from finetti.core.errors import BadInput
from finetti.core.wording import quoted
from finetti.document.scene import Scene
from finetti.engine.workers import Workers
from finetti.files.atomic import replacing
from finetti.gui.export.jobs import Job, final_result
from finetti.gui.export.pdf import Pages, pdf_pages
from finetti.gui.export.picture import shown_step
from finetti.gui.text.printed_notes import printed_notes
from finetti.gui.text.text_block import plain_block
from finetti.gui.theme import LIGHT
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.study import Result

_LONGEST_SETTING = 60


def handout_job(path: Path, scenes: Sequence[Scene], title: str) -> Job:
    if path.suffix.lower() != ".pdf":
        raise BadInput(f"Cannot export to {path}: the name of a handout must end in .pdf.")
    if not scenes:
        raise BadInput("A handout needs at least one scene. Add a scene first.")

    def job(workers: Workers) -> Iterator[float]:
        with replacing(path) as file, pdf_pages(file, title) as pages:
            for index, scene in enumerate(scenes):
                try:
                    span = index / len(scenes), (index + 0.5) / len(scenes)
                    result = yield from final_result(scene, workers, span=span)
                except BadInput as error:
                    raise BadInput(f"Scene {index + 1}, {quoted(scene.heading)}: {error}") from error
                if index:
                    pages.new_page()
                _write_scene(pages, index + 1, scene, result, workers)
                yield (index + 1) / len(scenes)

    return job


def _write_scene(pages: Pages, number: int, scene: Scene, result: Result, workers: Workers) -> None:
    step = shown_step(scene, result)
    pages.text(plain_block(f"{number}. {scene.heading}", LIGHT.ink, pages.width, 20, bold=True), gap=12)
    pages.figure(scene, result, gap=0)
    pages.sentence(result.sentence(step), gap=2)
    pages.text(plain_block(_recipe(scene, result, step), LIGHT.muted, pages.width, 10), gap=22)
    if scene.notes:
        pages.text(printed_notes(scene.notes, result, LIGHT.ink, pages.width, workers.checkpoint))


def _recipe(scene: Scene, result: Result, step: int) -> str:
    """What a reader would set to get the same picture."""
    entry, settings = CATALOGUE[scene.view], result.settings
    parts = [f"{entry.section} › {entry.title}", *([result.step_label(step)] if result.steps else [])]
    for parameter in settings:
        text = parameter.text(settings[parameter])
        shown = parameter.place != "figure" and (parameter.shown_when is None or parameter.shown_when(settings))
        if shown and 0 < len(text) <= _LONGEST_SETTING:
            parts.append(f"{parameter.name} = {text}")
    return "  ·  ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts)
