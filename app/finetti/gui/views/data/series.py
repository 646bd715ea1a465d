"""Marks for a column that may hold millions of values."""

import math
import textwrap

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from finetti.core.wording import quoted
from finetti.gui.plot import Axis, Plot, fixed_ticks
from finetti.gui.plot.axis import Ticks, whole_ticks
from finetti.gui.plot.labels import text_width
from finetti.gui.theme import Theme, font
from finetti.maths.arrays import Integers
from finetti.studies.data.column import ColumnResult
from finetti.studies.data.dataset import Dataset
from finetti.studies.data.series import stretches_of

# More observations than this are drawn as stretches, and not one by one.
MAX_MARKS = 400
STRETCHES = 100
_TICK_LETTERS = 7


def draw_column(plot: Plot, theme: Theme, result: ColumnResult, width: float) -> Integers:
    """The values in their order. Returns the indices that are few enough to be dotted, which is left to the caller."""
    dataset, values = result.dataset, result.dataset.values
    height = Axis("", *padded(*dataset.extent, 0.12))
    if dataset.labels:
        ticks = fixed_ticks({float(code): elided(label, 80) for code, label in enumerate(dataset.labels)})
        height = Axis("", -0.25, 1.25, ticks)
    name = elided(dataset.title, width - 100 - text_width(dataset.tally, 14, True), 14, bold=True)
    plot.axes(f"{name}: {dataset.tally}", place_axis(dataset), height)
    plot.readout = lambda x, _: result.observation(nearest_index(x, dataset.size))
    start, end = visible(plot, dataset.size, first=1)
    if end - start <= MAX_MARKS:
        shown = np.arange(start, end + 1)
        plot.back.line(shown + 1, values[shown], theme.muted, width=1, alpha=0.5)
        return shown
    middles, lows, highs, averages = stretches_of(dataset, start, end, STRETCHES)
    label = f"mean, {(end - start + 1) // STRETCHES:,} rows at a time"
    if not (dataset.whole and dataset.extent == (0, 1)):
        plot.back.band(middles + 1, lows, highs, theme.muted, alpha=0.2)
        label = f"range and {label}"
    plot.back.line(middles + 1, averages, theme.ink, width=1.2, label=label, label_at=0.1)
    return np.arange(0)


def place_axis(dataset: Dataset) -> Axis:
    """Observations are evenly spaced, and an order column names their places."""
    order = dataset.order
    if order is None:
        return _row_axis(dataset.rows)

    def ticks(low: float, high: float, most: int) -> Ticks:
        shown = slice(nearest_index(low, dataset.size), nearest_index(high, dataset.size) + 1)
        letters = len(order.tick(-1, shown))
        room = max(4, most * _TICK_LETTERS // max(_TICK_LETTERS, letters))
        # A long label at the very end would run off the figure.
        last = high - (high - low) / (2 * room) * (letters > _TICK_LETTERS)
        places = [place for place, _ in whole_ticks(low, high, room) if place <= last]
        return [(place, order.tick(round(place) - 1, shown)) for place in places]

    return Axis(f"observations in order of {quoted(order.column)}", 0.5, dataset.size + 0.5, ticks)


def _row_axis(rows: Integers) -> Axis:
    """Sentences name an observation by its row, which a header or a skipped row sets apart from its count."""
    if rows[0] == 1 and rows[-1] == rows.size:
        return Axis.whole("observations in order", 0.5, rows.size + 0.5)

    def row_at(place: float) -> int:
        return int(rows[nearest_index(place, rows.size)])

    def ticks(low: float, high: float, most: int) -> Ticks:
        first, last = row_at(low), row_at(high)
        wanted = [row for row, _ in whole_ticks(first - 0.5, last + 0.5, most)]
        places = np.unique(rows.searchsorted(wanted)) + 1
        return [(place, f"{row_at(place):,}") for place in places.tolist() if low <= place <= high]

    return Axis("row", 0.5, rows.size + 0.5, ticks, lambda place: f"{row_at(place):,}")


def visible(plot: Plot, size: int, first: int) -> tuple[int, int]:
    """The first and last index in the zoomed part of a column whose first value stands at x = `first`."""
    assert plot.x
    low, high = plot.x.between(*plot.zoom[:2])
    start, end = np.clip([math.floor(low) - first, math.ceil(high) - first], 0, size - 1)
    return int(start), int(end)


def padded(low: float, high: float, share: float = 0.06) -> tuple[float, float]:
    return low - share * (high - low), high + share * (high - low)


def elided(text: str, width: float, size: int = 13, bold: bool = False) -> str:
    """Cut in the middle, since names that start alike differ at their ends."""
    return QFontMetricsF(font(size, bold)).elidedText(text, Qt.TextElideMode.ElideMiddle, width)


def wrapped(text: str, width: float, size: int, most: int | None = None) -> list[str]:
    """Lines that fit the width, ending in an ellipsis if there would be more than `most`."""
    letters = max(20, int(len(text) * width / (text_width(text, size) or 1)))
    for trial in range(letters, 19, -2):
        lines = textwrap.wrap(text, trial, max_lines=most, placeholder=" …")
        if all(text_width(line, size) <= width for line in lines):
            break
    return lines


def nearest_index(x: float, size: int) -> int:
    """The observation drawn nearest to x, where the first stands at 1."""
    return min(max(round(x) - 1, 0), size - 1)
