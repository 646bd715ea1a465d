"""Shows a drawing on screen, and turns the mouse and keys into its gestures."""

from collections.abc import Mapping
from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from finetti.document.scene import Edit, Zoom
from finetti.gui.drag import Drag
from finetti.gui.plot import Figure, Frame, Plot, strokes
from finetti.gui.plot.axis import resolved
from finetti.gui.plot.figure_item import SMOOTH, FigureItem
from finetti.gui.plot.hidden_numbers import numbers_hidden
from finetti.gui.plot.hover import paint_reading
from finetti.gui.plot.plot import Gesture, Handle
from finetti.gui.plot.zooming import Zooming
from finetti.gui.theme import LIGHT, Theme, font, tint
from finetti.gui.views.view import Drawing
from finetti.studies.study import Result


class _Drag(Drag):
    """Keeps the handle and axes that were grabbed, although each move draws a new figure."""

    def __init__(self, owner: QWidget, handle: Handle, frame: Frame) -> None:
        super().__init__(owner)
        self.handle, self.frame = handle, frame


def key_name(event: QKeyEvent) -> str:
    return QKeySequence(event.keyCombination()).toString().replace("Num+", "")


class FigureWidget(pg.GraphicsView):  # type: ignore[misc]
    # The settings that a gesture changed, and the drag that it is part of.
    edited = Signal(object, object)
    redrawn = Signal()

    def __init__(self) -> None:
        super().__init__(background=None)
        self.drawing: Drawing | None = None
        self.faded = False
        self._view, self._message, self._position = "", "", 0.0
        self._only = ""
        self._result: Result | None = None
        self._zoom: Mapping[str, Zoom] = {}
        self._theme, self._text_scale = LIGHT, 1.0
        self.plots_shown: int | None = None
        self._mouse: QPointF | None = None
        self._pressed_at: QPointF | None = None
        self._drag: _Drag | None = None
        self._focus_ring = False
        # Of this drawing, and whether the last one was painted more than once.
        self._paintings, self._was_repainted = 0, False
        self.item = FigureItem(self.scene())
        self.zooming = Zooming(self.item, self)
        self.setRenderHints(SMOOTH)
        # The items are filled only when a frame is painted, so they must not ask for another.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setAccessibleName("Figure")
        self.setAcceptDrops(False)
        self.setMinimumSize(420, 280)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def _scale(self) -> float:
        return self._text_scale * (self.drawing.figure.scale if self.drawing else 1)

    def set_look(self, theme: Theme, scale: float) -> None:
        if (theme, scale) != (self._theme, self._text_scale):
            self._theme, self._text_scale = theme, scale
            self._redraw()

    def show_first(self, count: int | None) -> None:
        """So many of the plots, or with None all."""
        if count != self.plots_shown:
            self.plots_shown = count
            self._redraw()

    @property
    def hidden_plots(self) -> list[Plot]:
        figure = self.drawing.figure if self.drawing and self.plots_shown is not None else None
        return [plot for plot in figure.plots if plot.name in figure.plot_names[self.plots_shown :]] if figure else []

    def display(
        self, view: str, result: Result | None, zoom: Mapping[str, Zoom], message: str = "", only: str = ""
    ) -> None:
        """Draw `result`, or `only` its plot of that name. With no result, say `message`."""
        if result is not self._result or (view, zoom, message, only) != (
            self._view,
            self._zoom,
            self._message,
            self._only,
        ):
            self._view, self._result, self._zoom, self._message, self._only = view, result, zoom, message, only
            self._redraw()

    def move_to(self, position: float) -> None:
        if position != self._position:
            self._position = position
            self._refresh()

    def fade(self, faded: bool) -> None:
        if faded != self.faded:
            self.faded = faded
            self.viewport().update()

    def perform(self, changes: Edit | None) -> None:
        if changes:
            self.edited.emit(changes, self._drag)
        else:
            self._refresh()

    def _redraw(self) -> None:
        for plot in self.drawing.figure.plots if self.drawing else ():
            plot.discard()
        self.drawing = None
        self._was_repainted, self._paintings = self._paintings > 1, 0
        self.viewport().update()
        size = self.width() / self._text_scale, self.height() / self._text_scale
        try:
            if self._result is not None:
                self.drawing = Drawing(self._view, self._result, self._theme, size, self._zoom, only=self._only)
                self.drawing.move_to(self._position)
                if self.plots_shown is not None:
                    self.drawing.figure.show_first(self.plots_shown)
        finally:
            self.item.setScale(self._scale)
            (self.drawing.figure if self.drawing else Figure(self._theme, *size, {})).show_in(self.item)
        self.redrawn.emit()

    def _refresh(self) -> None:
        if self.drawing:
            self.drawing.move_to(self._position)
            self.viewport().update()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:
            self._redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        with numbers_hidden(self.drawing is not None and self.drawing.figure.numbers_hidden):
            # While a slider is dragged each drawing is painted once, and an image of it would be wasted.
            keep_still = self._paintings > 0 or self._was_repainted
            self._paintings += 1
            self.item.prepare(self._scale * self.devicePixelRatioF(), keep_still=keep_still)
            super().paintEvent(event)

    def drawForeground(self, painter: QPainter, _: QRectF) -> None:
        """What belongs to the window, and to no export."""
        painter.scale(self._scale, self._scale)
        page = self.item.boundingRect()
        if self.drawing is None:
            painter.setPen(tint(self._theme.muted))
            painter.setFont(font(16))
            box = page.adjusted(page.width() / 6, 0, -page.width() / 6, 0)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._message)
        elif self.faded:
            painter.fillRect(page, tint(self._theme.paper, 0.7))
        elif self._mouse is not None and (plot := self._plot_at(self._mouse)):
            paint_reading(painter, self.drawing.figure, plot, self._mouse)
        if self._focus_ring:
            painter.setPen(strokes.pen(tint(self._theme.muted), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(page.adjusted(2.5, 2.5, -2.5, -2.5), 6, 6)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._focus_ring = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self.viewport().update()

    def focusOutEvent(self, _: QFocusEvent) -> None:
        self._focus_ring = False
        self.viewport().update()

    def close(self) -> bool:
        """pyqtgraph's would delete the items and then resize the widget, which draws with them and crashes."""
        return QWidget.close(self)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return QWidget.focusNextPrevChild(self, forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The window deals out plain keys, wherever the focus is."""
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position() / self._scale
        self._mouse = None
        self._pressed_at = event.position() if event.button() == Qt.MouseButton.LeftButton else None
        plot = self._plot_at(point)
        if self._pressed_at is not None and plot and (handle := _handle_at(plot, point)):
            self._drag = _Drag(self, handle, plot.frame)
            self._use(handle.press or handle.drag, plot.frame, point)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position() / self._scale
        if self._drag:
            self._drag.move(partial(self._use, self._drag.handle.drag, self._drag.frame, point))
        elif event.buttons():
            super().mouseMoveEvent(event)
        else:
            self._mouse = point
            self.viewport().setCursor(_cursor(self._plot_at(point), point))
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position() / self._scale
        if self._drag:
            self._drag.let_go()
            if self._drag.handle.release:
                self._use(self._drag.handle.release, self._drag.frame, point)
            self._drag = None
            return
        super().mouseReleaseEvent(event)
        pressed_at, self._pressed_at = self._pressed_at, None
        still = (
            pressed_at is not None
            and (event.position() - pressed_at).manhattanLength() < QApplication.startDragDistance()
        )
        if still and (plot := self._plot_at(point)) and plot.click:
            self._use(plot.click, plot.frame, point)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._zoom:
            self.zooming.zoomed.emit({})
        else:
            self.mousePressEvent(event)

    def leaveEvent(self, _: QEvent) -> None:
        self._mouse = None
        self.viewport().update()

    def _plot_at(self, point: QPointF) -> Plot | None:
        plots = self.drawing.figure.shown_plots if self.drawing else []
        return next((plot for plot in plots if plot.frame.clip.contains(point)), None)

    def _use(self, gesture: Gesture, frame: Frame, point: QPointF) -> None:
        x, y = frame.value_at(point)
        x, y = resolved(x, frame.x_per_pixel), resolved(y, frame.y_per_pixel)
        self.perform(gesture(_within(x, frame.x_range), _within(y, frame.y_range)))


def _within(value: float, ends: tuple[float, float]) -> float:
    return min(max(value, min(ends)), max(ends))


def _handle_at(plot: Plot, point: QPointF) -> Handle | None:
    return next((handle for handle in plot.handles if handle.within_reach(point, plot.frame)), None)


def _cursor(plot: Plot | None, point: QPointF) -> Qt.CursorShape:
    if plot and (handle := _handle_at(plot, point)):
        if (handle.x is None) == (handle.y is None):
            return Qt.CursorShape.OpenHandCursor
        return Qt.CursorShape.SizeVerCursor if handle.x is None else Qt.CursorShape.SizeHorCursor
    return Qt.CursorShape.PointingHandCursor if plot and plot.click else Qt.CursorShape.ArrowCursor
