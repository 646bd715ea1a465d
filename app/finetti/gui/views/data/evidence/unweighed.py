"""New data before their verdict: the column, and the laws that wait to be confirmed."""

from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QVBoxLayout

from finetti.core.settings import Parameter, Settings
from finetti.gui.controls.control import Control
from finetti.gui.plot import Figure
from finetti.gui.views.data.series import draw_column, wrapped
from finetti.studies.data.evidence.unweighed import Unweighed
from finetti.studies.data.new_data import LAWS

_CONFIRM = "Confirm the two laws"
_CONFIRMED = {LAWS.name: "confirmed"}
_TEXT_HEIGHT = 190
_MAX_LINES = 3


class _Line(NamedTuple):
    text: str
    colour: str
    size: int
    bold: bool = False


def draw_unweighed(figure: Figure, result: Unweighed) -> None:
    theme = figure.theme
    series, ask = figure.layout("series", "ask", heights=(max(figure.height - _TEXT_HEIGHT - 100, 60), _TEXT_HEIGHT))
    shown = draw_column(series, theme, result, figure.width)
    series.back.dots(shown + 1, result.dataset.values[shown], theme.ink, size=5)
    width, height = ask.canvas()
    advice = (
        "Set them in the panel, from what you knew before you saw these data: laws fitted to the data would be "
        "flattered by them."
    )
    closing = result.obstacle or f"When they are the two that you mean, press Enter or “{_CONFIRM}”."
    colours = {"f": theme.f, "g": theme.g, "closing": theme.alert if result.obstacle else theme.ink}
    lines = [_Line("Which two laws should these data decide between?", theme.ink, 18, bold=True)]
    lines += [_Line(text, theme.muted, 13) for text in wrapped(advice, width, 13, _MAX_LINES)]
    lines += [_Line(f"{name} = {law}", colours[name], 16, bold=True) for name, law in result.laws.items()]
    lines += [_Line(text, colours["closing"], 14) for text in wrapped(closing, width, 14, _MAX_LINES)]
    pitch = min(30, height / len(lines))
    for row, (text, colour, size, bold) in enumerate(lines):
        middle = height / 2 + pitch * (row + 0.5 - len(lines) / 2)
        ask.back.label(width / 2, middle, text, colour, size=size, bold=bold, fixed=True)
    figure.button(_CONFIRM, lambda: _CONFIRMED, "Return", enabled=not result.obstacle)
    if not result.obstacle:
        figure.keys["Enter"] = figure.keys["Return"]


class ConfirmControl(Control):
    """Shown only while the laws are unconfirmed."""

    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__()
        self.button = QPushButton(_CONFIRM)
        self.button.setAccessibleName("Confirm the two laws for these data")
        self.button.setToolTip(parameter.help)
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.button.setDefault(True)
        self.button.clicked.connect(lambda: self.edited.emit(_CONFIRMED, None))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.button)

    def display(self, settings: Settings) -> None:
        """The button is the same for any settings."""
