"""The pyqtgraph items that show a layer's marks, and the pool that reuses them.

They hold pixels, not values: values can be infinite, or closer together than a Qt transform can tell apart.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsLineItem, QGraphicsRectItem

from finetti.gui.plot import strokes
from finetti.maths.arrays import Floats

_EVERYWHERE = QRectF(-1e5, -1e5, 2e5, 2e5)
_POINTS_PER_STROKE = 12
_FEW_JOINS = 40


class Unmeasured:
    """A frame repaints the whole figure, and gestures belong to the plot, so an item need not find its own outline."""

    def boundingRect(self) -> QRectF:
        return _EVERYWHERE

    def shape(self) -> QPainterPath:
        return QPainterPath()

    def informViewBoundsChanged(self) -> None:
        """No view box takes its range from its items."""


class Curve(Unmeasured, pg.PlotCurveItem):  # type: ignore[misc]
    def fill(self, px: Floats, py: Floats, pen: QPen, connect: str, as_segments: bool) -> None:
        self.setSegmentedLineMode("on" if as_segments else "off")
        self.setData(px, py, pen=pen, connect=connect, antialias=True)


class JaggedCurve(Curve):
    def paint(self, painter: QPainter, *_: object) -> None:
        """Stroking it at once takes quadratic time, and as separate segments it looks heavy."""
        painter.setPen(self.opts["pen"])
        for run in self.getPath().toSubpathPolygons():
            for first in range(0, run.size() - 1, _POINTS_PER_STROKE):
                painter.drawPolyline(run.mid(first, _POINTS_PER_STROKE + 1))


class Straight(QGraphicsLineItem):
    """A plot has many rules and markers, and as curves each would cost several times as much."""

    def fill(self, line: QLineF, pen: QPen) -> None:
        self.setLine(line)
        self.setPen(pen)


class Area(Unmeasured, pg.PlotCurveItem):  # type: ignore[misc]
    def fill(self, px: Floats, py: Floats, colour: QColor) -> None:
        self.setData(px, py, pen=None, brush=colour, fillLevel="enclosed", antialias=True)


class Dots(Unmeasured, pg.ScatterPlotItem):  # type: ignore[misc]
    def fill(self, px: Floats, py: Floats, size: float, colour: QColor, pen: QPen) -> None:
        # Moving the spots that there are takes a tenth as long as making them anew.
        if len(px) != len(self.data):
            self.setData(px, py, pxMode=False)
        self.data["x"], self.data["y"] = px, py
        self.opts.update(size=size, brush=colour, pen=pen)

    def updateSpots(self, *_: object) -> None:
        """There are no stamps to prepare."""

    def paint(self, painter: QPainter, *_: object) -> None:
        """pyqtgraph's stamps snap to whole pixels, and its paths take six times as long as Qt's ellipses."""
        px, py = self.getData()
        strokes.discs(painter, px, py, self.opts["size"], self.opts["brush"], self.opts["pen"])


class Bars(Unmeasured, pg.BarGraphItem):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(x0=[], x1=[], y0=[], y1=[], pen=QPen(Qt.PenStyle.NoPen))

    def fill(self, x0: Floats, y0: Floats, x1: Floats, y1: Floats, colour: QColor) -> None:
        self.setOpts(x0=x0, y0=y0, x1=x1, y1=y1, brush=colour)

    def paint(self, painter: QPainter, *rest: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        super().paint(painter, *rest)


class Wash(Unmeasured, pg.ImageItem):  # type: ignore[misc]
    def fill(self, opacity: np.ndarray, place: QRectF, colour: QColor, smooth: bool) -> None:
        self._smooth = smooth
        shades = np.array([(colour.red(), colour.green(), colour.blue(), 0)] * 256, np.uint8)
        shades[:, 3] = np.arange(256)
        self.setImage(shades.take(opacity, axis=0), autoLevels=False, axisOrder="row-major", rect=place)

    def paint(self, painter: QPainter, *rest: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._smooth)
        super().paint(painter, *rest)


class Painted(Unmeasured, pg.GraphicsObject):  # type: ignore[misc]
    """What pyqtgraph has no item for: placed labels, tiles, the balls of a full jar."""

    def fill(self, paint: Callable[[QPainter], None]) -> None:
        self._paint = paint

    def paint(self, painter: QPainter, *_: object) -> None:
        self._paint(painter)


class Pool(QGraphicsRectItem):
    """The items of one layer, clipped to its rectangle. An item outlives its mark, to show the next of its kind."""

    def __init__(self, parent: QGraphicsItem, *, clips: bool = True) -> None:
        super().__init__()
        self.setParentItem(parent)
        self.setPen(Qt.PenStyle.NoPen)
        self.setFlag(self.GraphicsItemFlag.ItemHasNoContents)
        self.setFlag(self.GraphicsItemFlag.ItemClipsChildrenToShape, clips)
        # Device pixels to a unit, or None for vectors.
        self.density: float | None = None
        self._items: defaultdict[type, list[Any]] = defaultdict(list)
        self._in_use: Counter[type] = Counter()
        self._contents: dict[Any, list[object]] = {}

    @contextmanager
    def refilling(self, density: float | None) -> Iterator[None]:
        self.density = density
        self._in_use.clear()
        yield
        for kind, items in self._items.items():
            for index, item in enumerate(items):
                item.setVisible(index < self._in_use[kind])
        # An idle item's function would keep the result that it painted.
        for item in self._items[Painted][self._in_use[Painted] :]:
            if self._contents.pop(item, None):
                item.fill(lambda _: None)

    def add(self, kind: type, *contents: object) -> None:
        """An item over those added so far. `contents` are the arguments of its `fill`."""
        items = self._items[kind]
        if self._in_use[kind] == len(items):
            items.append(kind())
            items[-1].setParentItem(self)
        item = items[self._in_use[kind]]
        self._in_use[kind] += 1
        if item.zValue() != (depth := self._in_use.total()):
            item.setZValue(depth)
        comparable = [(each.shape, each.tobytes()) if isinstance(each, np.ndarray) else each for each in contents]
        if comparable != self._contents.get(item):
            self._contents[item] = comparable
            item.fill(*contents)

    def line(self, px: Floats, py: Floats, pen: QPen) -> None:
        hides_joins = pen.color().alpha() == 255 and pen.style() == Qt.PenStyle.SolidLine
        kind = JaggedCurve if hides_joins and self.density and strokes.is_jagged(py) else Curve
        if self.density and len(px) > _FEW_JOINS and kind is Curve:
            # A quarter quicker, and the same to the eye at a line's width.
            pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
        if np.isfinite(px + py).sum() > 1:
            self.add(kind, *strokes.without_crowding(px, py), pen, "finite", False)

    def segments(self, x0: Floats, y0: Floats, x1: Floats, y1: Floats, pen: QPen) -> None:
        x0, y0, x1, y1 = strokes.known(x0, y0, x1, y1)
        self.add(Curve, np.column_stack([x0, x1]).ravel(), np.column_stack([y0, y1]).ravel(), pen, "pairs", True)
