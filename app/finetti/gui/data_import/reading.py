"""The import dialog's background work: a preview first, then the whole column."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event

from finetti.engine.workers import Workers
from finetti.files.data import pack
from finetti.files.data.layout import Layout, find_layout
from finetti.files.data.options import Options, Question
from finetti.files.data.reader import read_dataset
from finetti.files.data.sources import Source, Text, open_source
from finetti.studies.data.dataset import TYPED, Dataset

_LONG = 20_000
_LONGEST_WAIT = 0.2


@dataclass(frozen=True)
class Reading:
    """As far as the work has got."""

    source: Source
    # The user's, with the sheet and column that were picked for them.
    options: Options
    layout: Layout | None = None
    dataset: Dataset | None = None


@dataclass
class Watch:
    """What the dialog and the work tell each other between readings."""

    previewed: Event = field(default_factory=Event)
    done: float = 0


def read(given: Path | str | Source, options: Options, watch: Watch, workers: Workers) -> Iterator[Reading]:
    source = open_source(given) if isinstance(given, Path) else Text(TYPED, given) if isinstance(given, str) else given
    yield Reading(source, options)
    try:
        layout = find_layout(source, options)
    except Question as question:
        if question.option != "sheet":
            raise
        layout = find_layout(source, replace(options, sheet=next(iter(question.answers))))
    names = {"", *(column.name for column in layout.columns)}
    column, order, group = (name if name in names else "" for name in (options.column, options.order, options.group))
    column = column or layout.likely_column().name
    options = replace(options, sheet=layout.sheet, column=column, order=order, group=group)
    yield Reading(source, options, layout)
    if source.height(options) > _LONG:
        # Painting the preview calls Python for every cell, and each call would queue behind the reading.
        watch.previewed.wait(_LONGEST_WAIT)

    def progress(done: float) -> None:
        workers.checkpoint()
        watch.done = done

    dataset = read_dataset(source, options, progress, layout)
    yield Reading(source, options, layout, dataset)
    # Cached, so that saving a scene never waits for it.
    pack(dataset)
