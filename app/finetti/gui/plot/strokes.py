"""Arrays of pixels to QPainter calls, by the routes that are fast in software."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen, QPolygonF

from finetti.maths.arrays import Floats

Dash = Literal["solid", "dashed", "dotted"]
_PATTERNS = {"dashed": [4.0, 3.0], "dotted": [1.0, 1.6]}
_POINTS_PER_STROKE = 12


def on_pixels(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def pen(colour: QColor, width: float, dash: Dash = "solid") -> QPen:
    cap = Qt.PenCapStyle.RoundCap if dash == "solid" else Qt.PenCapStyle.FlatCap
    made = QPen(colour, width, Qt.PenStyle.SolidLine, cap, Qt.PenJoinStyle.RoundJoin)
    if dash != "solid":
        made.setDashPattern(_PATTERNS[dash])
    return made


def hairline(painter: QPainter, colour: QColor) -> QPen:
    """One device pixel wide, which is many times faster than any wider pen. Finer pixels get a darker line."""
    if not on_pixels(painter):
        return pen(colour, 0.8)
    darker = QColor(colour)
    darker.setAlphaF(min(1.0, colour.alphaF() * painter.deviceTransform().m11()))
    return QPen(darker, 0)


def polygon(px: Floats, py: Floats) -> QPolygonF:
    points: QPolygonF = pg.functions.create_qpolygonf(len(px))
    if len(px):
        memory = pg.functions.ndarray_from_qpolygonf(points)
        memory[:, 0], memory[:, 1] = px, py
    return points


def thinned(px: Floats, py: Floats) -> tuple[Floats, Floats]:
    """A long left-to-right line as its lowest and highest point in each column of pixels."""
    if len(px) < 2500 or not (px[1:] >= px[:-1]).all():
        return px, py
    starts = np.unique(np.searchsorted(px, np.arange(np.floor(px[0]), px[-1])))
    if len(px) < 2 * len(starts) + 2 or len(starts) == 0:
        return px, py
    lows, highs = np.fmin.reduceat(py, starts), np.fmax.reduceat(py, starts)
    rising = py[np.append(starts[1:], len(px)) - 1] >= py[starts]
    extremes = np.where(rising, [lows, highs], [highs, lows]).T.ravel()
    return np.append(np.repeat(px[starts], 2), px[-1]), np.append(extremes, py[-1])


def broken_at(px: Floats, py: Floats, boxes: Sequence[QRectF]) -> tuple[Floats, Floats]:
    """A level or upright line, with a gap at each box, so that a moving marker never strikes out a label."""
    if px[0] == px[1] and py[0] != py[1]:
        across, along = broken_at(py, px, [QRectF(box.y(), box.x(), box.height(), box.width()) for box in boxes])
        return along, across
    gaps = sorted((box.left(), box.right()) for box in boxes if py[0] == py[1] and box.top() < py[0] < box.bottom())
    if not gaps:
        return px, py
    stops = np.clip([px.min(), *(x for left, right in gaps for x in (left, np.nan, right)), px.max()], *sorted(px))
    return stops, np.full(len(stops), py[0])


def _without_crowding(px: Floats, py: Floats) -> tuple[Floats, Floats]:
    """Of a smooth run of points closer than the eye resolves, only about every second pixel."""
    lengths = np.hypot(np.diff(px), np.diff(py))
    short = lengths < 1
    passed = np.floor(np.cumsum(np.where(short, lengths, 0)) / 2)
    kept = np.concatenate([[True], ~(short[:-1] & short[1:]) | (passed[1:] != passed[:-1]), [True]])
    return px[kept], py[kept]


def _turns(py: Floats) -> int:
    moves = np.diff(py)
    rising = moves[abs(moves) > 0.1] > 0
    return int(np.count_nonzero(rising[1:] != rising[:-1]))


def stroke(painter: QPainter, px: Floats, py: Floats) -> None:
    """A line with the painter's pen, broken at NaN."""
    used = painter.pen()
    # Stroking a wide, jagged line at once takes quadratic time. An opaque one hides its joins, so it goes in pieces.
    plain = used.widthF() > 0 and used.color().alpha() == 255 and used.style() == Qt.PenStyle.SolidLine
    in_pieces = plain and len(px) > 40 and on_pixels(painter) and _turns(py) > 10
    if len(px) > 150:
        px, py = _without_crowding(px, py)
    gaps = np.flatnonzero(np.isnan(px + py))
    for start, end in zip([0, *(gaps + 1)], [*gaps, len(px)], strict=True):
        if end - start < 2:
            continue
        run = polygon(px[start:end], py[start:end])
        if in_pieces:
            for first in range(0, end - start - 1, _POINTS_PER_STROKE):
                painter.drawPolyline(run.mid(first, _POINTS_PER_STROKE + 1))
        else:
            painter.drawPolyline(run)


def stroke_rows(painter: QPainter, px: Floats, py: Floats) -> None:
    """A line for each row. Short rows go in one call, as separate segments."""
    if px.shape[1] <= 120 and on_pixels(painter):
        segments(painter, px[:, :-1], py[:, :-1], px[:, 1:], py[:, 1:])
        return
    for row in zip(px, py, strict=True):
        stroke(painter, *thinned(*row))


def _primitives(kind: type, *columns: Floats) -> tuple[object, ...] | None:
    rows = np.column_stack([column.ravel() for column in np.broadcast_arrays(*columns)])
    rows = rows[~np.isnan(rows).any(axis=1)]
    if len(rows) == 0:
        return None
    array = pg.Qt.internals.PrimitiveArray(kind, 4)
    array.resize(len(rows))
    array.ndarray()[:] = rows
    # The array comes along to keep the memory that the arguments point to alive.
    return array, *array.drawargs()


def segments(painter: QPainter, x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> None:
    if lines := _primitives(pg.QtCore.QLineF, x0, y0, x1, y1):
        painter.drawLines(*lines[1:])  # type: ignore[call-overload]


def rectangles(painter: QPainter, x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> None:
    if on_pixels(painter):
        # Each edge on a device pixel, so that neighbours neither part nor overlap.
        scale = painter.deviceTransform().m11()
        x0, y0, x1, y1 = (np.round(edge * scale) / scale for edge in (x0, y0, x1, y1))
    if boxes := _primitives(pg.QtCore.QRectF, np.minimum(x0, x1), np.minimum(y0, y1), abs(x1 - x0), abs(y1 - y0)):
        painter.drawRects(*boxes[1:])  # type: ignore[call-overload]
