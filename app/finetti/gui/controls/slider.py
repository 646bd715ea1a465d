"""The slider of every number, and of the transport."""

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSlider, QStyle, QStyleOptionSlider


class Slider(QSlider):
    # A key that was held down has come up.
    key_let_go = Signal()

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        # Whether what is moving it is a key's repeat.
        self.repeating = False
        self._last_release = 0, 0

    def wheelEvent(self, event: QWheelEvent) -> None:
        """It is left to the panel, so that scrolling past changes nothing."""
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press beside the handle brings it there, to be dragged on. Qt would take page steps toward the press."""
        if event.buttons() != Qt.MouseButton.LeftButton or self.minimum() == self.maximum():
            super().mousePressEvent(event)
            return
        handle, x = self._handle(), round(event.position().x())
        if not handle.left() <= x <= handle.right():
            self.setSliderDown(True)
            along, length = x - handle.width() // 2, self.width() - handle.width()
            self.setSliderPosition(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, length))
            handle = self._handle()
        on_handle = QPoint(min(max(x, handle.left()), handle.right()), handle.center().y())
        super().mousePressEvent(
            QMouseEvent(
                event.type(), on_handle, self.mapToGlobal(on_handle), event.button(), event.buttons(), event.modifiers()
            )
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # X11 repeats a key as a release and a press at one instant. On a busy machine Qt may not see the pair as one.
        in_one_instant = event.timestamp() > 0 and (event.key(), event.timestamp()) == self._last_release
        self.repeating = event.isAutoRepeat() or in_one_instant
        super().keyPressEvent(event)
        self.repeating = False

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._last_release = event.key(), event.timestamp()
        if not event.isAutoRepeat():
            self._let_key_go()
        super().keyReleaseEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._let_key_go()
        super().focusOutEvent(event)

    def _let_key_go(self) -> None:
        if not self.isSliderDown():
            self.key_let_go.emit()

    def _handle(self) -> QRect:
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        parts = QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle
        return self.style().subControlRect(*parts, self)
