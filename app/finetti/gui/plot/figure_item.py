"""A whole figure as one item of a pyqtgraph scene. The window and every export draw this."""

import math
from collections.abc import Sequence
from functools import cache

import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter

from finetti.gui.plot.margins import Margins
from finetti.gui.plot.plot_item import LayerKind, PlotItem
from finetti.gui.theme import LIGHT, Theme, tint

SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing


class FigureItem(pg.GraphicsObject):  # type: ignore[misc]
    """It belongs to its scene alone, and everything in it to its parent item alone: a second owner would crash."""

    # The PlotItem that the mouse zoomed or panned.
    moved = Signal(object)

    def __init__(self, scene: pg.GraphicsScene) -> None:
        super().__init__()
        self.plots: list[PlotItem] = []
        self._pool: list[PlotItem] = []
        self._margins: Sequence[Margins] = ()
        self._theme, self._page, self._parts = LIGHT, QRectF(), LayerKind.BACK
        # The density that the items are filled for, and that of the kept images. It is 0 while there are none.
        self._filled_for: float | None = 0
        self._kept_at = 0.0
        # The still parts, before and after the revealed layers show. A frame costs two copies and its moving marks.
        self._unrevealed, self._revealed = QImage(), QImage()
        scene.setItemIndexMethod(scene.ItemIndexMethod.NoIndex)
        scene.addItem(self)

    def lay_out(self, margins: Sequence[Margins], theme: Theme, page: QRectF) -> None:
        if margins is self._margins:
            return
        self.prepareGeometryChange()
        self._margins, self._theme, self._page, self._filled_for = margins, theme, page, 0
        while len(self._pool) < len(margins):
            self._pool.append(PlotItem(self))
            self._pool[-1].getViewBox().sigRangeChangedManually.connect(self._report_move)
        for item in self.plots[len(margins) :]:
            item.let_go()
        self.plots = self._pool[: len(margins)]
        for item in self._pool:
            item.setVisible(item in self.plots)
        for item, around in zip(self.plots, margins, strict=True):
            item.place(around, theme, page.width())

    def prepare(self, density: float | None, *, keep_still: bool) -> None:
        """Fill the items for the next painting, at `density` device pixels to a unit, or with None as vectors."""
        if density != self._filled_for:
            for item in self.plots:
                item.fill_still(density)
            self._filled_for, self._kept_at = density, 0
        if density and keep_still and not self._kept_at:
            self._keep_still_parts(density)
        for item in self.plots:
            item.fill_front(density)
        self._show_only(LayerKind.FRONT if density and keep_still else ~LayerKind(0))

    def render(self, painter: QPainter) -> None:
        painter.setRenderHints(SMOOTH)
        # A curve would be filled with whatever brush the caller left.
        painter.setBrush(Qt.BrushStyle.NoBrush)
        source = self.mapRectToScene(self._page)
        self.scene().render(painter, self._page, source, Qt.AspectRatioMode.IgnoreAspectRatio)

    def boundingRect(self) -> QRectF:
        return self._page

    def paint(self, painter: QPainter, *_: object) -> None:
        if LayerKind.BACK in self._parts:
            painter.fillRect(self._page, tint(self._theme.paper))
        elif LayerKind.FRONT in self._parts:
            painter.scale(1 / self._kept_at, 1 / self._kept_at)
            painter.drawImage(0, 0, self._unrevealed)
            for item in self._growing():
                self._copy(painter, self._revealed, item.shown.revealed_part)

    def _report_move(self) -> None:
        # A drag can outlast the plot that it began on.
        for item in self.plots:
            if item.getViewBox() is self.sender():
                self.moved.emit(item)
                return

    def _growing(self) -> list[PlotItem]:
        return [item for item in self.plots if item.shown.revealed.marks]

    def _show_only(self, parts: LayerKind) -> None:
        self._parts = parts
        for item in self.plots:
            item.show_only(parts)

    def _keep_still_parts(self, density: float) -> None:
        self._kept_at = density
        size = QSize(*(math.ceil(length * density - 1e-6) for length in (self._page.width(), self._page.height())))
        # Fresh memory is slow to touch.
        if self._unrevealed.size() != size:
            self._unrevealed, self._revealed = (QImage(size, QImage.Format.Format_RGB32) for _ in range(2))
        self._render_onto(self._unrevealed, LayerKind.BACK)
        if growing := self._growing():
            with QPainter(self._revealed) as painter:
                for item in growing:
                    self._copy(painter, self._unrevealed, item.shown.frame.clip)
            self._render_onto(self._revealed, LayerKind.REVEALED | LayerKind.LABELS)
        self._render_onto(self._unrevealed, LayerKind.LABELS)

    def _render_onto(self, image: QImage, parts: LayerKind) -> None:
        self._show_only(parts)
        with QPainter(image) as painter:
            painter.scale(self._kept_at, self._kept_at)
            self.render(painter)

    def _copy(self, painter: QPainter, image: QImage, part: QRectF) -> None:
        pixels = QRectF(part.topLeft() * self._kept_at, part.bottomRight() * self._kept_at)
        if not pixels.isEmpty():
            painter.drawImage(pixels.toAlignedRect().topLeft(), image, pixels.toAlignedRect())


@cache
def _hidden_view() -> pg.GraphicsView:
    """A PlotItem holds widgets, so its scene must end with the widgets. One that the application owned would not."""
    return pg.GraphicsView(background=None)


@cache
def windowless_item() -> FigureItem:
    """One serves all exports in turn, since a PlotItem takes longer to make than to draw."""
    return FigureItem(_hidden_view().scene())
