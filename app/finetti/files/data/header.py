"""Tells a table's row of names from the titles above it and the data below."""

import re
from collections import Counter
from functools import lru_cache
from itertools import zip_longest
from typing import Literal

from finetti.core.wording import quoted
from finetti.files.data.cells import OPPOSITES, PLAINLY_MISSING, is_comment, is_missing, read_number
from finetti.files.data.dates import is_date
from finetti.files.data.options import Ambiguity, ImportOptions, OfferedReading, folded

Kind = Literal["number", "date", "text", "empty"]
# Rows that are not blank, by their number.
Head = dict[int, list[str]]

# A unit, a field's width and type, or a survey's question.
_HEADING = re.compile(
    r"[(\[{].*[)\]}]|[^\w\s]{1,2}|:?-+:?|\d+[sdn]|.*\w\?|(°|deg ?)[CFK]?|units?|count|min|sec|EUR|USD|pp[mb]"
    r"|[µμunkmcdh]?([gmslLVAWNJK]|mol|Pa|Hz)[23²³]?|\S+/\S+"
)
_SURVEY_HEADING = re.compile(r"\{.*\}|.* .*\w\?")
_MAX_HEADINGS = 6
_SPOILT_NUMBER = re.compile(r"[<>≤≥~≈]? ?[-−+]?[.,]?\d.*|[-−+]?inf(inity)?", re.IGNORECASE)
_YEAR = re.compile(r"(19|20)\d\d")


@lru_cache(4096)
def kind_of(cell: str) -> Kind:
    if is_missing(cell):
        return "empty"
    return "number" if read_number(cell) is not None else "date" if is_date(cell) else "text"


def column_kinds(rows: list[list[str]]) -> list[Kind]:
    """What each column mostly holds. A tie goes to numbers, so that a word among them is reported."""
    kinds: list[Kind] = []
    for cells in zip_longest(*rows, fillvalue=""):
        counts = Counter(map(kind_of, cells))
        del counts["empty"]
        kinds.append(max(counts, key=lambda kind: (counts[kind], kind == "number"), default="empty"))
    return kinds


def typed_cells(row: list[str], kinds: list[Kind]) -> list[str]:
    """Those that are filled, in the columns of numbers and dates."""
    return [cell for cell, kind in zip(row, kinds, strict=False) if cell and kind in ("number", "date")]


def is_data(row: list[str], kinds: list[Kind]) -> bool:
    found = Counter(map(kind_of, typed_cells(row, kinds)))
    return found["number"] + found["date"] > found["text"]


def find_header(head: Head, options: ImportOptions) -> int:
    """The row of column names, or 0."""
    rows = {number: row for number, row in head.items() if not is_comment(row[0])} or head
    kinds = column_kinds(list(rows.values())[len(rows) > 1 :])
    body = [row for row in rows.values() if is_data(row, kinds)] or list(rows.values())
    usual = Counter(sum(map(bool, row)) for row in body).most_common(1)[0][0]
    full = [number for number, row in rows.items() if 2 * sum(map(bool, row)) > usual]
    if wanted := folded(options.column):
        for number in full:
            if wanted in map(folded, rows[number]) and (len(wanted) > 2 or not is_data(rows[number], kinds)):
                return number
    if not {"number", "date"} & set(kinds):
        return _above_labels(rows, next(number for number in full if sum(map(bool, rows[number])) >= usual), options)
    data = [number for number in full if is_data(rows[number], kinds)] or [max(rows) + 1]
    # Details such as "Rows, 24" can pass for data. A gap, then names, and then more rows than before give them away.
    for number in full:
        if usual > 1 and number - 1 not in head and all(kind_of(cell) == "text" for cell in rows[number] if cell):
            before = [each for each in data if each < number]
            if len(before) < len(data) / 2 and all(kind_of(rows[each][0]) == "text" for each in before):
                data = data[len(before) :]
    above = [number for number in rows if number < data[0]]
    if not above:
        return _without_words_above(head, data[0], kinds)
    after_gap = [number for number in above if all(each in head for each in range(number, above[-1]))]
    header = max(after_gap, key=lambda number: sum(map(bool, rows[number])))
    if usual == 1 and all(map(is_missing, rows[header])):
        return 0
    if usual == 1 and (_SPOILT_NUMBER.fullmatch(rows[header][0]) or re.search(r"\d[.,]\d", rows[header][0])):
        raise _names_or_data(header, rows[header])
    return header


