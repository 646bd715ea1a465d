"""The command's import options."""

from pathlib import Path
from typing import Any

from finetti.core.errors import BadInput
from finetti.core.parameters import Choice, Count
from finetti.files.data.options import FIXED_ANSWERS, IMPORT_OPTIONS, Options
from finetti.files.data.reader import read_dataset
from finetti.files.data.sources import open_source
from finetti.studies.data.dataset import DATA, MAX_ROWS

_HEADER = Count("header", "", default=0, low=0, high=MAX_ROWS, help=IMPORT_OPTIONS["header"])


def attach(chosen: dict[str, object]) -> dict[str, object]:
    """The settings, with `file` and the other import options replaced by the `data` that they name."""
    given: dict[str, Any] = {name: str(value) for name, value in chosen.items() if name in IMPORT_OPTIONS}
    if not given:
        return chosen
    if "file" not in given:
        raise BadInput(f"{next(iter(given))} says how to read a file, so set file too.", "file")
    if DATA.name in chosen:
        raise BadInput("Set file for your own data or data for a bundled example, not both.", "file")
    for name in given.keys() & FIXED_ANSWERS.keys():
        given[name] = Choice(name, "", default="", options=FIXED_ANSWERS[name], help="").parse(given[name])
    if "header" in given:
        given["header"] = _HEADER.parse(given["header"])
    dataset = read_dataset(open_source(Path(given.pop("file"))), Options(**given))
    return {name: value for name, value in chosen.items() if name not in IMPORT_OPTIONS} | {DATA.name: dataset}
