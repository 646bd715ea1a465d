"""The import dialog's background work: a preview first, then the whole column, then the fate of each row."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import compress, islice

import numpy as np

from finetti.core.errors import BadInput
from finetti.engine.workers import Workers
from finetti.files.data import pack
from finetti.files.data.anchors import anchored
from finetti.files.data.grid import Source
from finetti.files.data.layout import TableLayout, find_layout
from finetti.files.data.ledger import Ledger
from finetti.files.data.likely_columns import likely_columns
from finetti.files.data.options import ROLES, Ambiguity, ImportOptions
from finetti.files.data.reader import Reader
from finetti.files.data.sources import open_source
from finetti.files.data.text import Text
from finetti.studies.data.dataset import TYPED, Dataset, Origin

# A long table shows this many rows from its start, from its end, and of those that are left out.
_SHOWN_ROWS = 1000
_SHOWN_CELLS = 300_000
_BATCH = 4096
# Longer text would make the field slow, so it is previewed as a file is, and is not kept.
MAX_EDITABLE = 100_000


@dataclass(frozen=True)
class ImportProgress:
    """As far as the work has got."""

    source: Source | None = None
    # With the rows that its options name, numbered as they are in the source now.
    origin: Origin | None = None
    layout: TableLayout | None = None
    # The rows to show, by their number.
    rows: Mapping[int, list[str]] = field(default_factory=dict)
    ledger: Ledger | None = None
    dataset: Dataset | None = None
    problem: BadInput | None = None
    done: float = 0


def read(origin: Origin, source: Source | None, workers: Workers) -> Iterator[ImportProgress]:
    """`source` is the origin's, if it has been opened already."""
    reading, reader = ImportProgress(source), None
    try:
        source = source or (open_source(origin.path) if origin.path else Text(TYPED, origin.text))
        reading = ImportProgress(source)
        workers.checkpoint()
        origin, lost_row = anchored(origin, source)
        reading = ImportProgress(source, origin)
        layout = _layout(source, ImportOptions.parse(origin.options))
        first_rows = dict(enumerate(islice(layout.grid.rows(), _most_rows(layout)), 1))
        yield (reading := ImportProgress(source, origin, layout, first_rows))
        if lost_row:
            raise lost_row
        reader = Reader(source, layout, workers.checkpoint)
        for done in reader.scan():
            workers.checkpoint()
            if workers.due():
                yield replace(reading, done=done)
        # What was picked for a file holds when it is read again. Text may be retyped into anything.
        options = layout.options.texts() if origin.path else origin.options
        kept = replace(origin, options=options) if len(origin.text) <= MAX_EDITABLE else Origin()
        dataset = replace(reader.read(), origin=kept).surveyed()
        yield (reading := replace(reading, ledger=reader.ledger, dataset=dataset))
        # Cached, so that saving a scene never waits for it.
        pack(dataset)
    except BadInput as problem:
        yield (reading := replace(reading, ledger=reader.ledger if reader else None, problem=problem))
    with suppress(BadInput):
        yield replace(reading, rows=_telling_rows(reading, ImportOptions.parse(origin.options), workers))


def _layout(source: Source, options: ImportOptions) -> TableLayout:
    """The user sees which sheet and column are picked, so they are not asked for."""
    try:
        layout = find_layout(source, options)
    except Ambiguity as question:
        if question.setting != "sheet":
            raise
        layout = find_layout(source, replace(options, sheet=question.answers[0].value))
    names = {column.name for column in layout.columns}
    texts = {name: text for name, text in layout.options.texts().items() if name not in ROLES or text in names}
    return replace(layout, options=ImportOptions.parse(texts | likely_columns(layout, texts)))


def _most_rows(layout: TableLayout | None) -> int:
    return min(_SHOWN_ROWS, _SHOWN_CELLS // layout.width) if layout else _SHOWN_ROWS


def _telling_rows(reading: ImportProgress, options: ImportOptions, workers: Workers) -> Mapping[int, list[str]]:
    """Both ends of the table, and the rows that are left out or asked about."""
    source, layout, ledger, most = reading.source, reading.layout, reading.ledger, _most_rows(reading.layout)
    if source is None:
        return {}
    if not (layout and ledger and ledger.height):
        # The table cannot be cut up yet, so its lines are shown as they are.
        plain = replace(options, separator="none", quotes="plain", sheet=options.sheet or [*source.sheets, ""][0])
        return reading.rows or dict(enumerate(islice(source.grid(plain).rows(), most), 1))
    wanted = np.zeros(ledger.height + 1, bool)
    asked = reading.problem.row if isinstance(reading.problem, Ambiguity) else 0
    wanted[np.flatnonzero(~ledger.used)[:most]] = True
    wanted[: most + 1] = wanted[-most:] = wanted[max(asked - 2, 0) : asked + 3] = True
    rows, shown = enumerate(layout.grid.rows(), 1), dict[int, list[str]]()
    for start in range(1, len(wanted), _BATCH):
        workers.checkpoint()
        shown.update(compress(list(islice(rows, _BATCH)), wanted[start : start + _BATCH].tolist()))
    return shown
