"""A column of numbers, however they are spelled."""

import math
import re

import numpy as np

from finetti.core.typed_numbers import write_real
from finetti.files.data.cells import (
    CURRENCY,
    Cells,
    is_missing,
    literal_answer,
    missing_answer,
    plain_digits,
    read_number,
    respelled,
)
from finetti.files.data.ledger import skip_answer
from finetti.files.data.options import ImportOptions, OfferedReading, tidy
from finetti.maths.arrays import Flags, Floats
from finetti.studies.data.dataset import LARGEST_VALUE

_MARKS = {"point": ".", "comma": ","}
# A mark that may be decimal or may group thousands: 1,234.
_TWO_WAYS = re.compile(r"^[ +\-−]*[1-9]\d{0,2}([.,])\d{3}[ %]*$", re.MULTILINE)
_BARE_WHOLE = re.compile(r"^[ +\-−]*[1-9]\d{0,2} *$", re.MULTILINE)
_BARE_AMONG_PERCENTAGES = re.compile(r"^[^%％\n]*[1-9][^%％\n]*$", re.MULTILINE)
_GROUPING_SPACES = " \u00a0\u202f'’"
# What instruments and surveys write for no value.
_CODE = re.compile(
    r"-[178]|-?9|-9\.9+|-?(9[89]|9{2,7}[6-9]|9{2,7}\.9*[6-9]|8{2,7}(\.8+)?|7{2,7}(\.7+)?|6{3,7})|-3276[78]|-?1e[23]\d|-?9\.9\d*e\d\d"
)
_MAX_CODES = 4
_DASH = re.compile(r"^ *[-–—]( *)$", re.MULTILINE)
# Nearly every block holds only these, and to see that is far quicker than a search.
_PLAIN_BYTES = b"0123456789.,-+eE\n NA"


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


def has_decimal_commas(blocks: list[str]) -> bool:
    return any(map(_PROOFS[","].search, blocks))


def read_count(cell: str) -> float | None:
    """As if it must be whole, so that 1,234 and 1.234 are both thousands."""
    text = plain_digits(cell)
    return read_number(text.replace(two_ways[1], "") if (two_ways := _TWO_WAYS.match(text)) else text)


def read_numbers(cells: Cells, options: ImportOptions, *, points_doubted: bool) -> Floats:
    """NaN where there is no value."""
    _refuse_mixed_percentages(cells)
    blocks = _amounts(cells, dash_is_zero="-" in options.listed("literal"))
    mark = _MARKS.get(options.decimal) or _decimal_mark(blocks, points_doubted)
    values = np.concatenate(
        [_read_block(cells, row, block, mark) for (row, _), block in zip(cells, blocks, strict=True)]
    )
    values[np.isin(values, _listed_numbers(options, "missing"))] = np.nan
    return values


def ask_about_codes(cells: Cells, values: Floats, used: Flags, options: ImportOptions) -> None:
    literal = _listed_numbers(options, "literal")
    if codes := [write_real(code) for code in _codes(values[used]) if code not in literal]:
        row = int(((values == float(codes[0])) & used).argmax())
        fault = "which lies far from the rest, and could be a code for no value"
        raise cells.question(row, fault, missing_answer(*codes), literal_answer(*codes))


def _listed_numbers(options: ImportOptions, name: str) -> list[float]:
    return [number for number in map(read_number, options.listed(name)) if number is not None]


def _decimal_mark(blocks: list[str], points_doubted: bool) -> str:
    """The one that settles a number such as 1,234, or "" where the column does not."""
    present = {mark for mark in ".," if any(mark in block for block in blocks)}
    if len(present) == 1 and any(map(_PROOFS[min(present)].search, blocks)):
        return min(present)
    if present and (proven := [mark for mark, proof in _PROOFS.items() if any(map(proof.search, blocks))]):
        return proven[0] if len(proven) == 1 else ""
    # 987 beside 1.234, and no other kind of number, is how much of Europe writes whole numbers.
    return "" if "," in present or (present and (points_doubted or any(map(_BARE_WHOLE.search, blocks)))) else "."


