from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QVBoxLayout

from finetti.core.parameters import Real, Unset
from finetti.core.settings import Parameter, Settings
from finetti.gui.controls.control import Control
from finetti.gui.controls.number import NumberRow
from finetti.gui.plot import Figure
from finetti.gui.views.inference.controls import CONTROLS
from finetti.gui.views.inference.groups.league import draw_league
from finetti.gui.views.inference.groups.pooling import draw_pooling
from finetti.gui.views.view import Animation, View
from finetti.studies.inference.groups.settings import ABOVE, SEPARATION, above_span
from finetti.studies.inference.groups.study import STUDY, Groups


class OptionalNumber(Control):
    """A tick box, and while it is ticked a slider, which starts in the middle of its span."""

    def __init__(self, span: Callable[[Settings], tuple[float, float]], parameter: Parameter[Any]) -> None:
        super().__init__()
        assert isinstance(parameter, Unset)
        assert isinstance(parameter.of, Real)
        self._parameter, self._span = parameter, span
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
        self._entered(f"{sum(self._span(self._settings)) / 2:.15g}" if on else "none", None)

    def _entered(self, text: str, drag: object) -> None:
        self.edited.emit({self._parameter.name: text}, drag)


def draw(figure: Figure, result: Groups) -> Animation:
    return draw_league(figure, result) if result.ranks else draw_pooling(figure, result)


VIEW = View(
    STUDY,
    draw,
    glides=True,
    pace=5,
    unit="steps",
    controls={
        **CONTROLS,
        SEPARATION.name: partial(OptionalNumber, lambda _: (0, 1)),
        ABOVE.name: partial(OptionalNumber, above_span),
    },
)
