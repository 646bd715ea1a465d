"""A typed field, for any parameter with no control of its own."""

from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QLabel, QLineEdit

from finetti.gui.controls.control import Control
from finetti.studies.parameters import Parameter
from finetti.studies.settings import Settings


class TextControl(Control):
    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__()
        self._parameter = parameter
        self.field = QLineEdit()
        self.field.setAccessibleName(parameter.label or parameter.group)
        self.setToolTip(parameter.help)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        if parameter.label:
            row.addWidget(QLabel(parameter.label))
        row.addWidget(self.field, stretch=1)
        self.field.editingFinished.connect(self._typed)

    def _typed(self) -> None:
        if self.field.isModified():
            self.field.setModified(False)
            self.edited.emit({self._parameter.name: self.field.text()}, None)

    def display(self, settings: Settings) -> None:
        self.field.setText(self._parameter.text(settings[self._parameter]))
        self.field.setCursorPosition(0)