def _amounts(cells: Cells, *, dash_is_zero: bool) -> list[str]:
    """The blocks, respelled. They may hold one currency. Beside it, or padded as accounts pad it, a dash may be 0."""
    blocks, first = [], ""
    for row, block in cells:
        plain = not block.encode(errors="replace").translate(None, _PLAIN_BYTES)
        for sign in () if plain else CURRENCY.finditer(block):
            if sign[0] != (first := first or sign[0]):
                raise cells.question(row + block.count("\n", 0, sign.start()), f"but other rows are in {first}")
        unusual = not plain or "-\n" in block or "- " in block or block.endswith("-")
        if dash_is_zero:
            block = _DASH.sub("0", block)
        for dash in _DASH.finditer(block) if unusual else ():
            if first or len(dash[1]) > 1:
                answers = OfferedReading("literal", "-", "A dash is 0"), missing_answer(dash[0].strip())
                raise cells.question(row + block.count("\n", 0, dash.start()), "which could be 0 or no value", *answers)
        blocks.append(respelled(block) if unusual or ("," in block and re.search(r",\d\d,", block)) else block)
    return blocks


def _refuse_mixed_percentages(cells: Cells) -> None:
    if not any("%" in block for block in cells.blocks):
        return
    for row, block in cells:
        if block.count("%") <= block.count("\n"):
            for bare in _BARE_AMONG_PERCENTAGES.finditer(block):
                if read_number(bare[0]) is not None:
                    fault = "with no % sign, among percentages. Give every number the sign, or none"
                    raise cells.question(row + block.count("\n", 0, bare.start()), fault)


def _read_block(cells: Cells, row: int, block: str, mark: str) -> Floats:
    lines = f"\n{_as_python(block, mark)}\n"
    # Twice, since two empty cells in a row share a line end.
    texts = lines.replace("\n\n", "\nnan\n").replace("\n\n", "\nnan\n")[1:-1].split("\n")
    try:
        values = np.fromiter(map(float, texts), float, len(texts))
    except ValueError:
        values = np.fromiter(map(_float_or_nan, texts), float, len(texts))
    if doubtful := np.flatnonzero(~(np.abs(values) <= LARGEST_VALUE)).tolist():
        texts, known = block.split("\n"), dict[str, float]()
        for index in doubtful:
            if (text := texts[index]) not in known:
                known[text] = _read_cell(cells, row + index, plain_digits(text), mark)
            values[index] = known[text]
    return values


def _as_python(block: str, mark: str) -> str:
    """The block with its common spellings as `float` reads them, and any that need care made unreadable."""
    for grouping in _GROUPING_SPACES + {".": ",", ",": ".", "": ""}[mark]:
        if grouping in block and not _STRAY[grouping].search(block):
            block = block.replace(grouping, "")
    if "." in block and mark != ".":
        block = block.replace(".", "!")
    if "," in block and mark == ",":
        block = block.replace(",", ".")
    return block.replace("_", "!").replace(" %", "%").replace("%", "e-2")


def _read_cell(cells: Cells, row: int, text: str, mark: str) -> float:
    if two_ways := _TWO_WAYS.match(text):
        if not mark:
            meanings = {name: text.replace(two_ways[1], "." * (two_ways[1] == each)) for name, each in _MARKS.items()}
            answers = (OfferedReading("decimal", name, f"It means {each}") for name, each in meanings.items())
            raise cells.question(row, "which could be a decimal or grouped thousands", *answers)
        text = text if two_ways[1] == mark else text.replace(two_ways[1], "")
    value = read_number(text)
    if value is None and not is_missing(text):
        raise cells.question(row, "which is not a number", skip_answer([row]), missing_answer(tidy(cells[row])))
    if value is not None and abs(value) > LARGEST_VALUE:
        raise cells.question(row, f"which is beyond the limit of ±{LARGEST_VALUE:g}")
    return math.nan if value is None else value


def _float_or_nan(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def _codes(values: Floats) -> list[float]:
    """The extremes that are spelled like codes, and lie far from the rest or are the only values below 0."""
    rest, codes = values, []
    for extreme in (np.min, np.max):
        for _ in range(_MAX_CODES):
            if len(rest) and _CODE.fullmatch(write_real(value := float(extreme(rest)))):
                codes.append(value)
                rest = rest[rest != value]
    if len(rest) < 2:
        return []
    low, high = float(rest.min()), float(rest.max())

    def stands_apart(code: float) -> bool:
        gap, repeated = max(low - code, code - high), np.count_nonzero(values == code) > 1
        if code < 0 <= low and (code < -9 or (repeated and (low > 0 or code < -1))):
            return True
        if code == 9 and not (repeated and np.mean(values == code) < 0.5):
            return False
        often = repeated and (code > 900 or code < -90)
        return gap > max((high - low) * (0.25 if often else 1), 1, 0.01 * abs(code))

    return list(filter(stands_apart, codes))
