"""The notation of a scene's notes. Whatever does not fit it stays plain text, so reading never fails.

Each line is a paragraph.

    $x^2$   **bold**   {prior}        a formula; bold; the live value of a setting or result
    $$x^2$$                           a formula set large and centred. For other marks see formula_marks.py
    Try: …                            something to do
    Hint: …   Derivation: …           folded away, with the lines that follow up to a blank one
    Question: …                       the next four belong to the question before them
    Choice: …
    Answer: …                         see answer_keys.py
    Reply to 4/25: …                  what that wrong answer is told
    Hide: figure   Hide: numbers      until it is answered
    Vary: red from 2 to 6             each student's own number: see own_numbers.py
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, cast

from finetti.document.answer_keys import NAME, AnswerKey, letters, read_key
from finetti.document.formula_marks import FORMULA
from finetti.document.latex_text import from_latex

# Past these, the rest of the notes is shown as it was typed, but for its keys.
MAX_FORMULAS = 120
MAX_BLOCKS = 60
MAX_CHOICES = 8

SpanKind = Literal["text", "bold", "formula", "display", "live"]
Hidden = Literal["", "numbers", "figure"]

_SPAN = re.compile(
    rf"\\(?P<text>[$%&])|{FORMULA}|\*\*(?P<bold>[^*$\\]+)\*\*|\\(?:textbf|emph)\{{(?P<bold_latex>[^{{}}$\\]+)\}}"
    rf"|\{{(?P<live>{NAME})\}}"
)
_OPENER = re.compile(r"(Try|Question): *(.*)")
WORKINGS = ("Derivation", "Solution")
# Read loosely, since a key or its working that passed for text would be shown.
_FOLD = re.compile(r"[*_# ]*(hint|derivation|solution)s?(?: \d+)?[*_ ]*:(?:\*\*(?= |$))? *(.*)", re.IGNORECASE)
_ANSWER = re.compile(r"(?:\*\*)?answer *[:=](?:\*\*)? *(.*)", re.IGNORECASE)
_ANSWER_RUN_ON = re.compile(r"(?<=[?.]) +(?=Answer:)")
_CHOICE = re.compile(r"Choice: *(.+)")
_REPLY = re.compile(r"Reply to ([^:]+): *(.+)", re.IGNORECASE)
_HIDE = re.compile(r"Hide: *(?:the )?(figure|numbers|nothing)\.?", re.IGNORECASE)
_VARY = re.compile(rf"Vary: *({NAME}) +((?:from|among) .+)")


@dataclass(frozen=True)
class Span:
    kind: SpanKind
    text: str


# A blank line has no spans.
Line = tuple[Span, ...]


@dataclass(frozen=True)
class Reply:
    to: AnswerKey
    line: Line


@dataclass(frozen=True)
class Block:
    kind: Literal["text", "try", "fold", "question"]
    # What anyone may see. A question's end with its choices, each after its letter.
    lines: tuple[Line, ...]
    title: str = ""
    answer_key: AnswerKey | None = None
    # What a question's answer is saved under: its wording, so that edits to other lines leave the two together.
    name: str = ""
    # As typed, without the words that open them.
    rows: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    replies: tuple[Reply, ...] = ()
    # The word after `Hide:`.
    hides: str = ""


@dataclass
class _Group:
    opener: str
    rows: list[str]
    answer: str | None = None
    choices: list[str] = field(default_factory=list)
    replies: list[tuple[str, str]] = field(default_factory=list)
    hides: str = ""


@lru_cache(maxsize=64)
def read_notes(notes: str) -> tuple[Block, ...]:
    blocks, formulas = [], 0
    asked: Counter[str] = Counter()

    def line_of(row: str) -> Line:
        nonlocal formulas
        line = tuple(_spans(row))
        formulas += sum(span.kind in ("formula", "display") for span in line)
        return line if formulas <= MAX_FORMULAS or not row else (Span("text", row),)

    for group in _within_limit(_groups(_rows(notes))):
        opener, rows = group.opener, tuple(_trimmed(group.rows))
        lines = tuple(map(line_of, rows))
        if group.answer is not None:
            wording, count = " ".join(rows) or opener, len(group.choices)
            asked[wording] += 1
            name = wording if asked[wording] == 1 else f"{wording} ({asked[wording]})"
            lettered = zip(letters(count), group.choices, strict=True)
            lines += tuple((Span("bold", f"{letter}. "), *line_of(choice)) for letter, choice in lettered)
            replies = tuple(Reply(read_key(to, count), line_of(row)) for to, row in group.replies)
            key = read_key(group.answer, count)
            if key.kind == "prose" and key.text:
                # A model answer is the reply to any prose.
                replies = (Reply(key, line_of(key.text)), *replies)
            blocks.append(Block("question", lines, opener, key, name, rows, tuple(group.choices), replies, group.hides))
        elif opener or rows:
            blocks.append(Block("try" if opener == "Try" else "fold" if opener else "text", lines, opener, rows=rows))
    return tuple(blocks)


def questions_in(notes: str) -> list[tuple[Block, AnswerKey]]:
    return [(block, block.answer_key) for block in read_notes(notes) if block.answer_key]


def has_question(notes: str) -> bool:
    return "Question:" in notes and bool(questions_in(notes))


def is_withheld(notes: str) -> bool:
    """Whether these are the notes of a student's copy."""
    return any(key.withheld for _, key in questions_in(notes))


