"""Lines of the notes as a block of text, with their formulas and live values filled in."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from finetti.document.notes import Line, Span
from finetti.gui.text.formula_lines import Formula
from finetti.gui.text.formulas import Formulas
from finetti.gui.text.text_block import NO_BREAK, ItemMark, TextBlock, Words

_LEADING = 1.46
_LONGEST_GAP = 30
_ITEM = re.compile(r"[-•] +|(?P<number>\d+\.)\t|(?P<nested>◦|\([a-z]\))\t")


@dataclass(frozen=True)
class Substitutions:
    """What stands in for the notes' formulas and {names}. A formula that is not here yet leaves a gap."""

    formulas: Formulas = field(default_factory=dict)
    live: Mapping[str, str] = field(default_factory=dict)

    def pieces(self, line: Line) -> list[Words | Formula]:
        if not (item := _item_opening(line)):
            return [self.piece(span) for span in line]
        mark = ItemMark(item["number"] or item["nested"] or "•", depth=2 if item["nested"] else 1)
        return [mark, *map(self.piece, (Span("text", line[0].text[item.end() :]), *line[1:]))]

    def piece(self, span: Span) -> Words | Formula:
        if span.kind in ("text", "bold"):
            return Words(span.text.replace(" = ", f"{NO_BREAK}={NO_BREAK}"), bold=span.kind == "bold")
        if span.kind == "live":
            return Words(self.live.get(span.text, f"{{{span.text}}}"))
        if span not in self.formulas:
            return Words(NO_BREAK * min(len(span.text), _LONGEST_GAP))
        return self.formulas[span] or Words(f"${span.text}$")


def _item_opening(line: Line) -> re.Match[str] | None:
    return _ITEM.match(line[0].text) if line and line[0].kind == "text" else None


def titled(title: str, lines: tuple[Line, ...]) -> tuple[Line, ...]:
    """The title runs on into the first line, unless that is a centred formula or an item of a list."""
    heading = (Span("bold", f"{title}: "),)
    if lines and lines[0] and lines[0][0].kind != "display" and not _item_opening(lines[0]):
        return (heading + lines[0], *lines[1:])
    return (heading, *lines)


def notes_block(lines: Sequence[Line], substitutions: Substitutions, colour: str, width: float) -> TextBlock:
    return TextBlock([substitutions.pieces(line) for line in lines], colour, width, leading=_LEADING)
