"""Widens the axes of one figure to cover those of another, so that the two can be compared by eye."""

import re
from collections.abc import Mapping
from dataclasses import replace

from finetti.gui.plot.axis import Axis

# A plot's name, and "x" or "y".
Place = tuple[str, str]
_TRIAL_TICKS = 6


class SharedAxes:
    def __init__(self, others: Mapping[Place, Axis]) -> None:
        self._others = others
        self._widened: dict[Axis, Axis] = {}

    def covering(self, place: Place, axis: Axis) -> Axis:
        """The same object each time for one `axis`, since that is what makes plots zoom together."""
        if axis not in self._widened:
            other = self._others.get(place)
            widened = _union(axis, other) if other and _same_scale(axis, other) else axis
            # A view may hand one plot's axis on to another.
            self._widened[axis] = self._widened[widened] = widened
        return self._widened[axis]


def _union(axis: Axis, other: Axis) -> Axis:
    ends = axis.low, axis.high, other.low, other.high
    low, high = (min(ends), max(ends)) if axis.low <= axis.high else (max(ends), min(ends))
    return replace(axis, low=low, high=high)


def _same_scale(axis: Axis, other: Axis) -> bool:
    """Whether a position means the same on both. A label may state a number, and still name the same measure."""
    words, other_words = (re.sub(r"[\d.,]", "", each.label) for each in (axis, other))
    if words != other_words or (axis.low <= axis.high) != (other.low <= other.high):
        return False
    if axis.ticks is other.ticks:
        return True
    spans = [sorted(each.between(0, 1)) for each in (axis, other)]
    low, high = max(span[0] for span in spans), min(span[1] for span in spans)
    if low >= high:
        return False
    mine, theirs = (dict(each.ticks(low, high, _TRIAL_TICKS)) for each in (axis, other))
    common = mine.keys() & theirs.keys()
    return len(common) >= min(2, len(mine)) and all(mine[place] == theirs[place] for place in common)
