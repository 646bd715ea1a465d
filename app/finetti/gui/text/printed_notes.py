"""The notes on paper: nothing is folded, and the answers come last."""

from collections.abc import Callable

from finetti.document.marking import answer_in, answer_text, live_text
from finetti.document.notes import Line, Span, read_notes, spans_in
from finetti.gui.text.formulas import typeset_all
from finetti.gui.text.passage import Passage, Substitutions
from finetti.studies.study import Result


def printed_notes(notes: str, result: Result, colour: str, width: float, checkpoint: Callable[[], None]) -> Passage:
    blocks = read_notes(notes)
    lines: list[Line] = []
    answers: list[str] = []
    for block in blocks:
        title = block.title
        if block.source:
            answer = answer_in(result, block.source)
            answers.append(f"({len(answers) + 1}) {'none here' if answer is None else answer_text(answer)}")
            title = f"{title} {len(answers)}"
        own = list(block.lines)
        if title:
            runs_on = own and own[0] and own[0][0].kind != "display"
            own[: bool(runs_on)] = [(Span("bold", f"{title}: "), *(own[0] if runs_on else ()))]
        lines += [*own, ()]
    if answers:
        lines.append((Span("bold", "Answers: "), Span("text", "    ".join(answers))))
    spans = spans_in(blocks)
    names = {span.text for span in spans if span.kind == "live"}
    live = {name: text for name in names if (text := live_text(name, result)) is not None}
    return Passage(lines, Substitutions(typeset_all(spans, checkpoint), live), colour, width)
