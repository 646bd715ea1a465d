"""Data as the command and Python programs give them."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from finetti.core.errors import BadInput
from finetti.core.parameters import Choice, Count
from finetti.files.data.memory import Memory, cell_text, is_column
from finetti.files.data.options import FIXED_ANSWERS, IMPORT_OPTIONS, Options
from finetti.files.data.reader import read_dataset
from finetti.files.data.sources import Source, Text, open_source
from finetti.studies.data.dataset import COMPANIONS, DATA, EXAMPLES, MAX_ROWS, TYPED, Dataset, Origin

_HEADER = Count("header", "", default=0, low=0, high=MAX_ROWS, help=IMPORT_OPTIONS["header"])


def attach(chosen: dict[str, object]) -> dict[str, object]:
    """The settings, with `data` or `file`, and the other import options, replaced by the dataset that they name."""
    given = {name: value for name, value in chosen.items() if name in IMPORT_OPTIONS and value is not None}
    rest = {name: value for name, value in chosen.items() if name not in IMPORT_OPTIONS}
    data, file = rest.get(DATA.name), given.pop("file", None)
    if file is not None and data is not None:
        raise BadInput("Set file or data, not both.", "file")
    ready = data is None or isinstance(data, Dataset) or (isinstance(data, str) and data.strip().lower() in EXAMPLES)
    if file is None and ready:
        if given:
            raise BadInput(f"{next(iter(given))} says how to read your own data, so set file too.", "file")
        return rest
    beside = {role: given.pop(role) for role in ("order", "group", *COMPANIONS) if is_column(given.get(role))}
    texts = {name: cell_text(value) for name, value in given.items()}
    source: Source
    path = None
    if file == "-":
        source = Text("standard input", sys.stdin.read())
    elif file is not None or isinstance(data, os.PathLike) or (isinstance(data, str) and os.path.isfile(data)):
        path = Path(str(file or data)).resolve()
        source = open_source(path)
    elif isinstance(data, str):
        source = Text(TYPED, data)
    else:
        source = Memory(data, beside)
        texts = source.implied | texts
    options: dict[str, Any] = dict(texts)
    for name in options.keys() & FIXED_ANSWERS.keys():
        options[name] = Choice(name, "", default="", options=FIXED_ANSWERS[name], help="").parse(options[name])
    if "header" in options:
        options["header"] = _HEADER.parse(options["header"])
    dataset = read_dataset(source, Options(**options))
    return rest | {DATA.name: replace(dataset, origin=Origin(path=path, options=texts, opened_here=True))}
