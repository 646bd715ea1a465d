"""A widget for each kind of block in the notes."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QLineEdit, QPushButton, QVBoxLayout, QWidget

from finetti.document.marking import Answer, answer_in, answer_text, mark
from finetti.document.notes import AnswerKey, Block, Line
from finetti.gui.text.passage import Passage, Substitutions
from finetti.studies.study import Result

_VERDICTS = {
    "right": "✓ Right.",
    "close": "Close. Give three significant digits.",
    "wrong": "✗ Not for these numbers. Try again.",
    "unreadable": "Type a number, such as 0.25 or 1/4.",
}


class PassageWidget(QWidget):
    """Sets its own height. A layout would ask for the height at several widths, and each means wrapping it all."""

    def __init__(self, lines: Sequence[Line]) -> None:
        super().__init__()
        self._lines, self._filling, self._colour = lines, Substitutions(), ""
        self._passage: Passage | None = None

    def fill(self, filling: Substitutions, colour: str) -> None:
        self._filling, self._colour = filling, colour
        words = (
            "".join(filling.live.get(span.text, "") if span.kind == "live" else span.text for span in line)
            for line in self._lines
        )
        self.setAccessibleName("\n".join(words))
        if self._passage:
            self._wrap()

    def _wrap(self) -> None:
        self._passage = Passage(self._lines, self._filling, self._colour, self.width())
        self.setFixedHeight(math.ceil(self._passage.height))
        self.update()

    def resizeEvent(self, _: QResizeEvent) -> None:
        if self._passage is None or self._passage.width != self.width():
            self._wrap()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._passage:
            with QPainter(self) as painter:
                self._passage.paint_visible(painter, event.rect().top(), event.rect().bottom() + 1)


class BlockWidget(QFrame):
    """Plain text, or with a title something to try."""

    def __init__(self, block: Block) -> None:
        super().__init__()
        self.setObjectName(block.kind)
        self.passage = PassageWidget(block.lines)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(*((10, 8, 10, 8) if block.kind in ("try", "question") else (0, 0, 0, 0)))
        self.column.setSpacing(4)
        if block.kind in ("try", "question"):
            heading = QLabel(block.title)
            heading.setObjectName("heading")
            self.column.addWidget(heading)
        self.column.addWidget(self.passage)


class Fold(BlockWidget):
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
        self.passage.setVisible(opened)


class Question(BlockWidget):
    """Once an answer is entered it is marked again for each new result."""

    def __init__(self, block: Block, source: AnswerKey) -> None:
        super().__init__(block)
        self._source, self._entered, self._telling = source, "", False
        self._result: Result | None = None
        self.field = QLineEdit(placeholderText="Your answer", maxLength=80)
        self.field.setAccessibleName("Your answer")
        self.check, self.tell = QPushButton("Check"), QPushButton("Show")
        self.tell.setAccessibleName("Show the answer")
        self.verdict = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.verdict.setObjectName("verdict")
        self.verdict.hide()
        row = QHBoxLayout()
        row.addWidget(self.field, stretch=1)
        for button in (self.check, self.tell):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            row.addWidget(button)
        self.column.addSpacing(2)
        self.column.addLayout(row)
        self.column.addWidget(self.verdict)
        self.field.returnPressed.connect(self._enter)
        self.field.textEdited.connect(self._withdraw)
        self.check.clicked.connect(self._enter)
        self.tell.clicked.connect(self._tell)

    def mark_against(self, result: Result | None) -> None:
        """An answer that was shown is put away when the numbers change, so that the student can try again."""
        self._telling &= self._result is None
        self._result = result
        self._say()

    def _enter(self) -> None:
        self._entered, self._telling = self.field.text().strip() or "?", False
        self._say()

    def _withdraw(self) -> None:
        self._entered = ""
        self._say()

    def _tell(self) -> None:
        self._telling = True
        self._say()

    def _say(self) -> None:
        asked = self._telling or bool(self._entered)
        self.verdict.setVisible(asked)
        if not asked:
            return
        if self._result is None:
            text, outcome = "Waiting for the model…", ""
        else:
            text, outcome = self._verdict_on(answer_in(self._result, self._source))
        self.verdict.setText(text)
        if outcome != self.verdict.property("outcome"):
            self.verdict.setProperty("outcome", outcome)
            self.verdict.style().polish(self.verdict)

    def _verdict_on(self, answer: Answer | None) -> tuple[str, str]:
        if answer is None:
            return "This picture has no answer to that. Undo to get back to the question’s own.", ""
        if self._telling:
            return f"The model gives {answer_text(answer)}.", ""
        outcome = mark(self._entered, answer)
        return _VERDICTS[outcome], outcome


def block_widget(block: Block) -> BlockWidget:
    if block.source:
        return Question(block, block.source)
    return Fold(block) if block.kind == "fold" else BlockWidget(block)
