"""The ticks that fit round a plot, and the room that they, its title and its axis labels need."""

import math
from dataclasses import dataclass

import numpy as np

from finetti.gui.plot.axis import Axis, Ticks
from finetti.gui.plot.labels import text_width
from finetti.gui.plot.plot import Plot

TICK_SIZE = 12
# The floor has room for “40%”, which often fills an axis that a first picture leaves blank.
_LEAST_WIDTH, _WIDTH_STEP = 28, 8


def _ticks(axis: Axis, span: tuple[float, float], max_ticks: float) -> Ticks:
    return axis.ticks(min(span), max(span), max(2, int(max_ticks)))


@dataclass(frozen=True)
class Margins:
    plot: Plot
    # False where a neighbour on the same axis already shows its numbers.
    numbers_x: bool
    numbers_y: bool

    def vertical(self) -> tuple[float, float]:
        x = self.plot.x
        below = 4 if x is None else (46 if x.label else 28) if self.numbers_x else 12
        return 32 if self.plot.title else 10, below

    def horizontal(self, height: float) -> tuple[float, float]:
        y = self.plot.y
        if y is None:
            return 4, 4
        if not self.numbers_y:
            return 14, 12
        # A floor, and whole steps above it, keep the plot from jumping sideways as a slider changes the ticks.
        widest = max([_LEAST_WIDTH, *(text_width(text, TICK_SIZE) for _, text in self._y_ticks(y, height))])
        steps = math.ceil((widest - _LEAST_WIDTH) / _WIDTH_STEP)
        return _LEAST_WIDTH + _WIDTH_STEP * steps + (38 if y.label else 16), 12

    def _y_ticks(self, y: Axis, height: float) -> Ticks:
        ticks = _ticks(y, y.between(*self.plot.zoom[2:]), min(10, max(5 if height > 120 else 3, height / 38)))
        # Of more named rows than there is room for, every second or every hundredth.
        return ticks[:: 1 + int((len(ticks) - 1) * TICK_SIZE / max(height, 5 * TICK_SIZE))] if ticks else []

    def _x_ticks(self, x: Axis) -> Ticks:
        width, span = self.plot.rect.width(), self.plot.frame.x_range
        for max_ticks in range(min(12, max(2, int(width / 44))), 1, -1):
            ticks = _ticks(x, span, max_ticks)
            needed = max([0.0, *(text_width(text, TICK_SIZE) for _, text in ticks)]) + 12
            if (abs(np.diff(self.plot.frame.px([value for value, _ in ticks]))) >= needed).all():
                break
        return ticks

    def ticks(self, x: Axis, y: Axis) -> tuple[Ticks, Ticks]:
        """Each at its fraction of the whole axis."""
        across, up = self._x_ticks(x), self._y_ticks(y, self.plot.rect.height())
        return (
            [(x.fraction(value), text * self.numbers_x) for value, text in across],
            [(y.fraction(value), text * self.numbers_y) for value, text in up],
        )
