"""A column of numbers, however they are spelled."""

import math
import re
from functools import cached_property

import numpy as np

from finetti.files.data.cells import Cells, is_missing, plain_digits, read_number
from finetti.files.data.options import Question
from finetti.maths.arrays import Floats
from finetti.studies.data.dataset import LARGEST_VALUE

_MARKS = {"point": ".", "comma": ","}
# A mark that may be decimal or may group thousands: 1,234.
_TWO_WAYS = re.compile(r"^[ +\-−]*[1-9]\d{0,2}([.,])\d{3}[ %]*$", re.MULTILINE)
_BARE_HUNDREDS = re.compile(r"^[ +\-−]*[1-9]\d\d *$", re.MULTILINE)
_BARE_AMONG_PERCENTAGES = re.compile(r"^[^%％\n]*[1-9][^%％\n]*$", re.MULTILINE)

_GROUPING_SPACES = " \u00a0\u202f'’"


def _stray(mark: str) -> re.Pattern[str]:
    """Matches a line in which `mark` does anything but group thousands."""
    grouped = rf"[+-]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{'.,'.replace(mark, '')}]\d+)?"
    return re.compile(rf"^(?!{grouped}$)[^\n{mark}]*[{mark}]", re.MULTILINE)


def _proof(decimal: str, grouping: str) -> re.Pattern[str]:
    """Matches a number that can only have this decimal mark: 0.704, 1.5, 1,234.567 or 1,234,567."""
    point, comma = re.escape(decimal), re.escape(grouping)
    return re.compile(
        rf"^(?![ +\-−]*[1-9]\d{{0,2}}{point}\d{{3}}[ %]*$)[ +\-−]*"
        rf"(?:[\d{comma} \u00a0\u202f'’]*{point}\d+(?:[eE][+-]?\d+)?|[1-9]\d{{0,2}}(?:{comma}\d{{3}}){{2,}})[ %]*$",
        re.MULTILINE,
    )


_STRAY = {mark: _stray(mark) for mark in ".," + _GROUPING_SPACES}
_PROOFS = {".": _proof(".", ","), ",": _proof(",", ".")}


def proven_marks(blocks: list[str]) -> set[str]:
    """The decimal marks that some number in these lines must have."""
    return {
        mark
        for mark, proof in _PROOFS.items()
        if any(("." in block or "," in block) and proof.search(block) for block in blocks)
    }


def read_numbers(cells: Cells, decimal: str, nearby_marks: set[str], separator: str) -> Floats:
    """NaN where a cell is empty or NA. `nearby_marks` are the decimal marks seen in the table's other columns."""
    _refuse_mixed_percentages(cells)
    column = _NumberColumn(cells, _MARKS.get(decimal, ""), nearby_marks, separator)
    return np.concatenate([column.read(row, block) for row, block in cells])


def _refuse_mixed_percentages(cells: Cells) -> None:
    if not any("%" in block for block in cells.blocks):
        return
    for row, block in cells:
        if block.count("%") <= block.count("\n"):
            for bare in _BARE_AMONG_PERCENTAGES.finditer(block):
                if read_number(bare[0]) is not None:
                    fault = "with no % sign, among percentages. Give every number the sign, or none"
                    raise cells.refusal(row + block.count("\n", 0, bare.start()), bare[0], fault)


class _NumberColumn:
    def __init__(self, cells: Cells, chosen_mark: str, nearby_marks: set[str], separator: str) -> None:
        self._cells = cells
        self._chosen_mark = chosen_mark
        self._nearby_marks = nearby_marks
        self._separator = separator

    @cached_property
    def _mark(self) -> str:
        """The decimal mark that settles a number such as 1,234, or "" where nothing does."""
        if self._chosen_mark:
            return self._chosen_mark
        blocks = self._cells.blocks
        present = {mark for mark in ".," if any(mark in block for block in blocks)}
        if not present:
            return "."
        if len(present) == 1 and any(_PROOFS[min(present)].search(block) for block in blocks):
            return min(present)
        if marks := proven_marks(blocks) or self._nearby_marks:
            return min(marks) if len(marks) == 1 else ""
        if "," in present or self._separator == ";":
            return ""
        # 987 beside 1.234, and no other kind of number, is how much of Europe writes whole numbers.
        return "" if self._separator != "," and any(map(_BARE_HUNDREDS.search, blocks)) else "."

    def read(self, row: int, block: str) -> Floats:
        cells = self._as_python(block).split("\n")
        try:
            values = np.fromiter(map(float, cells), float, len(cells))
        except ValueError:
            values = np.fromiter(map(_float_or_nan, cells), float, len(cells))
        doubtful = np.flatnonzero(~(np.abs(values) <= LARGEST_VALUE)).tolist()
        if doubtful:
            cells, known = block.split("\n"), dict[str, float]()
            for index in doubtful:
                if (cell := cells[index]) not in known:
                    known[cell] = self._read_cell(row + index, cell)
                values[index] = known[cell]
        return values

    def _as_python(self, block: str) -> str:
        """The block with its common spellings as `float` reads them, and any that need care made unreadable."""
        for grouping in _GROUPING_SPACES + {".": ",", ",": ".", "": ""}[self._mark]:
            if grouping in block and not _STRAY[grouping].search(block):
                block = block.replace(grouping, "")
        if "." in block and self._mark != ".":
            block = block.replace(".", "!")
        if "," in block and self._mark == ",":
            block = block.replace(",", ".")
        return block.replace("_", "!").replace(" %", "%").replace("%", "e-2")

    def _read_cell(self, row: int, cell: str) -> float:
        text = plain_digits(cell)
        if two_ways := _TWO_WAYS.match(text):
            if not self._mark:
                question = f"{self._cells.where(row, cell)}, which could be a decimal or grouped thousands."
                raise Question(f"{question} Which is the decimal mark?", "decimal")
            text = text if two_ways[1] == self._mark else text.replace(two_ways[1], "")
        elif self._mark == "," and text.count(".") > 1 and _PROOFS[","].match(text) and "," not in text:
            text = text.replace(".", "")
        value = read_number(text)
        if value is None and not is_missing(cell):
            raise self._cells.refusal(row, cell, "which is not a number. Correct it, or leave it empty")
        if value is not None and abs(value) > LARGEST_VALUE:
            raise self._cells.refusal(row, cell, f"which is beyond the limit of ±{LARGEST_VALUE:g}")
        return math.nan if value is None else value


def _float_or_nan(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan
