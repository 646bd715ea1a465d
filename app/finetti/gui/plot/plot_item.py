"""One plot as pyqtgraph's PlotItem, with its view box, its axes and the items of its layers."""

from collections.abc import Sequence
from enum import Flag, auto
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QMarginsF, QRectF
from PySide6.QtGui import QPainter

from finetti.document.scene import CLOSEST_ZOOM
from finetti.gui.plot import strokes
from finetti.gui.plot.axis import Ticks
from finetti.gui.plot.hidden_numbers import as_written
from finetti.gui.plot.items import Painted, Pool, Unmeasured
from finetti.gui.plot.label_space import LabelSpace
from finetti.gui.plot.labels import Label, text_width, write, write_centred
from finetti.gui.plot.layer import Layer
from finetti.gui.plot.margins import TICK_SIZE, Margins
from finetti.gui.theme import Theme, tint

_LABEL_SIZE = 13
_TITLE_SIZE = 15
# Between a plot and its ticks. The axis's line runs in the last pixel of it.
_AXIS_GAP = 6
_NUMBER_GAP = 7


class LayerKind(Flag):
    BACK = auto()
    REVEALED = auto()
    LABELS = auto()
    FRONT = auto()


class AxisItem(Unmeasured, pg.AxisItem):  # type: ignore[misc]
    """pyqtgraph places the ticks. They are drawn afresh, as its recording is rough when enlarged."""

    def __init__(self, orientation: str) -> None:
        super().__init__(orientation, maxTickLength=3)
        self.enableAutoSIPrefix(False)
        # Its numbers would be measured afresh for each new range.
        self.setStyle(showValues=False)
        self._placed_for: object = None

    def fill(self, ticks: Ticks, label: str, theme: Theme, last_x: float) -> None:
        """Ticks are at fractions of the whole axis, as the view box's range is. No number runs past `last_x`."""
        self._ticks = [(min(max(place, self.range[0]), self.range[1]), text) for place, text in ticks]
        self._label, self._theme, self._last_x = label, theme, last_x - self.x()

    def paint(self, painter: QPainter, *_: object) -> None:
        if (wanted := (self._ticks, tuple(self.range), self.size())) != self._placed_for:
            self.setTicks([self._ticks])
            self._placed_for, self._specs = wanted, self.generateDrawSpecs(painter)
        _unclip(painter)
        self.drawPicture(painter, *self._specs)

    def drawPicture(self, painter: QPainter, _: object, ticks: list[Any], __: object) -> None:
        width, height, upright = self.width(), self.height(), self.orientation == "left"
        spine = QLineF(width + 1, 0, width + 1, height) if upright else QLineF(0, -1, width, -1)
        painter.setPen(strokes.pen(tint(self._theme.muted, 0.6), 1))
        painter.drawLines([spine, *(QLineF(start, end) for _, start, end in ticks)])
        painter.setPen(tint(self._theme.muted))
        for (_, start, _), (_, text) in zip(ticks, self._ticks, strict=True):
            if not text or as_written(text) != text:
                continue
            length = text_width(text, TICK_SIZE)
            if upright:
                write(painter, width - _NUMBER_GAP - length, start.y(), text, TICK_SIZE)
            else:
                write(painter, min(start.x() - length / 2, self._last_x - length), 13, text, TICK_SIZE)
        if upright:
            painter.rotate(-90)
            write_centred(painter, self._label, -height / 2, 10, height + 45, _LABEL_SIZE)
        else:
            write_centred(painter, self._label, width / 2, 31, width + 21, _LABEL_SIZE)


class PlotItem(pg.PlotItem):  # type: ignore[misc]
    """Its view box's range is the visible fraction of the axes, so a zoom outlasts changes to them."""

    def __init__(self, parent: pg.GraphicsObject) -> None:
        self._x_axis, self._y_axis = AxisItem("bottom"), AxisItem("left")
        super().__init__(axisItems={"bottom": self._x_axis, "left": self._y_axis}, enableMenu=False)
        # Not in the constructor: PySide would wrap the half-made item a second time for its parent, and crash.
        self.setParentItem(parent)
        self.hideButtons()
        self.layout.setColumnSpacing(0, _AXIS_GAP)
        self.layout.setRowSpacing(2, _AXIS_GAP)
        box = self.getViewBox()
        box.setLimits(xMin=0, xMax=1, yMin=0, yMax=1, minXRange=CLOSEST_ZOOM, minYRange=CLOSEST_ZOOM)
        # Each layer clips itself, a little outside the box.
        box.setFlag(box.GraphicsItemFlag.ItemClipsChildrenToShape, False)
        for item in (self, box):
            item.setFlag(item.GraphicsItemFlag.ItemHasNoContents)
        self._back, self._revealed, self._labels = Pool(box), Pool(box), Pool(box, clips=False)
        self._front, self._front_labels = Pool(box), Pool(box, clips=False)
        self._placed_for: object = None

    def place(self, margins: Margins, theme: Theme, figure_width: float) -> None:
        self.shown, self._theme = margins.plot, theme
        plot = margins.plot
        (above, below), (before, _) = margins.vertical(), margins.horizontal(plot.rect.height())
        room = QMarginsF(max(before, _AXIS_GAP + 1), above, 0, max(below, _AXIS_GAP + 1))
        wanted = plot.rect, room, plot.zoom, plot.frame.clip
        # The mouse moves the range before any scene says so.
        if (wanted, self.viewRange()) != self._placed_for:
            self._move(room)
            self._placed_for = wanted, self.viewRange()
        if plot.x and plot.y:
            across, up = margins.ticks(plot.x, plot.y)
            self._x_axis.fill(
                across, plot.words.label(plot.x.label) * margins.numbers_x, theme, figure_width - self.x()
            )
            self._y_axis.fill(up, plot.words.label(plot.y.label) * margins.numbers_y, theme, np.inf)

    def _move(self, room: QMarginsF) -> None:
        plot, rect, box = self.shown, self.shown.rect, self.getViewBox()
        self._y_axis.setWidth(room.left() - _AXIS_GAP)
        self._x_axis.setHeight(room.bottom() - _AXIS_GAP)
        if self.layout.getContentsMargins() != (0, room.top(), 0, 0):
            self.layout.setContentsMargins(0, room.top(), 0, 0)
        self.setGeometry(rect.marginsAdded(room))
        self.layout.activate()
        box.setMouseEnabled(plot.x is not None, plot.x is not None)
        box.setRange(xRange=plot.zoom[:2], yRange=plot.zoom[2:], padding=0)
        box.updateMatrix()
        for pool in (self._back, self._revealed, self._labels, self._front, self._front_labels):
            pool.setPos(-rect.topLeft())
            pool.setRect(plot.frame.clip)

    def let_go(self) -> None:
        """Of the plot, and so of its result, while no figure has a use for this item."""
        del self.shown
        for pool in (self._back, self._revealed, self._front):
            with pool.refilling(None):
                pass

    def fill_still(self, density: float | None) -> None:
        plot = self.shown
        plot.label_boxes = ()
        self._fill(self._back, plot.back, density)
        series, busy = plot.back.series + plot.revealed.series, plot.back.busy or plot.revealed.busy
        self._space = LabelSpace(plot.frame, series, busy=busy)
        self._write(self._labels, self._placed(plot.back, plot.revealed), plot.words.label(plot.title))
        plot.label_boxes = tuple(self._space.taken)
        self._fill(self._revealed, plot.revealed, density)

    def fill_front(self, density: float | None) -> None:
        plot = self.shown
        self._fill(self._front, plot.front, density)
        placed = self._placed(plot.front)
        backed = [(label, box, covers or (plot.front.busy and not label.fixed)) for label, box, covers in placed]
        self._write(self._front_labels, backed)
        del self._space.taken[len(plot.label_boxes) :]

    def show_only(self, parts: LayerKind) -> None:
        """By opacity, since hiding an item would tell each of its children."""
        # Kept apart from the front, the revealed layer is kept whole.
        self._revealed.setRect(self.shown.revealed_part if LayerKind.FRONT in parts else self._back.rect())
        for item, part, exists in (
            (self._x_axis, LayerKind.BACK, self.shown.x is not None),
            (self._y_axis, LayerKind.BACK, self.shown.y is not None),
            (self._back, LayerKind.BACK, True),
            (self._revealed, LayerKind.REVEALED, not self._revealed.rect().isEmpty()),
            (self._labels, LayerKind.LABELS, True),
            (self._front, LayerKind.FRONT, True),
            (self._front_labels, LayerKind.FRONT, True),
        ):
            item.setOpacity(exists and part in parts)

    def _fill(self, pool: Pool, layer: Layer, density: float | None) -> None:
        frame = self.shown.frame
        with pool.refilling(density):
            for mark in layer.marks:
                mark(pool, frame)

    def _placed(self, *layers: Layer) -> list[tuple[Label, QRectF, bool]]:
        frame = self.shown.frame
        labels = filter(None, (make(frame, self._space) for layer in layers for make in layer.labels))
        return [(label, *self._space.place(label)) for label in labels]

    def _write(self, pool: Pool, placed: Sequence[tuple[Label, QRectF, bool]], title: str = "") -> None:
        with pool.refilling(None):
            if placed or title:
                pool.add(Painted, partial(_paint_text, placed, title, self.shown.rect, self._theme))


def _unclip(painter: QPainter) -> None:
    """Qt's SVG writer would keep the last layer's clip, and browsers would hide the text."""
    painter.setClipping(False)


def _paint_text(
    placed: Sequence[tuple[Label, QRectF, bool]], title: str, rect: QRectF, theme: Theme, painter: QPainter
) -> None:
    _unclip(painter)
    painter.setPen(tint(theme.ink))
    write_centred(painter, title, rect.center().x(), rect.top() - 19, rect.width() + 20, _TITLE_SIZE)
    for label, box, backed in placed:
        label.paint(painter, box, theme, backed)
