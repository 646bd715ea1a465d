"""PDF files, with vector marks and embedded fonts. One unit is a pixel at 96 to the inch."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from PySide6.QtCore import QBuffer, QIODevice, QLocale, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from finetti.document.scene import Scene
from finetti.gui.export.formats import Options, Size
from finetti.gui.export.picture import Picture
from finetti.gui.text.sentence import paint_sentence, sentence_height
from finetti.gui.text.text_block import TextBlock
from finetti.gui.theme import LIGHT, font, tint
from finetti.studies.study import Result

_A4, _LETTER = (794, 1123), (816, 1056)
_MARGIN = 56
_FOOTER = 24
SENTENCE_HEIGHT = 46
SECTION_GAP = 16
FIGURE_SHAPE = 1.6


@contextmanager
def pdf_painter(file: BinaryIO, size: Size, title: str) -> Iterator[tuple[QPainter, Callable[[], object]]]:
    """A painter on the first page, and what turns to the next."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Finetti")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QSizeF(*size) / 96, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        yield painter, writer.newPage
    file.write(buffer.data().data())


@contextmanager
def pdf_pages(file: BinaryIO, title: str) -> Iterator["Pages"]:
    """A document on the paper that is usual where the user is."""
    paper = _LETTER if QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem else _A4
    with pdf_painter(file, paper, title) as (painter, turn):
        yield Pages(painter, turn, paper, title)


class Pages:
    """Text and figures, one under another, going on to a new page when one is full."""

    def __init__(self, painter: QPainter, turn: Callable[[], object], paper: Size, title: str) -> None:
        self.painter, self._turn, self._title = painter, turn, title
        self.left, self.width = _MARGIN, paper[0] - 2 * _MARGIN
        self.top: float = _MARGIN
        self._bottom = paper[1] - _MARGIN - _FOOTER
        self.height = self.room
        self._number = 1
        self._write_footer()

    @property
    def room(self) -> float:
        """The height that is left on this page."""
        return self._bottom - self.top

    def new_page(self) -> None:
        self._turn()
        self.top = _MARGIN
        self._number += 1
        self._write_footer()

    def start_section(self, height: float) -> None:
        """Under the one before, if the whole of it fits there."""
        if self.top > _MARGIN:
            self.top += SECTION_GAP
            if height > self.room:
                self.new_page()

    def text(self, block: TextBlock, gap: float = 10) -> None:
        start = end = 0.0
        for line_end in block.line_ends():
            if line_end - start > self.room:
                if end > start:
                    block.paint(self.painter, self.left, self.top, (start, end))
                self.new_page()
                start = end
            end = max(end, line_end)
        block.paint(self.painter, self.left, self.top, (start, end))
        self.top += end - start + gap

    def sentence(self, text: str, gap: float = 10) -> None:
        """A view's sentence, styled as in the window."""
        height = sentence_height(text, SENTENCE_HEIGHT)
        if self.room < height:
            self.new_page()
        paint_sentence(self.painter, text, QRectF(self.left, self.top, self.width, height), LIGHT, 13)
        self.top += height + gap

    def figure(self, scene: Scene, result: Result, height: int | None = None, gap: float = 10) -> None:
        """Across the page. Its labels keep their size whatever the height."""
        usual = round(self.width / FIGURE_SHAPE)
        height = height or usual
        if height > self.room:
            self.new_page()
        picture = Picture(scene, result, (self.width, height), Options(text_scale=max(1, usual / height)))
        self.painter.save()
        self.painter.translate(self.left, self.top)
        picture.paint(self.painter)
        self.painter.restore()
        self.top += height + gap

    def _write_footer(self) -> None:
        painter, baseline = self.painter, self._bottom + _FOOTER + 10
        painter.setFont(font(10))
        painter.setPen(tint(LIGHT.muted))
        metrics, number = painter.fontMetrics(), str(self._number)
        painter.drawText(
            self.left, baseline, metrics.elidedText(self._title, Qt.TextElideMode.ElideRight, self.width - 40)
        )
        painter.drawText(self.left + self.width - metrics.horizontalAdvance(number), baseline, number)
