"""The verdict on one page, with its figure, its checks and the settings that gave it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from finetti.document.scene import Scene
from finetti.engine.workers import Workers
from finetti.files.atomic import replacing
from finetti.gui.export.jobs import Job, final_result
from finetti.gui.export.pdf import Pages, pdf_pages
from finetti.gui.text.text_block import plain_block
from finetti.gui.theme import LIGHT
from finetti.studies.data.report_text import sections
from finetti.studies.data.verdict import Evidence
from finetti.studies.study import Result

_FIGURE_HEIGHT = 480
_BODY_SIZES = (12, 11, 10, 9, 8, 7, 6)
_HEADING_GAP, _SECTION_GAP = 2, 9


def report_job(path: Path, scene: Scene, at_hand: Result | None = None) -> Job:
    """Of the whole column, from either data view and wherever the transport stands."""
    scene = replace(scene, view="data", step=None, zoom={})

    def job(workers: Workers) -> Iterator[float]:
        with replacing(path) as file:
            result = yield from final_result(scene, workers, at_hand, span=(0, 0.9))
            assert isinstance(result, Evidence)
            with pdf_pages(file, "Evidence report · Finetti") as pages:
                _write(pages, scene, result)
            workers.checkpoint()

    return job


def _write(pages: Pages, scene: Scene, result: Evidence) -> None:
    width = pages.width
    pages.text(plain_block(f"Evidence from {result.dataset.title}", LIGHT.ink, width, 18, bold=True), gap=8)
    pages.sentence(result.sentence(result.steps))
    pages.figure(scene, result, _FIGURE_HEIGHT)
    # The largest type at which the rest fits on the page.
    for size in _BODY_SIZES:
        blocks = [
            block
            for heading, text in sections(result).items()
            for block in (
                (plain_block(heading, LIGHT.ink, width, size, bold=True), _HEADING_GAP),
                (plain_block(text, LIGHT.ink, width, size), _SECTION_GAP),
            )
        ]
        if sum(block.height + gap for block, gap in blocks) <= pages.room:
            break
    for block, gap in blocks:
        pages.text(block, gap)
