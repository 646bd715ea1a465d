"""Keeps the still parts of a figure as images, so that a frame costs two copies and its moving marks."""

import math

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from finetti.gui.plot.figure import Figure


class Backdrop:
    def __init__(self, figure: Figure, pixels_per_unit: float, spent: "Backdrop | None" = None) -> None:
        """It takes over the images of a `spent` backdrop, since fresh memory is slow to touch."""
        self.figure, self.pixels_per_unit = figure, pixels_per_unit
        size = QSize(*(math.ceil(length * pixels_per_unit - 1e-6) for length in (figure.width, figure.height)))
        self._hidden: QImage
        self._revealed: QImage
        if spent and spent._hidden.size() == size:
            self._hidden, self._revealed = spent._hidden, spent._revealed
        else:
            self._hidden, self._revealed = (QImage(size, QImage.Format.Format_RGB32) for _ in range(2))
        self._growing = [plot for plot in figure.plots if plot.revealed.marks]
        with self._painter(self._hidden) as painter:
            figure.paint_back(painter)
        if self._growing:
            with QPainter(self._revealed) as painter:
                for plot in self._growing:
                    self._copy(painter, self._hidden, plot.frame.clip)
            with self._painter(self._revealed) as painter:
                for plot in self._growing:
                    figure.paint_marks(painter, plot, plot.revealed)
                figure.paint_labels(painter, self._growing)
        with self._painter(self._hidden) as painter:
            figure.paint_labels(painter, figure.plots)

    def _copy(self, painter: QPainter, image: QImage, part: QRectF) -> None:
        pixels = QRectF(part.topLeft() * self.pixels_per_unit, part.bottomRight() * self.pixels_per_unit)
        if not pixels.isEmpty():
            painter.drawImage(pixels.toAlignedRect().topLeft(), image, pixels.toAlignedRect())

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
            self._copy(painter, self._revealed, self.figure.revealed_part(plot))
        painter.restore()
        self.figure.paint_front(painter)
