"""What surrounds a plot: its title, ticks and axis labels, and the room that they need."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from finetti.gui.plot import strokes
from finetti.gui.plot.axis import Axis, Ticks
from finetti.gui.plot.labels import text_width, write
from finetti.gui.plot.plot import Plot
from finetti.gui.theme import Theme, font, tint

_TICK_SIZE = 12
_LABEL_SIZE = 13
_TITLE_SIZE = 15


def _ticks(axis: Axis, span: tuple[float, float], max_ticks: float) -> Ticks:
    return axis.ticks(min(span), max(span), max(2, int(max_ticks)))


@dataclass(frozen=True)
class Margins:
    plot: Plot
    # False where a neighbour on the same axis already shows its numbers.
    numbers_x: bool
    numbers_y: bool

    def vertical(self) -> tuple[float, float]:
        x = self.plot.x
        below = 4 if x is None else (46 if x.label else 28) if self.numbers_x else 12
        return 32 if self.plot.title else 10, below

    def horizontal(self, height: float) -> tuple[float, float]:
        y = self.plot.y
        if y is None:
            return 4, 4
        if not self.numbers_y:
            return 14, 12
        # A floor keeps the plot from jumping sideways as a slider changes the ticks.
        widest = max([24.0, *(text_width(text, _TICK_SIZE) for _, text in self._y_ticks(y, height))])
        return widest + (38 if y.label else 16), 12

    def _y_ticks(self, y: Axis, height: float) -> Ticks:
        return _ticks(y, y.between(*self.plot.zoom[2:]), min(10, max(5 if height > 120 else 3, height / 38)))

    def _x_ticks(self, x: Axis) -> Ticks:
        width, span = self.plot.rect.width(), self.plot.frame.x_range
        for max_ticks in range(min(12, max(2, int(width / 44))), 1, -1):
            ticks = _ticks(x, span, max_ticks)
            needed = max([0.0, *(text_width(text, _TICK_SIZE) for _, text in ticks)]) + 12
            if (abs(np.diff(self.plot.frame.px([value for value, _ in ticks]))) >= needed).all():
                break
        return ticks

    def paint(self, painter: QPainter, theme: Theme, page: QRectF) -> None:
        plot, frame = self.plot, self.plot.frame
        painter.setPen(tint(theme.ink))
        _centred(painter, plot.title, plot.rect.center().x(), plot.rect.top() - 19, plot.rect.width() + 20, _TITLE_SIZE)
        if plot.x is None or plot.y is None:
            return
        edge = plot.rect.marginsAdded(QMarginsF(5, 0, 0, 5))
        x_ticks, y_ticks = self._x_ticks(plot.x), self._y_ticks(plot.y, plot.rect.height())
        xs, ys = frame.px([value for value, _ in x_ticks]), frame.py([value for value, _ in y_ticks])
        painter.setPen(strokes.pen(tint(theme.muted, 0.6), 1))
        painter.drawLines(
            [
                QLineF(edge.left(), plot.rect.top(), edge.left(), plot.rect.bottom()),
                QLineF(plot.rect.left(), edge.bottom(), plot.rect.right(), edge.bottom()),
                *(QLineF(x, edge.bottom() + 1, x, edge.bottom() + 4) for x in xs),
                *(QLineF(edge.left() - 1, y, edge.left() - 4, y) for y in ys),
            ]
        )
        painter.setPen(tint(theme.muted))
        if self.numbers_x:
            for x, (_, text) in zip(xs, x_ticks, strict=True):
                width = text_width(text, _TICK_SIZE)
                write(painter, min(x - width / 2, page.right() - width), edge.bottom() + 14, text, _TICK_SIZE)
            _centred(painter, plot.x.label, plot.rect.center().x(), edge.bottom() + 32, edge.width() + 16, _LABEL_SIZE)
        if self.numbers_y:
            for y, (_, text) in zip(ys, y_ticks, strict=True):
                write(painter, edge.left() - 8 - text_width(text, _TICK_SIZE), y, text, _TICK_SIZE)
            painter.save()
            painter.translate(plot.rect.left() - self.horizontal(plot.rect.height())[0] + 10, plot.rect.center().y())
            painter.rotate(-90)
            _centred(painter, plot.y.label, 0, 0, edge.height() + 40, _LABEL_SIZE)
            painter.restore()


def _centred(painter: QPainter, text: str, x: float, y: float, room: float, size: int) -> None:
    """Text that is too wide gets smaller, and then shorter."""
    while size > 11 and text_width(text, size) > room:
        size -= 1
    if text_width(text, size) > room:
        text = QFontMetricsF(font(size)).elidedText(text, Qt.TextElideMode.ElideRight, room)
    if text:
        write(painter, x - text_width(text, size) / 2, y, text, size)
