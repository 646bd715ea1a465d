"""Finds the column that says when each row happened, from the first rows of a table."""

import re
from contextlib import suppress

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.wording import quoted
from finetti.files.data.cells import Cells
from finetti.files.data.dates import is_date, read_dates
from finetti.files.data.layout import Column, TableLayout
from finetti.files.data.options import folded
from finetti.files.data.summaries import rows_above_summary
from finetti.maths.arrays import Floats

_DATES = re.compile("date|day|week|month|time|timestamp|datetime")
# A column of numbers that is called time may well be the observations.
_PERIODS = re.compile("date|day|week|month|year")


def likely_order(layout: TableLayout, columns: list[Column]) -> Column | None:
    """One that runs backwards, or else one that can order the rows with no question asked and no row left out."""
    return _newest_first(layout, columns) or next((each for each in columns if _orders_every_row(layout, each)), None)


def backwards_note(layout: TableLayout, observations: Column) -> str:
    """For a table that is used in the order of its rows."""
    column = _newest_first(layout, [each for each in layout.columns if each != observations])
    return f"The rows run from newest to oldest: order them by {quoted(column.name)} to follow time." if column else ""


def holds_times(column: Column) -> bool:
    return column.kind == "date" or (column.kind == "number" and bool(_PERIODS.fullmatch(folded(column.name))))


def _newest_first(layout: TableLayout, columns: list[Column]) -> Column | None:
    for column in filter(holds_times, columns):
        for way in ("", "day-first", "month-first") if column.kind == "date" else ("",):
            times = _times(layout, column, way)
            steps = np.diff(times[~np.isnan(times)])
            if (steps <= 0).all() and np.count_nonzero(steps) > 1:
                return column
    return None


def _orders_every_row(layout: TableLayout, column: Column) -> bool:
    if not holds_times(column) or (column.kind == "date" and not _DATES.fullmatch(folded(column.name))):
        return False
    times = _times(layout, column, "")[: rows_above_summary(layout)]
    is_whole = len(times) > 1 and not np.isnan(times).any()
    return is_whole and (column.kind == "date" or bool((np.diff(times) >= 0).all() and times[0] < times[-1]))


def _times(layout: TableLayout, column: Column, way: str) -> Floats:
    """NaN for a cell that holds no time. There are none if the dates would raise a question."""
    if column.kind == "number":
        return layout.numbers(column)
    cells = Cells(column.name, lambda: None)
    cells.add([cell if is_date(cell) else "" for cell in layout.cells(column)])
    with suppress(BadInput):
        return read_dates(cells, way)[1:]
    return np.empty(0)
