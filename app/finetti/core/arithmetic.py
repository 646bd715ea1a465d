"""Arithmetic as people type it, such as 2/5*3/6. It is parsed, and never run as code."""

import math
import re
from collections.abc import Callable

from finetti.core.typed_numbers import read_count, read_real

LONGEST_ARITHMETIC = 200
_MAX_TOKENS = 100
_LARGEST_FACTORIAL = 170
_LARGEST_CHOICE = 10_000
_FUNCTIONS: dict[str, Callable[[float], float]] = {"sqrt": math.sqrt, "ln": math.log, "log": math.log, "exp": math.exp}
_CONSTANTS = {"e": math.e, "pi": math.pi}
_SPELLINGS = {"**": "^", "×": "*", "x": "*", "·": "*", "÷": "/", "[": "(", "]": ")", "√": "sqrt", "π": "pi"}
_SUPERSCRIPTS = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(_SUPERSCRIPTS, "-0123456789")
_TOKEN = re.compile(r"[0-9.][0-9.,]*(?:e[+-]?[0-9]+)?|[a-z]+|\*\*|\S")


def read_arithmetic(text: str, *, whole: bool = False) -> float | None:
    """None for anything that is not a finite number. Where it should be `whole`, commas group thousands."""
    if len(text) > LONGEST_ARITHMETIC:
        return None
    text = text.lower().replace("−", "-").strip().removeprefix("=")
    if "/" not in text and (plain := _number(text, whole)) is not None:
        return plain
    text = re.sub(f"[{_SUPERSCRIPTS}]+", lambda power: f"^({power[0].translate(_LOWERED)})", text)
    tokens = [_SPELLINGS.get(token, token) for token in _TOKEN.findall(text)]
    if len(tokens) > _MAX_TOKENS:
        return None
    parser = _Parser(tokens, whole)
    try:
        value = parser.sum()
    except (ValueError, ArithmeticError):
        return None
    return value if math.isfinite(value) and not parser.next else None


def _number(text: str, whole: bool) -> float | None:
    count = read_count(text) if whole else None
    return read_real(text) if count is None else count


def _count(value: float, largest: int) -> int:
    if not (0 <= value <= largest and value == round(value)):
        raise ValueError(value)
    return round(value)


class _Parser:
    """One method for each strength of binding, from the weakest. Powers are floats, so none can take long."""

    def __init__(self, tokens: list[str], whole: bool) -> None:
        self._tokens, self._whole = tokens[::-1], whole

    @property
    def next(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self.next in wanted else ""

    def sum(self) -> float:
        value = self._product()
        while sign := self._take("+", "-"):
            value += self._product() * (1 if sign == "+" else -1)
        return value

    def _product(self) -> float:
        value = self._signed()
        while True:
            if self._take("/"):
                value /= self._signed()
            elif self._take("*") or self.next in ("(", *_FUNCTIONS, *_CONSTANTS):
                value *= self._signed()
            else:
                return value

    def _signed(self) -> float:
        if sign := self._take("+", "-"):
            return self._signed() * (1 if sign == "+" else -1)
        value = self._atom()
        if self._take("!"):
            value = float(math.factorial(_count(value, _LARGEST_FACTORIAL)))
        elif self._take("%"):
            value /= 100
        elif self._take("choose"):
            value = float(math.comb(_count(value, _LARGEST_CHOICE), _count(self._atom(), _LARGEST_CHOICE)))
        return math.pow(value, self._signed()) if self._take("^") else value

    def _atom(self) -> float:
        if self._take("("):
            value = self.sum()
            if not self._take(")"):
                raise ValueError(self.next)
            return value
        if name := self._take(*_FUNCTIONS):
            return _FUNCTIONS[name](self._atom())
        if name := self._take(*_CONSTANTS):
            return _CONSTANTS[name]
        number = _number(self._tokens.pop(), self._whole) if self._tokens else None
        if number is None:
            raise ValueError(self.next)
        return float(number)
