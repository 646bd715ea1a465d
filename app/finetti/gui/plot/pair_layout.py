"""Where the two halves of a pinned pair go, and the heading over each."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from finetti.gui.plot.labels import fitted, text_width, write
from finetti.gui.theme import Theme, tint

# A half with less room than this is laid out in this much, and shrunk.
_ROOM_FOR_ONE_PLOT, _ROOM_FOR_SEVERAL = (460, 300), (660, 380)
_HEADING_HEIGHT = 34
_HEADING_SIZE = 16
_INSET = 10


@dataclass(frozen=True)
class PairLayout:
    # Pixels of the page to a unit of the figure.
    scale: float
    size: tuple[float, float]
    # Of the pinned half and then the current one, each with its heading.
    halves: tuple[QRectF, QRectF]

    @property
    def pictures(self) -> list[QRectF]:
        return [half.adjusted(0, _HEADING_HEIGHT, 0, 0) for half in self.halves]

    @property
    def headings(self) -> list[QRectF]:
        return [QRectF(x.left() + _INSET, x.top() + 6, x.width() - 2 * _INSET, 28) for x in self.halves]


def pair_layout(width: float, height: float, plots: int) -> PairLayout:
    """Side by side, unless one over the other needs less shrinking."""
    least_width, least_height = _ROOM_FOR_SEVERAL if plots > 1 else _ROOM_FOR_ONE_PLOT
    beside = min(1, width / 2 / least_width, height / least_height)
    stacked = min(1, width / least_width, height / 2 / least_height)
    scale = max(beside, stacked)
    width, height = width / scale, height / scale
    if beside >= stacked:
        first = QRectF(0, 0, width // 2, height)
        return PairLayout(scale, (width, height), (first, first.translated(first.width(), 0)))
    first = QRectF(0, 0, width, height // 2)
    return PairLayout(scale, (width, height), (first, first.translated(0, first.height())))


def paint_heading(painter: QPainter, box: QRectF, theme: Theme, name: str, detail: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(theme.selected, 0.6))
    painter.drawRoundedRect(box, 6, 6)
    indent = text_width(name, _HEADING_SIZE, bold=True) + 2 * _INSET
    painter.setPen(tint(theme.ink))
    write(painter, box.left() + _INSET, box.center().y(), name, _HEADING_SIZE, bold=True)
    if detail:
        write(
            painter,
            box.left() + indent,
            box.center().y(),
            *fitted(detail, box.width() - indent - _INSET, _HEADING_SIZE),
        )
