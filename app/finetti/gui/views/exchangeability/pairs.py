from typing import Any

from PySide6.QtWidgets import QVBoxLayout

from finetti.gui.controls.control import Control
from finetti.gui.controls.number import NumberRow
from finetti.gui.plot import Figure
from finetti.gui.view import Animation, View
from finetti.gui.views.exchangeability.pairs_joint import draw_joint
from finetti.gui.views.exchangeability.pairs_simulated import draw_covariance, draw_runs
from finetti.studies.common import F
from finetti.studies.exchangeability.pairs import Pairs
from finetti.studies.exchangeability.pairs_settings import CUT, FIRST, NATURE, STORY
from finetti.studies.parameters import Count
from finetti.studies.settings import Settings
from finetti.studies.typed_numbers import read_count


class DrawControl(Control):
    """A value of w, which for a discrete pair slides in whole numbers."""

    def __init__(self, parameter: Any) -> None:
        super().__init__()
        self._parameter = parameter
        whole = Count(
            parameter.name, parameter.label, default=0, low=0, high=10**9, group=parameter.group, help=parameter.help
        )
        self.real, self.whole = NumberRow(parameter), NumberRow(whole)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for row in (self.real, self.whole):
            column.addWidget(row)
        self.real.entered.connect(self._entered)
        self.whole.entered.connect(self._entered_whole)

    def display(self, settings: Settings) -> None:
        value, span, discrete = settings[self._parameter], self._parameter.span(settings), settings[F].discrete
        self.real.setVisible(not discrete)
        self.whole.setVisible(discrete)
        (self.whole if discrete else self.real).display(round(value) if discrete else value, span)

    def _entered(self, text: str, drag: object) -> None:
        self.edited.emit({self._parameter.name: text}, drag)

    def _entered_whole(self, text: str, drag: object) -> None:
        count = read_count(text)
        self._entered(text if count is None else str(count), drag)


def draw(figure: Figure, result: Pairs) -> Animation | None:
    once = result.nature.once
    figure.button(
        "Pick afresh instead" if once else "Pick once instead", lambda: {NATURE.name: "mix" if once else "once"}, "M"
    )
    joint = result.settings[STORY] == "joint"
    handled, cells = FIRST if joint else CUT, result.cells
    value, stride = result.settings[handled], cells.stride
    figure.keys |= {
        "Up": lambda: {handled.name: cells.rounded(value + stride)},
        "Down": lambda: {handled.name: cells.rounded(value - stride)},
    }
    figure.hint = f"Drag {'w₀' if joint else 'the threshold c'}, or move it with ↑ and ↓."
    if result.runs:
        return draw_runs(figure, result, result.runs)
    (draw_joint if joint else draw_covariance)(figure, result)
    return None


VIEW = View(draw, pace=3, unit="steps", controls={FIRST.name: DrawControl, CUT.name: DrawControl})
