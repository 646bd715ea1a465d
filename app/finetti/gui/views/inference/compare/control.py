"""The panel's control for picking a group, and its ways on where the data have none."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from finetti.core.settings import Parameter, Settings
from finetti.gui import data_import
from finetti.gui.controls.choice import DropDown
from finetti.gui.controls.control import Control
from finetti.studies.data.dataset import DATA, TYPED
from finetti.studies.inference.compare.settings import A, B, group_names
from finetti.studies.inference.compare.study import OPENING_EXAMPLE

_LONGEST_SHOWN = 80


class GroupControl(Control):
    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__()
        self._mine, self._other = (A, B) if parameter is A else (B, A)
        self._settings: Settings | None = None
        self._names: tuple[str, ...] = ()
        self.options = DropDown(f"Group {parameter.label}", {})
        self.options.setToolTip(parameter.help)
        self.options.activated.connect(self._picked)
        self._picker = QWidget()
        row, column = QHBoxLayout(self._picker), QVBoxLayout(self)
        row.addWidget(QLabel(f"Group {parameter.label}"))
        row.addWidget(self.options, stretch=1)
        self.choose_column, self.show_example = QPushButton("Choose the group column…"), QPushButton("Show an example")
        self.choose_column.clicked.connect(self._choose_column)
        self.show_example.clicked.connect(self._show_example)
        column.addWidget(self._picker)
        for button in (self.choose_column, self.show_example):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            column.addWidget(button)
        for layout in (row, column):
            layout.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)

    def display(self, settings: Settings) -> None:
        self._settings, names = settings, group_names(settings)
        if names != self._names:
            self._names = names
            self.options.clear()
            self.options.addItems([name[:_LONGEST_SHOWN] for name in names])
        has_two = len(names) > 1
        if has_two:
            self.options.setCurrentIndex(names.index(settings[self._mine]))
        self._picker.setVisible(has_two)
        self.choose_column.setVisible(not has_two)
        self.show_example.setVisible(not has_two)

    def _picked(self, index: int) -> None:
        """Picking the other's group swaps the two."""
        assert self._settings is not None
        picked, mine, others = self._names[index], self._settings[self._mine], self._settings[self._other]
        self.edited.emit({self._mine.name: picked, self._other.name: mine if picked == others else others}, None)

    def _choose_column(self) -> None:
        assert self._settings is not None
        data = self._settings[DATA]
        if data.origin.path and data.origin.opened_here:
            changes = data_import.import_again(self.window(), data)
        elif data.source == TYPED:
            changes = data_import.import_text(self.window(), {DATA.name: data})
        else:
            # A path that came in a scene file may be a stranger's, so the user picks the file.
            changes = data_import.import_file(self.window(), {})
        if changes:
            self.edited.emit(changes, None)

    def _show_example(self) -> None:
        self.edited.emit(OPENING_EXAMPLE, None)
