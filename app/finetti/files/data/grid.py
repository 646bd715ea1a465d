"""What every source of data gives the reader: rows of cells as text."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import islice
from typing import Any, Protocol

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.wording import quoted
from finetti.files.data.options import ImportOptions
from finetti.studies.data.dataset import MAX_ROWS

_TELLING_ROWS = 300


@dataclass(frozen=True)
class EvenRows:
    """Rows of one width, in one list with a line end after each. That is far quicker than a list for each."""

    cells: list[str]
    width: int

    def __len__(self) -> int:
        return len(self.cells) // (self.width + 1)

    def __getitem__(self, index: int) -> list[str]:
        start = index * (self.width + 1)
        return self.cells[start : start + self.width]

    def column(self, index: int) -> list[str]:
        return self.cells[index :: self.width + 1]


Block = list[list[str]] | EvenRows


@dataclass(frozen=True)
class Grid:
    # Every row from the first, empty ones included.
    rows: Callable[[], Iterator[list[str]]]
    # About how many there are.
    height: int
    # The character between cells, or "" where they come apart.
    separator: str = ""
    # The options that the source itself settles.
    implied: Mapping[str, str] = field(default_factory=dict)
    hidden: Sequence[int] = ()
    # By a column's index, the rows that are merged with the one above.
    merged: Mapping[int, list[int]] = field(default_factory=dict)
    # By a column's index, the rows that hold a formula whose result was not saved.
    uncalculated: Mapping[int, list[int]] = field(default_factory=dict)
    # The indexes of the columns whose numbers are durations in seconds.
    durations: Collection[int] = ()
    # The columns' names, where they are no row of the table.
    names: Sequence[str] = ()
    note: str = ""
    # A quicker way through the same rows, given the table's width.
    blocks: Callable[[int], Iterator[Block]] | None = None
    # Whether a blank row is an observation with no value, as it is in an array.
    all_rows_count: bool = False


class Source(Protocol):
    name: str

    @property
    def sheets(self) -> Sequence[str]:
        """Empty unless it is a workbook."""

    def grid(self, options: ImportOptions) -> Grid: ...


def check_height(name: str, rows: int) -> None:
    if rows > MAX_ROWS:
        raise BadInput(f"{quoted(name)} has more rows than the limit of {MAX_ROWS:,}, its header included.", "file")


def duration_columns(rows: Iterable[Iterable[object]]) -> set[int]:
    first_rows = islice(rows, _TELLING_ROWS)
    return {
        index for row in first_rows for index, cell in enumerate(row) if isinstance(cell, timedelta | np.timedelta64)
    }


def cell_text(cell: Any) -> str:
    """A value that has a type, as text that can be read in only one way."""
    if isinstance(cell, float):
        text = repr(float(cell)).removesuffix(".0").replace("nan", "")
        # A fourth decimal keeps a true number such as 1.234 from looking like grouped thousands.
        return text + "0" if text[-4:-3] == "." and text[0] != "0" else text
    if isinstance(cell, timedelta):
        return cell_text(cell.total_seconds())
    if isinstance(cell, np.timedelta64):
        return cell_text(float(cell / np.timedelta64(1, "s")))
    if isinstance(cell, np.floating) or hasattr(cell, "is_finite"):
        return cell_text(float(str(cell)))
    text = str(cell)
    return "" if cell is None or text in ("<NA>", "NaT") else text
