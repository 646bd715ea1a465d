"""Keeps what the user said about a row with that row, when the table is read again after a change."""

import zlib
from dataclasses import replace

import numpy as np

from finetti.files.data.grid import Source
from finetti.files.data.layout import find_layout
from finetti.files.data.ledger import read_rows, stretches, write_rows
from finetti.files.data.options import ROW_OPTIONS, Ambiguity, ImportOptions, OfferedReading, folded
from finetti.studies.data.dataset import MAX_ROWS, Origin

# What each option that names rows made of one, and the words for doing so again.
_CHOICES = {
    "header": ("held the names", "The names are in row {}"),
    "first": ("was the first to use", "Start at row {}"),
    "last": ("was the last to use", "End at row {}"),
    "skip": ("was left out", "Leave out row {}"),
    "keep": ("was used as data", "Use row {}"),
}


class _Checksums:
    """An anchor holds a row's checksum, the sums of those above and below it, and how many rows are the same."""

    def __init__(self, source: Source, options: ImportOptions) -> None:
        sheet = find_layout(source, options).options.sheet if source.sheets and not options.sheet else options.sheet
        sheet = next((each for each in source.sheets if folded(each) == folded(sheet)), [*source.sheets, ""][0])
        rows = source.grid(replace(options, sheet=sheet)).rows()
        self._own = np.fromiter((zlib.crc32("\t".join(row).strip().encode(errors="replace")) for row in rows), np.int64)
        self._above = self._own.cumsum() - self._own
        self._below = self._own.sum() - self._own.cumsum()
        self.height = len(self._own)

    def anchor(self, row: int) -> tuple[int, ...]:
        own = self._own[row - 1]
        return int(own), int(self._above[row - 1]), int(self._below[row - 1]), int((self._own == own).sum())

    def find(self, anchor: tuple[int, ...]) -> int:
        """The row's number now, or 0. Among rows that are the same, all above it or all below must be as they were."""
        own, above, below, copies = anchor
        same = np.flatnonzero(self._own == own)
        if not len(same) == copies == 1:
            same = same[(self._above[same] == above) | (self._below[same] == below)]
        return int(same[0]) + 1 if len(same) == 1 else 0


def anchored(origin: Origin, source: Source) -> tuple[Origin, Ambiguity | None]:
    """With its rows numbered as they are in `source` now. One that cannot be found is dropped, and asked about."""
    options = ImportOptions.parse(origin.options)
    named = {name: getattr(options, name) for name in _CHOICES if getattr(options, name)}
    if not named:
        return replace(origin, anchors={}), None
    checksums, texts = _Checksums(source, options), dict(origin.options)
    anchors: dict[int, tuple[int, ...]] = {}
    lost: list[tuple[str, int]] = []
    for name, rows in named.items():
        found: list[int] = []
        for first, last in stretches(read_rows(str(rows), name, MAX_ROWS)):
            start, end = (
                checksums.find(origin.anchors[row]) if row in origin.anchors else row for row in (first, last)
            )
            if start and end - start == last - first:
                found += range(start, end + 1)
                anchors |= {row: checksums.anchor(row) for row in {start, end} if row <= checksums.height}
            else:
                lost += [(name, row) for row in range(first, last + 1)]
        texts[name] = write_rows(found)
    moved = replace(origin, options={name: text for name, text in texts.items() if text}, anchors=anchors)
    if not lost:
        return moved, None
    name, row = lost[0]
    past, again = _CHOICES[name]
    rows_again = str(row) if name in ROW_OPTIONS else f"{texts[name]},{row}".lstrip(",")
    answers = [
        OfferedReading(name, texts[name], "Forget that choice"),
        OfferedReading(name, rows_again, again.format(row)),
    ]
    more = f" The choices for {len(lost) - 1:,} more rows are lost too." * (len(lost) > 1)
    return moved, Ambiguity(
        f"The table has changed, and row {row:,}, which {past}, cannot be found in it.{more}", answers, row
    )
