"""The sentence under the figure: f and g in their colours, and numbers in bold."""

import re
from collections.abc import Iterator

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from finetti.gui.text.text_block import NO_BREAK, TextBlock, Words
from finetti.gui.theme import Theme

_POWER = r"10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+"
_QUOTED = r"“[^”]*”"
_LAW = r"(?<![\w’.])[fg](?![\w.]\w|\w)"
_ONE_MINUS = rf"1\s−\s(?=(?:[\d.]+×)?{_POWER})"
_NUMBER = rf"(?<![\w.])(?:{_ONE_MINUS})?−?(?:{_POWER}|\d+(?:[,./]\d+)*(?:×{_POWER}|%)?)"
_STYLED = re.compile(rf"{_QUOTED}|(?P<bold>{_LAW}|{_NUMBER})")
SENTENCE_SIZE = 16
_SMALLEST = 11
_LEADING = 1.35


def paint_sentence(painter: QPainter, text: str, box: QRectF, theme: Theme, size: int = SENTENCE_SIZE) -> None:
    """Wrapped to the box and centred in its height. A long sentence gets smaller type."""
    words = list(_styled(re.sub(r" ([−±=]) ", rf"{NO_BREAK}\1{NO_BREAK}", text), theme))
    for trial in range(size, min(size, _SMALLEST) - 1, -1):
        block = TextBlock([words], theme.ink, box.width(), trial, _LEADING)
        if block.height <= box.height():
            break
    block.paint(painter, box.left(), round(box.top() + max(0, box.height() - block.height) / 2))


def _styled(text: str, theme: Theme) -> Iterator[Words]:
    colours, end = {"f": theme.for_text(theme.f), "g": theme.for_text(theme.g)}, 0
    for match in _STYLED.finditer(text):
        if match["bold"]:
            yield Words(text[end : match.start()])
            yield Words(match[0], bold=True, colour=colours.get(match[0], ""))
            end = match.end()
    yield Words(text[end:])
