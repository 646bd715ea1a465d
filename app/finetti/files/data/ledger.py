"""What became of each row of a table: it was used, or it was left out for a reason."""

import re
from collections.abc import Iterable

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.wording import either, quoted
from finetti.files.data.options import Ambiguity, OfferedReading
from finetti.maths.arrays import Flags, Integers

Rows = Iterable[int] | Integers

NAMES = "column names"
EMPTY = "empty"
TITLE = "above the table"
HEADING = "units or headings"
COMMENT = "comment"
RULE = "ruled line"
NOTE = "under the table"
SUMMARY = "summary"
OUTSIDE = "outside the chosen rows"
HIDDEN = "hidden"
SKIPPED = "skipped"
NO_VALUE = "no value"
# Rows that never were observations. Any other reason leaves one out.
_FURNITURE = (NAMES, EMPTY, TITLE, HEADING, COMMENT, RULE, NOTE, SUMMARY, OUTSIDE)
# The reasons that `keep` overrules.
GUESSES = (HEADING, COMMENT, NOTE, SUMMARY, HIDDEN)
_RANGE = re.compile(r"(\d{1,9})(?: *[-–] *(\d{1,9}))?")
_MAX_NAMED = 3


class Ledger:
    """Rows count from 1, as in a spreadsheet. A row keeps the first reason that it is given."""

    def __init__(self, height: int, keep: str) -> None:
        self._codes = np.zeros(height + 1, np.uint8)
        self._reasons = ["", "no row"]
        self._codes[0] = 1
        self.kept = np.zeros(height + 1, bool)
        self.kept[read_rows(keep, "keep", height)] = True

    @property
    def height(self) -> int:
        return len(self._codes) - 1

    @property
    def used(self) -> Flags:
        """Like every array of the reader's, indexed by row."""
        return np.equal(self._codes, 0)

    def reason(self, row: int) -> str:
        """Empty for a row that is used."""
        return self._reasons[int(self._codes[row])]

    def leave_out(self, rows: Rows, reason: str) -> None:
        which = _array(rows)
        which = which[which <= self.height]
        which = which[(self._codes[which] == 0) & ~(self.kept[which] & (reason in GUESSES))]
        if reason not in self._reasons:
            self._reasons.append(reason)
        self._codes[which] = self._reasons.index(reason)

    def by_reason(self) -> dict[str, Integers]:
        rows = {reason: np.flatnonzero(self._codes == code) for code, reason in enumerate(self._reasons) if code > 1}
        return dict(sorted(((why, each) for why, each in rows.items() if len(each)), key=lambda item: item[1][0]))

    def observations_left_out(self) -> int:
        return sum(len(rows) for reason, rows in self.by_reason().items() if reason not in _FURNITURE)

    def note(self) -> str:
        told = [
            f"{named_rows(rows)} ({why})" for why, rows in self.by_reason().items() if why not in (NAMES, EMPTY, RULE)
        ]
        return f"Left out: {'; '.join(told)}." if told else ""


def read_rows(text: str, option: str, height: int) -> Integers:
    """From a list such as 5,9-12."""
    flags = np.zeros(height + 1, bool)
    for item in filter(None, map(str.strip, re.split("[,;]", text))):
        ends = _RANGE.fullmatch(item)
        if not ends or not 0 < int(ends[1]) <= int(ends[2] or ends[1]):
            raise BadInput(f"{option} must list rows, such as 5,9-12, not {quoted(text)}.", option)
        flags[int(ends[1]) : int(ends[2] or ends[1]) + 1] = True
    return np.flatnonzero(flags)


def write_rows(rows: Rows) -> str:
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in stretches(rows))


def named_rows(rows: Rows) -> str:
    """row 5, or rows 2–4, 9, 12 and 30 more."""
    which = _array(rows)
    shown = stretches(which)[:_MAX_NAMED]
    named = [f"{first:,}" if first == last else f"{first:,}–{last:,}" for first, last in shown]
    more = len(which) - sum(last - first + 1 for first, last in shown)
    return f"{'rows' if len(which) > 1 else 'row'} {either(named + [f'{more:,} more'] * (more > 0), 'and')}"


def skip_answer(rows: Rows) -> OfferedReading:
    return OfferedReading("skip", write_rows(rows), f"Leave out {named_rows(rows)}")


def skip_if_few(fault: str, rows: Rows, among: int, *others: OfferedReading) -> BadInput:
    """To leave out much of a table is no answer."""
    which = _array(rows)
    answers = [skip_answer(which)] * (len(which) <= max(1, among / 3) and among > 1) + list(others)
    return Ambiguity(fault, answers, int(which[0])) if answers else BadInput(fault, "file")


def skip_or_keep(question: str, rows: list[int]) -> Ambiguity:
    keep = OfferedReading("keep", write_rows(rows), f"Use {'them' if len(rows) > 1 else 'it'} as data")
    return Ambiguity(question, [skip_answer(rows), keep], rows[0])


def _array(rows: Rows) -> Integers:
    return rows if isinstance(rows, np.ndarray) else np.array(sorted(rows), np.int64)


def stretches(rows: Rows) -> list[tuple[int, int]]:
    which = _array(rows)
    firsts, lasts = which[np.diff(which, prepend=-1) > 1], which[np.diff(which, append=1 << 40) > 1]
    return list(zip(firsts.tolist(), lasts.tolist(), strict=True))
