"""The notes on paper: nothing is folded, and the answers come last."""

from collections.abc import Callable

from finetti.document.marking import answer_in, answer_text, live_texts
from finetti.document.notes import Line, Span, live_names, read_notes, spans_in
from finetti.gui.text.formulas import typeset_all
from finetti.gui.text.notes_text import Substitutions, notes_block
from finetti.gui.text.text_block import TextBlock
from finetti.studies.study import Result


def printed_notes(notes: str, result: Result, colour: str, width: float, checkpoint: Callable[[], None]) -> TextBlock:
    blocks = read_notes(notes)
    lines: list[Line] = []
    answers: list[str] = []
    for block in blocks:
        title = block.title
        if block.answer_key:
            answer = answer_in(result, block.answer_key)
            answers.append(f"({len(answers) + 1}) {'none here' if answer is None else answer_text(answer)}")
            title = f"{title} {len(answers)}"
        lines += [*(_titled(title, block.lines) if title else block.lines), ()]
    if answers:
        lines.append((Span("bold", "Answers: "), Span("text", "    ".join(answers))))
    substitutions = Substitutions(typeset_all(spans_in(blocks), checkpoint), live_texts(live_names(blocks), result))
    return notes_block(lines, substitutions, colour, width)


def _titled(title: str, lines: tuple[Line, ...]) -> tuple[Line, ...]:
    """The title runs on into the first line, unless that is a centred formula."""
    heading = (Span("bold", f"{title}: "),)
    if lines and lines[0] and lines[0][0].kind != "display":
        return (heading + lines[0], *lines[1:])
    return (heading, *lines)
