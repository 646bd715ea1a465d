"""Finds a table in its first rows: the column names, what each column holds, and where the data start."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import filterfalse, islice

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.wording import either, quoted
from finetti.files.data.cells import is_comment, is_missing, is_rule, read_number
from finetti.files.data.grid import Grid, Source
from finetti.files.data.header import Head, Kind, column_kinds, count_headings, find_header, is_data, uncommented
from finetti.files.data.labels import label_key
from finetti.files.data.ledger import read_rows
from finetti.files.data.options import Ambiguity, ImportOptions, OfferedReading, fixed_answers, folded, tidy
from finetti.maths.arrays import Floats

MAX_COLUMNS = 16_384
_HEAD_ROWS = 300
_HEAD_CELLS = 30_000
_MAX_ROWS_ABOVE = 100_000
_LONGEST_NAME = 200
_MAX_LISTED = 12


@dataclass(frozen=True)
class Column:
    index: int
    name: str
    kind: Kind


@dataclass(frozen=True)
class TableLayout:
    grid: Grid
    # The user's, with the sheet, and whatever else the source settles.
    options: ImportOptions
    # Rows count from 1, and 0 means that there is no header.
    header: int
    # The rows under the names that hold units or more names.
    headings: tuple[int, ...]
    columns: tuple[Column, ...]
    kinds: list[Kind]
    # The first rows of data.
    sample: Head

    @property
    def width(self) -> int:
        return len(self.kinds)

    @property
    def top(self) -> int:
        """The table's first row."""
        return self.header or (1 if self.grid.all_rows_count else min(self.sample))

    def cells(self, column: Column) -> list[str]:
        return [row[column.index] if column.index < len(row) else "" for row in self.sample.values()]

    def numbers(self, column: Column) -> Floats:
        """NaN for a cell that holds none."""
        return np.array([read_number(cell) for cell in self.cells(column)], float)

    def holds_labels(self, column: Column) -> bool:
        """Cells such as "12 kg" are spoilt numbers, and are refused as that."""
        labels = self.labels(column)
        return column.kind == "text" and (len(labels) <= 2 or not all(re.search(r"\d", label) for label in labels))

    def labels(self, column: Column) -> list[str]:
        """Those in the sample of a column of words, or of two numbers that may be codes."""
        labels: dict[str, str] = {}
        for cell in filterfalse(is_missing, dict.fromkeys(self.cells(column))):
            labels.setdefault(label_key(cell), cell)
            if len(labels) > 2 and column.kind != "text":
                return []
        return sorted(labels.values()) if column.kind == "text" or len(labels) == 2 else []

    def find(self, name: str, option: str) -> Column:
        """By its name, exactly or else in any letter case, or else by its letter."""
        for same in (tidy, folded):
            if found := [column for column in self.columns if same(column.name) == same(name)]:
                return found[0]
        if found := [column for column in self.columns if column_letters(column.index) == name]:
            return found[0]
        names = [column.name for column in self.columns]
        nearest = get_close_matches(name, names, _MAX_LISTED, 0) if len(names) > _MAX_LISTED else names
        listed = f"{option} must be a column such as {either([quoted(each) for each in nearest])}"
        raise BadInput(f"There is no column {quoted(name)}. {listed}. {self.grid.note}".strip(), option)


def find_layout(source: Source, options: ImportOptions) -> TableLayout:
    """On the chosen sheet, or else on the only one that has the chosen column or any numbers."""
    sheets = [sheet for sheet in source.sheets if not options.sheet or sheet == options.sheet]
    sheets = sheets or [sheet for sheet in source.sheets if folded(sheet) == folded(options.sheet)]
    if options.sheet and not sheets:
        allowed = f"it has {either([quoted(each) for each in source.sheets], 'and')}" if source.sheets else "it is text"
        raise BadInput(f"{quoted(source.name)} has no sheet {quoted(options.sheet)}: {allowed}.", "sheet")
    if len(sheets) > 1:
        layouts = {sheet: _glance(source, replace(options, sheet=sheet)) for sheet in sheets}
        columns = {sheet: layout.columns for sheet, layout in layouts.items() if layout}
        named = [key for key, each in columns.items() if folded(options.column) in (folded(one.name) for one in each)]
        numeric = [key for key, each in columns.items() if any(one.kind == "number" for one in each)]
        sheets = named or numeric or list(columns)
    if len(sheets) > 1:
        answers = [OfferedReading("sheet", sheet, quoted(sheet)) for sheet in sheets]
        raise Ambiguity(f"Which sheet of {quoted(source.name)} holds the data?", answers)
    if layout := _layout(source, replace(options, sheet=sheets[0] if sheets else next(iter(source.sheets), ""))):
        return layout
    raise BadInput(f"{quoted(options.sheet or source.name)} has no rows of data.", "file")


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _glance(source: Source, options: ImportOptions) -> TableLayout | None:
    """No question is asked of a sheet that may not be the one."""
    try:
        return _layout(source, options)
    except Ambiguity as question:
        answer = question.answers[0]
        return _glance(source, ImportOptions.parse(options.texts() | {answer.option: answer.value}))


