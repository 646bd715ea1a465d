"""What is wrong with a scene's questions, in words for their author."""

import difflib
import re
from collections.abc import Iterator

from finetti.core.errors import BadInput
from finetti.core.wording import either, quoted
from finetti.document.answer_keys import AnswerKey, letters
from finetti.document.marking import answer_in, live_texts, mark
from finetti.document.notes import MAX_BLOCKS, MAX_CHOICES, Block, live_names, questions_in, read_notes, varied_in
from finetti.document.own_numbers import with_own_numbers
from finetti.document.questions import stated_names
from finetti.document.scene import HandIn, Scene
from finetti.document.student_copy import key_names
from finetti.studies.study import Result

# By how a line starts that was meant as notation, and was left as text.
_LEFT_AS_TEXT = {
    r"Question:": "has no “Answer:” line after it",
    r"(?i:question) *:": "must start with “Question:”",
    r"Choice *:": f"must come between a question and its answer, {MAX_CHOICES} at most",
    r"Reply( to\b[^:]*)?:|Reply \S+:": "must follow a question, written like “Reply to 4/25: …”",
    r"Hide *:": "must follow a question, and hide “numbers”, “figure” or “nothing”",
    r"Vary *:": "must be written like “Vary: red from 2 to 9” or “Vary: add among 1; 2; 5”",
}


def mistakes_in(scene: Scene, result: Result | None) -> list[str]:
    """`result` is the one that the questions are about. Without it, names are not checked."""
    found = [*_in_notation(scene.notes), *_in_variation(scene)]
    for number, (question, key) in enumerate(questions_in(scene.notes), 1):
        found += [f"Question {number}: {mistake}" for mistake in _in_question(question, key, result)]
    shown = (block for block in read_notes(scene.notes) if block.kind != "fold")
    on_show = {span.text for block in shown for line in block.lines for span in line if span.kind == "live"}
    found += [f"{{{name}}} prints an answer. Move it to a Derivation." for name in sorted(on_show & key_names(scene))]
    if result:
        names = live_names(read_notes(scene.notes))
        unknown = names - live_texts(names, result).keys()
        found += [f"{{{name}}} shows nothing. {_why_missing(name, result)}" for name in sorted(unknown)]
    return found


def _in_notation(notes: str) -> Iterator[str]:
    blocks = read_notes(notes)
    if len(blocks) == MAX_BLOCKS:
        yield f"Past {MAX_BLOCKS - 1} questions, hints and other parts, the rest is plain text. Start another scene."
        return
    for block in blocks:
        if block.title == "Answer":
            yield f"{quoted(' '.join(['Answer:', *block.rows]))} has no question of its own before it."
        for row in block.rows:
            if advice := next((advice for start, advice in _LEFT_AS_TEXT.items() if re.match(start, row)), None):
                yield f"{quoted(row)} {advice}."


def _in_variation(scene: Scene) -> Iterator[str]:
    try:
        with_own_numbers(scene, HandIn("", "anyone"))
    except BadInput as error:
        yield str(error)
        return
    for name in sorted(varied_in(scene.notes).keys() - stated_names(scene.notes)):
        yield f"Students get their own {name}, but are not told it. Write {{{name}}} in the question."


def _in_question(question: Block, key: AnswerKey, result: Result | None) -> Iterator[str]:
    if not question.rows:
        yield "it has no wording."
    if len(question.choices) == 1:
        yield "it has only one choice."
    if key.withheld:
        yield "its key was withheld from this copy."
    elif key.kind == "prose":
        if any(reply.to != key for reply in question.replies):
            yield "prose is not marked here, so it gets no reply."
    else:
        yield from _in_key("the answer", key, question, result)
        right = answer_in(result, key) if result else None
        for reply in question.replies:
            yield from _in_key("the reply to", reply.to, question, result)
            wrong = answer_in(result, reply.to) if result else None
            if key.kind == "choice" or right is None or wrong is None:
                continue
            if mark(str(wrong), right, key.within) == "right":
                yield f"the reply to {quoted(reply.to.text or reply.to.name)} is for the right answer."


def _in_key(subject: str, key: AnswerKey, question: Block, result: Result | None) -> Iterator[str]:
    subject = f"{subject} {quoted(key.text or key.name)}"
    if key.kind in ("unreadable", "prose"):
        kinds = "a value’s name, a number, arithmetic or “prose”"
        yield f"{subject} must be {either(letters(len(question.choices))) or kinds}."
    elif result and answer_in(result, key) is None:
        yield f"{subject} gives nothing. {_why_no_answer(key, result)}"


def _why_no_answer(key: AnswerKey, result: Result) -> str:
    if key.key_column:
        columns = list(result.table())
        unknown = [name for name in (key.name, key.key_column) if name not in columns]
        if unknown:
            return f"The table has no column {quoted(unknown[0])}.{_suggestion(unknown[0], columns)}"
        return f"No row has a value where {key.key_column} = {key.at}."
    unusable = sorted(name for name in key.names if key.kind == "value" or not live_texts([name], result))
    return _why_missing(unusable[0], result) if unusable else "It cannot be worked out for these numbers."


def _why_missing(name: str, result: Result) -> str:
    values = result.values()
    if name in values:
        return "It is not a single, defined value for these numbers."
    if any(parameter.name == name for parameter in result.settings):
        return f"For a setting, write {{{name}}}."
    known = [*values, *(parameter.name for parameter in result.settings)]
    return f"This view has no such value.{_suggestion(name, known)}"


def _suggestion(name: str, known: list[str]) -> str:
    return "".join(f" Did you mean {quoted(near)}?" for near in difflib.get_close_matches(name, known, 1))
