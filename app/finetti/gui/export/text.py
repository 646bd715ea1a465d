"""Wrapped text for captions and pages."""

from collections.abc import Iterator

from PySide6.QtCore import QRectF
from PySide6.QtGui import QAbstractTextDocumentLayout, QPainter, QPalette, QTextDocument

from finetti.gui.theme import Theme, font, tint


class TextBlock:
    def __init__(self, document: QTextDocument, width: float, colour: str) -> None:
        document.setDocumentMargin(0)
        document.setUseDesignMetrics(True)
        document.setTextWidth(width)
        self._document, self._colour = document, colour
        self.height = document.size().height()

    def line_ends(self) -> Iterator[float]:
        """The heights at which a page may break."""
        block = self._document.begin()
        while block.isValid():
            top = self._document.documentLayout().blockBoundingRect(block).top()
            layout = block.layout()
            for index in range(layout.lineCount()):
                yield top + layout.lineAt(index).rect().bottom()
            block = block.next()

    def paint(self, painter: QPainter, left: float, top: float, part: tuple[float, float] | None = None) -> None:
        """All of it, or the lines between two of its heights, from (left, top) down."""
        start, end = part or (0, self.height)
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette.setColor(QPalette.ColorRole.Text, tint(self._colour))
        # Lines that touch the clip are drawn whole, so it stops just short of the neighbours.
        context.clip = QRectF(0, start + 2, self._document.textWidth(), end - start - 4)
        painter.save()
        painter.translate(left, top - start)
        self._document.documentLayout().draw(painter, context)
        painter.restore()


def plain_block(text: str, colour: str, width: float, size: int = 13, bold: bool = False) -> TextBlock:
    document = QTextDocument()
    document.setDefaultFont(font(size, bold))
    document.setPlainText(text)
    return TextBlock(document, width, colour)


def sentence_block(sentence: str, theme: Theme, width: float, size: int = 13) -> TextBlock:
    return plain_block(sentence, theme.ink, width, size)
