"""Data as people type them on a line: "0.2, 0.5, 0.7", "yes no no", "HTTH" or "37 of 120"."""

import re

from finetti.files.data.cells import read_number
from finetti.files.data.grid import Grid
from finetti.files.data.options import folded

_MAX_LINES = 200
_FLIPS = re.compile(r"[HT][HT\s]+|[ht][ht\s]+|0[01]{2,}|[01]{8,}")
# A list as Python, R or MATLAB writes it.
_BRACKETED = re.compile(r"(?:\[|c\()([^][()]+)[])]")
_BETWEEN_LISTED = re.compile(r"\s*;\s*|,?[ \t]+")
_WHOLE = r"(\d{1,3}(?:,\d{3})+|\d+)(?: [^\W\d]+)??"
_TALLY = re.compile(rf"(?:([^:]+): *)?{_WHOLE} (?:out of|of|in) {_WHOLE}", re.IGNORECASE)


def typed_grid(text: str, *, wrapped: bool) -> Grid | None:
    """With `wrapped`, a list of numbers may run over several lines, if they are too uneven to be a table."""
    if text.count("\n", 0, 1 << 21) > _MAX_LINES:
        return None
    text = re.sub(r"^(\d+) */ *(\d+)$", r"\1 of \2", text.strip())
    tallies = [_TALLY.fullmatch(" ".join(line.split())) for line in re.split(r"[\n;]|, ", text) if line.strip()]
    implied = {}
    if tallies and all(tallies):
        rows = [[each[2].replace(",", ""), each[3].replace(",", ""), each[1] or ""] for each in tallies if each]
        implied = {"header": "0", "column": "A", "trials": "B"} | ({"group": "C"} if rows[0][2] else {})
    else:
        rows = [[value] for value in _listed_values(text)] if wrapped or "\n" not in text else []
    return Grid(lambda: map(list, rows), len(rows), implied=implied) if rows else None


def _listed_values(text: str) -> list[str]:
    if _FLIPS.fullmatch(text):
        return list("".join(text.split()))
    if bracketed := _BRACKETED.fullmatch(text):
        return [value.strip("'\"") for value in _split_list(" ".join(bracketed[1].split()))]
    lines = [line.strip().rstrip(",;") for line in text.split("\n") if line.strip()]
    rows = [_split_list(line) for line in lines]
    values = [value for row in rows for value in row]
    if len(rows) > 1:
        widths = list(map(len, rows)) if " " in text or ";" in text else [line.count(",") for line in lines]
        # A short line between two of one length is a table's row with a gap.
        is_table = len(set(widths)) == 1 or (widths[0] == widths[-1] == max(widths)) or "\t" in text
        return [] if is_table or None not in map(read_number, lines) or None in map(read_number, values) else values
    numbers = sum(read_number(value) is not None for value in values[:_MAX_LINES])
    repeats = len(set(map(folded, values))) < len(values)
    return values if len(values) > 1 and (numbers or repeats) else []


def _split_list(line: str) -> list[str]:
    values = _BETWEEN_LISTED.split(re.sub(r"\s+%", "%", line))
    return line.split(",") if len(values) == 1 and read_number(line) is None else values
