"""The ways on, where a view needs groups and the data have none."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QVBoxLayout

from finetti.core.settings import Settings
from finetti.document.scene import Changes
from finetti.gui import data_import
from finetti.gui.controls.control import Control
from finetti.studies.data.dataset import DATA, TYPED


class NoGroups(Control):
    def __init__(self, example: Changes) -> None:
        super().__init__()
        self._settings: Settings | None = None
        self.choose_column, self.show_example = QPushButton("Choose the group column…"), QPushButton("Show an example")
        self.choose_column.clicked.connect(self._choose_column)
        self.show_example.clicked.connect(lambda: self.edited.emit(example, None))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        for button in (self.choose_column, self.show_example):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            column.addWidget(button)

    def display(self, settings: Settings) -> None:
        self._settings = settings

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
