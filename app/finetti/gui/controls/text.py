"""A typed field, which is also the control of any parameter that has no other."""

from typing import Any

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QLabel, QLineEdit

from finetti.core.settings import Parameter, Settings
from finetti.gui.controls.control import Control


def is_undo_or_redo(event: QEvent) -> bool:
    keys = QKeySequence.StandardKey
    return isinstance(event, QKeyEvent) and (event.matches(keys.Undo) or event.matches(keys.Redo))


class Field(QLineEdit):
    """Text counts once it is entered. Whoever takes it answers with `display`, and silence is a refusal."""

    entered = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.in_force = ""
        self.refused = False
        self._entering = False
        self.editingFinished.connect(self.enter)
        self.textEdited.connect(self._forget_refusal)

    @property
    def pending(self) -> bool:
        """Whether it shows something other than what is in force."""
        return self.text() != self.in_force

    def display(self, text: str) -> None:
        """What the user has typed stays, unless the value has changed in another way."""
        if self._entering or text != self.in_force:
            self.in_force = text
            self.give_up_typing()

    def enter(self) -> None:
        if (self.pending or self.isModified()) and not self._entering:
            self._entering, self.refused = True, False
            self.setModified(False)
            self.entered.emit(self.text())
            self._entering, self.refused = False, self.pending

    def give_up_typing(self) -> None:
        self.refused = False
        if self.pending:
            self.setText(self.in_force)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        # Once its text is entered, undo belongs to the document.
        if is_undo_or_redo(event) and not self.pending:
            event.ignore()
            return False
        return super().event(event)

    def _forget_refusal(self) -> None:
        self.refused = False


class TextControl(Control):
    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__()
        self._parameter = parameter
        self.field = Field()
        self.field.setAccessibleName(parameter.label or parameter.group)
        self.setToolTip(parameter.help)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        if parameter.label:
            row.addWidget(QLabel(parameter.label))
        row.addWidget(self.field, stretch=1)
        self.field.entered.connect(self._typed)

    def _typed(self, text: str) -> None:
        self.edited.emit({self._parameter.name: text}, None)

    def display(self, settings: Settings) -> None:
        self.field.display(self._parameter.text(settings[self._parameter]))
