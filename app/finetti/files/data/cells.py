"""A column's cells as text, and what a single cell can be."""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from finetti.core.errors import BadInput
from finetti.core.typed_numbers import read_real
from finetti.core.wording import quoted
from finetti.files.data.options import tidy
from finetti.maths.arrays import Flags

_MISSING = {"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "nat", "null", "missing", "-", "–", "—", ".", "?"}
# Each label that plainly means a success, with its opposite.
OPPOSITES = {
    "1": "0",
    "yes": "no",
    "y": "n",
    "true": "false",
    "t": "f",
    "pass": "fail",
    "passed": "failed",
    "success": "failure",
    "+": "-",
}


def is_missing(cell: str) -> bool:
    return tidy(cell).lower() in _MISSING


def is_blank(row: list[str]) -> bool:
    return not "".join(row).strip()


def plain_digits(cell: str) -> str:
    """Full-width digits and the like as ASCII. Superscripts stay, or 10² would be 102."""
    if cell.isascii():
        return cell.strip(" \t\0")
    return tidy("".join(c if c in "⁰¹²³⁴⁵⁶⁷⁸⁹" else unicodedata.normalize("NFKC", c) for c in cell))


def read_number(cell: str) -> float | None:
    """A lone comma is the decimal mark. 1/2 may be a date, so it is no number."""
    return None if "/" in (text := plain_digits(cell)) else read_real(text)


@dataclass
class Cells:
    """One column below its header. A block of cells is one string, a line a cell, which keeps memory small."""

    name: str
    first_row: int
    # Called between blocks, so that a long read can be cancelled.
    checkpoint: Callable[[], None]
    blocks: list[str] = field(default_factory=list)

    def add(self, cells: list[str]) -> None:
        block = "\n".join(cells)
        if block.count("\n") >= len(cells):
            block = "\n".join(cell.replace("\n", " ") for cell in cells)
        self.blocks.append(block)

    def __iter__(self) -> Iterator[tuple[int, str]]:
        """Each block, with the row of its first cell."""
        row = self.first_row
        for block in self.blocks:
            self.checkpoint()
            yield row, block
            row += block.count("\n") + 1

    def blank_out(self, unwanted: Flags) -> None:
        for index, (row, block) in enumerate(self):
            flags = unwanted[row - self.first_row :][: block.count("\n") + 1]
            if flags.any():
                cells = zip(block.split("\n"), flags.tolist(), strict=True)
                self.blocks[index] = "\n".join("" if flag else cell for cell, flag in cells)

    def where(self, row: int, cell: str) -> str:
        return f"Row {row:,} of column {quoted(self.name)} holds {quoted(tidy(cell))}"

    def refusal(self, row: int, cell: str, fault: str) -> BadInput:
        return BadInput(f"{self.where(row, cell)}, {fault}.", "column")
