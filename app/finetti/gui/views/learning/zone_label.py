"""The chances of a zone of draws, written inside the zone."""

from dataclasses import replace

from PySide6.QtCore import QRectF

from finetti.gui.plot import Plot
from finetti.gui.plot.frame import Frame
from finetti.gui.plot.label_space import LabelSpace
from finetti.gui.plot.labels import Label
from finetti.studies.learning.one_draw import Zone

Lines = list[tuple[str, str]]
# Shares of the room across the plot and down the zone, best first.
_ACROSS, _DOWN = (0.62, 0.78, 0.46, 0.9, 1, 0.25, 0.05), (0.5, 0.75, 0.25, 1, 0)
# Pixels kept between the label and the zone's edges.
_MARGIN = 4


def label_zone(plot: Plot, zone: Zone, wordings: list[Lines], outside: Lines) -> None:
    """With the first wording that fits. A zone too thin for any gets `outside`, which names it, beside it."""

    def label(frame: Frame, _: LabelSpace) -> Label | None:
        rect, ends = frame.rect, frame.py([zone.high, zone.low])
        if ends[0] > rect.bottom() + _MARGIN or ends[1] < rect.top() - _MARGIN:
            return None
        top, bottom = ends.clip(rect.top(), rect.bottom()).tolist()
        for lines in wordings:
            width, height = _worded(plot, lines).extent
            if width + 2 * _MARGIN <= rect.width() and height + 2 * _MARGIN <= bottom - top:
                return _spread(_worded(plot, lines), rect, top, bottom)
        (heading, colour), *chances = outside
        below = rect.bottom() - bottom > top - rect.top()
        beside = _worded(plot, [(f"{'↑' if below else '↓'} {heading}", colour), *chances])
        room = beside.extent[1] + 2 * _MARGIN
        return _spread(beside, rect, *((bottom, bottom + room) if below else (top - room, top)))

    plot.back.labels.append(label)


def _worded(plot: Plot, lines: Lines) -> Label:
    retold = [(plot.words.label(text), colour) for text, colour in lines]
    return Label(retold)


def _spread(label: Label, rect: QRectF, top: float, bottom: float) -> Label:
    """With a choice of places, each wholly between two heights."""
    width, height = (size + 2 * _MARGIN for size in label.extent)
    across = [rect.left() + width / 2 + share * (rect.width() - width) for share in _ACROSS]
    down = [top + height / 2 + share * (bottom - top - height) for share in _DOWN]
    return replace(label, spots=[(x, y) for y in down for x in across])
