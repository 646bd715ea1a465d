"""Wrapped text that can be broken over pages."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QTextDocument, QTextLine

from finetti.gui.theme import font, tint


@dataclass(frozen=True)
class _Line:
    line: QTextLine
    # Of its paragraph.
    origin: QPointF

    @property
    def bottom(self) -> float:
        return self.origin.y() + self.line.rect().bottom()


class TextBlock:
    def __init__(self, document: QTextDocument, width: float, colour: str) -> None:
        document.setDocumentMargin(0)
        document.setUseDesignMetrics(True)
        document.setTextWidth(width)
        self._document, self._colour = document, colour
        self.height = document.size().height()
        self._lines = list(self._laid_out())

    def _laid_out(self) -> Iterator[_Line]:
        block = self._document.begin()
        while block.isValid():
            layout = block.layout()
            for index in range(layout.lineCount()):
                yield _Line(layout.lineAt(index), layout.position())
            block = block.next()

    def line_ends(self) -> list[float]:
        """The heights at which a page may break."""
        return [line.bottom for line in self._lines]

    def paint(self, painter: QPainter, left: float, top: float, part: tuple[float, float] | None = None) -> None:
        """All of it, or the lines between two of its `line_ends`, from (left, top) down."""
        start, end = part or (0, math.inf)
        painter.setPen(tint(self._colour))
        for line in self._lines:
            if start < line.bottom <= end:
                line.line.draw(painter, line.origin + QPointF(left, top - start))


def plain_block(text: str, colour: str, width: float, size: int = 13, bold: bool = False) -> TextBlock:
    document = QTextDocument()
    document.setDefaultFont(font(size, bold))
    document.setPlainText(text)
    return TextBlock(document, width, colour)
