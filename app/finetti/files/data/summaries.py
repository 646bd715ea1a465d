"""Rows that sum up a table, and are no observations."""

import math
import re

import numpy as np

from finetti.core.wording import either
from finetti.files.data.cells import is_blank
from finetti.files.data.options import folded
from finetti.maths.arrays import Floats

_MAX_CLOSING = 10
_MAX_NAMED = 3
_PLAINLY = re.compile(r"((grand |sub)?totals?|sum|mean|average|avg|median|count|summe|gesamt|totale|totaal) ?:?")
# Alone, these may be a person, a state or a group.
_PERHAPS = re.compile(r"(n|s\.?d|s\.?e|st(d|andard)?\.? ?(dev(iation)?|error)?|var(iance)?|m(in|ax)(imum)?)\.? ?:?")
_TOTAL = re.compile("total|summe|ergebnis|totaal")


def cut_ending(block: list[list[str]], first_row: int, *, labelled: bool) -> list[int]:
    """Removes the empty rows that end a table, and any summaries, whose rows it gives. A lone column has no labels."""
    filled = (index for index in reversed(range(len(block))) if not is_blank(block[index]))
    earlier = block[: max(len(block) - _MAX_CLOSING, len(block) // 2)]
    closing: dict[int, str] = {}
    end = 0
    for index in filled:
        word = next(cell for cell in block[index] if cell.strip())
        if word.startswith("```"):
            continue
        named = _PLAINLY.fullmatch(folded(word)) or _PERHAPS.fullmatch(folded(word))
        # A word that other rows use too is a label of the data's own.
        if not labelled or not named or word in closing.values() or any(word in row for row in earlier):
            end = index + 1
            break
        closing[index] = word
    doubtful = [index for index, word in closing.items() if not _PLAINLY.fullmatch(folded(word))]
    if doubtful == [end] or (len(doubtful) == len(closing) and end in closing):
        end = max(doubtful) + 1
    del block[end:]
    return sorted(first_row + index for index in closing if index >= end)


def called_totals(labels: list[str], first_row: int) -> list[int]:
    if not _TOTAL.search("\n".join(labels).lower()):
        return []
    return [first_row + index for index, label in enumerate(labels) if _TOTAL.search(label.lower())]


def subtotals(values: Floats, called: list[int], first_row: int) -> list[int]:
    """Of the rows that are called totals, those that hold the sum of the rows since the last one, or of all above."""
    found, start, above = [], 0, 0.0
    for row in called:
        index = row - first_row
        since = float(np.nansum(values[start:index]))
        if index and any(math.isclose(values[index], total, rel_tol=2e-3) for total in (since, above + since)):
            found.append(row)
        start, above = index + 1, above + since
    return found


def summary_note(rows: list[int]) -> str:
    named = [f"{row:,}" for row in rows[:_MAX_NAMED]] + [f"{len(rows) - _MAX_NAMED:,} more"] * (len(rows) > _MAX_NAMED)
    return f"Left out as a summary: {'rows' if len(rows) > 1 else 'row'} {either(named, 'and')}." if rows else ""


def unlabelled_total_note(values: Floats, first_row: int) -> str:
    """Small counts add up like this by chance, so the row is kept."""
    present = np.flatnonzero(~np.isnan(values))
    rest = values[present[:-1]]
    if np.count_nonzero(rest) < 3 or not math.isclose(values[present[-1]], rest.sum(), rel_tol=1e-6):
        return ""
    return f"Row {first_row + present[-1]:,} is the sum of the rows above. If it is a total, remove it."
