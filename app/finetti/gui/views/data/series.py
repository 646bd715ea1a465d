"""Marks for a column that may hold millions of values."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from finetti.gui.plot import Plot
from finetti.gui.theme import font

# More observations than this are drawn as stretches, and not one by one.
MAX_MARKS = 400
STRETCHES = 100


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


def nearest_index(x: float, size: int) -> int:
    """The observation drawn nearest to x, where the first stands at 1."""
    return min(max(round(x) - 1, 0), size - 1)