def _above_labels(rows: Head, top: int, options: ImportOptions) -> int:
    """Where there are only words, the first row is data if its words come again, or their opposites do."""
    later = (row for number, row in rows.items() if number > top)
    below = [set(map(folded, cells)) - {""} for cells in zip_longest(*later, fillvalue="")]
    pairs = [set(pair) for pair in OPPOSITES]
    keys = list(map(folded, rows[top]))
    seen = zip(keys, below, strict=False)
    success = folded(options.success)
    known = [key in {*labels, success} or {key, *labels} - PLAINLY_MISSING in pairs for key, labels in seen]
    if known and all(known):
        return 0
    lone_label = len(below) == 1 and len(below[0]) == 1 and not below[0] <= PLAINLY_MISSING
    if lone_label and not any(below[0] < pair for pair in pairs):
        raise _names_or_data(top, rows[top])
    return top


def _without_words_above(head: Head, first: int, kinds: list[Kind]) -> int:
    """The names may be numbers, as years and pandas's 0, 1, 2 are, or may stand in a comment, as NumPy's do."""
    row, below = head[first], [typed_cells(row, kinds) for number, row in head.items() if number > first]
    cells, counting = typed_cells(row, kinds), [str(index) for index in range(len(row))]
    if len(row) > 1 and row == ["", *counting[:-1]]:
        return first
    years = all(map(_YEAR.fullmatch, cells)) and not any(_YEAR.fullmatch(each[-1]) for each in below if each)
    counted = row == counting and all(len(cell) > len("0.25") for each in below for cell in each)
    if below and (years or counted or _stands_apart(row, [each for number, each in head.items() if number > first])):
        raise _names_or_data(first, row)
    names = head.get(first - 1, [])
    names = names if names[:1] == ["#"] and len(names) == len(row) > 1 else uncommented(names)
    return first - 1 if len(names) == len(row) and all(names) and not is_data(names, kinds) else 0


def _stands_apart(row: list[str], below: list[list[str]]) -> bool:
    """Whether its numbers are all whole, and lie far from a column of decimals under them, or from several columns."""
    far = 0
    for cell, *cells in zip_longest(row, *below, fillvalue=""):
        numbers = [number for number in map(read_number, cells) if number is not None]
        if kind_of(cell) == "number" and not cell.isdecimal():
            return False
        if kind_of(cell) == "number" and len(set(numbers)) > 2:
            low, high = min(numbers), max(numbers)
            if max(low - float(cell), float(cell) - high) > 3 * (high - low) and float(cell):
                far += 2 if any(number % 1 for number in numbers) else 1
    return far > 1


def uncommented(row: list[str]) -> list[str]:
    name = row[0].lstrip("# ") if row else ""
    return [name] * bool(name) + row[1:]


def _names_or_data(number: int, row: list[str]) -> Ambiguity:
    answers = [OfferedReading("header", str(number), "It holds names"), OfferedReading("header", "0", "It holds data")]
    return Ambiguity(f"Row {number:,} holds {quoted(', '.join(row))}, which could be names or data.", answers, number)


def count_headings(rows: list[list[str]]) -> int:
    """How many rows under the names hold units or more names: all the words, down to the last that plainly does."""
    count = 0
    for index, row in enumerate(rows[:-1][:_MAX_HEADINGS]):
        below = rows[index + 1 :]
        if any(kind_of(cell) in ("number", "date") for cell in row):
            break
        if _is_heading(row, below) and (index == count or any(map(_SURVEY_HEADING.fullmatch, row))):
            count = index + 1
    return count


def _is_heading(row: list[str], below: list[list[str]]) -> bool:
    cells = typed_cells(row, column_kinds(below))
    if any(cell and cell == other for each in below for cell, other in zip(row, each, strict=False)):
        return False
    for cell, *under in zip_longest(row, *below, fillvalue=""):
        if _SURVEY_HEADING.fullmatch(cell) and len(set(under)) <= len(under) / 2 + 1 and cell[-1] not in "".join(under):
            return True
    if all(map(is_missing, cells)) and (row[0] or "-" not in cells):
        return False
    if len(row) == 1:
        return row[0][0] in "(["
    words = not any(_SPOILT_NUMBER.fullmatch(cell) or is_missing(cell) for cell in cells)
    return all(map(_HEADING.fullmatch, cells)) or (words and (not row[0] or len(set(cells)) > 1))
