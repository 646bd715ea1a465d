"""Finds a table in its first rows: the column names, what each column holds, and where the data start."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import chain, filterfalse, islice, pairwise, zip_longest
from typing import Literal

from finetti.files.data.cells import OPPOSITES, is_missing, read_number
from finetti.files.data.dates import is_date
from finetti.files.data.labels import label_key
from finetti.files.data.numbers import proven_marks
from finetti.files.data.options import Options, Question, folded, tidy
from finetti.files.data.sources import Source
from finetti.studies.parameters import BadInput
from finetti.studies.wording import either, quoted

Kind = Literal["number", "date", "text", "empty"]

MOST_COLUMNS = 16_384
_HEAD_ROWS = 300
_HEAD_CELLS = 30_000
_LONGEST_NAME = 200
_MOST_LISTED = 12
_UNIT = re.compile(r"[(\[].*[)\]]|[^\w\s]{1,2}|[°µkmc]?[a-zA-Z]?[23²³]?(/\w{1,3})?|units?|count|min|sec|EUR|USD")


@dataclass(frozen=True)
class Column:
    index: int
    name: str
    kind: Kind


@dataclass(frozen=True)
class Layout:
    sheet: str
    # Rows count from 1, and 0 means that there is no header.
    header: int
    first_row: int
    columns: tuple[Column, ...]
    # The first rows of data.
    sample: list[list[str]]

    @property
    def width(self) -> int:
        return self.columns[-1].index + 1

    def cells(self, column: Column) -> list[str]:
        return [row[column.index] if column.index < len(row) else "" for row in self.sample]

    def decimal_marks(self) -> set[str]:
        return proven_marks(["\n".join(self.cells(column)) for column in self.columns if column.kind == "number"])

    def likely_column(self) -> Column:
        """The first that could be observations, and is not just a count of the rows."""

        def rises(column: Column) -> bool:
            numbers = [number for number in map(read_number, self.cells(column)) if number is not None]
            return all(before < after for before, after in pairwise(numbers))

        numeric = [column for column in self.columns if column.kind == "number"]
        two_valued = (each for each in self.columns if each.kind == "text" and len(self.labels(each.name)) <= 2)
        return next(chain(filterfalse(rises, numeric), two_valued, reversed(numeric), self.columns))

    def holds_labels(self, column: Column) -> bool:
        """Cells such as "12 kg" are spoilt numbers, and are refused as that."""
        labels = self.labels(column.name)
        return column.kind == "text" and (len(labels) <= 2 or not all(re.search(r"\d", label) for label in labels))

    def labels(self, name: str) -> list[str]:
        """Those in the sample of a column of words, or of two numbers that may be codes."""
        column = self.find(name, "column")
        labels = {label_key(cell): cell for cell in reversed(self.cells(column)) if not is_missing(cell)}
        return sorted(labels.values()) if column.kind == "text" or len(labels) == 2 else []

    def find(self, name: str, option: str) -> Column:
        """By its name, exactly or else in any letter case."""
        for same in (tidy, folded):
            if found := [column for column in self.columns if same(column.name) == same(name)]:
                return found[0]
        names = [column.name for column in self.columns]
        nearest = get_close_matches(name, names, _MOST_LISTED, 0) if len(names) > _MOST_LISTED else names
        listed = either([quoted(each) for each in nearest])
        raise BadInput(f"There is no column {quoted(name)}. {option} must be a column such as {listed}.", option)


def find_layout(source: Source, options: Options) -> Layout:
    """On the chosen sheet, or else on the only one that has the chosen column or any numbers."""
    sheets = [sheet for sheet in source.sheets if not options.sheet or sheet == options.sheet]
    sheets = sheets or [sheet for sheet in source.sheets if folded(sheet) == folded(options.sheet)]
    if options.sheet and not sheets:
        allowed = f"it has {either([quoted(each) for each in source.sheets], 'and')}" if source.sheets else "it is text"
        raise BadInput(f"{quoted(source.name)} has no sheet {quoted(options.sheet)}: {allowed}.", "sheet")
    layouts = [layout for sheet in sheets or [""] if (layout := _layout(source, replace(options, sheet=sheet)))]
    if not layouts:
        raise BadInput(f"{quoted(options.sheet or source.name)} has no rows of data.", "file")
    wanted = folded(options.column)
    named = [each for each in layouts if any(folded(column.name) == wanted for column in each.columns)]
    numeric = [each for each in layouts if any(column.kind == "number" for column in each.columns)]
    layouts = named or numeric or layouts
    if len(layouts) > 1:
        answers = {layout.sheet: quoted(layout.sheet) for layout in layouts}
        raise Question(f"Which sheet of {quoted(source.name)} holds the data?", "sheet", answers)
    return layouts[0]


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _layout(source: Source, options: Options) -> Layout | None:
    skipped = max((options.header or 0) - 1, 0)
    head: list[list[str]] = []
    cells = 0
    for row in islice(source.rows(options), skipped, skipped + _HEAD_ROWS):
        if len(row) > MOST_COLUMNS:
            raise BadInput(f"{quoted(source.name)} has more columns than the limit of {MOST_COLUMNS:,}.", "file")
        head.append([] if row and row[0].lstrip().startswith("```") else [tidy(cell) for cell in row])
        cells += len(row)
        if cells > _HEAD_CELLS and len(head) > 10:
            break
    if not any(map(any, head)):
        return None
    header = _find_header(head, options) if options.header is None else min(options.header, 1)
    start = header + (header > 0 and _is_units_row(head[header:]))
    while start < len(head) and not any(head[start]):
        start += 1
    if start == len(head):
        return None
    columns = _columns(head[header - 1] if header else None, head[start:])
    return Layout(options.sheet, header and header + skipped, start + skipped + 1, columns, head[start:])


def _kind(cell: str) -> Kind:
    if is_missing(cell):
        return "empty"
    return "number" if read_number(cell) is not None else "date" if is_date(cell) else "text"


def _kinds(rows: list[list[str]]) -> list[Kind]:
    """What each column mostly holds. A tie goes to numbers, so that a word among them is reported."""
    kinds: list[Kind] = []
    for cells in zip_longest(*rows, fillvalue=""):
        counts = Counter(map(_kind, cells))
        del counts["empty"]
        kinds.append(max(counts, key=lambda kind: (counts[kind], kind == "number"), default="empty"))
    return kinds


def _find_header(head: list[list[str]], options: Options) -> int:
    """The row of column names, counted from 1, or 0."""
    filled = [index for index, row in enumerate(head) if any(row)]
    body = [head[index] for index in filled[len(filled) // 2 :]]
    typed = [index for index, kind in enumerate(_kinds(body)) if kind in ("number", "date")]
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
    header = max(after_gap, key=lambda index: sum(map(bool, head[index])), default=-1)
    return header + 1


def _is_among(cell: str, labels: set[str]) -> bool:
    key = folded(cell)
    return key in labels or any({key, *labels} - {""} == {one, zero} for one, zero in OPPOSITES.items())


def _is_units_row(rows: list[list[str]]) -> bool:
    """Whether the first row has only units, such as "kg" or "(mm)", above columns of numbers."""
    rows = [row for row in rows[:1] if any(row)] and [row for row in rows if any(row)]
    if len(rows) < 2:
        return False
    above_numbers = [cell for cell, kind in zip(rows[0], _kinds(rows[1:]), strict=False) if kind == "number"]
    evident = len(rows[0]) > 1 or rows[0][0][0] in "(["
    return (
        evident
        and all(_UNIT.fullmatch(cell) for cell in rows[0] if cell)
        and all(_kind(cell) != "number" for cell in rows[0])
        and any(_kind(cell) == "text" or cell == "-" for cell in above_numbers)
    )


def _columns(header: list[str] | None, sample: list[list[str]]) -> tuple[Column, ...]:
    """Those with a name or any content. Cells past a header's end belong to no column."""
    kinds = _kinds(sample)
    width = len(header) if header else Counter(len(row) for row in sample if any(row)).most_common(1)[0][0]
    names = [name[:_LONGEST_NAME] for name in header or [""] * width]
    repeats = Counter(names)
    columns: list[Column] = []
    for index, name in enumerate(names):
        kind = kinds[index] if index < len(kinds) else "empty"
        letters = column_letters(index)
        if name or kind != "empty" or (index == width - 1 and not columns):
            columns.append(
                Column(index, f"{name} ({letters})" if name and repeats[name] > 1 else name or letters, kind)
            )
    return tuple(columns)
