"""What is wrong with a scene's questions, in words for their author."""

import difflib
import re
from collections.abc import Iterator
from itertools import pairwise

from finetti.core.errors import BadInput
from finetti.core.wording import either, quoted
from finetti.document.answer_keys import AT_THE_END, FOR_EVERYONE, AnswerKey, letters
from finetti.document.end_of_run import end_values, key_at_step
from finetti.document.marking import answer_in, live_texts, mark
from finetti.document.notes import (
    MAX_BLOCKS,
    MAX_CHOICES,
    WORKINGS,
    Block,
    live_names,
    questions_in,
    read_notes,
    varied_in,
)
from finetti.document.own_numbers import with_own_numbers
from finetti.document.questions import question_scene, stated_names
from finetti.document.scene import HandIn, Scene
from finetti.document.student_copy import key_names
from finetti.studies.study import Result

# By how a line starts that was meant as notation, and was left as text.
_LEFT_AS_TEXT = {
    r"Question:": "has no “Answer:” line after it",
    r"(?i:question) *:": "must start with “Question:”",
    r"(?i)\W*choice\W*:": f"must come between a question and its answer, {MAX_CHOICES} at most",
    r"(?i)\W*repl(y|ies)( to\b| ?\S*:)": "must follow a question, written like “Reply to 4/25: …”",
    r"(?i)\W*hide(\W*:| numbers$| figure$)": "must follow a question, and hide “numbers”, “figure” or “nothing”",
    r"(?i)\W*vary(\W*:| \w+ (from|among) )": "must be like “Vary: red from 2 to 9” or “Vary: add among 1; 2; 5”",
}
# Words that may open a working, and are not notation. A slip of the pen in one of them counts too.
_GIVEAWAYS = ("solution", "derivation", "answer", "explanation", "working", "proof", "feedback", "key", "soln", "ans")
_LABEL = re.compile(r"\W*((?:\w+ ){0,2}\w+)[*_ ]*:")
_UNFOLDED = re.compile(r"(?i:^\W*(solution|derivation)s?\b)|[?.] +(Solution|Derivation):")
_NEAR = 0.85


def mistakes_in(scene: Scene, result: Result | None) -> list[str]:
    """`result` is the one that the questions are about. Without it, names are not checked."""
    in_variation = list(_in_variation(scene))
    found = [*_in_notation(scene.notes), *in_variation, *(giveaways_in(scene.notes) if scene.posed else ())]
    for number, (question, key) in enumerate(questions_in(scene.notes), 1):
        slips = [*_in_question(question, key, result), *(() if in_variation else _fixed_though_varied(key, scene))]
        slips += _of_another_step(key, scene, result) if result else ()
        found += [f"Question {number}: {mistake}" for mistake in slips]
    shown = (block for block in read_notes(scene.notes) if block.kind != "fold")
    on_show = {span.text for block in shown for line in block.lines for span in line if span.kind == "live"}
    found += [f"{{{name}}} prints an answer. Move it to a Derivation." for name in sorted(on_show & key_names(scene))]
    if result:
        names = live_names(read_notes(scene.notes))
        unknown = names - live_texts(names, result).keys()
        found += [f"{{{name}}} shows nothing. {_why_missing(name, result)}" for name in sorted(unknown)]
    return found


def giveaways_in(notes: str) -> Iterator[str]:
    """Text that students would see, and that looks meant for the author alone."""
    blocks = read_notes(notes)
    for block in blocks:
        for row in block.rows if block.title not in (*WORKINGS, "Answer") else ():
            if _opens_a_working(row):
                yield f"Students would see {quoted(row)}. To keep it from them, start its line with “Solution:”."
    for before, block in pairwise(blocks):
        model_answer = before.answer_key and before.answer_key.kind == "prose" and before.answer_key.text
        if block.kind == "text" and (before.title in WORKINGS or model_answer) and not _opens_a_working(block.rows[0]):
            ended = "model answer" if model_answer else before.title.lower()
            yield (
                f"Students would see {quoted(block.rows[0])}, which is past the end of the {ended}. "
                "Start it with “Solution:” to keep it from them, or else move it up or into a question."
            )
    text_openings = {block.rows[0] for block in blocks if block.kind == "text"}
    for above, row in pairwise(line.strip() for line in notes.splitlines()):
        if above.lower().startswith("reply to") and row in text_openings and not _left_as_text(row):
            yield f"Students would see {quoted(row)}. A reply is one line: join the two, or put a blank line between."


def _left_as_text(row: str) -> str:
    return next((advice for start, advice in _LEFT_AS_TEXT.items() if re.match(start, row)), "")


def _opens_a_working(row: str) -> bool:
    words = label[1].lower().split() if (label := _LABEL.match(row)) else []
    labelled = bool(words and difflib.get_close_matches(words[-1], _GIVEAWAYS, cutoff=_NEAR))
    return labelled or bool(_UNFOLDED.search(row))


def _fixed_though_varied(key: AnswerKey, scene: Scene) -> Iterator[str]:
    varied = sorted(varied_in(scene.notes))
    if varied and key.kind == "number" and not (key.names or key.withheld or key.meant == FOR_EVERYONE):
        yield (
            f"students get their own {either(varied, 'and')}, but the answer is always {key.text}. Work it out from "
            f"{{{varied[0]}}}, or write “Answer: {key.text} {FOR_EVERYONE}”."
        )


def _of_another_step(key: AnswerKey, scene: Scene, result: Result) -> Iterator[str]:
    step = scene.step
    if step is None or step >= result.steps or key.key_column or key.meant == AT_THE_END:
        return
    settings = {parameter.name for parameter in result.settings} if key.kind == "number" else set()
    for name in sorted((key.names - settings) & end_values(question_scene(scene).view, result)):
        on_show = key_at_step(name, step, result)
        advice = f"For the step on show, write “Answer: {on_show}”. " if on_show else ""
        yield (
            f"{name} is the value at the end of the run ({result.step_label(result.steps)}), but the scene is paused "
            f"earlier ({result.step_label(step)}). {advice}"
            f"If you mean the end, write “Answer: {key.text or key.name} {AT_THE_END}”."
        )


def _name_meant(prose: str, result: Result) -> str:
    """The value or column that these words spell, as the Insert menu does, if there is one."""
    words = re.split(r" where |±|\+/?-", prose.lower())[0].strip(" .").replace(" ", "_")
    return "".join(difflib.get_close_matches(words, [*result.values(), *result.table()], 1, _NEAR))


def _in_notation(notes: str) -> Iterator[str]:
    blocks = read_notes(notes)
    if len(blocks) == MAX_BLOCKS:
        yield f"Past {MAX_BLOCKS - 1} questions, hints and other parts, the rest is plain text. Start another scene."
        return
    for block in blocks:
        if block.title == "Answer":
            yield f"{quoted(' '.join(['Answer:', *block.rows]))} has no question of its own before it."
        for row in block.rows:
            if advice := _left_as_text(row):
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
        if result and key.text and (name := _name_meant(key.text, result)):
            yield f"{quoted(key.text)} would be a model answer in prose, and not marked. Did you mean {quoted(name)}?"
        elif any(reply.to != key for reply in question.replies):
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
