"""The sentence under the figure: f and g in their colours, and numbers in bold."""

import re

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QPainter, QTextCharFormat, QTextLayout

from finetti.gui.theme import Theme, font, tint

_POWER = r"10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+"
_STYLED = re.compile(
    rf"(?P<quoted>“[^”]*”)|(?<![\w’.])(?P<law>[fg])(?![\w.]\w|\w)"
    rf"|(?<![\w.])(?:1 − (?=(?:[\d.]+×)?{_POWER}))?−?(?:{_POWER}|\d+(?:[,./]\d+)*(?:×{_POWER}|%)?)"
)
SENTENCE_SIZE = 16
_SMALLEST = 11
_LEADING = 1.35


def paint_sentence(painter: QPainter, text: str, box: QRectF, theme: Theme, size: int = SENTENCE_SIZE) -> None:
    """Wrapped to the box and centred in its height. A long sentence gets smaller type."""
    formats = []
    for match in _STYLED.finditer(text):
        if not match["quoted"]:
            styled = QTextLayout.FormatRange()
            # Qt counts UTF-16 units.
            styled.start, styled.length = len(text[: match.start()].encode("utf-16-le", "replace")) // 2, len(match[0])
            style = QTextCharFormat()
            style.setFontWeight(QFont.Weight.DemiBold)
            if match["law"]:
                style.setForeground(tint(theme.for_text(theme.f if match["law"] == "f" else theme.g)))
            styled.format = style
            formats.append(styled)
    unbroken = re.sub(r" ([−±=]) ", "\u00a0\\1\u00a0", text)
    for trial in range(size, min(size, _SMALLEST) - 1, -1):
        layout, height = QTextLayout(unbroken, font(trial)), 0.0
        layout.setFormats(formats)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(box.width())
            line.setPosition(QPointF(0, height))
            height += _LEADING * trial
        layout.endLayout()
        if height <= box.height():
            break
    painter.setPen(tint(theme.ink))
    layout.draw(painter, QPointF(box.left(), round(box.top() + max(0, box.height() - height) / 2)))
