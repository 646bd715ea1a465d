"""What notes may read from a result, and the marking of a typed answer. Names are looked up, never evaluated."""

import math
import re
from collections.abc import Collection
from typing import Literal

import numpy as np

from finetti.core.arithmetic import read_arithmetic
from finetti.core.plain_values import plain
from finetti.core.settings import Settings
from finetti.core.typed_numbers import read_count, read_real
from finetti.core.wording import number
from finetti.document.answer_keys import LIVE_NAME, AnswerKey
from finetti.document.notes import Block, Reply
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
    """None where the result has no such entry, or it is undefined, or there is no key to mark by."""
    if answer_key.kind == "number":
        return _worked_out(answer_key.text, result)
    if answer_key.kind != "value":
        return answer_key.text if answer_key.kind == "choice" and answer_key.text else None
    value = plain(_entry(result, answer_key) if answer_key.key_column else result.values().get(answer_key.name))
    return value if isinstance(value, Answer) else None


def _worked_out(arithmetic: str, result: Result) -> float | None:
    """Only a whole number typed by itself is a count."""
    if (count := read_count(arithmetic)) is not None and arithmetic.lstrip("-−").replace(",", "").isdigit():
        return count
    known = result.values() | result.settings.to_json() if "{" in arithmetic else {}

    def filled_in(live: re.Match[str]) -> str:
        value = plain(known.get(live[1]))
        return f"({value:.15g})" if isinstance(value, int | float) else "?"

    return read_arithmetic(LIVE_NAME.sub(filled_in, arithmetic))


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


def mark(typed: str, answer: Answer, within: float | None = None) -> Mark:
    """A count must be exact. Any other number must be right to three significant digits, rounded or cut short."""
    typed = typed.strip().casefold().replace("−", "-")
    # Some values are fractions, written out.
    if isinstance(answer, str) and (fraction := read_real(answer)) is not None:
        answer = fraction
    if isinstance(answer, bool | str):
        return "right" if typed == answer_text(answer).casefold() else "wrong"
    given = _number(typed, whole=isinstance(answer, int))
    if given is None:
        return "unreadable"
    if abs(given) < _ROUNDING and abs(answer) < _ROUNDING and 0 in (given, answer):
        return "right"
    if within is not None or isinstance(answer, int) or answer == 0 or math.isinf(answer):
        slack = (within or 0) * (1 + 1e-9)
        return "right" if math.isclose(given, answer, rel_tol=_ROUNDING, abs_tol=slack) else "wrong"
    last_digit = 10.0 ** (int(f"{answer:.11e}".partition("e")[2]) - _DIGITS + 1)
    digits_off = abs(given - answer) / max(last_digit, math.ulp(0))
    if digits_off < 1 - 1e-6:
        return "right"
    return "close" if digits_off <= 5 else "wrong"


def _number(typed: str, *, whole: bool) -> float | None:
    if typed.removeprefix("-") in ("∞", "inf", "infinity"):
        return -math.inf if typed.startswith("-") else math.inf
    return read_arithmetic(typed, whole=whole)


def reply_to(typed: str, question: Block, result: Result) -> Reply | None:
    """The first of the question's replies that is meant for this answer."""
    for reply in question.replies:
        expected = answer_in(result, reply.to)
        if expected is not None and mark(typed, expected, reply.to.within) == "right":
            return reply
    return None
