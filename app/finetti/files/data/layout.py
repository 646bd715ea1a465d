"""Finds a table in its first rows: the column names, what each column holds, and where the data start."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import chain, filterfalse, islice, pairwise

from finetti.core.errors import BadInput
from finetti.core.wording import either, quoted
from finetti.files.data.cells import is_missing, read_number
from finetti.files.data.header import Kind, column_kinds, find_header, is_units_row, lined_up
from finetti.files.data.labels import label_key
from finetti.files.data.numbers import proven_marks
from finetti.files.data.options import Options, Question, folded, tidy
from finetti.files.data.sources import Source

MAX_COLUMNS = 16_384
_HEAD_ROWS = 300
_HEAD_CELLS = 30_000
_LONGEST_NAME = 200
_MAX_LISTED = 12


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
    # Guesses that the user should know of.
    notes: tuple[str, ...]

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
        nearest = get_close_matches(name, names, _MAX_LISTED, 0) if len(names) > _MAX_LISTED else names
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
        if len(row) > MAX_COLUMNS:
            raise BadInput(f"{quoted(source.name)} has more columns than the limit of {MAX_COLUMNS:,}.", "file")
        head.append([] if row and row[0].lstrip().startswith("```") else [tidy(cell) for cell in row])
        cells += len(row)
        if cells > _HEAD_CELLS and len(head) > 10:
            break
    if not any(map(any, head)):
        return None
    header = find_header(head, options) if options.header is None else min(options.header, 1)
    units = header > 0 and is_units_row(head[header:])
    start = header + units
    while start < len(head) and not any(head[start]):
        start += 1
    if start == len(head):
        return None
    sample = head[start:]
    names = head[header - 1] if header else None
    if names and len(names) != len(sample[0]):
        names = lined_up(names, sample, source.separator(options))
    guesses = {
        f"Row {header + skipped + 1:,} is read as units.": units,
        "The names are one short, so the first column is read as row names.": names
        and len(names) > len(head[header - 1]),
        "Row 1 is read as data, though it may number the columns.": options.header is None and _may_be_numbered(head),
        f"Row {header:,} is read as the column’s name.": options.header is None and _may_be_a_value(names),
    }
    columns, notes = _columns(names, sample), [note for note, made in guesses.items() if made]
    return Layout(options.sheet, header and header + skipped, start + skipped + 1, columns, sample, tuple(notes))


def _may_be_a_value(names: list[str] | None) -> bool:
    return names is not None and len(names) == 1 and bool(re.search(r"\d", names[0]))


def _may_be_numbered(head: list[list[str]]) -> bool:
    """Whether 0, 1, 2… stand over fractions, as when pandas saves columns with no names."""
    fractions = all("." in cell for row in head[1:] for cell in row[:1])
    return len(head) > 1 and fractions and head[0] == [str(index) for index in range(len(head[1]))]


def _columns(header: list[str] | None, sample: list[list[str]]) -> tuple[Column, ...]:
    """Those with a name or any content. Cells past a header's end belong to no column."""
    kinds = column_kinds(sample)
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
