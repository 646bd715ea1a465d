"""Data as the command and Python programs give them."""

import os
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from finetti.core.errors import BadInput
from finetti.core.wording import either
from finetti.files.data.anchors import anchored
from finetti.files.data.grid import Source, cell_text
from finetti.files.data.memory import Memory, is_column
from finetti.files.data.options import IMPORT_OPTIONS, LISTS, ROLES, ImportOptions
from finetti.files.data.reader import read_dataset
from finetti.files.data.sources import MAX_BYTES, check_bytes, open_source, source_of
from finetti.files.data.text import Text
from finetti.studies.data.dataset import DATA, TYPED, Dataset, Origin
from finetti.studies.data.examples import EXAMPLES

# One word, or a name with a folder or an extension, is no list of values.
_WORD = re.compile(r"(?![HT]+$|[ht]+$)[^\W\d][\w-]*")
_FILE_NAME = re.compile(r"[^\n]*\.[a-zA-Z]{2,7}|[~.]*[/\\].*")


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
    beside = {role: given.pop(role) for role in ROLES[1:] if is_column(given.get(role))}
    options = ImportOptions.parse({name: _option_text(name, value) for name, value in given.items()})
    source, path = _source(file, data, beside)
    origin = Origin(path=path, options=options.texts(), opened_here=True)
    dataset = read_dataset(source, options)
    return rest | {DATA.name: replace(dataset, origin=anchored(origin, source)[0] if path else origin)}


def read_again(origin: Origin, *, growing: bool) -> Dataset:
    assert origin.path
    source = open_source(origin.path, growing=growing)
    origin, question = anchored(replace(origin, opened_here=True), source)
    if question:
        raise question
    return replace(read_dataset(source, ImportOptions.parse(origin.options)), origin=origin)


def _option_text(name: str, value: Any) -> str:
    if name in LISTS and is_column(value):
        return LISTS[name].join(map(cell_text, value))
    return cell_text(value)


def _source(file: object, data: object, beside: dict[str, object]) -> tuple[Source, Path | None]:
    if file is None and not isinstance(data, str | os.PathLike):
        return Memory(data, beside), None
    for role in beside:
        raise BadInput(f"With a file or text, {role} must be the name of a column.", role)
    if file == "-":
        name, content = "standard input", sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""
        check_bytes(name, len(content))
        return source_of(name, content), None
    if file is None and isinstance(data, str) and not os.path.isfile(data):
        if _WORD.fullmatch(data.strip()):
            raise DATA.refusal(f"a file, typed values or a bundled example ({either(list(EXAMPLES))})", data)
        if not _FILE_NAME.fullmatch(data.strip()):
            return Text(TYPED, data), None
    path = Path(os.path.realpath(os.path.expanduser(str(data if file is None else file))))
    return open_source(path), path
