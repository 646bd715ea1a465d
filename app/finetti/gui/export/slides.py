"""All scenes as 16:9 slides, with a page for each thing that a click brings up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from finetti.document.marking import live_texts
from finetti.document.notes import Block, has_question, live_names, read_notes, spans_in
from finetti.document.scene import Scene
from finetti.document.stops import stops_of
from finetti.engine.workers import Workers
from finetti.files.atomic import replacing
from finetti.gui.export.every_scene import Computed, check_document, computed_scene
from finetti.gui.export.formats import Options
from finetti.gui.export.jobs import Job
from finetti.gui.export.pdf import pdf_painter
from finetti.gui.export.picture import Picture
from finetti.gui.projector.text_layout import Screen, paragraphs_of, screens
from finetti.gui.projector.text_on_slide import fits_over_picture, paint_screen
from finetti.gui.text.formulas import typeset_all
from finetti.gui.text.notes_text import Substitutions
from finetti.gui.text.text_block import TextBlock
from finetti.gui.text.titles import title_block, title_spans
from finetti.gui.theme import DARK, LIGHT, font, tint

_PAGE = (1280, 720)
_MARGIN, _TOP, _BOTTOM, _GAP = 44, 26, 686, 14
_TITLE_SIZES, _TEXT_TITLE_SIZES, _LONE_TITLE_SIZES = (32, 26, 20, 16), (44, 36, 28, 20), (60, 48, 36, 24)
_ALONE_SIZES, _ABOVE_SIZES, _BESIDE_SIZES = (32, 30, 28, 26, 24), (22, 20), (22, 21, 20, 19, 18)
_TEXT_MARGIN, _TEXT_TOP, _COLUMN_WIDTH, _TALLEST_BAND = 104, 64, 340, 150
# Pixels of the page to a unit of the figure.
_FIGURE_SCALE = 1.1
_FIGURE_MARGIN = 26


@dataclass(frozen=True)
class _Page:
    screen: int = 0
    step: int = 0
    # None is all of them.
    plots: int | None = None


def slides_job(path: Path, scenes: Sequence[Scene], title: str, options: Options) -> Job:
    check_document(path, scenes, "a set of slides")

    def job(workers: Workers) -> Iterator[float]:
        with replacing(path) as file, pdf_painter(file, _PAGE, title) as (painter, turn):
            for index in range(len(scenes)):
                slide = _Slide((yield from computed_scene(scenes, index, workers)), options, workers)
                pages = slide.pages()
                for count, page in enumerate(pages):
                    if index or count:
                        turn()
                    slide.paint(painter, page)
                    slide.paint_footer(painter, title, f"{index + 1} / {len(scenes)}")
                    yield (index + 0.5 + 0.5 * (count + 1) / len(pages)) / len(scenes)

    return job


def _public_blocks(notes: str) -> list[Block]:
    """A question's own key is in none of its lines, but its working is in the folds beside it."""
    secret = ("Answer", "Solution", "Derivation") if has_question(notes) else ("Answer", "Solution")
    return [replace(block, replies=()) for block in read_notes(notes) if block.title not in secret]


