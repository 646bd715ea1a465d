"""All scenes as one PDF: for each its title, figure, sentence, settings and notes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from finetti.document.notes import is_withheld
from finetti.document.scene import Scene
from finetti.document.student_copy import without_keys
from finetti.engine.workers import Workers
from finetti.files.atomic import replacing
from finetti.gui.export.every_scene import Computed, check_document, computed_scene
from finetti.gui.export.jobs import Job
from finetti.gui.export.pdf import FIGURE_SHAPE, SECTION_GAP, SENTENCE_HEIGHT, Pages, pdf_pages
from finetti.gui.export.picture import shown_step
from finetti.gui.export.settings_line import settings_line
from finetti.gui.text.formulas import typeset_all
from finetti.gui.text.printed_notes import printed_notes
from finetti.gui.text.sentence import sentence_height
from finetti.gui.text.text_block import TextBlock, plain_block
from finetti.gui.text.titles import title_block, title_spans
from finetti.gui.theme import LIGHT

_GAP = 10
_LOWEST_FIGURE = 300


def handout_job(path: Path, scenes: Sequence[Scene], title: str, *, answers: bool = True) -> Job:
    check_document(path, scenes, "a handout")
    scenes = [_with_answers(scene) if answers else without_keys(scene) for scene in scenes]

    def job(workers: Workers) -> Iterator[float]:
        with replacing(path) as file, pdf_pages(file, title) as pages:
            waiting: _Section | None = None
            for index in range(len(scenes)):
                computed = yield from computed_scene(scenes, index, workers)
                section = _Section(index + 1, computed, pages.width, workers)
                shared = waiting is not None and waiting.share_page_with(section, pages)
                if waiting:
                    waiting.write(pages, on_new_page=shared)
                waiting = None if shared else section
                if shared or index + 1 == len(scenes):
                    section.write(pages)
                yield (index + 1) / len(scenes)

    return job


def _with_answers(scene: Scene) -> Scene:
    """A student's copy has none to print, and hides what it did."""
    return scene if is_withheld(scene.notes) else replace(scene, still_hidden="")


class _Section:
    def __init__(self, number: int, computed: Computed, width: int, workers: Workers) -> None:
        self._scene, self._result = scene, result = computed.scene, computed.pictured
        step, formulas = shown_step(scene, result), typeset_all(title_spans(scene.heading), workers.checkpoint)
        self._title = title_block(f"{number}. {scene.heading}", formulas, LIGHT.ink, width, 20)
        self.has_figure = not scene.text_only and scene.hidden != "figure"
        self._sentence = result.sentence(step) if self.has_figure else ""
        self._texts: list[TextBlock] = []
        if not scene.text_only:
            self._texts.append(plain_block(settings_line(scene, result, step), LIGHT.muted, width, 10))
        if computed.difference:
            self._texts.append(plain_block(computed.difference, LIGHT.muted, width))
        if scene.notes:
            self._texts.append(printed_notes(scene.notes, computed.for_notes, LIGHT.ink, width, workers.checkpoint))
        self.text_height = sum(block.height + _GAP for block in (self._title, *self._texts))
        self.text_height += sentence_height(self._sentence, SENTENCE_HEIGHT) if self.has_figure else 0
        self._figure_height = round(width / FIGURE_SHAPE) if self.has_figure else 0

    def share_page_with(self, following: "_Section", pages: Pages) -> bool:
        """Whether both fit once their figures are a little lower, which they then are."""
        height = int((pages.height - SECTION_GAP - self.text_height - following.text_height) / 2) - 1
        shares = self.has_figure and following.has_figure and height >= _LOWEST_FIGURE
        if shares:
            self._figure_height = following._figure_height = min(height, self._figure_height)
        return shares

    def write(self, pages: Pages, *, on_new_page: bool = False) -> None:
        pages.start_section(pages.height if on_new_page else self.text_height + self._figure_height)
        pages.text(self._title, _GAP)
        if self.has_figure:
            pages.figure(self._scene, self._result, self._figure_height, gap=0)
            pages.sentence(self._sentence, gap=0)
        for block in self._texts:
            pages.text(block, _GAP)
