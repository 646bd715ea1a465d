"""Marks for a column that may hold millions of values."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from finetti.gui.plot import Plot
from finetti.gui.theme import font
from finetti.maths.arrays import Floats, Integers
from finetti.maths.evidence import outline

_COLUMNS = 600


def visible(plot: Plot, heights: Floats, first: int = 0) -> Integers:
    """The indices that draw the zoomed part of `heights`, whose first stands at x = `first`."""
    assert plot.x
    low, high = plot.x.between(*plot.zoom[:2])
    start, end = np.clip([math.floor(low) - first, math.ceil(high) - first], 0, len(heights) - 1)
    return outline(heights, int(start), int(end), _COLUMNS)


def padded(low: float, high: float, share: float = 0.06) -> tuple[float, float]:
    return low - share * (high - low), high + share * (high - low)


def elided(text: str, width: float, size: int = 13, bold: bool = False) -> str:
    return QFontMetricsF(font(size, bold)).elidedText(text, Qt.TextElideMode.ElideRight, width)


def nearest_index(x: float, size: int) -> int:
    """The observation drawn nearest to x, where the first stands at 1."""
    return min(max(round(x) - 1, 0), size - 1)
