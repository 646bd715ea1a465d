"""Finds the character between a text table's cells."""

import csv
import re
from collections import Counter

from finetti.core.wording import quoted
from finetti.files.data.cells import is_missing, read_number
from finetti.files.data.options import FIXED_ANSWERS, SEPARATORS, Question, folded

_MAX_LINES = 200
# Lines that are one number, or two.
_TWO_WAYS = {"comma": re.compile(r"[+-]?\d+,\d+(\.\d+)?"), "space": re.compile(r"[+-]?\d+ [\d.,]+")}
_PLAINLY_DECIMAL = re.compile(r"[+-]?(\d+,0\d+|0,\d\d+)")
_FLIPS = re.compile(r"[HT]{2,}|[ht]{2,}|0[01]{2,}|[01]{8,}")
# A list as Python, R or MATLAB writes it.
_BRACKETED = re.compile(r"(?:\[|c\()([^][()]+)[])]")
_BETWEEN_LISTED = re.compile(r"\s*;\s*|,?[ \t]+")


def find_separator(head: str) -> str:
    """The first candidate that cuts most lines into one number of cells."""
    lines = [line.strip(" ") for line in head.split("\n")[:_MAX_LINES] if line.strip()]
    if not lines or _is_one_column_of_numbers(lines):
        return SEPARATORS["none"]
    shares = {separator: _regular_share(lines, separator) for separator in "\t;|,"}
    best = max(shares, key=shares.__getitem__)
    # Decimal commas can cut the lines as evenly as the true separator, so a near tie goes to the rarer character.
    for separator, share in shares.items():
        if share > 0.3 and share >= 0.6 * shares[best]:
            return separator
    numbers_apart = sum(any(read_number(word) is not None for word in line.split()[1:]) for line in lines)
    return " " if _regular_share(lines, " ") > 0.5 and numbers_apart >= len(lines) / 2 else SEPARATORS["none"]


def listed_values(text: str) -> list[str]:
    """The values of a list such as "0.2, 0.5, 0.7", "yes no no" or "HTTH", which is a column lying down.

    It is one line, or else lines of numbers too uneven to be a table.
    """
    if _FLIPS.fullmatch(text := text.strip()):
        return list(text)
    if bracketed := _BRACKETED.fullmatch(text):
        return _split_list(" ".join(bracketed[1].split()))
    lines = [line.strip().rstrip(",;") for line in text.split("\n") if line.strip()]
    rows = [_split_list(line) for line in lines]
    values = [value for row in rows for value in row]
    if len(rows) > 1:
        uneven = len(set(map(len, rows))) > 1 and "\t" not in text and None in map(read_number, lines)
        return values if uneven and None not in map(read_number, values) else []
    numbers = sum(read_number(value) is not None for value in values[:_MAX_LINES])
    repeats = len(set(map(folded, values))) < len(values)
    return values if len(values) > 1 and (numbers or repeats) else []


def _split_list(line: str) -> list[str]:
    values = _BETWEEN_LISTED.split(re.sub(r"\s+%", "%", line))
    return line.split(",") if len(values) == 1 and read_number(line) is None else values


def _regular_share(lines: list[str], separator: str) -> float:
    try:
        widths = Counter(map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
    except csv.Error:
        return 0
    return max((count for width, count in widths.items() if width > 1), default=0) / len(lines)


def _is_one_column_of_numbers(lines: list[str]) -> bool:
    """Whether any commas and spaces lie inside numbers, as in 0,5 and 1 234."""
    numeric = [read_number(line) is not None or is_missing(line) for line in lines]
    if sum(numeric) < len(lines) / 2 or any("\t" in line for line in lines):
        return False
    first = numeric.index(True)
    above, numbers = lines[first - 1] if first else "", [line for line in lines[first:] if not is_missing(line)]
    if above.count(",") == 1 and any("," in line for line in numbers):
        return False
    for name, two_ways in _TWO_WAYS.items():
        names_agree = not above or above.count(SEPARATORS[name]) == 1
        plain = any(map(_PLAINLY_DECIMAL.fullmatch, numbers))
        if names_agree and len(numbers) > 1 and all(map(two_ways.fullmatch, numbers)) and not plain:
            answers = {each: FIXED_ANSWERS["separator"][each] for each in ("none", name)}
            raise Question(f"Is a line such as {quoted(numbers[0])} one number, or two columns?", "separator", answers)
    return True
