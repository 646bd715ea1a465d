"""Columns of words: successes and failures, and the names of groups."""

import re
from collections.abc import Callable

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.typed_numbers import write_real
from finetti.core.wording import either, quoted
from finetti.files.data.cells import OPPOSITES, Cells, is_missing, read_number
from finetti.files.data.options import Options, Question, folded, tidy
from finetti.maths.arrays import Floats, Integers
from finetti.studies.data.dataset import MAX_GROUPS

_MAX_OUTCOMES = 50
_LONGEST_LABEL = 200
# Beside this, a dash is a result and not a gap.
_PLUS = re.compile(r"^ *\+ *$", re.MULTILINE)


def label_key(cell: str) -> str:
    """Equal for "Yes" and " yes", and for 1 and 1.0."""
    number = read_number(cell)
    return folded(cell) if number is None else write_real(number)


def read_groups(cells: Cells) -> tuple[Integers, list[str]]:
    """Each cell's code, −1 where it is empty, and the names. "NA" names a group, as it may be North America."""
    return _code(cells, MAX_GROUPS, lambda cell: folded(cell) or None, "groups")


def read_outcomes(cells: Cells, options: Options) -> tuple[Floats, tuple[str, str]]:
    """1 for a success, 0 for a failure and NaN for an empty or NA cell, with the labels of 0 and 1."""
    signs = any(_PLUS.search(block) for block in cells.blocks if "+" in block)

    def key_of(cell: str) -> str | None:
        if signs and tidy(cell) in ("-", "–", "−"):
            return "-"
        return None if is_missing(cell) else label_key(cell)

    codes, names = _code(cells, _MAX_OUTCOMES, key_of, "labels")
    keys = [key_of(name) or "" for name in names]
    counts = np.bincount(codes[codes >= 0], minlength=len(names))
    success = key_of(options.success) or _plain_success(keys)
    if names and (not success or (success not in keys and len(names) > 1)):
        missed = f", and no {quoted(options.success)}" if success else ""
        held = f"Column {quoted(cells.name)} holds {either([quoted(name) for name in names[:6]], 'and')}{missed}."
        raise Question(f"{held} Which label is a success?", "success", {name: quoted(name) for name in names})
    failures = sorted((code for code, key in enumerate(keys) if key != success), key=lambda code: -counts[code])
    if len(failures) > 1 and not options.others:
        where = cells.where(cells.first_row + int((codes == failures[-1]).argmax()), names[failures[-1]])
        raise Question(f"{where}, a third label. Correct it, or count it as a failure.", "others")
    outcomes = np.append(np.array([key == success for key in keys], dtype=float), np.nan)[codes]
    one = names[keys.index(success)] if success in keys else tidy(options.success) or success
    return outcomes, (names[failures[0]] if len(failures) == 1 else f"not {one}", one)


def _plain_success(keys: list[str]) -> str:
    return next((one for one, zero in OPPOSITES.items() if {one, zero} >= set(keys)), "")


def _code(cells: Cells, most: int, key_of: Callable[[str], str | None], noun: str) -> tuple[Integers, list[str]]:
    """Codes in order of first appearance, with −1 where the key is None, and each code's first spelling."""
    by_key: dict[str | None, int] = {None: -1}
    by_cell: dict[str, int] = {}
    names: list[str] = []
    codes = []
    for _, block in cells:
        texts = block.split("\n")
        for text in dict.fromkeys(texts):
            if text not in by_cell:
                by_cell[text] = by_key.setdefault(key_of(text), len(names))
                if by_cell[text] == len(names):
                    names.append(tidy(text)[:_LONGEST_LABEL])
        if len(names) > most:
            message = f"Column {quoted(cells.name)} holds more than {most:,} different {noun}, such as"
            raise BadInput(f"{message} {quoted(names[0])} and {quoted(names[1])}. Choose another.", "column")
        codes.append(np.fromiter(map(by_cell.__getitem__, texts), np.int64, len(texts)))
    return np.concatenate(codes), names
