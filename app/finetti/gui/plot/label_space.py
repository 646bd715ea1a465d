"""Places each label of a plot where it covers the least."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from finetti.gui.plot import strokes
from finetti.gui.plot.frame import Frame
from finetti.gui.plot.labels import SIDES, Label, Series, line_height
from finetti.maths.arrays import Floats

_CELL = 3
_GAP = 4
_MOST_POINTS_ALONG = 20_000
# Costs are in cells of ink covered.
_LAST_CHOICE_COST, _OVERLAP_COST = 2, 1e4
# As a last resort a label steps up or down, by so many half lines, out of the way of others.
_STEPS = (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 8, -8, 10, -10)


def _corners(label: Label, width: float, height: float) -> list[tuple[float, float]]:
    """The top left of the label's box in each place that it may take, best first."""
    sides = (SIDES[side] for side in label.sides)
    shifts = [(x * width + (2 * x + 1) * _GAP, y * height + (y + 0.5) * _GAP) for x, y in sides]
    return [(x + across, y + down) for x, y in label.spots for across, down in shifts]


def _steps(label: Label) -> Iterator[float]:
    return (step * line_height(label.size) / 2 for step in _STEPS)


class LabelSpace:
    """What a plot has drawn so far, so that each label can find a clear spot."""

    def __init__(self, frame: Frame, series: Sequence[Series], *, busy: bool) -> None:
        self._busy = busy
        clip = frame.clip
        self._left, self._top, self._right, self._bottom = clip.left(), clip.top(), clip.right(), clip.bottom()
        self._series = series
        self._frame = frame
        self.taken: list[QRectF] = []

    def along(self, px: Floats, py: Floats) -> tuple[Floats, Floats]:
        """Evenly spaced visible points of a line."""
        px, py = px.clip(self._left - 50, self._right + 50), py.clip(self._top - 50, self._bottom + 50)
        if len(px) > 1:
            travelled = np.zeros(len(px))
            # A gap has no length.
            np.fmax(np.hypot(px[1:] - px[:-1], py[1:] - py[:-1]), 0).cumsum(out=travelled[1:])
            count = min(_MOST_POINTS_ALONG, int(travelled[-1] / _CELL) + 1)
            stops = np.arange(count + 1) * (travelled[-1] / count)
            px, py = np.interp(stops, travelled, px), np.interp(stops, travelled, py)
        shown = self._frame.shows(px, py)
        return px[shown], py[shown]

    @cached_property
    def _ink(self) -> np.ndarray:
        """Which cells hold ink."""
        frame = self._frame
        ink = np.zeros((int(frame.clip.height()) // _CELL + 2, int(frame.clip.width()) // _CELL + 2), bool)
        points = [series.pixels(frame) for series in self._series if not series.joined]
        if lines := [series.pixels(frame) for series in self._series if series.joined]:
            points.append(self.along(*strokes.end_to_end(lines)))
        if points:
            px, py = np.concatenate(points, axis=1)
            shown = frame.shows(px, py)
            ink[((py[shown] - self._top) / _CELL).astype(int), ((px[shown] - self._left) / _CELL).astype(int)] = True
        return ink

    def place(self, label: Label) -> tuple[QRectF, bool]:
        """The label's box, and whether it may cover a line."""
        width, height = label.extent
        corners = _corners(label, width, height)
        if label.fixed:
            return QRectF(*corners[0], width, height), False
        others = [(box.left() - width, box.right(), box.top() - height, box.bottom()) for box in self.taken]
        per_choice = _LAST_CHOICE_COST / max(len(corners) - 1, 1)
        least, best = math.inf, (0.0, 0.0, False)
        for step in _steps(label):
            for choice, (wanted_left, wanted_top) in enumerate(corners):
                cost = abs(step) + choice * per_choice
                if cost >= least:
                    break
                left = max(min(wanted_left, self._right - width), self._left + _GAP)
                top = max(min(wanted_top + step, self._bottom - height - _GAP), self._top)
                cost += (abs(left - wanted_left) + abs(top - wanted_top - step)) / 2
                cost += _OVERLAP_COST * sum(x0 < left < x1 and y0 < top < y1 for x0, x1, y0, y1 in others)
                if cost >= least:
                    continue
                ink = self._ink_under(left, top, width, height)
                # A label with no choice of place stays put over a line, or it would jitter in an animation.
                cost += ink * (len(corners) > 1)
                if cost < least:
                    least, best = cost, (left, top, bool(ink or step))
        left, top, covers = best
        self.taken.append(QRectF(left, top, width, height))
        return self.taken[-1], self._busy or covers

    def _ink_under(self, left: float, top: float, width: float, height: float) -> int:
        x, y = (left - self._left) / _CELL, (top - self._top) / _CELL
        rows, columns = slice(int(y), int(y + height / _CELL) + 1), slice(int(x), int(x + width / _CELL) + 1)
        return int(np.count_nonzero(self._ink[rows, columns]))
