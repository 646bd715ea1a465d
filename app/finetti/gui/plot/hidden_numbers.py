"""While a question hides a figure's numbers, each that would be written becomes a question mark."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# The 1 of a formula such as 1 − π stays.
_NUMBER = re.compile(r"(?!1 − [^\W\d])(?:1 − )?[−+]?(?:\d(?:[\d.,/]*\d)?(?:×10)?[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]*|[∞½⅓⅔¼¾])")
# Labels that only say which draw is meant.
_PLACE = re.compile(r"draw [\d,]+( (is|was) \w+)?|draws [\d,]+ to [\d,]+|\d(st|nd|rd|th)")
# Views write through painters of their own too, so no argument could reach all of their text.
_hidden = ContextVar("numbers_hidden", default=False)


@contextmanager
def numbers_hidden(hidden: bool) -> Iterator[None]:
    token = _hidden.set(hidden)
    try:
        yield
    finally:
        _hidden.reset(token)


def as_written(text: str) -> str:
    return _NUMBER.sub("?", text) if _hidden.get() and not _PLACE.fullmatch(text) else text
