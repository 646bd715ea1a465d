"""The pointer and the pen, on a clear sheet over the scene."""

from enum import Enum, auto
from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QRadialGradient, QResizeEvent
from PySide6.QtWidgets import QWidget

from finetti.gui.theme import tint

# Its points are fractions of the sheet's width and height.
Stroke = list[QPointF]
# Clear on light and dark paper, and unlike any curve.
COLOUR = "#F0148C"
_PEN_WIDTH, _GLOW = 3.2, 20


class Tool(Enum):
    POINTER = auto()
    PEN = auto()


class InkSheet(QWidget):
    lifted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tool: Tool | None = None
        self.strokes: list[Stroke] = []
        self.scale = 1.0
        self._spot: QPointF | None = None
        self._stroke: Stroke | None = None
        # The strokes, kept so that a frame under them costs one copy.
        self._drawn = QImage()
        self.setMouseTracking(True)
        self.take(None)

    def take(self, tool: Tool | None) -> None:
        self.tool, self._stroke = tool, None
        self._spot = QPointF(self.mapFromGlobal(self.cursor().pos())) if tool is Tool.POINTER else None
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, tool is None)
        self.setCursor(Qt.CursorShape.BlankCursor if tool is Tool.POINTER else Qt.CursorShape.CrossCursor)
        self._refresh()

    def display(self, strokes: list[Stroke]) -> None:
        """The pen adds to this list."""
        self.strokes, self._stroke = strokes, None
        self._refresh()

    def erase(self) -> None:
        self.strokes.clear()
        self.display(self.strokes)

    def _refresh(self) -> None:
        self._drawn = QImage()
        self.setVisible(bool(self.tool or self.strokes))
        self.update()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._drawn = QImage()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.tool is Tool.PEN and event.button() == Qt.MouseButton.LeftButton:
            self._stroke = [self._fractions(event.position())]
            self.strokes.append(self._stroke)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._stroke is not None:
            self._stroke.append(self._fractions(event.position()))
            if not self._drawn.isNull():
                self._draw([self._stroke[-2:]])
            self._update_around(self._pixels(self._stroke[-2]), event.position())
        elif self.tool is Tool.POINTER:
            self._move_spot(event.position())

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        self._stroke = None
        self.lifted.emit()

    def leaveEvent(self, _: QEvent) -> None:
        self._move_spot(None)

    def paintEvent(self, _: QPaintEvent) -> None:
        if self.strokes and self._drawn.isNull():
            ratio = self.devicePixelRatioF()
            self._drawn = QImage(self.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
            self._drawn.setDevicePixelRatio(ratio)
            self._drawn.fill(0)
            self._draw(self.strokes)
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._drawn)
            if self._spot is not None:
                radius = _GLOW * self.scale
                glow = QRadialGradient(self._spot, radius)
                for place, alpha in ((0, 1), (0.33, 1), (0.42, 0.35), (1, 0)):
                    glow.setColorAt(place, tint(COLOUR, alpha))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(glow)
                painter.drawEllipse(self._spot, radius, radius)

    def _draw(self, strokes: list[Stroke]) -> None:
        with QPainter(self._drawn) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(tint(COLOUR), _PEN_WIDTH * self.scale, c=Qt.PenCapStyle.RoundCap))
            for stroke in strokes:
                for start, end in pairwise(map(self._pixels, stroke)):
                    painter.drawPoint(end) if start == end else painter.drawLine(start, end)

    def _move_spot(self, spot: QPointF | None) -> None:
        before, self._spot = self._spot, spot
        for point in (before, spot):
            if point is not None:
                self._update_around(point, point)

    def _update_around(self, start: QPointF, end: QPointF) -> None:
        reach = _GLOW * self.scale + 1
        self.update(QRectF(start, end).normalized().adjusted(-reach, -reach, reach, reach).toAlignedRect())

    def _fractions(self, point: QPointF) -> QPointF:
        return QPointF(point.x() / self.width(), point.y() / self.height())

    def _pixels(self, point: QPointF) -> QPointF:
        return QPointF(point.x() * self.width(), point.y() * self.height())
