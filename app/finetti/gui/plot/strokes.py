"""Pens, discs, and arrays of pixels cut down to what is worth stroking."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPaintEngine, QPainter, QPen

from finetti.gui.plot.frame import Point
from finetti.gui.theme import tint
from finetti.maths.arrays import Floats

Dash = Literal["solid", "dashed", "dotted"]
_PATTERNS = {"dashed": [4.0, 3.0], "dotted": [1.0, 1.6]}


def on_pixels(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def pen(colour: QColor, width: float, dash: Dash = "solid") -> QPen:
    made = QPen(_styled(dash))
    made.setColor(colour)
    made.setWidthF(width)
    return made


@cache
def _styled(dash: Dash) -> QPen:
    """PySide takes long to pick among QPen's longer constructors."""
    cap = Qt.PenCapStyle.RoundCap if dash == "solid" else Qt.PenCapStyle.FlatCap
    made = QPen(QColor(), 1, Qt.PenStyle.SolidLine, cap, Qt.PenJoinStyle.RoundJoin)
    if dash != "solid":
        made.setDashPattern(_PATTERNS[dash])
    return made


def rim(colour: str, size: float) -> QPen:
    """The outline of a disc of diameter `size`. With no colour there is none."""
    return pen(tint(colour), min(1.5, size / 6)) if colour else QPen(Qt.PenStyle.NoPen)


def discs(painter: QPainter, px: Floats, py: Floats, size: float, colour: QBrush | QColor, outline: QPen) -> None:
    painter.setPen(outline)
    painter.setBrush(colour)
    for x, y in zip(px.tolist(), py.tolist(), strict=True):
        painter.drawEllipse(QPointF(x, y), size / 2, size / 2)


def flat(*columns: ArrayLike) -> Floats:
    """The columns, flat and of one length. `np.broadcast_arrays` takes five times as long over a few numbers."""
    table = np.empty((len(columns), *np.broadcast(*columns).shape))
    for index, column in enumerate(columns):
        table[index] = column
    return table.reshape(len(columns), -1)


def known(*columns: Floats) -> list[Floats]:
    """The same, without the rows that have a NaN."""
    table = flat(*columns)
    gaps = np.isnan(table)
    return list(table[:, ~gaps.any(axis=0)] if gaps.any() else table)


def end_to_end(curves: Sequence[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """Many curves as one, with a NaN after each."""
    gap = np.array([np.nan])
    px, py = (np.concatenate([part for curve in curves for part in (curve[axis], gap)]) for axis in (0, 1))
    return px, py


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


def broken_at(start: Point, end: Point, boxes: Sequence[QRectF]) -> list[QLineF]:
    """A straight line. If level or upright it has a gap at each box, so a moving marker never strikes out a label."""
    (x0, y0), (x1, y1) = start, end
    if math.isnan(x0 + y0 + x1 + y1):
        return []
    if y0 == y1 and (gaps := [(box.left(), box.right()) for box in boxes if box.top() < y0 < box.bottom()]):
        return [QLineF(left, y0, right, y0) for left, right in _between(x0, x1, gaps)]
    if x0 == x1 and (gaps := [(box.top(), box.bottom()) for box in boxes if box.left() < x0 < box.right()]):
        return [QLineF(x0, top, x0, bottom) for top, bottom in _between(y0, y1, gaps)]
    return [QLineF(x0, y0, x1, y1)]


def _between(start: float, end: float, gaps: list[tuple[float, float]]) -> Iterator[tuple[float, float]]:
    reached, last = sorted((start, end))
    for low, high in [*sorted(gaps), (last, last)]:
        if reached < min(low, last):
            yield reached, min(low, last)
        reached = max(reached, high)


def without_crowding(px: Floats, py: Floats) -> tuple[Floats, Floats]:
    """Of a smooth run of points closer than the eye resolves, only about every second pixel."""
    if len(px) <= 150:
        return px, py
    lengths = np.hypot(px[1:] - px[:-1], py[1:] - py[:-1])
    short = lengths < 1
    passed = np.floor(np.cumsum(np.where(short, lengths, 0)) / 2)
    kept = np.concatenate([[True], ~(short[:-1] & short[1:]) | (passed[1:] != passed[:-1]), [True]])
    return px[kept], py[kept]


def is_jagged(py: Floats) -> bool:
    if len(py) <= 40:
        return False
    moves = py[1:] - py[:-1]
    rising = moves[abs(moves) > 0.1] > 0
    return bool(np.count_nonzero(rising[1:] != rising[:-1]) > 10)