class _Slide:
    def __init__(self, computed: Computed, options: Options, workers: Workers) -> None:
        self._scene = scene = computed.scene
        self._theme, self._difference = DARK if options.dark else LIGHT, computed.difference
        self._builds_up = scene.one_at_a_time and not (scene.only_plot or options.plot)
        blocks = _public_blocks(scene.notes)
        paragraphs = paragraphs_of(blocks)
        self._alone = scene.text_only or scene.hidden == "figure"
        self._left, self._top = (_TEXT_MARGIN, _TEXT_TOP) if self._alone else (_MARGIN, _TOP)
        width = _PAGE[0] - 2 * self._left
        self._title = self._fitted_title(width, workers, has_text=bool(paragraphs))
        if not paragraphs and self._alone:
            self._top = round(0.45 * (_PAGE[1] - self._title.height))
        top = self._top + self._title.height + (3 * _GAP if self._alone else _GAP)
        above = fits_over_picture(paragraphs, pinned=scene.pin is not None)
        sizes: Sequence[int]
        if self._alone:
            self._text, sizes = QRectF(self._left, top, width, _BOTTOM - top), _ALONE_SIZES
        elif above:
            self._text, sizes = QRectF(self._left, top, width, _TALLEST_BAND), _ABOVE_SIZES
        else:
            self._text, sizes = QRectF(self._left, top + _GAP, _COLUMN_WIDTH, _BOTTOM - top - _GAP), _BESIDE_SIZES
        live = live_texts(live_names(blocks), computed.for_notes)
        self._screens: list[Screen] = screens(
            paragraphs,
            Substitutions(typeset_all(spans_in(blocks), workers.checkpoint), live),
            self._theme.ink,
            (self._text.width(), self._text.height()),
            sizes,
            one_at_a_time=scene.text_only and scene.one_at_a_time,
        )
        text_height = max((screen.page[-1].bottom for screen in self._screens if screen.page), default=0)
        self._corner = (_FIGURE_MARGIN, round(top + text_height)) if above else (round(self._text.right()), round(top))
        self._picture = None if self._alone else self._drawn(computed, options)

    def pages(self) -> list[_Page]:
        """In the order of the clicks: plots, the stops, and the rest of the text."""
        scene, picture = self._scene, self._picture
        if picture is None:
            return [_Page(screen) for screen in range(len(self._screens))]
        stops = stops_of(scene, picture.steps)
        steps = [min(scene.step or 0, picture.steps), *stops] if stops else [picture.step]
        plots = len(picture.figure.plot_names) if self._builds_up else 1
        return [
            *(_Page(0, steps[0], count) for count in range(1, plots)),
            *(_Page(0, step) for step in steps),
            *(_Page(screen, steps[-1]) for screen in range(1, len(self._screens))),
        ]

    def paint(self, painter: QPainter, page: _Page) -> None:
        painter.fillRect(QRectF(0, 0, *_PAGE), tint(self._theme.paper))
        self._title.paint(painter, self._left, self._top)
        if self._alone and self._title.height:
            painter.fillRect(QRectF(self._left, self._top + self._title.height + _GAP, 80, 5), tint(self._theme.f))
        paint_screen(painter, self._screens[page.screen], self._text.topLeft(), self._theme)
        if self._picture:
            self._picture.show_first(page.plots)
            self._picture.move_to(page.step)
            painter.save()
            painter.translate(*self._corner)
            self._picture.paint(painter)
            painter.restore()

    def paint_footer(self, painter: QPainter, title: str, number: str) -> None:
        painter.setFont(font(13))
        painter.setPen(tint(self._theme.muted))
        metrics, right, baseline = painter.fontMetrics(), _PAGE[0] - _MARGIN, _BOTTOM + 20
        words = self._difference if self._difference and self._picture else title
        painter.drawText(_MARGIN, baseline, metrics.elidedText(words, Qt.TextElideMode.ElideRight, right - 140))
        painter.drawText(right - metrics.horizontalAdvance(number), baseline, number)

    def _fitted_title(self, width: float, workers: Workers, *, has_text: bool) -> TextBlock:
        sizes, tallest = (_TEXT_TITLE_SIZES, 120) if has_text else (_LONE_TITLE_SIZES, 360)
        if not self._alone:
            sizes, tallest = _TITLE_SIZES, 70
        words = self._scene.title if self._scene.text_only else self._scene.heading
        formulas = typeset_all(title_spans(words), workers.checkpoint)
        blocks = [title_block(words, formulas, self._theme.ink, width, size) for size in sizes]
        return next((block for block in blocks if block.height <= tallest), blocks[-1])

    def _drawn(self, computed: Computed, options: Options) -> Picture:
        size = _PAGE[0] - _FIGURE_MARGIN - self._corner[0], _BOTTOM - self._corner[1]
        return Picture(
            self._scene, computed.pictured, size, replace(options, caption=True), _FIGURE_SCALE, self._scene.only_plot
        )
