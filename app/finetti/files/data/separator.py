"""Finds the character between a text table's cells."""

import re
from collections import Counter

from finetti.core.wording import quoted
from finetti.files.data.cells import is_missing, read_number
from finetti.files.data.options import SEPARATORS, Ambiguity, fixed_answers

# Lines that are one number, or two.
_TWO_WAYS = {"comma": re.compile(r"[+-]?\d+,\d+(\.\d+)?"), "space": re.compile(r"[+-]?\d+ [\d.,]+")}
_PLAINLY_DECIMAL = re.compile(r"[+-]?(\d+,0\d+|0,\d\d+)")
_QUOTED_CELL = re.compile(r'(?<![^\s,;|])"(?:[^"\n]|"")*"(?![^\s,;|])')
_JUDGED_LINES = 40


def find_separator(sample: str) -> str:
    """Of the candidates that cut most lines into one number of cells, the one that leaves the most whole numbers."""
    lines = [line.strip(" ") for line in _QUOTED_CELL.sub('""', sample).split("\n") if line.strip()]
    if not lines or _is_one_column_of_numbers(lines):
        return SEPARATORS["none"]
    regular = {separator: _regular_rows(lines, separator) for separator in "\t;|,"}
    enough = max(0.3 * len(lines), 0.6 * max(map(len, regular.values())))
    if candidates := [separator for separator, rows in regular.items() if len(rows) >= enough]:
        # Decimal commas can cut the lines as evenly as the true separator, so a tie goes to the rarer character.
        return "\t" if "\t" in candidates else max(candidates, key=lambda separator: _merit(regular[separator]))
    numbers_apart = sum(any(read_number(word) is not None for word in line.split()[1:]) for line in lines)
    even = len(_regular_rows([" ".join(line.split()) for line in lines], " ")) > 0.3 * len(lines)
    return " " if even and numbers_apart >= len(lines) / 2 else SEPARATORS["none"]


def _regular_rows(lines: list[str], separator: str) -> list[list[str]]:
    rows = [line.split(separator) for line in lines if separator in line]
    widths = Counter(map(len, rows))
    usual = max(widths, key=widths.__getitem__, default=0)
    return [row for row in rows if len(row) == usual]


def _merit(rows: list[list[str]]) -> float:
    """The numbers in a row, with a little more for each row that is cut evenly, such as the row of names."""
    numbers = [sum(read_number(cell) is not None for cell in row[:_JUDGED_LINES]) for row in rows[-_JUDGED_LINES:]]
    return sorted(numbers)[len(numbers) // 2] + len(rows) / 1000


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
            question = f"Is a line such as {quoted(numbers[0])} one number, or two columns?"
            raise Ambiguity(question, fixed_answers("separator", "none", name))
    return True
