"""The panel's control for picking a group, and its ways on where the data have none."""

from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from finetti.core.settings import Parameter, Settings
from finetti.gui.controls.choice import DropDown
from finetti.gui.controls.control import Control
from finetti.gui.views.inference.no_groups import NoGroups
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
        self.no_groups = NoGroups(OPENING_EXAMPLE)
        self.no_groups.edited.connect(self.edited)
        column.addWidget(self._picker)
        column.addWidget(self.no_groups)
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
        self.no_groups.display(settings)
        self.no_groups.setVisible(not has_two)

    def _picked(self, index: int) -> None:
        """Picking the other's group swaps the two."""
        assert self._settings is not None
        picked, mine, others = self._names[index], self._settings[self._mine], self._settings[self._other]
        self.edited.emit({self._mine.name: picked, self._other.name: mine if picked == others else others}, None)
