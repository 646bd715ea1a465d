"""The import options that turn a row that is used into one that is left out, or the other way."""

from finetti.files.data import ledger as reasons
from finetti.files.data.ledger import read_rows, write_rows
from finetti.files.data.options import LISTS, tidy
from finetti.gui.data_import.reading import ImportProgress


def overruled(reading: ImportProgress, row: int) -> dict[str, str]:
    """Empty where the row has nothing to use."""
    layout, ledger = reading.layout, reading.ledger
    if not (layout and ledger) or row > ledger.height:
        return {}
    options, reason = layout.options, ledger.reason(row)
    if reason in ("", reasons.SKIPPED, *reasons.GUESSES):
        lists = {
            name: set(read_rows(getattr(options, name), name, ledger.height).tolist()) for name in ("skip", "keep")
        }
        target = "keep" if reason else "skip"
        return {name: write_rows(rows | {row} if name == target else rows - {row}) for name, rows in lists.items()}
    if reason == reasons.OUTSIDE:
        return {"first" if row < (options.first or 0) else "last": str(row)}
    if reason == reasons.TITLE or row == layout.header:
        return {"header": "0", "first": str(row)}
    column = layout.find(options.column, "column")
    cell = tidy("".join(reading.rows[row][column.index : column.index + 1]))
    missing = options.listed("missing")
    if reason == reasons.NO_VALUE and cell and (cell in missing or column.kind == "text"):
        lists_now = {
            "missing": [each for each in missing if each != cell],
            "literal": [*options.listed("literal"), cell],
        }
        return {name: LISTS[name].join(cells) for name, cells in lists_now.items()}
    return {}
