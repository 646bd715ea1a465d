"""Values that a Python program holds, as a table. pandas and polars are known by their methods, and never imported."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Any

import numpy as np

from finetti.core.errors import BadInput
from finetti.files.data.grid import Grid, cell_text, check_height, duration_columns
from finetti.files.data.options import ImportOptions

_NAME = "the given values"


def is_column(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes)


class Memory:
    """`beside` holds further columns, by their role."""

    name = _NAME
    sheets = ()

    def __init__(self, given: Any, beside: Mapping[str, object]) -> None:
        columns = _columns(given)
        self._implied = {"header": "0"} | {role: role for role in beside}
        if len(columns) == 1:
            self._implied["column"] = next(iter(columns))
        for name, cells in _index(given).items():
            if columns.setdefault(name, cells) is cells and cells and isinstance(cells[0], date):
                self._implied.setdefault("order", name)
        self._columns = columns | {role: _cells(cells) for role, cells in beside.items()}
        lengths = {name: len(cells) for name, cells in self._columns.items()}
        if len(set(lengths.values())) > 1:
            told = ", ".join(f"{name} has {length:,}" for name, length in lengths.items())
            raise BadInput(f"The columns must be of one length, but {told}.", "data")
        self._height = max(lengths.values(), default=0)

    def grid(self, options: ImportOptions) -> Grid:
        # A date that is counted as an event is not also the order.
        implied = {name: value for name, value in self._implied.items() if not (options.per and name == "order")}
        names, durations = list(self._columns), duration_columns(zip(*self._columns.values(), strict=True))
        return Grid(self._rows, self._height, implied=implied, durations=durations, names=names, all_rows_count=True)

    def _rows(self) -> Iterator[list[str]]:
        return map(list, zip(*(map(cell_text, cells) for cells in self._columns.values()), strict=True))


def _columns(given: Any) -> dict[str, list[Any]]:
    nested = isinstance(given, list | tuple) and any(map(is_column, given[:1]))
    if nested or hasattr(given, "collect"):
        raise _wrong_shape()
    names = list(given) if isinstance(given, Mapping) else list(getattr(given, "columns", ()))
    if len(set(map(str, names))) < len(names):
        raise BadInput("Two of the columns have the same name. Rename one.", "data")
    if names:
        return {str(name): _cells(given[name]) for name in names}
    name = getattr(given, "name", None)
    return {"value" if name in (None, "") else str(name): _cells(given)}


def _index(given: Any) -> dict[str, list[Any]]:
    """The levels of a pandas index, unless they only number the rows."""
    index = getattr(given, "index", None)
    if index is None or not hasattr(index, "get_level_values"):
        return {}
    index = index.to_timestamp() if hasattr(index, "to_timestamp") else index
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    return {str(each.name or "index"): _cells(each) for each in levels if each.name or each.dtype.kind not in "iu"}


def _wrong_shape() -> BadInput:
    return BadInput("data must be a path, a list, a flat array, a dictionary of columns or a data frame.", "data")


def _cells(given: Any) -> list[Any]:
    if not is_column(given) or isinstance(given, set | frozenset) or getattr(given, "ndim", 1) != 1:
        raise _wrong_shape()
    check_height(_NAME, len(given) + 1 if hasattr(given, "__len__") else 0)
    if isinstance(given, np.ma.MaskedArray):
        return given.tolist()  # type: ignore[no-any-return]
    if isinstance(given, np.ndarray):
        # As Python values, fine dates would become integers, and short floats would gain digits.
        return list(given) if given.dtype.kind in "mM" or given.dtype == np.float32 else given.tolist()
    return given.to_list() if hasattr(given, "to_list") else list(given)
