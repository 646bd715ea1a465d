"""Tells a table's row of names from the titles above it and the data below."""

import re
from collections import Counter
from itertools import zip_longest
from typing import Literal

from finetti.files.data.cells import OPPOSITES, is_missing, read_number
from finetti.files.data.dates import is_date
from finetti.files.data.options import Options, folded

Kind = Literal["number", "date", "text", "empty"]

_UNIT = re.compile(r"[(\[].*[)\]]|[^\w\s]{1,2}|:?-+:?|[°µkmc]?[a-zA-Z]?[23²³]?(/\w{1,3})?|units?|count|min|sec|EUR|USD")
_SPOILT_NUMBER = re.compile(r"[<>≤≥~≈]? ?[-−+]?\d*[.,]+\d.{0,3}|[-−+]?inf(inity)?|#[A-Z/0]+[!?]", re.IGNORECASE)


def _kind(cell: str) -> Kind:
    if is_missing(cell):
        return "empty"
    return "number" if read_number(cell) is not None else "date" if is_date(cell) else "text"


def column_kinds(rows: list[list[str]]) -> list[Kind]:
    """What each column mostly holds. A tie goes to numbers, so that a word among them is reported."""
    kinds: list[Kind] = []
    for cells in zip_longest(*rows, fillvalue=""):
        counts = Counter(map(_kind, cells))
        del counts["empty"]
        kinds.append(max(counts, key=lambda kind: (counts[kind], kind == "number"), default="empty"))
    return kinds


def find_header(head: list[list[str]], options: Options) -> int:
    """The row of column names, counted from 1, or 0."""
    filled = [index for index, row in enumerate(head) if any(row)]
    body = [head[index] for index in filled[len(filled) // 2 :]]
    typed = [index for index, kind in enumerate(column_kinds(body)) if kind in ("number", "date")]
    usual = Counter(sum(map(bool, row)) for row in body).most_common(1)[0][0]

    def is_data(row: list[str]) -> bool:
        kinds = {_kind(row[index]) for index in typed if index < len(row)} - {"empty"}
        return bool(kinds) and "text" not in kinds and 2 * sum(map(bool, row)) > usual

    def is_full(index: int) -> bool:
        return sum(map(bool, head[index])) >= usual

    if wanted := folded(options.column):
        for index in filled:
            if wanted in map(folded, head[index]) and (is_full(index) or not typed or usual > 2):
                if not is_data(head[index]) or len(wanted) > 2:
                    return index + 1
                break
    if not typed:
        top = next(index for index in filled if is_full(index))
        below = [set(map(folded, cells)) for cells in zip_longest(*head[top + 1 :], fillvalue="")]
        return 0 if below and all(map(_is_among, head[top], below)) else top + 1
    # What pandas calls columns that have no names.
    if len(head[0]) > 1 and head[0] == ["", *map(str, range(len(head[0]) - 1))]:
        return 1
    first_data = next((index for index in filled if is_data(head[index])), len(head))
    above = [index for index in filled if index < first_data]
    # Details such as "Rows, 24" can pass for data. A gap, and then names, gives them away.
    for index in filled:
        if index > first_data and usual > 1 and not any(head[index - 1]) and is_full(index):
            details = all(_kind(head[each][0]) == "text" for each in filled if each < index)
            if details and all(_kind(cell) == "text" for cell in head[index] if cell) and index < filled[-1]:
                return index + 1
            break
    after_gap = [index for index in above if all(map(any, head[index : above[-1]]))]
    after_gap = [index for index in after_gap if index == above[-1] or not head[index][0].startswith("# ")]
    header = max(after_gap, key=lambda index: sum(map(bool, head[index])), default=-1)
    # A gap or a slip of the finger in the first value is no name.
    spoilt = usual == 1 and all(is_missing(cell) or _SPOILT_NUMBER.fullmatch(cell) for cell in head[header])
    return 0 if spoilt else header + 1


def _is_among(cell: str, labels: set[str]) -> bool:
    key = folded(cell)
    return key in labels or any({key, *labels} - {""} == {one, zero} for one, zero in OPPOSITES.items())


def is_units_row(rows: list[list[str]]) -> bool:
    """Whether the first row has only units, such as "kg" or "(mm)", above columns of numbers."""
    rows = [row for row in rows[:1] if any(row)] and [row for row in rows if any(row)]
    if len(rows) < 2:
        return False
    above_numbers = [cell for cell, kind in zip(rows[0], column_kinds(rows[1:]), strict=False) if kind == "number"]
    evident = len(rows[0]) > 1 or rows[0][0][0] in "(["
    return (
        evident
        and all(_UNIT.fullmatch(cell) for cell in rows[0] if cell)
        and all(_kind(cell) != "number" for cell in rows[0])
        and any(_kind(cell) == "text" or cell == "-" for cell in above_numbers)
    )


def lined_up(names: list[str], sample: list[list[str]], separator: str) -> list[str]:
    """The names over their columns. NumPy puts a # before them, and R gives none to its column of row names."""
    rows = [row for row in sample if any(row)]
    widths = set(map(len, rows))
    if names[0] == "#" and widths == {len(names) - 1}:
        return names[1:]
    row_names = widths == {len(names) + 1} and len({row[0] for row in rows}) == len(rows)
    return ["", *names] if row_names and separator in (" ", "\t") and any(row[-1] for row in rows) else names
