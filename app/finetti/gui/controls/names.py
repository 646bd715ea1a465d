"""The two switches at the head of the panel: Names, which opens the story's words for editing, and Details."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from finetti.core.settings import Settings
from finetti.gui.controls.text import TextControl
from finetti.studies.common import DETAILS, shows_details
from finetti.studies.stories import NAMES, can_be_named

_LABEL_WIDTH = 62


class NamesAndDetails(QWidget):
    details_edited = Signal(object, object)

    def __init__(self, parameter_names: set[str]) -> None:
        super().__init__()
        self.fields = {each.name: TextControl(each) for each in NAMES if each.name in parameter_names}
        self.names = _switch("Names", "Put the two hypotheses and what is observed in your own words.")
        self.details = _switch(DETAILS.label, DETAILS.help)
        self._form = QWidget()
        self._settings: Settings
        row, column, form = QHBoxLayout(), QVBoxLayout(self), QVBoxLayout(self._form)
        for layout in (column, form):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(4)
        for switch, wanted in ((self.names, bool(self.fields)), (self.details, DETAILS.name in parameter_names)):
            if wanted:
                row.addWidget(switch)
        column.addLayout(row)
        column.addWidget(self._form)
        for parameter in NAMES if self.fields else ():
            control = self.fields[parameter.name]
            control.field.setPlaceholderText(f"such as: {parameter.example}")
            for label in control.findChildren(QLabel):
                label.setFixedWidth(_LABEL_WIDTH)
            form.addWidget(control)
        self._form.hide()
        self.names.toggled.connect(self._show_form)
        self.details.clicked.connect(self._details_clicked)

    def display(self, settings: Settings) -> None:
        self._settings = settings
        self.details.setChecked(shows_details(settings))
        if self.fields:
            self.names.setVisible(can_be_named(settings))
            self.names.setChecked(self.names.isChecked() and can_be_named(settings))
        self._show_form()

    def _show_form(self) -> None:
        """While it is closed, following a slider costs nothing."""
        self._form.setVisible(self.names.isChecked())
        for parameter in NAMES if self.names.isChecked() else ():
            self.fields[parameter.name].setVisible(self._settings.shows(parameter))
            self.fields[parameter.name].display(self._settings)

    def _details_clicked(self, on: bool) -> None:
        self.details_edited.emit({DETAILS.name: "on" if on else "off"}, None)


def _switch(text: str, help: str) -> QCheckBox:
    switch = QCheckBox(text)
    switch.setToolTip(help)
    switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return switch
