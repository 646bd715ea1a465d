"""Turns what the view boxes were zoomed or panned to into the zoom that a scene stores."""

from collections.abc import Mapping

from PySide6.QtCore import QObject, Signal

from finetti.document.scene import WHOLE, Zoom
from finetti.gui.plot.figure_item import FigureItem
from finetti.gui.plot.plot_item import PlotItem


class Zooming(QObject):
    zoomed = Signal(object)

    def __init__(self, item: FigureItem, parent: QObject) -> None:
        super().__init__(parent)
        self._item = item
        item.moved.connect(self._follow)

    def zoom_by(self, factor: float) -> None:
        """Every plot at once, about its centre."""
        items = [item for item in self._item.plots if item.shown.x]
        for item in items:
            item.getViewBox().scaleBy((factor, factor))
        self._announce({item.shown.name: _range_of(item) for item in items})

    def _follow(self, item: PlotItem) -> None:
        """Plots that share an axis with the one that moved go along with it, and so do their pinned namesakes."""
        moved, zoom, zooms = item.shown, _range_of(item), {}
        plots = [each.shown for each in self._item.plots if each.shown.x]
        same_x = {plot.name for plot in plots if plot.x is moved.x}
        same_y = {plot.name for plot in plots if plot.y is moved.y}
        for plot in plots:
            across, up = (zoom if plot.name in same_x else plot.zoom), (zoom if plot.name in same_y else plot.zoom)
            zooms[plot.name] = (*across[:2], *up[2:])
        self._announce(zooms)

    def _announce(self, zooms: Mapping[str, Zoom]) -> None:
        self.zoomed.emit({name: zoom for name, zoom in zooms.items() if zoom != WHOLE})


def _range_of(item: PlotItem) -> Zoom:
    left, right, bottom, top = (min(max(round(float(end), 6), 0.0), 1.0) for ends in item.viewRange() for end in ends)
    return left, right, bottom, top
