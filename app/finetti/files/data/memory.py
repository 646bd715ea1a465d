"""Values that a Python program holds, as a table. pandas and polars are known by their methods, and never imported."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date, timedelta
from typing import Any

import numpy as np

from finetti.core.errors import BadInput
from finetti.files.data.options import Options
from finetti.files.data.sources import too_many_rows
from finetti.studies.data.dataset import MAX_ROWS

_NAME = "the given values"


def cell_text(cell: Any) -> str:
    """A typed value as text that can be read in only one way."""
    if isinstance(cell, float):
        text = repr(float(cell))
        # A fourth decimal keeps a true number such as 1.234 from looking like grouped thousands.
        return text[:-2] if text.endswith(".0") else text + "0" if text[-4:-3] == "." and text[0] != "0" else text
    if isinstance(cell, timedelta):
        return cell_text(cell.total_seconds())
    if isinstance(cell, np.timedelta64):
        return cell_text(float(cell / np.timedelta64(1, "s")))
    if isinstance(cell, np.floating) or hasattr(cell, "is_finite"):
        return cell_text(float(str(cell)))
    text = str(cell)
    return "" if cell is None or text in ("<NA>", "NaT") else text


def is_column(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes)


class Memory:
    """`beside` holds further columns, by their role."""

    name = _NAME
    sheets = ()
    encoded = False

    def __init__(self, given: Any, beside: Mapping[str, object]) -> None:
        columns = _columns(given)
        # The options that the value's own shape settles.
        self.implied = {"header": "1"} | {role: role for role in beside}
        if len(columns) == 1:
            self.implied["column"] = next(iter(columns))
        for name, cells in _index(given).items():
            if columns.setdefault(name, cells) is cells and cells and isinstance(cells[0], date):
                self.implied.setdefault("order", name)
        self._columns = columns | {role: _cells(cells) for role, cells in beside.items()}
        lengths = {name: len(cells) for name, cells in self._columns.items()}
        if len(set(lengths.values())) > 1:
            told = ", ".join(f"{name} has {length:,}" for name, length in lengths.items())
            raise BadInput(f"The columns must be of one length, but {told}.", "data")
        self._height = max(lengths.values(), default=0)

    def height(self, options: Options) -> int:
        return self._height + 1

    def separator(self, options: Options) -> str:
        return ""

    def rows(self, options: Options) -> Iterator[list[str]]:
        yield list(self._columns)
        yield from map(list, zip(*(map(_text, cells) for cells in self._columns.values()), strict=True))


def _text(cell: object) -> str:
    text = cell_text(cell)
    return "" if text == "nan" else text


def _columns(given: Any) -> dict[str, list[Any]]:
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


def _cells(given: Any) -> list[Any]:
    if not is_column(given) or isinstance(given, set | frozenset) or getattr(given, "ndim", 1) != 1:
        raise BadInput("data must be a path, a list, a flat array, a dictionary of columns or a data frame.", "data")
    if hasattr(given, "__len__") and len(given) >= MAX_ROWS:
        raise too_many_rows(_NAME)
    if isinstance(given, np.ma.MaskedArray):
        return given.tolist()  # type: ignore[no-any-return]
    if isinstance(given, np.ndarray):
        # As Python values, fine dates would become integers, and short floats would gain digits.
        return list(given) if given.dtype.kind in "mM" or given.dtype == np.float32 else given.tolist()
    return given.to_list() if hasattr(given, "to_list") else list(given)
