"""One row for each group: its name, how large its marks can be, and picking one out."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from finetti.document.scene import Changes
from finetti.gui.plot import Axis, Figure, Layer, Plot
from finetti.gui.plot.axis import Ticks
from finetti.gui.plot.labels import text_width
from finetti.gui.plot.margins import TICK_SIZE
from finetti.gui.theme import Theme, font
from finetti.maths.arrays import Floats, Integers
from finetti.studies.inference.groups.settings import FOCUS, ROWS_SHOWN
from finetti.studies.inference.groups.study import Groups

# Of the figure's width, for a name.
_NAME_SHARE = 0.16
# In pixels: the least height of a name, of a row with two intervals, and of a row with one.
_NAME_PITCH, _ROOMY_PITCH, _LEAST_PITCH = 13, 11, 2.5
_DOT_CELL, _KEY_HEIGHT = 2, 24
# More than any plot has.
_CELLS_A_LINE = 100_000
_CLOSE_UP_ROWS, _ALWAYS_NAMED = 16, 5
# While they move, dots are drawn for rows at least this many pixels apart.
MOVING_PITCH = 0.4


def pooled_colour(theme: Theme) -> str:
    """Thin lines of the plain blue are lost on dark paper."""
    return theme.for_text(theme.f)


class Rows:
    """The top row is at y = 0, and the rest go down from there. Sizes need the figure to be arranged."""

    def __init__(self, figure: Figure, plot: Plot, result: Groups) -> None:
        self._figure, self._plot, self._result = figure, plot, result
        # Names set the margins, so they are chosen before the plot's own height is known.
        self._height = figure.height - 100 if result.story == "ranks" else 0.83 * (figure.height - 165)
        self.order, count = result.order, result.groups.size
        self.y = -np.argsort(self.order).astype(float)
        self._notable = result.notable
        first, shown = 0, count
        if result.close_up:
            shown = min(_CLOSE_UP_ROWS, count)
            middle = 0 if result.focus is None else -int(self.y[result.focus])
            first = min(max(middle - shown // 2, 0), count - shown)
        self._first, self._last = first, first + shown - 1
        key_rows = shown * (_KEY_HEIGHT + 4) / max(self._height - _KEY_HEIGHT, _KEY_HEIGHT)
        self.axis = Axis("", -0.5 - self._last - shown / 200, 0.5 - first + key_rows, self._names)

    def _names(self, low: float, high: float, _: int) -> Ticks:
        pitch = self._height / (high - low)
        first, last = self._between(low, high - _KEY_HEIGHT / pitch)
        places = range(first, last + 1) if pitch >= _NAME_PITCH else self._named_places(first, last, pitch)
        return [(-place, self._name(int(self.order[place]))) for place in places]

    def _named_places(self, first: int, last: int, pitch: float) -> list[int]:
        """Where not all fit: the notable rows, and the two ends. A name for any other could pass for a neighbour's."""
        places: list[int] = []
        for place in [*(-int(self.y[group]) for group in self._notable), first, last]:
            if first <= place <= last and all(abs(place - other) * pitch >= _NAME_PITCH for other in places):
                places.append(place)
        return sorted(places)

    @cached_property
    def _crowded_names(self) -> Integers:
        """The groups that the axis names, where it cannot name all."""
        low, high = self._plot.frame.y_range
        if self._height / (high - low) >= _NAME_PITCH:
            return self.order[:0]
        return self.order[[-int(y) for y, _ in self._names(low, high, 0)]]

    def _name(self, group: int) -> str:
        groups, room = self._result.groups, _NAME_SHARE * self._figure.width
        name = " ".join(groups.names[group].split())
        name = QFontMetricsF(font(TICK_SIZE)).elidedText(name, Qt.TextElideMode.ElideMiddle, room)
        return name if self._result.story == "arrival" else f"{name}  ({groups.size_text(group)})"

    def _between(self, low: float, high: float) -> tuple[int, int]:
        return max(math.ceil(-high), self._first), min(math.floor(-low), self._last)

    @cached_property
    def pitch(self) -> float:
        """Pixels from one row to the next."""
        return 1 / self._plot.frame.y_per_pixel

    @property
    def roomy(self) -> bool:
        return self.pitch >= _ROOMY_PITCH

    @property
    def crowded(self) -> bool:
        """Too close for each to have its interval."""
        return self.pitch < _LEAST_PITCH

    @property
    def dot(self) -> float:
        return min(max(0.9 * self.pitch if not self.roomy else 0.5 * self.pitch + 1, 2.5), 12)

    @property
    def line(self) -> float:
        return min(max(self.pitch / 7, 1), 4)

    @cached_property
    def visible(self) -> Integers:
        """Clear of the key, where zooming has brought rows up under it."""
        low, high = self._plot.frame.y_range
        first, last = self._between(low, self.top if high < self.axis.high - 1e-6 else high)
        return self.order[first : max(first, last) + 1]

    def spaced(self, pitch: float = _LEAST_PITCH) -> Integers:
        """An even choice of the visible groups, at least so many pixels apart."""
        return self.visible[:: math.ceil(pitch / self.pitch)]

    @property
    def top(self) -> float:
        """Just under the key."""
        return self._plot.frame.y_range[1] - _KEY_HEIGHT / self.pitch

    def distinct(self, x: Floats) -> Integers:
        """The visible groups, less those whose dots at `x` would lie all but on another's."""
        frame, shown = self._plot.frame, self.visible
        if not self.crowded:
            return shown
        across, down = np.floor(frame.px(x[shown]) / _DOT_CELL), np.floor(frame.py(self.y[shown]) / _DOT_CELL)
        return shown[np.unique(across + _CELLS_A_LINE * down, return_index=True)[1]]

    def dots(self, layer: Layer, x: Floats, y: Floats, colour: str, *, larger: float = 0, rim: str = "") -> None:
        """Crowded ones are too small to look round, and thousands of squares take a tenth of the time to paint."""
        if not self.crowded:
            layer.dots(x, y, colour, size=self.dot + larger, outline=rim)
            return
        across, down = self._plot.frame.x_per_pixel * _DOT_CELL / 2, _DOT_CELL / 2 / self.pitch
        layer.boxes(
            x - across, y - down, x + across, y + down, colour, alpha=0.5 if colour == self._figure.theme.g else 0.8
        )

    def group_at(self, y: float) -> int | None:
        return int(self.order[round(-y)]) if 0 <= round(-y) < self.order.size else None

    def offer(self, plots: list[Plot], reading: Callable[[int], str]) -> None:
        """Stripes, the marked rows, hovering, and picking a group by a click or a key."""
        theme, result = self._figure.theme, self._result
        for plot in plots:
            if self._crowded_names.size:
                self._shade(plot.back, self.y[self._crowded_names], theme.muted, 0.13)
            elif self.roomy:
                self._shade(plot.back, self.y[self.visible][self.y[self.visible] % 2 == 0], theme.muted, 0.06)
            for group, colour in ((result.misfit, theme.alert), (result.focus, pooled_colour(theme))):
                if group is not None:
                    self._shade(plot.back, self.y[[group]], colour, 0.16)
            plot.click = lambda _, y: self._pick(self.group_at(y))
            plot.readout = lambda _, y: None if (group := self.group_at(y)) is None else reading(group)
        self._figure.keys |= {"Down": lambda: self._next(1), "Up": lambda: self._next(-1)}
        if self.order.size > _CLOSE_UP_ROWS:
            text, shown = ("All rows", "all") if result.close_up else ("Close up", "near")
            self._figure.button(text, lambda: {ROWS_SHOWN.name: shown}, "C")

    def mark_named(self, x: Floats) -> None:
        """Where the axis has no room for every name, the first few notable groups that it lacks are named in place."""
        theme, front = self._figure.theme, self._plot.front
        if not self._crowded_names.size:
            return
        if self.crowded:
            front.dots(x[self._notable], self.y[self._notable], pooled_colour(theme), size=9, outline=theme.ink)
        for group in np.setdiff1d(self._notable[:_ALWAYS_NAMED], self._crowded_names).tolist():
            front.label(x[group], self.y[group], self._name(group), theme.ink, side="right", size=12)

    def _shade(self, layer: Layer, y: Floats, colour: str, alpha: float) -> None:
        half = max(0.5, 3 / self.pitch)
        layer.boxes(-np.inf, y - half, np.inf, y + half, colour, alpha=alpha)

    def _pick(self, group: int | None) -> Changes:
        return {FOCUS.name: None if group is None or group == self._result.focus else group + 1}

    def _next(self, down: int) -> Changes:
        """Past either end, no group is picked."""
        focus = self._result.focus
        if focus is None:
            return self._pick(int(self.order[0 if down > 0 else -1]))
        return self._pick(self.group_at(self.y[focus] - down))

    def key(self, entries: list[tuple[str, str]], layer: Layer) -> None:
        """Along the top of the plot, from the left."""
        frame = self._plot.frame
        left, top = frame.rect.left() + 6, frame.y_range[1]
        for text, colour in entries:
            x = frame.x_range[0] + (left - frame.rect.left()) * frame.x_per_pixel
            layer.label(x, top, text, colour, side="below right", fixed=True)
            left += text_width(text) + 16

    def chances(self, plot: Plot, chances: Floats, text: Callable[[float], str]) -> None:
        """A bar for each group, in a plot beside the rows."""
        theme, y, shown = self._figure.theme, self.y, self.visible
        if self.crowded:
            # The tallest bar in each row of pixels.
            pixels = np.floor(y[shown] * self.pitch)
            order = np.lexsort((-chances[shown], pixels))
            shown = shown[order[np.unique(pixels[order], return_index=True)[1]]]
        half = max(min(0.32, 9 / self.pitch), 0.7 / self.pitch)
        plot.front.boxes(
            0, y[shown] - half, chances[shown], y[shown] + half, theme.green, alpha=0.45 if self.roomy else 0.9
        )
        if self.pitch >= _NAME_PITCH + 1:
            for group in shown[~np.isnan(chances[shown])]:
                plot.front.label(0, y[group], text(chances[group]), theme.ink, side="right", size=12, fixed=True)
