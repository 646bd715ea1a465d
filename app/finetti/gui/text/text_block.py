"""The one text layout: wrapped words and formulas, for the screen and for pages."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from PySide6.QtCore import QPointF
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QPainter,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextLine,
)

from finetti.gui.text.formula_lines import EM, Formula, Shape
from finetti.gui.theme import font, tint

NO_BREAK = "\N{NO-BREAK SPACE}"
_NEW_LINE = "\N{LINE SEPARATOR}"
# The formulas' typeface has smaller letters than the text's.
_FORMULA_SIZE = 1.16
# In multiples of the text's size. The middle of a line is this far above its baseline.
_MIDDLE, _CLEARANCE, _PARAGRAPH_GAP, _BLANK_LINE = 0.35, 0.18, 0.35, 0.4
_ITEM_INDENT = 1.7
# In pixels, on either side of a formula.
_PADDING = 1
_LEAST_ROOM = 4 * EM


@dataclass(frozen=True)
class Words:
    text: str
    bold: bool = False
    colour: str = ""


@dataclass(frozen=True)
class ItemMark(Words):
    """A bullet or a number. It opens a paragraph, whose lines all start to the right of it."""

    depth: int = 1


# A blank line is empty.
Paragraph = Sequence[Words | Formula]


@dataclass(frozen=True)
class _Line:
    text: QTextLine
    top: float
    baseline: float
    bottom: float
    # Each with its left edge.
    formulas: Sequence[tuple[Shape, float]]


class TextBlock:
    """The document styles and wraps the words. A formula is painted over a space that is widened to fit it.

    As an inline object it could be parted from the comma after it.
    """

    def __init__(
        self, paragraphs: Sequence[Paragraph], colour: str, width: float, size: int = 13, leading: float = 1.25
    ) -> None:
        self.width, self.height = width, 0.0
        self._colour, self._size, self._leading = colour, size, leading
        self._document = QTextDocument(undoRedoEnabled=False, useDesignMetrics=True, documentMargin=0)
        self._document.setDefaultFont(font(size))
        self._scale = _FORMULA_SIZE * size / EM
        # Each line of a formula and whether it is centred, by its position in the document.
        self._formulas: dict[int, tuple[Shape, bool]] = {}
        cursor = QTextCursor(self._document)
        for index, paragraph in enumerate(paragraphs):
            if index:
                cursor.insertBlock(QTextBlockFormat())
            for piece in _with_displays_apart(paragraph):
                if isinstance(piece, Formula):
                    self._insert(cursor, piece)
                elif isinstance(piece, ItemMark):
                    self._hang(cursor, piece)
                else:
                    cursor.insertText(piece.text.replace("\n", _NEW_LINE), _style(piece.bold, piece.colour))
        self._document.setTextWidth(width)
        self._lines = list(self._stacked_lines())

    def line_ends(self) -> list[float]:
        """The heights at which a page may break."""
        return [line.bottom for line in self._lines]

    def paint(self, painter: QPainter, left: float, top: float, part: tuple[float, float] | None = None) -> None:
        """All of it, or the lines that reach between two of its heights, from (left, top) down."""
        start, end = part or (0, math.inf)
        painter.setPen(tint(self._colour))
        for line in self._lines:
            if line.bottom > start and line.top < end:
                baseline = top - start + line.baseline
                line.text.draw(painter, QPointF(left, baseline - line.text.y() - line.text.ascent()))
                for formula, indent in line.formulas:
                    formula.paint(painter, QPointF(left + indent, baseline), self._scale)

    def _hang(self, cursor: QTextCursor, mark: ItemMark) -> None:
        indent, hanging = _ITEM_INDENT * self._size, QTextBlockFormat()
        hanging.setLeftMargin(mark.depth * indent)
        hanging.setTextIndent(-indent)
        cursor.setBlockFormat(hanging)
        cursor.insertText(mark.text, _style(False, ""))
        self._insert_space(cursor, max(indent - self._advance(mark.text), self._advance(NO_BREAK)))

    def _advance(self, text: str) -> float:
        return QFontMetricsF(font(self._size)).horizontalAdvance(text)

    def _insert_space(self, cursor: QTextCursor, width: float) -> None:
        style = QTextCharFormat()
        style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
        style.setFontLetterSpacing(width - self._advance(NO_BREAK))
        cursor.insertText(NO_BREAK, style)

    def _insert(self, cursor: QTextCursor, formula: Formula) -> None:
        # In the text, a comma or a full stop may have to fit after it.
        width = self.width - cursor.blockFormat().leftMargin()
        room = width - 3 * _PADDING - (0 if formula.display else self._size / 2)
        for index, line in enumerate(formula.lines(max(room / self._scale, _LEAST_ROOM))):
            if index:
                cursor.insertText(_NEW_LINE if formula.display else " ", _style(False, ""))
            self._formulas[cursor.position()] = line, formula.display
            self._insert_space(cursor, line.box.width() * self._scale + 2 * _PADDING)

    def _stacked_lines(self) -> Iterator[_Line]:
        block = self._document.begin()
        while block.isValid():
            # Asking for its size makes the document wrap it.
            self._document.documentLayout().blockBoundingRect(block)
            if self.height:
                self.height += self._size * (_PARAGRAPH_GAP if block.text() else _BLANK_LINE)
            if block.text():
                layout = block.layout()
                for index in range(layout.lineCount()):
                    yield self._add_line(layout.lineAt(index), block.position())
            block = block.next()

    def _add_line(self, text: QTextLine, paragraph_start: int) -> _Line:
        above, below = (self._size * (self._leading / 2 + side * _MIDDLE) for side in (1, -1))
        formulas = []
        for position in range(text.textStart(), text.textStart() + text.textLength()) if self._formulas else ():
            if paragraph_start + position in self._formulas:
                formula, display = self._formulas[paragraph_start + position]
                scale, clearance = self._scale, _CLEARANCE * self._size * (2 if display else 1)
                above = max(above, clearance - scale * formula.box.top())
                below = max(below, clearance + scale * formula.box.bottom())
                centred = (self.width - scale * formula.box.width()) / 2
                formulas.append((formula, centred if display else _left(text, position) + _PADDING))
        top, self.height = self.height, self.height + above + below
        return _Line(text, top, round(top + above), self.height, formulas)


def _with_displays_apart(paragraph: Paragraph) -> Iterator[Words | Formula]:
    after_display = False
    for index, piece in enumerate(paragraph):
        display = isinstance(piece, Formula) and piece.display
        if after_display and isinstance(piece, Words):
            piece = replace(piece, text=piece.text.lstrip(" .,;"))
            if not piece.text:
                continue
        if after_display or (display and index):
            yield Words("\n")
        yield piece
        after_display = display


def plain_block(text: str, colour: str, width: float, size: int = 13, bold: bool = False) -> TextBlock:
    return TextBlock([[Words(text, bold)]], colour, width, size)


@cache
def _style(bold: bool, colour: str) -> QTextCharFormat:
    style = QTextCharFormat()
    if bold:
        style.setFontWeight(QFont.Weight.DemiBold)
    if colour:
        style.setForeground(tint(colour))
    return style


def _left(line: QTextLine, position: int) -> float:
    """Of the character at `position`, whichever way its text runs."""
    return float(min(line.cursorToX(position, edge)[0] for edge in QTextLine.Edge))  # type: ignore[index]
