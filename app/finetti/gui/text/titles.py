"""A scene's title, which is plain text but for its formulas."""

import re

from finetti.document.formula_marks import FORMULA
from finetti.document.notes import Line, Span
from finetti.gui.text.formulas import Formulas
from finetti.gui.text.notes_text import Substitutions
from finetti.gui.text.text_block import TextBlock, Words

_FORMULA = re.compile(rf"\\\$|{FORMULA}")


def title_spans(title: str) -> Line:
    title, spans, end = " ".join(title.split()), [], 0
    for match in _FORMULA.finditer(title):
        found = Span("formula", match[match.lastgroup]) if match.lastgroup else Span("bold", "$")
        spans += [Span("bold", title[end : match.start()]), found]
        end = match.end()
    return tuple(span for span in (*spans, Span("bold", title[end:])) if span.text)


def title_block(title: str, formulas: Formulas, colour: str, width: float, size: int) -> TextBlock:
    piece = Substitutions(formulas).piece
    pieces = [Words(span.text, bold=True) if span.kind == "bold" else piece(span) for span in title_spans(title)]
    return TextBlock([pieces], colour, width, size)
