"""A widget for each kind of question: with a field, with choices, or with room for prose."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QLabel, QLineEdit, QPlainTextEdit, QPushButton, QRadioButton

from finetti.core.arithmetic import LONGEST_ARITHMETIC, read_arithmetic
from finetti.core.errors import BadInput
from finetti.core.typed_numbers import read_real
from finetti.document.answer_keys import AnswerKey, letters
from finetti.document.marking import answer_in, answer_text, mark, reply_to
from finetti.document.notes import Block, Line, hidden_by
from finetti.document.scene import LONGEST_ANSWER
from finetti.gui.shell.note_widgets import BlockWidget, NoteText
from finetti.gui.text.notes_text import Substitutions
from finetti.studies.study import Result

_VERDICTS = {
    "right": "✓ Right.",
    "close": "Close. Give three significant digits.",
    "wrong": "✗ Not for these numbers. Try again.",
    "unreadable": "Type a number or some arithmetic, such as 0.25 or 2/5*3/6.",
}
_WAS_RIGHT = "Your answer was right for the earlier numbers. These give another."
_NOT_A_NUMBER = "That cannot be read as a number yet. Unless a word is asked for, type one such as 0.25 or 2/5*3/6."
_PROSE_HEIGHT = 96
_ECHOED_DIGITS = 6


class Question(BlockWidget):
    """Once an answer is entered it is marked again for each new result. In a student's copy it is only kept."""

    # With the question's name, and the answer so far. Every key sends it, so nothing is ever half entered.
    answered = Signal(str, str)
    # With its name, when it has been got right or its answer is shown.
    settled = Signal(str)

    def __init__(self, block: Block, answer_key: AnswerKey) -> None:
        super().__init__(block)
        self.name, self.answer_key, self._block = block.name, answer_key, block
        self.typed = ""
        self._marking = self._revealing = False
        # What was last marked right.
        self._was_right = ""
        self._result: Result | None = None
        self._problem = ""
        self.check, self.reveal = QPushButton("Check"), QPushButton("Show")
        self.reveal.setAccessibleName("Show the answer")
        self.restore = QPushButton("Back to the question’s picture")
        self.verdict, self.difference, self.reply = _remark("verdict"), _remark("difference"), NoteText(())
        self._row = QHBoxLayout()
        self.column.addSpacing(2)
        self._add_inputs()
        self.column.addLayout(self._row)
        for button in (self.check, self.reveal):
            self._row.addWidget(button)
            button.setHidden(answer_key.withheld)
        for widget in (self.verdict, self.reply, self.difference, self.restore):
            self.column.addWidget(widget)
            widget.hide()
        for button in (self.check, self.reveal, self.restore):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.check.clicked.connect(self._check)
        self.reveal.clicked.connect(self._reveal)

    def _add_inputs(self) -> None:
        raise NotImplementedError

    def _show_input(self) -> None:
        raise NotImplementedError

    def fill(self, substitutions: Substitutions, colour: str) -> None:
        for text in self.findChildren(NoteText):
            text.fill(substitutions, colour)

    def show_typed(self, text: str) -> None:
        """An answer that comes back from the scene comes back marked."""
        if text != self.typed:
            self.typed, self._marking = text, bool(text)
            self._show_input()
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
        self._marking, self._revealing, self._was_right = True, False, ""
        self._show_verdict()

    def _edited(self, text: str) -> None:
        self.typed, self._marking = text, False
        self._show_verdict()
        self.answered.emit(self.name, text)

    def _reveal(self) -> None:
        self._revealing = True
        self._show_verdict()

    def _show_verdict(self) -> None:
        wanted = (self._revealing or self._marking) and not self.answer_key.withheld
        text, outcome, reply = self._verdict() if wanted else (self._problem or self._while_typing(), "", ())
        self.verdict.setText(text)
        self.verdict.setVisible(bool(text))
        self.reply.set_lines(reply)
        self.reply.setVisible(bool(reply))
        if outcome != self.verdict.property("outcome"):
            self.verdict.setProperty("outcome", outcome)
            self.verdict.style().polish(self.verdict)
        if outcome in ("right", "shown"):
            self.settled.emit(self.name)

    def _while_typing(self) -> str:
        return ""

    def _verdict(self) -> tuple[str, str, tuple[Line, ...]]:
        """Its words, its outcome, and any words of the author's to go with it."""
        key = self.answer_key
        if self._result is None:
            return self._problem or "Waiting for the model…", "", ()
        answer = answer_in(self._result, key)
        if answer is None:
            why = "This question’s answer is missing from the notes." if key.kind == "unreadable" else ""
            return why or "With these numbers the question has no answer.", "shown" if self._revealing else "", ()
        if self._revealing:
            source = "The model gives" if key.kind == "value" else "The answer is"
            return f"{source} {answer_text(answer)}.", "shown", ()
        if not self.typed.strip():
            return "Give an answer first.", "", ()
        outcome, reply = mark(self.typed, answer, key.within), reply_to(self.typed, self._block, self._result)
        if outcome == "right":
            self._was_right = self.typed
            return _VERDICTS[outcome], outcome, (reply.line,) if reply and key.kind == "choice" else ()
        if self.typed == self._was_right:
            return _WAS_RIGHT, "", ()
        if reply or key.kind == "choice":
            return "✗ Not quite." if reply else "✗ Not that one. Try again.", "wrong", (reply.line,) if reply else ()
        return _VERDICTS[outcome], outcome, ()


