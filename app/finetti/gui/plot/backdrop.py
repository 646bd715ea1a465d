"""Keeps the still parts of a figure as images, so that a frame costs two copies and its moving marks."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from finetti.gui.plot.figure import Figure


class Backdrop:
    def __init__(self, figure: Figure, pixels_per_unit: float) -> None:
        self._figure, self.pixels_per_unit = figure, pixels_per_unit
        size = (math.ceil(length * pixels_per_unit - 1e-6) for length in (figure.width, figure.height))
        self._hidden = QImage(next(size), next(size), QImage.Format.Format_RGB32)
        self._growing = [plot for plot in figure.plots if plot.revealed.marks]
        with self._painter(self._hidden) as painter:
            figure.paint_back(painter)
        self._revealed = self._hidden.copy() if self._growing else QImage()
        if self._growing:
            with self._painter(self._revealed) as painter:
                for plot in self._growing:
                    figure.paint_marks(painter, plot, plot.revealed)
                figure.paint_labels(painter)
        with self._painter(self._hidden) as painter:
            figure.paint_labels(painter)

    def _painter(self, image: QImage) -> QPainter:
        painter = QPainter(image)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        painter.scale(self.pixels_per_unit, self.pixels_per_unit)
        return painter

    def paint(self, painter: QPainter) -> None:
        """The same picture as `Figure.paint`, for a painter whose unit is `pixels_per_unit` device pixels."""
        scale = self.pixels_per_unit
        painter.save()
        painter.scale(1 / scale, 1 / scale)
        painter.drawImage(0, 0, self._hidden)
        for plot in self._growing:
            part = self._figure.revealed_part(plot)
            pixels = QRectF(part.topLeft() * scale, part.size() * scale).toRect()
            if not pixels.isEmpty():
                painter.drawImage(pixels.topLeft(), self._revealed, pixels)
        painter.restore()
        self._figure.paint_front(painter)
