"""A typed field, which is also the control of any parameter that has no other."""

from typing import Any

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QLabel, QLineEdit

from finetti.core.settings import Parameter, Settings
from finetti.gui.controls.control import Control


def is_undo_or_redo(event: QEvent) -> bool:
    keys = QKeySequence.StandardKey
    return isinstance(event, QKeyEvent) and (event.matches(keys.Undo) or event.matches(keys.Redo))


class Field(QLineEdit):
    entered = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.editingFinished.connect(self._finish)

    def display(self, text: str) -> None:
        """What the user is in the middle of typing stays."""
        if text != self.text() and not (self.isModified() and self.hasFocus()):
            self.setText(text)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        # Once its text is entered, undo belongs to the document.
        if is_undo_or_redo(event) and not self.isModified():
            event.ignore()
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
        super().keyPressEvent(event)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text())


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
