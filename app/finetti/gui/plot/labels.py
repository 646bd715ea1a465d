"""Text in a plot."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QTextLayout, QTextLine

from finetti.gui.plot import strokes
from finetti.gui.plot.frame import Frame, Point
from finetti.gui.plot.hidden_numbers import as_written
from finetti.gui.theme import Theme, font, tint
from finetti.maths.arrays import Floats

# Where a label's box sits relative to its point, as fractions of its own size.
SIDES = {
    "centre": (-0.5, -0.5),
    "above": (-0.5, -1.0),
    "below": (-0.5, 0.0),
    "left": (-1.0, -0.5),
    "right": (0.0, -0.5),
    "above left": (-1.0, -1.0),
    "above right": (0.0, -1.0),
    "below left": (-1.0, 0.0),
    "below right": (0.0, 0.0),
}
_PAD = 2


def text_width(text: str, size: int = 13, bold: bool = False) -> float:
    return _advance(as_written(text), size, bold)


@lru_cache(maxsize=4096)
def _advance(text: str, size: int, bold: bool) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(text)


def line_height(size: int) -> float:
    return round(size * 1.32)


def write(painter: QPainter, left: float, middle: float, text: str, size: int = 13, bold: bool = False) -> None:
    """One line of plain text with the painter's pen, its capitals centred on the height `middle`."""
    _, line, ascent = _shaped(as_written(text), size, bold)
    line.draw(painter, QPointF(left, middle + 0.364 * size - ascent))


@lru_cache(maxsize=1024)
def _shaped(text: str, size: int, bold: bool) -> tuple[QTextLayout, QTextLine, float]:
    """Finding the glyphs takes longer than painting them. The line lives only as long as its layout."""
    layout = QTextLayout(" ".join(text.splitlines()), font(size, bold))
    layout.setCacheEnabled(True)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    return layout, line, line.ascent()


def fitted(text: str, room: float, size: int, smallest: int = 11, *, bold: bool = False) -> tuple[str, int]:
    """Text that is too wide gets smaller, and then shorter."""
    while size > smallest and text_width(text, size, bold) > room:
        size -= 1
    if text_width(text, size, bold) > room:
        text = QFontMetricsF(font(size, bold)).elidedText(text, Qt.TextElideMode.ElideRight, room)
    return text, size


def write_centred(painter: QPainter, text: str, x: float, middle: float, room: float, size: int) -> None:
    text, size = fitted(text, room, size)
    if text:
        write(painter, x - text_width(text, size) / 2, middle, text, size)


@dataclass
class Series:
    """Points that labels keep clear of and hovering snaps to."""

    x: Floats
    y: Floats
    name: str
    joined: bool
    _pixels: tuple[Floats, Floats] | None = None

    def pixels(self, frame: Frame) -> tuple[Floats, Floats]:
        """Found once, since a figure's frames never change and a series can be long."""
        if self._pixels is None:
            px, py = frame.px(self.x), frame.py(self.y)
            self._pixels = strokes.thinned(px, py) if self.joined else (px, py)
        return self._pixels


@dataclass(frozen=True)
class Label:
    # Each line's text and colour.
    lines: Sequence[tuple[str, str]]
    size: int = 13
    bold: bool = False
    # The pixels it may attach to and the sides it may take, both best first.
    spots: Sequence[Point] = ()
    sides: Sequence[str] = ("centre",)
    # A fixed label goes exactly where it is put, with no backing.
    fixed: bool = False

    @property
    def extent(self) -> tuple[float, float]:
        width = max(text_width(text, self.size, self.bold) for text, _ in self.lines)
        return width + 2 * _PAD, len(self.lines) * line_height(self.size)

    def paint(self, painter: QPainter, box: QRectF, theme: Theme, backed: bool) -> None:
        if backed:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint(theme.paper, 0.8))
            painter.drawRoundedRect(box, 3, 3)
        alignment = -SIDES[self.sides[0]][0] if len(self.sides) == 1 else 0
        for row, (text, colour) in enumerate(self.lines):
            slack = box.width() - 2 * _PAD - text_width(text, self.size, self.bold)
            painter.setPen(tint(theme.for_text(colour)))
            middle = box.top() + (row + 0.5) * line_height(self.size)
            write(painter, box.left() + _PAD + alignment * slack, middle, text, self.size, self.bold)