def _layout(source: Source, options: ImportOptions) -> TableLayout | None:
    grid = source.grid(options)
    options = ImportOptions.parse({**grid.implied, **options.texts()})
    head = _head(source.name, grid, options)
    if not head:
        return None
    header = find_header(head, options) if options.header is None else options.header
    sample = {number: row for number, row in head.items() if number > header}
    sample = {number: row for number, row in sample.items() if not is_comment(row[0])} or sample
    rows = list(sample.values())
    kinds = column_kinds(rows)
    if not header and options.header is None:
        # Titles may stand over a table that has no names.
        start = next((number for number, row in sample.items() if len(row) >= len(rows[len(rows) // 2])), 0)
        sample = {number: row for number, row in sample.items() if number >= start}
    headings = list(sample)[: count_headings(rows) if header else 0]
    if headings:
        sample, rows = {number: row for number, row in sample.items() if number > headings[-1]}, rows[len(headings) :]
        kinds = column_kinds(rows)
    if not sample:
        return None
    widths = Counter(len(row) for row in [row for row in rows if is_data(row, kinds)] or rows)
    width = widths.most_common(1)[0][0]
    names = (
        _lined_up(head[header], sample, width, options, grid.separator == " ")
        if header in head
        else list(grid.names) or [""] * width
    )
    kinds = column_kinds([*rows, [""] * len(names)])[: len(names)]
    return TableLayout(grid, options, header, tuple(headings), _columns(names, kinds), kinds, sample)


def _head(name: str, grid: Grid, options: ImportOptions) -> Head:
    """From the names, if their row is given. Comments above the table do not count towards its size."""
    head: Head = {}
    rows = cells = 0
    start = options.header or 1
    end = min(options.last or start + _MAX_ROWS_ABOVE, start + _MAX_ROWS_ABOVE)
    skipped = set(read_rows(options.skip, "skip", end).tolist())
    for number, row in enumerate(islice(grid.rows(), start - 1, max(end, start)), start):
        if len(row) > MAX_COLUMNS:
            raise BadInput(f"{quoted(name)} has more columns than the limit of {MAX_COLUMNS:,}.", "file")
        row = [tidy(cell) for cell in row]
        if any(row) and not is_rule(row) and number not in skipped:
            head[number] = row
            rows, cells = rows + (not is_comment(row[0])), cells + len(row) * (not is_comment(row[0]))
        if rows >= _HEAD_ROWS or (cells > _HEAD_CELLS and rows > 10) or len(head) > 10 * _HEAD_ROWS:
            break
    return head


def _lined_up(names: list[str], sample: Head, width: int, options: ImportOptions, spaced: bool) -> list[str]:
    """The names over their columns. NumPy puts a # before them, and R gives none to its column of row names."""
    if is_comment(names[0]) and len(uncommented(names)) == width:
        return uncommented(names)
    long = {number: row for number, row in sample.items() if len(row) == len(names) + 1 and row[-1]}
    # Where spaces part the cells, a row may be long because a cell holds one.
    if (
        width != len(names) + 1
        or not long
        or (spaced and any(len(row) == len(names) for row in list(sample.values())[1:-1]))
    ):
        return names
    if not options.unnamed:
        number, row = next(iter(long.items()))
        held = f"Row {number:,} holds {quoted(' | '.join(row))}, which is one more cell than there are names."
        raise Ambiguity(held, fixed_answers("unnamed"), number)
    return ["", *names] if options.unnamed == "first" else [*names, ""]


def _columns(names: list[str], kinds: list[Kind]) -> tuple[Column, ...]:
    """Those with a name or any content."""
    repeats = Counter(names)
    columns = []
    for index, (name, kind) in enumerate(zip(names, kinds, strict=True)):
        short, letters = name[:_LONGEST_NAME], column_letters(index)
        columns.append(Column(index, f"{short} ({letters})" if name and repeats[name] > 1 else short or letters, kind))
    return tuple(each for each, name in zip(columns, names, strict=True) if name or each.kind != "empty") or (
        columns[0],
    )
