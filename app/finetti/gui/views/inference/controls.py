"""The panel's controls that the views of an unknown θ share."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QVBoxLayout

from finetti.core.parameters import Real
from finetti.core.settings import Parameter, Settings
from finetti.gui.controls.choice import DropDown
from finetti.gui.controls.control import Control
from finetti.gui.controls.number import NumberRow
from finetti.gui.controls.prior_editor import PriorEditor
from finetti.gui.views.data.control import DataControl
from finetti.studies.data.dataset import DATA
from finetti.studies.inference.settings import NULL, THETA_PRIOR, null_span, usual_null


class NullControl(Control):
    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__()
        assert isinstance(NULL.of, Real)
        self._when_on = 0.0
        self.switch = DropDown("Whether to test a value of θ", {"off": "No value to test", "on": "Test a value of θ"})
        self.row = NumberRow(NULL.of)
        self.setToolTip(parameter.help)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addWidget(self.switch)
        column.addWidget(self.row)
        self.switch.activated.connect(self._switched)
        self.row.entered.connect(self._entered)

    def display(self, settings: Settings) -> None:
        null = settings[NULL]
        self._when_on = usual_null(settings) if null is None else null
        self.switch.select("off" if null is None else "on")
        self.row.setVisible(null is not None)
        if null is not None:
            self.row.display(null, null_span(settings))

    def _switched(self, index: int) -> None:
        self.edited.emit({NULL.name: self._when_on if index else "none"}, None)

    def _entered(self, text: str, drag: object) -> None:
        self.edited.emit({NULL.name: text}, drag)


# For `View.controls`.
CONTROLS: dict[str, Callable[[Parameter[Any]], Control]] = {
    DATA.name: DataControl,
    THETA_PRIOR.name: PriorEditor,
    NULL.name: NullControl,
}
