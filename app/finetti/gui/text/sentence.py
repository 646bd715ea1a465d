"""The sentence under the figure: f and g in their colours, and numbers in bold."""

import re
from collections.abc import Iterator

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from finetti.document.pin import NEXT_COLUMN
from finetti.gui.text.text_block import NO_BREAK, TextBlock, Words
from finetti.gui.theme import Theme

_POWER = r"10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+"
_QUOTED = r"“[^”]*”"
_LAW = r"(?<![\w’.])[fg](?![\w.]\w|\w)"
_ONE_MINUS = rf"1\s−\s(?=(?:[\d.]+×)?{_POWER})"
_NUMBER = rf"(?<![\w.])(?:{_ONE_MINUS})?−?(?:{_POWER}|\d+(?:[,./]\d+)*(?:×{_POWER}|%)?)"
_STYLED = re.compile(rf"{_QUOTED}|(?P<bold>^(?:Pinned|Now):|{_LAW}|{_NUMBER})")
SENTENCE_SIZE = 16
_SMALLEST = 11
_LEADING = 1.35
_COLUMN_GAP = 36
_PAIR_HEIGHT = 1.5


def sentence_height(text: str, usual: float) -> float:
    """The two sentences of a pinned pair need more lines."""
    return usual * _PAIR_HEIGHT if NEXT_COLUMN in text else usual


def paint_sentence(painter: QPainter, text: str, box: QRectF, theme: Theme, size: int = SENTENCE_SIZE) -> None:
    """Wrapped to the box and centred in its height. A long sentence gets smaller type."""
    parts = re.sub(r" ([−±=]) ", rf"{NO_BREAK}\1{NO_BREAK}", text).split(NEXT_COLUMN)
    columns = [list(_styled(part, theme)) for part in parts]
    pitch = (box.width() + _COLUMN_GAP) / len(columns)
    for trial in range(size, min(size, _SMALLEST) - 1, -1):
        blocks = [TextBlock([words], theme.ink, pitch - _COLUMN_GAP, trial, _LEADING) for words in columns]
        spare = box.height() - max(block.height for block in blocks)
        if spare >= 0:
            break
    for index, block in enumerate(blocks):
        block.paint(painter, box.left() + index * pitch, round(box.top() + max(0, spare) / 2))


def _styled(text: str, theme: Theme) -> Iterator[Words]:
    colours, end = {"f": theme.for_text(theme.f), "g": theme.for_text(theme.g)}, 0
    for match in _STYLED.finditer(text):
        if match["bold"]:
            yield Words(text[end : match.start()])
            yield Words(match[0], bold=True, colour=colours.get(match[0], ""))
            end = match.end()
    yield Words(text[end:])
