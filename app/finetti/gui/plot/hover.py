"""Reads off the value under the mouse."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from finetti.core.wording import number
from finetti.gui.plot import strokes
from finetti.gui.plot.axis import Axis, resolved
from finetti.gui.plot.figure import Figure
from finetti.gui.plot.labels import Label
from finetti.gui.plot.plot import Plot
from finetti.gui.theme import tint

_SNAP = 14
_MAX_POINTS = 20_000


def reading(plot: Plot, mouse: QPointF) -> tuple[str, QPointF | None]:
    """The text for the mouse's position, and the point of a curve that it snapped to."""
    frame = plot.frame
    x, y = frame.value_at(mouse)
    if plot.readout:
        return plot.words.label(plot.readout(x, y) or ""), None
    if plot.x is None or plot.y is None:
        return "", None
    name, snapped, nearest = "", None, float(_SNAP)
    for layer in (plot.front, plot.revealed, plot.back):
        for series in layer.series:
            stride = len(series.x) // _MAX_POINTS + 1
            xs, ys = series.x[::stride], series.y[::stride]
            distances = np.hypot(frame.px(xs) - mouse.x(), frame.py(ys) - mouse.y())
            distances[np.isnan(distances) | ((xs > plot.reveal_to) & (layer is plot.revealed))] = np.inf
            if len(xs) and distances.min() < nearest:
                index = distances.argmin()
                name, nearest, x, y = series.name, distances[index], float(xs[index]), float(ys[index])
                snapped = frame.point(x, y)
    lines = [name, _value(plot.x, x, frame.x_per_pixel), _value(plot.y, y, frame.y_per_pixel)]
    return "\n".join(map(plot.words.label, filter(None, lines))), snapped


def _value(axis: Axis, value: float, per_pixel: float) -> str:
    text = axis.read(value) if axis.read else number(resolved(value, per_pixel), 12)
    return f"{axis.label}: {text}" if axis.label else text


def paint_reading(painter: QPainter, figure: Figure, plot: Plot, mouse: QPointF) -> None:
    text, snapped = reading(plot, mouse)
    if not text or figure.numbers_hidden:
        return
    theme = figure.theme
    if snapped is not None:
        painter.setPen(strokes.pen(tint(theme.ink), 1.5))
        painter.setBrush(tint(theme.paper))
        painter.drawEllipse(snapped, 4, 4)
    label = Label([(line, theme.ink) for line in text.split("\n")], 12, sides=["right"])
    width, height = label.extent
    left = mouse.x() + 18 if mouse.x() + width + 28 < figure.width else max(6, mouse.x() - width - 18)
    box = QRectF(left, min(mouse.y() + 16, figure.height - height - 8), width, height)
    painter.setPen(strokes.pen(tint(theme.border), 1))
    painter.setBrush(tint(theme.panel, 0.96))
    painter.drawRoundedRect(box.adjusted(-5, -4, 5, 4), 5, 5)
    label.paint(painter, box, theme, backed=False)
