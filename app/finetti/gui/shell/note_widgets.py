"""A widget for each kind of block in the notes."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QLineEdit, QPushButton, QVBoxLayout, QWidget

from finetti.document.marking import answer_in, answer_text, mark
from finetti.document.notes import AnswerKey, Block, Line
from finetti.document.scene import LONGEST_ANSWER
from finetti.gui.text.notes_text import Substitutions, notes_block
from finetti.gui.text.text_block import TextBlock
from finetti.studies.study import Result

_VERDICTS = {
    "right": "✓ Right.",
    "close": "Close. Give three significant digits.",
    "wrong": "✗ Not for these numbers. Try again.",
    "unreadable": "Type a number, such as 0.25 or 1/4.",
}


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
            heading = QLabel(block.title)
            heading.setObjectName("heading")
            self.column.addWidget(heading)
        self.column.addWidget(self.text)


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


class Question(BlockWidget):
    """Once an answer is entered it is marked again for each new result."""

    # With the question's name, and the text in its field. Every key sends it, so nothing is ever half entered.
    answered = Signal(str, str)

    def __init__(self, block: Block, answer_key: AnswerKey) -> None:
        super().__init__(block)
        self.name, self.answer_key = block.name, answer_key
        self._marking = self._revealing = False
        self._result: Result | None = None
        self._problem = ""
        self.field = QLineEdit(placeholderText="Your answer", maxLength=LONGEST_ANSWER)
        self.field.setAccessibleName("Your answer")
        self.check, self.reveal = QPushButton("Check"), QPushButton("Show")
        self.reveal.setAccessibleName("Show the answer")
        self.restore = QPushButton("Back to the question’s picture")
        self.verdict, self.difference = _remark("verdict"), _remark("difference")
        row = QHBoxLayout()
        row.addWidget(self.field, stretch=1)
        row.addWidget(self.check)
        row.addWidget(self.reveal)
        self.column.addSpacing(2)
        self.column.addLayout(row)
        for widget in (self.verdict, self.difference, self.restore):
            self.column.addWidget(widget)
            widget.hide()
        for button in (self.check, self.reveal, self.restore):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.field.returnPressed.connect(self._check)
        self.field.textEdited.connect(self._edited)
        self.check.clicked.connect(self._check)
        self.reveal.clicked.connect(self._reveal)

    def show_typed(self, text: str) -> None:
        """An answer that comes back from the scene comes back marked."""
        if text != self.field.text():
            self.field.setText(text)
            self._marking = bool(text)
            self._show_verdict()

    def mark_against(self, result: Result | None, problem: str) -> None:
        """An answer that was shown is put away when the numbers change, so that the student can try again."""
        if result is not self._result or problem != self._problem:
            self._revealing &= self._result is None
            self._result, self._problem = result, problem
            self._show_verdict()

    def show_difference(self, text: str) -> None:
        self.difference.setText(text)
        self.difference.setVisible(bool(text))
        self.restore.setVisible(bool(text))

    def _check(self) -> None:
        self._marking, self._revealing = True, False
        self._show_verdict()

    def _edited(self, text: str) -> None:
        self._marking = False
        self._show_verdict()
        self.answered.emit(self.name, text)

    def _reveal(self) -> None:
        self._revealing = True
        self._show_verdict()

    def _show_verdict(self) -> None:
        wanted = self._revealing or self._marking or bool(self._problem)
        self.verdict.setVisible(wanted)
        if not wanted:
            return
        text, outcome = self._verdict()
        self.verdict.setText(text)
        if outcome != self.verdict.property("outcome"):
            self.verdict.setProperty("outcome", outcome)
            self.verdict.style().polish(self.verdict)

    def _verdict(self) -> tuple[str, str]:
        if self._result is None:
            return self._problem or "Waiting for the model…", ""
        answer = answer_in(self._result, self.answer_key)
        if answer is None:
            return "With these numbers the question has no answer.", ""
        if self._revealing:
            return f"The model gives {answer_text(answer)}.", ""
        outcome = mark(self.field.text(), answer)
        return _VERDICTS[outcome], outcome


def _remark(name: str) -> QLabel:
    label = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    label.setObjectName(name)
    return label


def block_widget(block: Block) -> BlockWidget:
    if block.answer_key:
        return Question(block, block.answer_key)
    return FoldedBlock(block) if block.kind == "fold" else BlockWidget(block)
