"""A scene's title over its picture, in one line."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from finetti.gui.plot.labels import fitted, write
from finetti.gui.tasks import TaskRunner
from finetti.gui.text.formulas import Formulas, typesetting
from finetti.gui.text.titles import title_block, title_spans

# Of the bar's height.
_SHARE = 0.58


class Heading(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.formulas: Formulas = {}
        self._has_formulas = False
        self._typesetter = TaskRunner(self)

    def display(self, title: str) -> None:
        if title == self.text():
            return
        self.setText(title)
        spans = title_spans(title)
        self._has_formulas = any(span.kind == "formula" for span in spans)
        self._typesetter.cancel()
        if self._has_formulas:
            self._typesetter.start(partial(typesetting, spans), self._show_formulas)

    def _show_formulas(self, formulas: Formulas) -> None:
        self.formulas = formulas
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        size = round(_SHARE * self.height())
        with QPainter(self) as painter:
            if self._has_formulas:
                self._paint_with_formulas(painter, size)
            else:
                words = "".join(span.text for span in title_spans(self.text()))
                write(painter, 0, self.height() / 2, *fitted(words, self.width(), size, 2 * size // 3, bold=True), True)

    def _paint_with_formulas(self, painter: QPainter, largest: int) -> None:
        for size in range(max(largest, 1), largest // 3, -1):
            block = title_block(self.text(), self.formulas, painter.pen().color().name(), self.width(), size)
            if block.height <= self.height():
                break
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        block.paint(painter, 0, (self.height() - block.height) / 2)
