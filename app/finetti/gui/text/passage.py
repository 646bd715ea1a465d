"""Wrapped lines of text and formulas. Plain QPainter, so it serves the screen and, on any thread, a page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QPainter, QTextCharFormat, QTextLayout, QTextLine, QTextOption

from finetti.document.notes import Line, Span
from finetti.gui.plot.labels import text_width
from finetti.gui.text.formulas import EM, Formula, Formulas
from finetti.gui.theme import font, tint

# The formulas' typeface has smaller letters than the text's.
_FORMULA_SIZE = 1.16
# In multiples of the text's size.
_ASCENT, _DESCENT, _CLEARANCE, _PARAGRAPH_GAP, _BLANK_LINE = 1.07, 0.38, 0.18, 0.35, 0.4
# Holds a formula's place in the text, widened to fit it.
_GAP = "\N{NO-BREAK SPACE}"


@dataclass(frozen=True)
class Substitutions:
    """What stands in for the notes' formulas and {names}. A formula that is not here yet leaves a gap."""

    formulas: Formulas = field(default_factory=dict)
    live: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Row:
    top: float
    baseline: float
    bottom: float
    text: QTextLine | None
    # Each formula, with its left edge and its scale.
    formulas: Sequence[tuple[Formula, float, float]]


class Passage:
    def __init__(
        self, lines: Sequence[Line], filling: Substitutions, colour: str, width: float, size: int = 13
    ) -> None:
        self._filling, self._colour, self.width, self._size = filling, colour, width, size
        self._rows: list[_Row] = []
        # A QTextLine lives only as long as its layout.
        self._layouts: list[QTextLayout] = []
        self.height = 0.0
        for line in lines:
            self.height += size * (_PARAGRAPH_GAP if line else _BLANK_LINE) * bool(self._rows)
            if line and line[0].kind == "display" and (formula := filling.formulas.get(line[0])):
                scale = self._scale(formula)
                self._add_row(None, [(formula, (self.width - scale * formula.box.width()) / 2, scale)])
            elif line:
                self._add_paragraph(line)

    def line_ends(self) -> Iterator[float]:
        """The heights at which a page may break."""
        return (row.bottom for row in self._rows)

    def paint(self, painter: QPainter, left: float, top: float, part: tuple[float, float] | None = None) -> None:
        """All of it, or the lines that end between two of its heights, from (left, top) down."""
        start, end = part or (0, self.height)
        self._paint_rows(painter, QPointF(left, top - start), [r for r in self._rows if start < r.bottom <= end])

    def paint_visible(self, painter: QPainter, start: float, end: float) -> None:
        self._paint_rows(painter, QPointF(), [row for row in self._rows if row.bottom > start and row.top < end])

    def _paint_rows(self, painter: QPainter, corner: QPointF, rows: Sequence[_Row]) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colour := tint(self._colour))
        for row in rows:
            if row.text:
                row.text.draw(painter, corner + QPointF(0, row.baseline - row.text.ascent()))
            for formula, left, scale in row.formulas:
                painter.save()
                painter.translate(corner + QPointF(left - scale * formula.box.left(), row.baseline))
                painter.scale(scale, scale)
                for outline in formula.outlines:
                    painter.fillPath(outline, colour)
                painter.restore()

    def _scale(self, formula: Formula) -> float:
        return min(_FORMULA_SIZE * self._size / EM, (self.width - 3) / max(formula.box.width(), 1))

    def _add_paragraph(self, line: Line) -> None:
        pieces, formats, placed, position = [], [], {}, 0
        for span in line:
            text, style = self._styled(span)
            # Qt counts UTF-16 units.
            length = len(text.encode("utf-16-le", "replace")) // 2
            if style:
                styled = QTextLayout.FormatRange()
                styled.start, styled.length, styled.format = position, length, style
                formats.append(styled)
            if formula := self._filling.formulas.get(span):
                placed[position] = formula
            pieces.append(text)
            position += length
        layout, option = QTextLayout("".join(pieces), font(self._size)), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        layout.setTextOption(option)
        layout.setFormats(formats)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        while (row := layout.createLine()).isValid():
            row.setLineWidth(self.width)
        layout.endLayout()
        self._layouts.append(layout)
        for row in map(layout.lineAt, range(layout.lineCount())):
            own = range(row.textStart(), row.textStart() + row.textLength())
            self._add_row(row, [(f, _left(row, at) + 1, self._scale(f)) for at, f in placed.items() if at in own])

    def _styled(self, span: Span) -> tuple[str, QTextCharFormat | None]:
        style = QTextCharFormat()
        if span.kind == "text":
            return span.text.replace(" = ", f"{_GAP}={_GAP}"), None
        if span.kind == "live":
            return self._filling.live.get(span.text, f"{{{span.text}}}"), None
        if span.kind == "bold":
            style.setFontWeight(QFont.Weight.DemiBold)
            return span.text, style
        formula = self._filling.formulas.get(span)
        if formula is None and span in self._filling.formulas:
            return f"${span.text}$", None
        width = formula.box.width() * self._scale(formula) + 2 if formula else min(3 * len(span.text), self.width / 2)
        style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
        style.setFontLetterSpacing(width - text_width(_GAP, self._size))
        return _GAP, style

    def _add_row(self, text: QTextLine | None, formulas: Sequence[tuple[Formula, float, float]]) -> None:
        clearance = _CLEARANCE * self._size * (1 if text else 2)
        above = max([_ASCENT * self._size, *(clearance - scale * f.box.top() for f, _, scale in formulas)])
        below = max([_DESCENT * self._size, *(clearance + scale * f.box.bottom() for f, _, scale in formulas)])
        top, baseline = self.height, round(self.height + above)
        self.height = baseline + round(below)
        self._rows.append(_Row(top, baseline, self.height, text, formulas))


def _left(row: QTextLine, position: int) -> float:
    """Of the character at `position`, whichever way its text runs."""
    return float(min(row.cursorToX(position, edge)[0] for edge in QTextLine.Edge))  # type: ignore[index]
