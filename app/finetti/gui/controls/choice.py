"""One of several options: a drop-down in the panel, or a row of buttons above the figure."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QButtonGroup, QComboBox, QHBoxLayout, QLabel, QPushButton

from finetti.core.parameters import Choice
from finetti.core.settings import Settings
from finetti.gui.controls.control import Control
from finetti.studies.stories import vocabulary


class DropDown(QComboBox):
    """Leaves the wheel to the panel, and takes whatever width it is given."""

    def __init__(self, name: str, options: Mapping[str, str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(20)
        for value, text in options.items():
            self.addItem(text, value)

    def select(self, value: str | None) -> None:
        self.setCurrentIndex(self.findData(value))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 16)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ChoiceControl(Control):
    def __init__(self, parameter: Choice) -> None:
        super().__init__()
        self._parameter = parameter
        self.options = DropDown(parameter.label or parameter.group, parameter.options)
        self.setToolTip(parameter.help)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        if parameter.label:
            row.addWidget(QLabel(parameter.label))
        row.addWidget(self.options, stretch=1)
        self.options.activated.connect(self._picked)

    def _picked(self) -> None:
        self.edited.emit({self._parameter.name: self.options.currentData()}, None)

    def display(self, settings: Settings) -> None:
        words = vocabulary(settings)
        for index, text in enumerate(self._parameter.options.values()):
            self.options.setItemText(index, words.label(text))
        self.options.select(settings[self._parameter])


class SwitchControl(Control):
    def __init__(self, parameter: Choice) -> None:
        super().__init__()
        self._parameter = parameter
        self._values = list(parameter.options)
        self.buttons = QButtonGroup(self)
        self.setObjectName("switch")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setToolTip(parameter.help)
        row = QHBoxLayout(self)
        row.setContentsMargins(2, 2, 2, 2)
        row.setSpacing(0)
        for index, text in enumerate(parameter.options.values()):
            button = QPushButton(text)
            button.setCheckable(True)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setAccessibleName(f"{parameter.label}: {text}")
            self.buttons.addButton(button, index)
            row.addWidget(button)
        self.buttons.idClicked.connect(self._picked)

    def _picked(self, index: int) -> None:
        self.edited.emit({self._parameter.name: self._values[index]}, None)

    def display(self, settings: Settings) -> None:
        self.buttons.button(self._values.index(settings[self._parameter])).setChecked(True)