def hidden_by(questions: Iterable[Block]) -> Hidden:
    hidden = {question.hides for question in questions}
    return "figure" if "figure" in hidden else "numbers" if "numbers" in hidden else ""


@lru_cache(maxsize=64)
def varied_in(notes: str) -> Mapping[str, str]:
    """By setting, the words that say which values students get."""
    return {vary[1]: vary[2] for row in _rows(notes) if (vary := _VARY.fullmatch(row))}


def spans_in(blocks: Iterable[Block]) -> list[Span]:
    lines = (line for block in blocks for line in (*block.lines, *(reply.line for reply in block.replies)))
    return [span for line in lines for span in line]


def live_names(blocks: Iterable[Block]) -> set[str]:
    return {span.text for span in spans_in(blocks) if span.kind == "live"}


def _rows(notes: str) -> list[str]:
    lines = from_latex(notes).strip().splitlines()
    return [row for line in lines for row in _ANSWER_RUN_ON.split(line.strip())]


def _trimmed(rows: list[str]) -> list[str]:
    return "\n".join(rows).strip().splitlines()


def _groups(rows: list[str]) -> list[_Group]:
    """Runs of lines, each with the word that opens it. A question that never gets its answer is text."""
    groups = [_Group("", [])]
    question: _Group | None = None
    for row in rows:
        if opened := _OPENER.match(row) or _FOLD.match(row):
            groups.append(_Group(opened[1].capitalize(), [opened[2]]))
            question = groups[-1] if opened[1] == "Question" else question
        elif question and _add_to(question, row, groups):
            if question.answer is not None and groups[-1] is question:
                groups.append(_Group("", []))
        elif groups[-1].opener not in WORKINGS and (stray := _ANSWER.fullmatch(row)):
            groups += [_Group("Answer", [stray[1]]), _Group("", [])]
        elif not row and groups[-1].opener:
            groups.append(_Group("", []))
        elif not _VARY.fullmatch(row):
            groups[-1].rows.append(row)
    return [_as_text(group) if group.opener == "Question" and group.answer is None else group for group in groups]


def _add_to(question: _Group, row: str, groups: list[_Group]) -> bool:
    """Whether the row is one of those that belong to a question."""
    unanswered = question.answer is None
    if unanswered and (answer := _ANSWER.fullmatch(row)):
        question.answer = answer[1]
        # Its wording may run to several paragraphs.
        if len(groups) > 1 and groups[-2] is question and not groups[-1].opener:
            question.rows += ["", *groups.pop().rows]
    elif len(question.choices) < MAX_CHOICES and (unanswered or question.choices) and (choice := _CHOICE.match(row)):
        question.choices.append(choice[1])
    elif reply := _REPLY.fullmatch(row):
        question.replies.append((reply[1].strip(), reply[2]))
    elif hide := _HIDE.fullmatch(row):
        question.hides = hide[1].lower()
    else:
        return False
    return True


def _as_text(group: _Group) -> _Group:
    opening = [f"{group.opener}: {group.rows[0]}", *group.rows[1:]] if group.opener else group.rows
    return _Group("", [*opening, *(f"Choice: {choice}" for choice in group.choices)])


def _within_limit(groups: list[_Group]) -> list[_Group]:
    groups = [group for group in groups if group.opener or any(group.rows)]
    if len(groups) <= MAX_BLOCKS:
        return groups
    rest = [group for group in groups[MAX_BLOCKS - 1 :] if group.opener not in ("Answer", *WORKINGS)]
    return [*groups[: MAX_BLOCKS - 1], _Group("", [row for group in rest for row in _as_text(group).rows])]


def _spans(row: str) -> Iterator[Span]:
    end = 0
    for match in _SPAN.finditer(row):
        if match.start() > end:
            yield Span("text", row[end : match.start()])
        group = match.lastgroup or ""
        yield Span(cast(SpanKind, group.partition("_")[0]), match[group])
        end = match.end()
    if end < len(row):
        yield Span("text", row[end:])
