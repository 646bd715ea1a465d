"""A number, as a slider beside a typed field."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSlider, QWidget

from finetti.core.parameters import Count, Number
from finetti.core.settings import Settings
from finetti.gui.controls.control import Control
from finetti.gui.controls.slider import Slider
from finetti.gui.controls.text import Field
from finetti.gui.drag import Drag
from finetti.gui.plot.labels import text_width
from finetti.studies.stories import vocabulary

_WIDEST_RETOLD_LABEL = 100
_NOTCHES = 1000
_FIELD_WIDTH, _WIDEST_FIELD = 76, 132
_SCALES: dict[str, tuple[Callable[[float], float], Callable[[float], float]]] = {
    "linear": (float, float),
    "log": (lambda value: math.log(max(value, 1e-300)), math.exp),
    "logit": (lambda p: math.log(max(p, 1e-300) / max(1 - p, 1e-300)), lambda x: 1 / (1 + math.exp(-x))),
}


class NumberRow(QWidget):
    # The text entered or slid to, and the drag that it is part of.
    entered = Signal(str, object)

    def __init__(self, parameter: Number[Any], name: str = "") -> None:
        super().__init__()
        self._parameter = parameter
        self._forward, self._backward = _SCALES[parameter.scale]
        self._usual = parameter.slider or (parameter.low, parameter.high)
        self._span = self._usual
        self._value: float = parameter.low
        self._whole = False
        self._drag: Drag | None = None
        self._shown: object = None
        # How the field shows a value.
        self.write: Callable[[float], str] = parameter.text
        self.label, self.slider, self.field = QLabel(parameter.label), Slider(), Field()
        self.slider.setRange(0, _NOTCHES)
        self.slider.setSingleStep(10)
        self.slider.setPageStep(100)
        self.slider.setMinimumWidth(24)
        self.field.setFixedWidth(_FIELD_WIDTH)
        self.field.setAlignment(Qt.AlignmentFlag.AlignRight)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(6)
        for widget in (self.label, self.slider, self.field):
            row.addWidget(widget, stretch=widget is self.slider)
        for widget in (self.slider, self.field):
            widget.setAccessibleName(name or f"{parameter.group} {parameter.label}".strip())
            widget.setAccessibleDescription(parameter.help)
        self.setToolTip(parameter.help)
        self.slider.sliderPressed.connect(self._grab)
        self.slider.sliderReleased.connect(self._let_go)
        self.slider.key_let_go.connect(self._let_go)
        self.slider.actionTriggered.connect(self._slid)
        self.field.entered.connect(self._typed)

    def display(self, value: float, span: tuple[float, float] | None = None, *, whole: bool = False) -> None:
        """`span` replaces the slider's usual range."""
        self._value, self._whole = value, whole
        self.field.display(self.write(value))
        shown = value, span, self.field.text()
        if not self.slider.isSliderDown() and (shown, self.slider.sliderPosition()) != self._shown:
            # A number cut short would read as another number.
            self.field.setFixedWidth(min(max(_FIELD_WIDTH, round(text_width(self.field.text())) + 18), _WIDEST_FIELD))
            low, high = span or self._usual
            # A typed value beyond the slider stretches it, so that touching the slider does not throw the value away.
            stretches = self._parameter.scale == "linear" or value > 0
            self._span = (min(low, value) if stretches else low), max(high, value)
            start, end = map(self._forward, self._span)
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(_NOTCHES * max(self._forward(value) - start, 0) / ((end - start) or 1)))
            self._shown = shown, self.slider.sliderPosition()

    def _grab(self) -> Drag:
        if not (self._drag and self._drag.held):
            self._drag = Drag(self)
        return self._drag

    def _let_go(self) -> None:
        if self._drag:
            self._drag.let_go()

    def _slid(self, action: int) -> None:
        notch = self.slider.sliderPosition()
        direction = notch - self.slider.value()
        value = self._value_at(notch)
        if action == QSlider.SliderAction.SliderMove.value:
            self._grab().move(partial(self._slide_to, value))
            return
        if self._drag and self.slider.repeating:
            self._drag.held = True
        else:
            self._let_go()
            # It becomes a drag if the key is held down.
            self._drag = Drag(self, held=False)
        # A key must always move the value, even where a notch is less than one whole number.
        while value == self._value and direction and 0 < notch < _NOTCHES:
            notch += 1 if direction > 0 else -1
            value = self._value_at(notch)
        self._drag.move(partial(self._slide_to, value))

    def _slide_to(self, value: float) -> None:
        if value != self._value:
            self.entered.emit(self._parameter.text(value), self._drag)

    def _value_at(self, notch: int) -> float:
        low, high = self._span
        if notch in (0, _NOTCHES):
            value = high if notch else low
        else:
            start, end = map(self._forward, self._span)
            value, further = (self._backward(start + (end - start) * n / _NOTCHES) for n in (notch, notch + 8))
            value = min(max(round(value, -math.ceil(math.log10(further - value or 1) - 0.7)), low), high)
        return round(value) if self._whole or isinstance(self._parameter, Count) else value

    def _typed(self, text: str) -> None:
        self.entered.emit(text, None)


class NumberControl(Control):
    def __init__(self, parameter: Number[Any]) -> None:
        super().__init__()
        self._parameter = parameter
        self.row = NumberRow(parameter)
        self.row.label.setTextFormat(Qt.TextFormat.PlainText)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.row)
        self.row.entered.connect(self._entered)

    def _entered(self, text: str, drag: object) -> None:
        self.edited.emit({self._parameter.name: text}, drag)

    def display(self, settings: Settings) -> None:
        parameter = self._parameter
        if (label := vocabulary(settings).label(parameter.label)) != parameter.label:
            label = self.fontMetrics().elidedText(label, Qt.TextElideMode.ElideMiddle, _WIDEST_RETOLD_LABEL)
        self.row.label.setText(label)
        self.row.display(settings[parameter], parameter.span(settings), whole=parameter.whole(settings))
