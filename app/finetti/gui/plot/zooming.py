"""Zoom and pan, by a pyqtgraph view box laid over each plot."""

from collections.abc import Mapping

import pyqtgraph as pg
from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtWidgets import QGraphicsScene

from finetti.document.scene import CLOSEST_ZOOM, WHOLE, Zoom
from finetti.gui.plot import Figure, Plot


class Zooming(QObject):
    """Each box's range is the visible fraction of its plot's axes, so a zoom outlasts changes to those axes."""

    zoomed = Signal(object)

    def __init__(self, scene: QGraphicsScene) -> None:
        super().__init__(scene)
        self._scene = scene
        self._boxes: list[pg.ViewBox] = []
        self._plots: list[Plot] = []

    def cover(self, figure: Figure | None, scale: float) -> None:
        self._plots = [plot for plot in figure.plots if plot.x] if figure else []
        while len(self._boxes) < len(self._plots):
            box = pg.ViewBox(enableMenu=False, defaultPadding=0)
            box.setLimits(xMin=0, xMax=1, yMin=0, yMax=1, minXRange=CLOSEST_ZOOM, minYRange=CLOSEST_ZOOM)
            box.sigRangeChangedManually.connect(self._moved)
            box.setParent(self)
            self._scene.addItem(box)
            self._boxes.append(box)
        for index, box in enumerate(self._boxes):
            box.setVisible(index < len(self._plots))
        for box, plot in zip(self._boxes, self._plots, strict=False):
            box.setGeometry(QRectF(plot.rect.topLeft() * scale, plot.rect.size() * scale))
            box.setRange(xRange=plot.zoom[:2], yRange=plot.zoom[2:], padding=0)
            # The box would do this when painted, but it never is.
            box.updateMatrix()

    def zoom_by(self, factor: float) -> None:
        """Every plot at once, about its centre."""
        for box in self._boxes[: len(self._plots)]:
            box.scaleBy((factor, factor))
        self._announce({plot.name: _range_of(box) for box, plot in zip(self._boxes, self._plots, strict=False)})

    def _moved(self) -> None:
        box = self.sender()
        index = self._boxes.index(box)
        # A drag can outlast the plot that it began on.
        if index >= len(self._plots):
            return
        moved, zoom = self._plots[index], _range_of(box)
        self._announce(
            {
                plot.name: (
                    *(zoom if plot.x is moved.x else plot.zoom)[:2],
                    *(zoom if plot.y is moved.y else plot.zoom)[2:],
                )
                for plot in self._plots
            }
        )

    def _announce(self, zooms: Mapping[str, Zoom]) -> None:
        self.zoomed.emit({name: zoom for name, zoom in zooms.items() if zoom != WHOLE})


def _range_of(box: pg.ViewBox) -> Zoom:
    left, right, bottom, top = (min(max(round(float(end), 6), 0.0), 1.0) for ends in box.viewRange() for end in ends)
    return left, right, bottom, top
