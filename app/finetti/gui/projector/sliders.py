"""The few controls that the lecturer picked for a scene, in one or two large rows."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from finetti.core.parameters import Choice, Number
from finetti.core.settings import Parameter, Settings
from finetti.document.pin import full_label
from finetti.document.scene import Scene
from finetti.gui.controls.choice import ChoiceControl
from finetti.gui.controls.control import Control
from finetti.gui.controls.law import LawControl
from finetti.gui.controls.number import NumberControl, NumberRow
from finetti.gui.controls.widgets import configured, retire
from finetti.gui.plot.labels import text_width
from finetti.studies.law_parameter import LawParameter

_TEXT_SIZE = 15
_WIDEST_SLIDER = 240
_MOST_IN_A_ROW = 3
_STYLE = """
* {{ font-size: {text}px; }}
QLineEdit {{ border: none; padding: 0; font-weight: 600; }}
QSlider {{ min-height: {row}px; }}
QSlider::handle:horizontal {{ width: {knob}px; margin: -{overhang}px 0; border-radius: {radius}px; }}
"""


def offered(settings: Settings) -> list[Parameter[Any]]:
    """The settings that can be picked."""
    kinds = Number, Choice, LawParameter
    return [each for each in settings if isinstance(each, kinds) and each.place != "figure" and settings.shows(each)]


def _control_for(parameter: Parameter[Any]) -> Control:
    if isinstance(parameter, Number):
        return NumberControl(parameter)
    if isinstance(parameter, Choice):
        return ChoiceControl(parameter)
    assert isinstance(parameter, LawParameter)
    control = LawControl(parameter)
    if isinstance(rows := control.layout(), QBoxLayout):
        rows.setDirection(QBoxLayout.Direction.LeftToRight)
    return control


class PickedSliders(QWidget):
    edited = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.controls: dict[Parameter[Any], Control] = {}
        self._names: list[QLabel] = []
        self._scale = 1.0
        self._column, self._rows = QVBoxLayout(self), (QHBoxLayout(), QHBoxLayout())
        self._column.setSpacing(0)
        for row in self._rows:
            self._column.addLayout(row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    def set_scale(self, scale: float) -> None:
        if scale != self._scale:
            self._scale, radius = scale, round(8 * scale)
            knob = {"radius": radius, "knob": 2 * radius, "overhang": radius - 2, "row": 3 * radius}
            self.setStyleSheet(_STYLE.format(text=round(_TEXT_SIZE * scale), **knob))
            self._column.setContentsMargins(round(22 * scale), 0, round(22 * scale), round(4 * scale))
            for row in self._rows:
                row.setSpacing(round(10 * scale))

    def display(self, scene: Scene) -> None:
        """A picked switch stays above the figure."""
        settings = scene.settings()
        picked = [each for each in offered(settings) if each.name in scene.sliders and each.place == "panel"]
        picked = [] if scene.text_only else picked
        if picked != list(self.controls):
            self._rebuild(picked)
        for name, (parameter, control) in zip(self._names, self.controls.items(), strict=True):
            name.setText(full_label(parameter, settings))
            control.display(settings)
            if widths := [self._enlarge(row) for row in control.findChildren(NumberRow)]:
                control.setMaximumWidth(sum(widths))
        self.setVisible(bool(picked))

    def clear(self) -> None:
        if self.controls:
            self.display(Scene())

    def _rebuild(self, picked: list[Parameter[Any]]) -> None:
        for row in self._rows:
            while item := row.takeAt(0):
                if widget := item.widget():
                    retire(widget)
        # A law has two sliders.
        widths = [2 if isinstance(each, LawParameter) else 1 for each in picked]
        first_row = sum(widths) if sum(widths) <= _MOST_IN_A_ROW else sum(widths) / 2
        self.controls = {parameter: _control_for(parameter) for parameter in picked}
        self._names = [QLabel(textFormat=Qt.TextFormat.PlainText) for _ in picked]
        for index, (parameter, control) in enumerate(self.controls.items()):
            row = self._rows[sum(widths[:index]) >= first_row]
            control.edited.connect(self.edited)
            # Its name comes first, in full. A law has no labels yet, and keeps those of its numbers.
            for label in control.findChildren(QLabel):
                label.hide()
            row.addWidget(configured(self._names[index], objectName="heading", law=parameter.name))
            row.addWidget(control, stretch=100 * widths[index])
            if isinstance(control, ChoiceControl):
                control.options.setSizeAdjustPolicy(control.options.SizeAdjustPolicy.AdjustToContents)
                row.setStretchFactor(control, 0)
        for row in self._rows:
            row.addStretch(1)

    def _enlarge(self, row: NumberRow) -> int:
        """Returns the most width that it can use."""
        # Nothing here takes the focus on a click, or the clicker's keys would move a slider.
        row.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        row.field.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        row.field.setReadOnly(True)
        row.field.setAlignment(Qt.AlignmentFlag.AlignLeft)
        widest = max(text_width(text, _TEXT_SIZE, bold=True) for text in ("0.000", row.field.text()))
        row.field.setFixedWidth(round(self._scale * (widest + 8)))
        return round(self._scale * (_WIDEST_SLIDER + widest))
