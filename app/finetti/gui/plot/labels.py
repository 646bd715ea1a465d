"""Text in a plot, placed where it covers the least."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from finetti.gui.plot import strokes
from finetti.gui.plot.frame import Frame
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
_CELL = 3
_GAP = 4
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
    painter.setFont(font(size, bold))
    painter.drawText(QPointF(left, middle + 0.364 * size), as_written(text))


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
    size: int
    bold: bool
    # The pixels it may attach to and the sides it may take, both best first.
    px: Floats
    py: Floats
    sides: Sequence[str]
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


class LabelSpace:
    """What a plot has drawn so far, so that each label can find a clear spot."""

    def __init__(self, frame: Frame, series: Sequence[Series], *, busy: bool) -> None:
        self._busy = busy
        self._bounds = frame.clip
        self._series = series
        self._frame = frame
        self.taken: list[QRectF] = []

    def along(self, px: Floats, py: Floats) -> tuple[Floats, Floats]:
        """Evenly spaced visible points of a line."""
        bounds = self._bounds.adjusted(-50, -50, 50, 50)
        px, py = np.clip(px, bounds.left(), bounds.right()), np.clip(py, bounds.top(), bounds.bottom())
        travelled = np.concatenate([[0], np.cumsum(np.nan_to_num(np.hypot(np.diff(px), np.diff(py))))])[: len(px)]
        if len(px) > 1:
            stops = np.linspace(0, travelled[-1], min(4000, int(travelled[-1] / _CELL) + 2))
            px, py = np.interp(stops, travelled, px), np.interp(stops, travelled, py)
        shown = self._frame.shows(px, py)
        return px[shown], py[shown]

    @cached_property
    def _ink_sums(self) -> np.ndarray:
        """A summed-area table of the cells that hold ink."""
        frame, bounds = self._frame, self._bounds
        ink = np.zeros((int(bounds.height()) // _CELL + 3, int(bounds.width()) // _CELL + 3), np.int32)
        for series in self._series:
            px, py = self.along(*series.pixels(frame)) if series.joined else series.pixels(frame)
            shown = frame.shows(px, py)
            ink[self._cells(py[shown] - bounds.top()) + 1, self._cells(px[shown] - bounds.left()) + 1] = 1
        return ink.cumsum(1, dtype=np.int32).cumsum(0, dtype=np.int32)

    def place(self, label: Label) -> tuple[QRectF, bool]:
        """The label's box, and whether it may cover a line."""
        width, height = label.extent
        if label.fixed:
            across, down = SIDES[label.sides[0]]
            left = label.px[0] + across * width + (2 * across + 1) * _GAP
            return QRectF(left, label.py[0] + down * height + (2 * down + 1) * _GAP / 2, width, height), False
        sides = np.array([SIDES[side] for side in label.sides])
        shifts = sides * [width, height] + (2 * sides + 1) * [_GAP, _GAP / 2]
        lefts, tops = (label.px[:, None] + shifts[:, 0]).ravel(), (label.py[:, None] + shifts[:, 1]).ravel()
        # As a last resort a label steps up or down, out of the way of others.
        steps = np.array([0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 8, -8, 10, -10]) * line_height(label.size) / 2
        cost = (np.linspace(0, 2, len(lefts)) + abs(steps)[:, None]).ravel()
        wanted_lefts, wanted_tops = np.tile(lefts, len(steps)), (tops + steps[:, None]).ravel()
        bounds = self._bounds
        lefts = np.maximum(np.minimum(wanted_lefts, bounds.right() - width), bounds.left() + _GAP)
        tops = np.maximum(np.minimum(wanted_tops, bounds.bottom() - height - _GAP), bounds.top())
        ink = self._ink_under(lefts, tops, width, height)
        cost += (abs(lefts - wanted_lefts) + abs(tops - wanted_tops)) / 2
        # A label with no choice of place stays put over a line, or it would jitter in an animation.
        cost += ink * (len(label.px) * len(sides) > 1)
        for box in self.taken:
            apart = (lefts >= box.right()) | (lefts + width <= box.left())
            cost += 1e4 * ~(apart | (tops >= box.bottom()) | (tops + height <= box.top()))
        best = int(cost.argmin())
        self.taken.append(QRectF(lefts[best], tops[best], width, height))
        return self.taken[-1], self._busy or bool(ink[best] > 0 or best >= len(cost) // len(steps))

    def _ink_under(self, lefts: Floats, tops: Floats, width: float, height: float) -> np.ndarray:
        sums = self._ink_sums
        rows, columns = sums.shape[0] - 1, sums.shape[1] - 1
        x, y = lefts - self._bounds.left(), tops - self._bounds.top()
        x0, x1 = self._cells(x), np.minimum(self._cells(x + width) + 1, columns)
        y0, y1 = self._cells(y), np.minimum(self._cells(y + height) + 1, rows)
        return np.asarray(sums[y1, x1] - sums[y0, x1] - sums[y1, x0] + sums[y0, x0])

    @staticmethod
    def _cells(pixels: Floats) -> np.ndarray:
        return (pixels / _CELL).astype(int)
