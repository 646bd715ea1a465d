"""Lines of the notes as a block of text, with their formulas and live values filled in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from finetti.document.notes import Line, Span
from finetti.gui.text.formula_lines import Formula
from finetti.gui.text.formulas import Formulas
from finetti.gui.text.text_block import NO_BREAK, TextBlock, Words

_LEADING = 1.46
_LONGEST_GAP = 30


@dataclass(frozen=True)
class Substitutions:
    """What stands in for the notes' formulas and {names}. A formula that is not here yet leaves a gap."""

    formulas: Formulas = field(default_factory=dict)
    live: Mapping[str, str] = field(default_factory=dict)

    def piece(self, span: Span) -> Words | Formula:
        if span.kind in ("text", "bold"):
            return Words(span.text.replace(" = ", f"{NO_BREAK}={NO_BREAK}"), bold=span.kind == "bold")
        if span.kind == "live":
            return Words(self.live.get(span.text, f"{{{span.text}}}"))
        if span not in self.formulas:
            return Words(NO_BREAK * min(len(span.text), _LONGEST_GAP))
        return self.formulas[span] or Words(f"${span.text}$")


def titled(title: str, lines: tuple[Line, ...]) -> tuple[Line, ...]:
    """The title runs on into the first line, unless that is a centred formula."""
    heading = (Span("bold", f"{title}: "),)
    if lines and lines[0] and lines[0][0].kind != "display":
        return (heading + lines[0], *lines[1:])
    return (heading, *lines)


def notes_block(lines: Sequence[Line], substitutions: Substitutions, colour: str, width: float) -> TextBlock:
    return TextBlock([[substitutions.piece(span) for span in line] for line in lines], colour, width, leading=_LEADING)
