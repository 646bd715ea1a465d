"""What notes may read from a result, and the marking of a typed answer. Names are looked up, never evaluated."""

import math
from typing import Literal

import numpy as np

from finetti.core.typed_numbers import read_count, read_real
from finetti.core.wording import number
from finetti.document.notes import AnswerKey
from finetti.files.report import strict
from finetti.studies.study import Result

Answer = bool | int | float | str
Mark = Literal["right", "close", "wrong", "unreadable"]
_DIGITS = 3
# An answer that is 0 on paper may be computed as this much.
_ROUNDING = 1e-15
_LONGEST_WORDS = 80


def live_text(name: str, result: Result) -> str | None:
    """How the setting or value of this name reads, if there is one."""
    for parameter in result.settings:
        if parameter.name == name:
            text = parameter.text(result.settings[parameter])
            return text.replace("-", "−") if len(text) <= _LONGEST_WORDS else None
    value = answer_in(result, AnswerKey(name))
    return None if value is None else answer_text(value, _DIGITS)


def answer_in(result: Result, source: AnswerKey) -> Answer | None:
    """None where the result has no such entry, or it is undefined."""
    value = strict(_entry(result, source) if source.key else result.values().get(source.name))
    if value in ("inf", "-inf"):
        return float(str(value))
    return value if isinstance(value, Answer) else None


def _entry(result: Result, source: AnswerKey) -> object:
    table = result.table()
    if source.name not in table or source.key not in table:
        return None
    keys, at = np.asarray(table[source.key]), source.at
    if at.startswith("{") and at.endswith("}"):
        at = live_text(at[1:-1], result) or at
    if keys.dtype.kind in "iuf":
        whole = read_count(at)
        wanted = read_real(at) if whole is None else float(whole)
        rows = np.flatnonzero(np.isclose(keys, math.nan if wanted is None else wanted, rtol=1e-12, atol=0))
    else:
        rows = np.flatnonzero(keys.astype(str) == at)
    return table[source.name][rows[0]] if len(rows) else None


def answer_text(answer: Answer, digits: int = _DIGITS + 1) -> str:
    if isinstance(answer, bool):
        return "yes" if answer else "no"
    if isinstance(answer, str):
        return answer[:_LONGEST_WORDS]
    return number(answer, 18 if isinstance(answer, int) else digits)


def mark(typed: str, answer: Answer) -> Mark:
    """A count must be exact. Any other number must be right to three significant digits, rounded or cut short."""
    typed = typed.strip().casefold().replace("−", "-")
    if isinstance(answer, bool | str):
        return "right" if typed == answer_text(answer).casefold() else "wrong"
    given = _number(typed, whole=isinstance(answer, int))
    if given is None:
        return "unreadable"
    if given == 0 and abs(answer) < _ROUNDING:
        return "right"
    if isinstance(answer, int) or answer == 0 or math.isinf(answer):
        return "right" if given == answer else "wrong"
    last_digit = 10.0 ** (int(f"{answer:.11e}".partition("e")[2]) - _DIGITS + 1)
    digits_off = abs(given - answer) / max(last_digit, math.ulp(0))
    if digits_off < 1 - 1e-6:
        return "right"
    return "close" if digits_off <= 5 else "wrong"


def _number(typed: str, *, whole: bool) -> float | None:
    if typed.removeprefix("-") in ("∞", "inf", "infinity"):
        return -math.inf if typed.startswith("-") else math.inf
    count = read_count(typed) if whole else None
    return read_real(typed.replace("×10^", "e")) if count is None else count
