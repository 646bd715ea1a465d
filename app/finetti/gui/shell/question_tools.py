"""Under the notes' editor: a menu that writes the notation, and the mistakes in what has been written."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QLabel, QMenu, QPlainTextEdit, QPushButton, QVBoxLayout, QWidget

from finetti.core.parameters import Number
from finetti.core.plain_values import plain
from finetti.core.settings import Parameter, Settings
from finetti.document.answer_keys import AT_THE_END, AnswerKey
from finetti.document.end_of_run import end_values
from finetti.document.marking import answer_in, answer_text
from finetti.document.mistakes import mistakes_in
from finetti.document.pin import full_label
from finetti.document.questions import question_scene
from finetti.document.scene import Scene
from finetti.gui.theme import Theme
from finetti.studies.stories import vocabulary
from finetti.studies.study import Result

_MOST_SHOWN = 3
_MOST_COLUMNS = 30
# What an author is to type over. The first one is left selected.
_BLANK = "…"


class QuestionTools(QWidget):
    def __init__(self, editor: QPlainTextEdit) -> None:
        super().__init__()
        self._editor, self._scene = editor, Scene()
        self._result: Result | None = None
        self.insert, self.menu = QPushButton("Insert"), QMenu(self)
        self.insert.setMenu(self.menu)
        self.insert.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.mistakes = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.insert, alignment=Qt.AlignmentFlag.AlignLeft)
        column.addWidget(self.mistakes)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.hide()

    def display(self, scene: Scene, result: Result | None, theme: Theme) -> None:
        """`result` is the one that the scene's questions are about, or would be."""
        self._scene, self._result = scene, result
        if self.isHidden():
            return
        found = mistakes_in(scene, result)
        more = [f"And {len(found) - _MOST_SHOWN} more."] if len(found) > _MOST_SHOWN else []
        self.mistakes.setText("\n".join([*found[:_MOST_SHOWN], *more]))
        self.mistakes.setStyleSheet(f"color: {theme.alert}")
        self.mistakes.setVisible(bool(found))

    def _fill_menu(self) -> None:
        for submenu in self.menu.findChildren(QMenu):
            submenu.deleteLater()
        self.menu.clear()
        asked = question_scene(self._scene)
        settings = asked.settings()
        values = dict(_values(asked.view, self._result)) if self._result else {}
        rows = dict(_table_entries(self._result, self._scene.step or 0)) if self._result else {}
        for title, keys in ("Question about a &value", values), ("Question about the &table", rows):
            self._add_menu(
                title, {text: partial(self._ask, f"Answer: {key}\nHide: numbers") for text, key in keys.items()}
            )
        self.menu.addAction("Question with a &number", partial(self._ask, f"Answer: {_BLANK}"))
        self.menu.addAction(
            "Question with &choices", partial(self._ask, f"Choice: {_BLANK}\nChoice: {_BLANK}\nAnswer: A")
        )
        self.menu.addAction("Question for &prose", partial(self._ask, "Answer: prose"))
        self.menu.addSeparator()
        for text, line in (
            ("&Reply to a wrong answer", f"Reply to {_BLANK}: {_BLANK}"),
            ("Hide the n&umbers until answered", "Hide: numbers"),
            ("Hide the &figure until answered", "Hide: figure"),
            ("&Hint", f"Hint: {_BLANK}"),
            ("&Derivation", f"Derivation: {_BLANK}"),
        ):
            self.menu.addAction(text, partial(self._add_lines, line))
        self.menu.addSeparator()
        names = {_label(each, settings): each.name for each in settings if settings.shows(each)}
        self._add_menu("A &setting’s value", {text: partial(self._type, f"{{{name}}}") for text, name in names.items()})
        self._add_menu(
            "Each student’s &own", {text: partial(self._add_lines, line) for text, line in _varied(settings)}
        )

    def _add_menu(self, title: str, commands: dict[str, partial[None]]) -> None:
        # PySide would never let go of one that `addMenu` made.
        menu = QMenu(title, self.menu)
        self.menu.addMenu(menu)
        menu.setEnabled(bool(commands))
        for text, command in commands.items():
            menu.addAction(text.replace("&", "&&"), command)

    def _ask(self, lines: str) -> None:
        """On the line of a question that has no answer yet, only the answer is added."""
        line = self._editor.textCursor().block()
        begun = line.text().startswith("Question:") and not line.next().text().startswith(("Answer:", "Choice:"))
        self._add_lines(lines if begun else f"Question: {_BLANK}\n{lines}")

    def _add_lines(self, lines: str) -> None:
        """After the cursor's line, and never between a question and its answer."""
        cursor = self._editor.textCursor()
        cursor.clearSelection()
        while cursor.block().next().text().startswith(("Choice:", "Answer:", "Reply to", "Hide:")):
            cursor.movePosition(QTextCursor.MoveOperation.NextBlock)
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
        self._editor.setTextCursor(cursor)
        self._type(f"\n{lines}" if cursor.block().text() else lines)

    def _type(self, text: str) -> None:
        cursor = self._editor.textCursor()
        start = cursor.selectionStart()
        cursor.insertText(text)
        if _BLANK in text:
            cursor = self._editor.document().find(_BLANK, start)
        self._editor.setTextCursor(cursor)
        self._editor.setFocus()


def _label(parameter: Parameter[Any], settings: Settings) -> str:
    return vocabulary(settings).label(full_label(parameter, settings))


def _values(view: str, result: Result) -> Iterator[tuple[str, str]]:
    """Each as a menu shows it, with its key."""
    at_the_end = end_values(view, result)
    for name in result.values():
        if (value := answer_in(result, AnswerKey(name))) is not None:
            key = f"{name} {AT_THE_END}" if name in at_the_end else name
            yield f"{key.replace('_', ' ')}\t{answer_text(value)}", key


def _table_entries(result: Result, step: int) -> Iterator[tuple[str, str]]:
    """Those of the step on show, or else of the first row, which the author then changes for another."""
    table = result.table()
    first, *others = [*table][:_MOST_COLUMNS] or [""]
    for name in others if others and len(table[first]) else ():
        row = min(step, result.steps) if len(table[first]) == result.steps + 1 else 0
        at = str(plain(table[first][row]))
        if (value := answer_in(result, AnswerKey(name, first, at))) is not None:
            key = f"{name} where {first} = {at}"
            yield f"{key.replace('_', ' ')}\t{answer_text(value)}", key


def _varied(settings: Settings) -> Iterator[tuple[str, str]]:
    for each in settings:
        if isinstance(each, Number) and settings.shows(each):
            step = "" if each.whole(settings) else f" by {_BLANK}"
            yield _label(each, settings), f"Vary: {each.name} from {each.to_json(settings[each])} to {_BLANK}{step}"
