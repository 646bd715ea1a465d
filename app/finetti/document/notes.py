"""The notation of a scene's notes. Whatever does not fit it stays plain text, so reading never fails.

Each line is a paragraph.

    $x^2$   **bold**   {prior}        a formula; bold; the live value of a setting or result
    $$x^2$$                           alone on a line: a formula set large and centred
    Try: …                            something to do
    Hint: …   Derivation: …           folded away, with the lines that follow up to a blank one
    Question: …                       followed by one of the next two
    Answer: covariance                checked against that value of the result (see questions.py)
    Answer: next_red where reds = 3   or against that row of its table; the 3 may be a {setting}
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

# Past these, the rest of the notes is shown as it was typed.
MAX_FORMULAS = 120
MAX_BLOCKS = 60

_NAME = r"[a-z][a-z0-9_]{0,39}"
# A formula hugs its dollar signs and has no digit after it, so "from $5 to $10" is text.
_SPAN = re.compile(
    rf"\\(?P<text>\$)|\$(?P<formula>[^\s$](?:[^$]*[^\s$])?)\$(?!\d)|\*\*(?P<bold>[^*$]+)\*\*|\{{(?P<live>{_NAME})\}}"
)
_DISPLAY = re.compile(r"\$\$([^$]+)\$\$")
_OPENER = re.compile(r"(Try|Hint|Derivation|Question): *(.*)")
_ANSWER = re.compile(rf"Answer: *({_NAME})(?: where ({_NAME}) *= *(\S.{{0,59}}))?")


@dataclass(frozen=True)
class Span:
    kind: Literal["text", "bold", "formula", "display", "live"]
    text: str


# A blank line has no spans.
Line = tuple[Span, ...]


@dataclass(frozen=True)
class AnswerKey:
    """Where a result holds an answer: a named value, or a column's entry in the row where `key_column` equals `at`."""

    name: str
    key_column: str = ""
    at: str = ""


@dataclass(frozen=True)
class Block:
    kind: Literal["text", "try", "fold", "question"]
    lines: tuple[Line, ...]
    title: str = ""
    answer_key: AnswerKey | None = None
    # What a question's answer is saved under: its wording, so that edits to other lines leave the two together.
    name: str = ""


@lru_cache(maxsize=8)
def read_notes(notes: str) -> tuple[Block, ...]:
    blocks, formulas = [], 0
    asked: Counter[str] = Counter()
    for opener, rows, answer_key in _groups([row.strip() for row in notes.strip().splitlines()]):
        lines = []
        for row in rows:
            line = tuple(_spans(row))
            formulas += sum(span.kind in ("formula", "display") for span in line)
            lines.append(line if formulas <= MAX_FORMULAS or not row else (Span("text", row),))
        if answer_key:
            wording = " ".join(rows) or opener
            asked[wording] += 1
            name = wording if asked[wording] == 1 else f"{wording} ({asked[wording]})"
            blocks.append(Block("question", tuple(lines), opener, answer_key, name))
        else:
            blocks.append(Block("try" if opener == "Try" else "fold" if opener else "text", tuple(lines), opener))
    return tuple(blocks)


def has_question(notes: str) -> bool:
    return "Question:" in notes and any(block.answer_key for block in read_notes(notes))


def spans_in(blocks: Iterable[Block]) -> list[Span]:
    return [span for block in blocks for line in block.lines for span in line]


def live_names(blocks: Iterable[Block]) -> set[str]:
    return {span.text for span in spans_in(blocks) if span.kind == "live"}


def _groups(rows: list[str]) -> Iterator[tuple[str, list[str], AnswerKey | None]]:
    """Runs of lines, each with the word that opens it. Only the first of them has that word taken off."""
    starts = [0]
    for index, row in enumerate(rows[1:], 1):
        in_block = _OPENER.match(rows[starts[-1]])
        ended = in_block and (not row or _ANSWER.fullmatch(rows[index - 1]))
        if (ended or _OPENER.match(row)) and len(starts) < MAX_BLOCKS:
            starts.append(index)
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        group = "\n".join(rows[start:end]).strip().splitlines()
        if not group:
            continue
        opened, answer = _OPENER.match(group[0]), _ANSWER.fullmatch(group[-1])
        if not opened or start in starts[MAX_BLOCKS - 1 :] or (opened[1] == "Question" and not answer):
            yield "", group, None
        elif opened[1] == "Question" and answer:
            yield opened[1], [*filter(None, [opened[2]]), *group[1:-1]], AnswerKey(*answer.groups(""))
        else:
            yield opened[1], [*filter(None, [opened[2]]), *group[1:]], None


def _spans(row: str) -> Iterator[Span]:
    if display := _DISPLAY.fullmatch(row):
        yield Span("display", display[1])
        return
    end = 0
    for match in _SPAN.finditer(row):
        if match.start() > end:
            yield Span("text", row[end : match.start()])
        yield next(Span(kind, match[kind]) for kind in ("text", "formula", "bold", "live") if match[kind])
        end = match.end()
    if end < len(row):
        yield Span("text", row[end:])
