"""What notes may read from a result, and the marking of a typed answer. Names are looked up, never evaluated."""

import math
from collections.abc import Collection
from typing import Literal

import numpy as np

from finetti.core.plain_values import plain
from finetti.core.settings import Settings
from finetti.core.typed_numbers import read_count, read_real
from finetti.core.wording import number
from finetti.document.notes import AnswerKey
from finetti.studies.study import Result

Answer = bool | int | float | str
Mark = Literal["right", "close", "wrong", "unreadable"]
_DIGITS = 3
# An answer that is 0 on paper may be computed as this much.
_ROUNDING = 1e-15
_LONGEST_WORDS = 80


def setting_texts(names: Collection[str], settings: Settings) -> dict[str, str]:
    return {each.name: each.text(settings[each]).replace("-", "−") for each in settings if each.name in names}


def live_texts(names: Collection[str], result: Result) -> dict[str, str]:
    """How each of these settings or values reads. A name that is neither is left out."""
    texts = setting_texts(names, result.settings)
    for name in names:
        if name not in texts and (value := answer_in(result, AnswerKey(name))) is not None:
            texts[name] = answer_text(value, _DIGITS)
    return texts


def answer_in(result: Result, answer_key: AnswerKey) -> Answer | None:
    """None where the result has no such entry, or it is undefined."""
    value = plain(_entry(result, answer_key) if answer_key.key_column else result.values().get(answer_key.name))
    return value if isinstance(value, Answer) else None


def _entry(result: Result, answer_key: AnswerKey) -> object:
    table = result.table()
    if answer_key.name not in table or answer_key.key_column not in table:
        return None
    keys, at = np.asarray(table[answer_key.key_column]), answer_key.at
    if at.startswith("{") and at.endswith("}"):
        at = live_texts([at[1:-1]], result).get(at[1:-1], at)
    if keys.dtype.kind in "iuf":
        whole = read_count(at)
        wanted = read_real(at) if whole is None else float(whole)
        rows = np.flatnonzero(np.isclose(keys, math.nan if wanted is None else wanted, rtol=1e-12, atol=0))
    else:
        rows = np.flatnonzero(keys.astype(str) == at)
    return table[answer_key.name][rows[0]] if len(rows) else None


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
