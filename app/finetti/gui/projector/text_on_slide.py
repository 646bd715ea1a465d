"""Where a scene's text goes and how it is painted, on the projector and on exported slides."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from finetti.gui.projector.text_layout import INDENT, Paragraph, Screen
from finetti.gui.theme import Theme, tint

# The most paragraphs and letters. A pinned pair needs the width more, and so allows more.
_SHORT, _SHORT_OVER_PAIR = (2, 190), (3, 320)


def fits_over_picture(paragraphs: Sequence[Paragraph], *, pinned: bool) -> bool:
    most_paragraphs, most_letters = _SHORT_OVER_PAIR if pinned else _SHORT
    letters = sum(len(span.text) // (1 + (span.kind == "formula")) for each in paragraphs for span in each.spans)
    return len(paragraphs) <= most_paragraphs and letters <= most_letters


def paint_screen(painter: QPainter, screen: Screen, corner: QPointF, theme: Theme) -> None:
    for placed in screen.page[: screen.count]:
        top = corner.y() + placed.top
        placed.block.paint(painter, corner.x() + INDENT * placed.marked, top, placed.part)
        if placed.marked:
            painter.fillRect(QRectF(corner.x(), top, 3, placed.bottom - placed.top), tint(theme.muted, 0.5))
