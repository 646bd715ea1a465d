"""What may follow `Answer:` or `Reply to` in the notes."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from finetti.core.arithmetic import read_arithmetic

NAME = r"[a-z][a-z0-9_]{0,39}"
LIVE_NAME = re.compile(rf"\{{({NAME})\}}")
# What a student's copy has in place of a key, and of a model answer in prose.
WITHHELD, WITHHELD_PROSE = "withheld", "withheld prose"
# Said after a key that would otherwise look like a slip.
AT_THE_END, FOR_EVERYONE = "at the end", "for everyone"
_VALUE = re.compile(rf"({NAME})(?: where ({NAME}) *= *(\S.{{0,59}}))?")
_TOLERANCE = re.compile(r"(.+?) *(?:±|\+/?-) *([0-9.][0-9.,e/-]*)")
_SENTENCE = re.compile(r"[^\W\d_]{2,}[,.;:]? +[^\W\d_]|[^\W\d_]{2,}[.!]$")


@dataclass(frozen=True)
class AnswerKey:
    """A value of the result, or a column's entry in the row where `key_column` equals `at`. Other kinds have `text`."""

    name: str = ""
    key_column: str = ""
    at: str = ""
    kind: Literal["value", "number", "choice", "prose", "unreadable"] = "value"
    # Arithmetic, a choice's letter, a model answer, or what could not be read.
    text: str = ""
    # How far off an answer may be. Without it, three significant digits must be right.
    within: float | None = None
    withheld: bool = False
    # AT_THE_END or FOR_EVERYONE, if the author said so.
    meant: str = ""

    @property
    def names(self) -> set[str]:
        """The values that would give it away."""
        return {self.name} if self.kind == "value" else set(LIVE_NAME.findall(self.text))


def read_key(text: str, choices: int = 0) -> AnswerKey:
    if text in (WITHHELD, WITHHELD_PROSE):
        return AnswerKey(kind="choice" if choices else "number" if text == WITHHELD else "prose", withheld=True)
    if choices:
        letter = text.upper().strip("().")
        return AnswerKey(kind="choice", text=letter) if letter in letters(choices) else _unreadable(text)
    if text.lower() == "prose":
        return AnswerKey(kind="prose")
    for meant in (AT_THE_END, FOR_EVERYONE):
        if text.endswith(f" {meant}") and (key := _loose_key(text.removesuffix(meant).strip())).kind != "prose":
            return replace(key, meant=meant)
    return _loose_key(text)


def _loose_key(text: str) -> AnswerKey:
    if (loose := _TOLERANCE.fullmatch(text)) and (within := read_arithmetic(loose[2])) is not None:
        return replace(_exact_key(loose[1]), within=within)
    return _exact_key(text)


def letters(count: int) -> list[str]:
    return [chr(ord("A") + index) for index in range(count)]


def _exact_key(text: str) -> AnswerKey:
    if value := _VALUE.fullmatch(text):
        return AnswerKey(value[1], value[2] or "", value[3] or "")
    # Only the form is tried here. Stand-ins that differ, and are whole, suit the most formulas.
    trials = (_with_stand_ins(text, stand_ins) for stand_ins in ((2, 3, 5, 7), (23, 7, 3, 2), (0.5, 0.3, 0.2, 0.1)))
    if any(read_arithmetic(trial) is not None for trial in trials):
        return AnswerKey(kind="number", text=text)
    if _SENTENCE.search(text) and not re.match(f"{NAME} where ", text):
        return AnswerKey(kind="prose", text=text)
    return _unreadable(text)


def _with_stand_ins(text: str, stand_ins: tuple[float, ...]) -> str:
    names = list(dict.fromkeys(LIVE_NAME.findall(text)))
    return LIVE_NAME.sub(lambda live: f"({stand_ins[names.index(live[1]) % len(stand_ins)]})", text)


def _unreadable(text: str) -> AnswerKey:
    return AnswerKey(kind="unreadable", text=text)
