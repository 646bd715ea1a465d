"""The widgets for the notes' text, things to try and folded blocks."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QVBoxLayout, QWidget

from finetti.document.notes import Block, Line
from finetti.gui.text.notes_text import Substitutions, notes_block
from finetti.gui.text.text_block import TextBlock


class NoteText(QWidget):
    """Sets its own height. A layout would ask for the height at several widths, and each means wrapping it all."""

    def __init__(self, lines: Sequence[Line]) -> None:
        super().__init__()
        self._lines, self._substitutions, self._colour = lines, Substitutions(), ""
        self._block: TextBlock | None = None

    def fill(self, substitutions: Substitutions, colour: str) -> None:
        self._substitutions, self._colour = substitutions, colour
        words = (
            "".join(substitutions.live.get(span.text, "") if span.kind == "live" else span.text for span in line)
            for line in self._lines
        )
        self.setAccessibleName("\n".join(words))
        if self._block:
            self._wrap()

    def set_lines(self, lines: Sequence[Line]) -> None:
        if lines != self._lines:
            self._lines = lines
            self.fill(self._substitutions, self._colour)

    def _wrap(self) -> None:
        self._block = notes_block(self._lines, self._substitutions, self._colour, self.width())
        self.setFixedHeight(math.ceil(self._block.height))
        self.update()

    def resizeEvent(self, _: QResizeEvent) -> None:
        if self._block is None or self._block.width != self.width():
            self._wrap()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._block:
            top, bottom = event.rect().top(), event.rect().bottom() + 1
            with QPainter(self) as painter:
                self._block.paint(painter, 0, top, (top, bottom))


class BlockWidget(QFrame):
    """Plain text, or with a title something to try."""

    def __init__(self, block: Block) -> None:
        super().__init__()
        self.setObjectName(block.kind)
        self.text = NoteText(block.lines)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(*((10, 8, 10, 8) if block.kind in ("try", "question") else (0, 0, 0, 0)))
        self.column.setSpacing(4)
        if block.kind in ("try", "question"):
            self.heading = QLabel(block.title)
            self.heading.setObjectName("heading")
            self.column.addWidget(self.heading)
        self.column.addWidget(self.text)

    def fill(self, substitutions: Substitutions, colour: str) -> None:
        self.text.fill(substitutions, colour)


class FoldedBlock(BlockWidget):
    def __init__(self, block: Block) -> None:
        super().__init__(block)
        self._title = block.title
        self.button = QPushButton()
        self.button.setObjectName("opener")
        self.button.setAccessibleName(block.title)
        self.button.setCheckable(True)
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.button.toggled.connect(self._open)
        self.column.insertWidget(0, self.button)
        self._open(False)

    def _open(self, opened: bool) -> None:
        self.button.setText(f"{'▼' if opened else '▶'}  {self._title}")
        self.text.setVisible(opened)
