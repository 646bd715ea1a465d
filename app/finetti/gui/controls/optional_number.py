"""A number that can be left unset."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QVBoxLayout

from finetti.core.parameters import Real, Unset
from finetti.core.settings import Parameter, Settings
from finetti.gui.controls.control import Control
from finetti.gui.controls.number import NumberRow


class OptionalNumber(Control):
    """A tick box, and while it is ticked a slider, which starts at `start`, or else in the middle of its span."""

    def __init__(
        self,
        parameter: Parameter[Any],
        span: Callable[[Settings], tuple[float, float]],
        start: Callable[[Settings], float] | None = None,
    ) -> None:
        super().__init__()
        assert isinstance(parameter, Unset)
        assert isinstance(parameter.of, Real)
        self._parameter, self._span, self._start = parameter, span, start
        self._settings: Settings | None = None
        self.switch, self.row = QCheckBox(parameter.label), NumberRow(parameter.of)
        self.switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip(parameter.help)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.switch)
        column.addWidget(self.row)
        self.switch.clicked.connect(self._switched)
        self.row.entered.connect(self._entered)

    def display(self, settings: Settings) -> None:
        value, self._settings = settings[self._parameter], settings
        self.switch.setChecked(value is not None)
        self.row.setVisible(value is not None)
        if value is not None:
            self.row.display(value, self._span(settings))

    def _switched(self, on: bool) -> None:
        assert self._settings
        start = self._start(self._settings) if self._start else sum(self._span(self._settings)) / 2
        self._entered(f"{start:.15g}" if on else "none", None)

    def _entered(self, text: str, drag: object) -> None:
        self.edited.emit({self._parameter.name: text}, drag)
