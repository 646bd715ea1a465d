"""The notes on paper: nothing is folded, and the answers come last."""

from collections.abc import Callable

from finetti.document.answer_keys import AnswerKey
from finetti.document.marking import answer_in, answer_text, live_texts
from finetti.document.notes import Block, Line, Span, live_names, read_notes, spans_in
from finetti.gui.text.formulas import typeset_all
from finetti.gui.text.notes_text import Substitutions, notes_block, titled
from finetti.gui.text.text_block import NO_BREAK, TextBlock
from finetti.studies.study import Result

_LINES_TO_WRITE_IN = {"choice": 0, "number": 2, "prose": 5}
# An empty line would be only a small gap.
_BLANK_LINE = (Span("text", NO_BREAK),)


def printed_notes(notes: str, result: Result, colour: str, width: float, checkpoint: Callable[[], None]) -> TextBlock:
    blocks = read_notes(notes)
    lines: list[Line] = []
    answers: list[Span] = []
    number = 0
    for block in blocks:
        title, key, room = block.title, block.answer_key, 0
        if key:
            number += 1
            title = f"{title} {number}"
            if key.withheld:
                room = _LINES_TO_WRITE_IN[key.kind]
            else:
                answers += [Span("text", f"({number}) "), *_answer(block, key, result), Span("text", "    ")]
        lines += [*(titled(title, block.lines) if title else block.lines), *[_BLANK_LINE] * room, ()]
    if answers:
        lines.append((Span("bold", "Answers: "), *answers[:-1]))
    substitutions = Substitutions(typeset_all(spans_in(blocks), checkpoint), live_texts(live_names(blocks), result))
    return notes_block(lines, substitutions, colour, width)


def _answer(question: Block, key: AnswerKey, result: Result) -> Line:
    if key.kind == "prose":
        return question.replies[0].line if key.text else (Span("text", "in words"),)
    answer = answer_in(result, key)
    return (Span("text", "none here" if answer is None else answer_text(answer)),)
