"""The panel's control for the data: what is loaded, and the ways to load more."""

import textwrap
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QVBoxLayout

from finetti.core.settings import Parameter, Settings
from finetti.core.wording import counted, quoted
from finetti.gui import data_import
from finetti.gui.controls.control import Control
from finetti.studies.data.dataset import DATA
from finetti.studies.inference.words import is_name

_LONGEST_DESCRIPTION = 130


class DataControl(Control):
    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__()
        self._chosen: dict[str, object] = {}
        self.setToolTip(parameter.help)
        self.description = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.description.setAccessibleName("The data in use")
        # A long name must not widen the panel.
        self.description.setMinimumWidth(1)
        self.buttons: dict[str, QPushButton] = {}
        column, row = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.description)
        column.addLayout(row)
        actions: list[tuple[str, str, Callable[[], None]]] = [
            ("Open…", "Open a data file", self._open),
            ("Paste", "Paste data", self._paste),
            ("Type…", "Type data", self._type),
        ]
        for text, name, action in actions:
            self.buttons[text] = button = QPushButton(text)
            button.setAccessibleName(name)
            button.setMinimumWidth(1)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(action)
            row.addWidget(button)

    def display(self, settings: Settings) -> None:
        dataset = settings[DATA]
        self._chosen = {DATA.name: dataset}
        lines = [dataset.title]
        if dataset.order and not dataset.example:
            lines.append(f"ordered by {quoted(dataset.order.column)}")
        if dataset.groups:
            column, groups = dataset.groups.column, counted(len(dataset.groups.names), "group")
            lines.append(f"grouped by {quoted(column)}" if is_name(column) else f"in {groups}")
        if dataset.labels:
            lines.append(f"{quoted(dataset.labels[1])} is a success")
        in_full = ", ".join(lines)
        self.description.setText(textwrap.shorten(in_full, _LONGEST_DESCRIPTION, placeholder=" …"))
        self.description.setAccessibleDescription(in_full)

    def _open(self) -> None:
        self._apply(data_import.import_file(self.window(), self._chosen))

    def _paste(self) -> None:
        self._apply(data_import.import_clipboard(self.window(), self._chosen))

    def _type(self) -> None:
        self._apply(data_import.import_text(self.window(), self._chosen))

    def _apply(self, changes: data_import.Chosen | None) -> None:
        if changes:
            self.edited.emit(changes, None)