class FieldQuestion(Question):
    def _add_inputs(self) -> None:
        self.field = QLineEdit(placeholderText="Your answer", maxLength=LONGEST_ARITHMETIC)
        self.field.setAccessibleName("Your answer")
        self.column.addWidget(self.field)
        self._row.addStretch(1)
        self.field.returnPressed.connect(self._check)
        self.field.textEdited.connect(self._edited)

    def mark_against(self, result: Result | None, problem: str) -> None:
        super().mark_against(result, problem)
        key = self.answer_key
        if key.within is not None:
            self.field.setPlaceholderText(f"Your answer, to within {key.within:g}")
        elif key.withheld or result:
            rounded = key.withheld or (result and isinstance(answer_in(result, key), float))
            self.field.setPlaceholderText("3 significant digits, or arithmetic" if rounded else "Your answer")

    def _show_input(self) -> None:
        self.field.setText(self.typed)

    def _while_typing(self) -> str:
        """How arithmetic is being read. Homework gets no other word before it is handed in."""
        value = read_arithmetic(self.typed)
        if value is None:
            unreadable = self.answer_key.withheld and self.typed.strip() and mark(self.typed, 1.0) == "unreadable"
            return _NOT_A_NUMBER if unreadable else ""
        plain = "/" not in self.typed and read_real(self.typed) is not None
        return "" if plain else f"= {answer_text(value, _ECHOED_DIGITS)}"


class _ChoiceText(NoteText):
    clicked = Signal()

    def mousePressEvent(self, _: QMouseEvent) -> None:
        self.clicked.emit()


class ChoiceQuestion(Question):
    def _add_inputs(self) -> None:
        lines, count = self._block.lines, len(self._block.choices)
        self.text.set_lines(lines[:-count])
        self._group = QButtonGroup(self)
        self.choices = {letter: QRadioButton() for letter in letters(count)}
        self._texts = [_ChoiceText([line]) for line in lines[-count:]]
        for (letter, button), text in zip(self.choices.items(), self._texts, strict=True):
            self._group.addButton(button)
            text.clicked.connect(button.click)
            button.clicked.connect(lambda _=False, letter=letter: self._edited(letter))
            row = QHBoxLayout()
            row.setSpacing(3)
            row.addWidget(button, alignment=Qt.AlignmentFlag.AlignTop)
            row.addWidget(text, stretch=1)
            self.column.addLayout(row)
        self._row.addStretch(1)

    def fill(self, substitutions: Substitutions, colour: str) -> None:
        super().fill(substitutions, colour)
        for button, text in zip(self.choices.values(), self._texts, strict=True):
            button.setAccessibleName(text.accessibleName())

    def _show_input(self) -> None:
        # An exclusive group refuses to be left with no choice.
        self._group.setExclusive(False)
        for letter, button in self.choices.items():
            button.setChecked(letter == self.typed)
        self._group.setExclusive(True)


class ProseQuestion(Question):
    def __init__(self, block: Block, answer_key: AnswerKey) -> None:
        super().__init__(block, answer_key)
        self.check.hide()
        self.reveal.setHidden(answer_key.withheld or not (answer_key.text or hidden_by([block])))
        self.reveal.setText("Compare" if answer_key.text else "Done")
        self.reveal.setAccessibleName("Compare with the author’s answer" if answer_key.text else "Done")

    def _add_inputs(self) -> None:
        self.field = QPlainTextEdit(tabChangesFocus=True, placeholderText="Your answer, in words")
        self.field.setAccessibleName("Your answer")
        self.field.setFixedHeight(_PROSE_HEIGHT)
        self.column.addWidget(self.field)
        self._row.addStretch(1)
        self.field.textChanged.connect(self._rewritten)

    def _rewritten(self) -> None:
        text = self.field.toPlainText()
        if len(text) > LONGEST_ANSWER:
            self._show_input()
            raise BadInput(f"An answer can hold {LONGEST_ANSWER:,} characters, not {len(text):,}.")
        self._edited(text)

    def _show_input(self) -> None:
        with QSignalBlocker(self.field):
            self.field.setPlainText(self.typed)

    def _verdict(self) -> tuple[str, str, tuple[Line, ...]]:
        if not self._revealing:
            return "", "", ()
        return "", "shown", tuple(reply.line for reply in self._block.replies if reply.to == self.answer_key)


def _remark(name: str) -> QLabel:
    label = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    label.setObjectName(name)
    return label


def question_widget(block: Block, answer_key: AnswerKey) -> Question:
    kind = ChoiceQuestion if block.choices else ProseQuestion if answer_key.kind == "prose" else FieldQuestion
    return kind(block, answer_key)
