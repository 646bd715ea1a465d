"""A result's table as CSV."""

import csv
import io
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from finetti.studies.study import Table

# A spreadsheet runs a cell that starts with one of these as a formula.
FORMULA_STARTS = ("=", "+", "-", "@")
CELLS_AT_ONCE = 5_000


def write_csv(table: Table, file: BinaryIO) -> Iterator[float]:
    """Write UTF-8 with every digit kept and undefined cells empty, yielding the fraction done."""
    file.write(_lines([[_cell(name)] for name in table]))
    rows = max(map(len, table.values()), default=0)
    block = max(1, CELLS_AT_ONCE // max(1, len(table)))
    for start in range(0, rows, block):
        parts = (column[start : start + block] for column in table.values())
        file.write(_lines([[_cell(value) for value in _plain(part)] for part in parts]))
        yield min(1.0, (start + block) / rows)


def _plain(column: np.ndarray | list[object]) -> list[object]:
    return list(column.tolist() if isinstance(column, np.ndarray) else column)


def _lines(columns: list[list[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(zip(*columns, strict=True))
    return text.getvalue().encode(errors="replace")


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(FORMULA_STARTS) else value
    return None if value != value else value
