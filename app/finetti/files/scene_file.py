"""The `.finetti` file: versioned JSON that holds an ordered list of scenes. Files come from strangers."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from finetti.core.errors import BadInput
from finetti.core.parameters import Number
from finetti.core.settings import Settings
from finetti.core.wording import quoted
from finetti.document.scene import (
    CLOSEST_ZOOM,
    LONGEST_ANSWER,
    LONGEST_NOTES,
    LONGEST_TITLE,
    MAX_SCENES,
    Lecture,
    Scene,
    Zoom,
)
from finetti.files.atomic import replacing
from finetti.files.data import pack, unpack
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.data.dataset import Dataset

T = TypeVar("T")
SUFFIX = ".finetti"
VERSION = 1
LARGEST_FILE = 1_000_000_000
MAX_ROWS_IN_ALL = 30_000_000
_KINDS = {str: "text", int: "a whole number", list: "a list", dict: "an object"}


def write_lecture(path: Path, lecture: Lecture) -> None:
    datasets: dict[str, Dataset] = {}
    content: dict[str, object] = {
        "format": "finetti",
        "version": VERSION,
        "scenes": [_written(scene, datasets) for scene in lecture.scenes],
    }
    if datasets:
        _check_rows(sum(dataset.size for dataset in datasets.values()))
        content["data"] = {key: pack(dataset) for key, dataset in datasets.items()}
    with replacing(path) as file:
        # In pieces, so that a large file never holds up the window.
        for piece in json.JSONEncoder(indent=2, ensure_ascii=False, allow_nan=False).iterencode(content):
            file.write(piece.encode("utf-8", "backslashreplace"))
        file.write(b"\n")


def _check_rows(rows: int) -> None:
    if rows > MAX_ROWS_IN_ALL:
        raise BadInput(f"the scenes of one file can hold {MAX_ROWS_IN_ALL:,} observations in all, not {rows:,}.")


def _written(scene: Scene, datasets: dict[str, Dataset]) -> dict[str, object]:
    def stored(value: object) -> object:
        if isinstance(value, Dataset):
            datasets[value.key] = value
            return {"data": value.key}
        return value if isinstance(value, int | float) else str(value)

    settings = scene.settings()
    # Defaults are written too, so that the picture stays the same if a later release changes one.
    own = {
        each.name: stored(value if isinstance(value, Dataset) or isinstance(each, Number) else each.text(value))
        for each in settings
        for value in [settings[each]]
    }
    return {
        "title": scene.title,
        "notes": scene.notes.split("\n") if "\n" in scene.notes else scene.notes,
        "view": scene.view,
        "settings": own,
        "step": scene.step,
        "zoom": dict(scene.zoom),
        "other_views": {name: stored(value) for name, value in scene.chosen.items() if name not in own},
        "answers": dict(scene.answers),
    }


def read_lecture(path: Path) -> Lecture:
    """Raises `BadInput`, naming the cause, for any file that cannot be opened whole."""
    try:
        return _lecture(_content(path))
    except BadInput as error:
        raise BadInput(f"Cannot open {quoted(path.name)}: {error}") from None


def _content(path: Path) -> object:
    try:
        if not path.is_file():
            raise BadInput("it is not an ordinary file." if path.exists() else "there is no such file.")
        if path.stat().st_size > LARGEST_FILE:
            raise BadInput(f"it is larger than {LARGEST_FILE // 10**6:,} MB.")
        return json.loads(path.read_bytes())
    except OSError as error:
        raise BadInput(f"{(error.strerror or str(error)).lower()}.") from None
    except json.JSONDecodeError as error:
        if not error.doc.lstrip().startswith("{"):
            raise BadInput("it is not a scene file." if error.doc.strip() else "it is empty.") from None
        raise BadInput(f"it is damaged at line {error.lineno}, column {error.colno} ({error.msg}).") from None
    except UnicodeDecodeError:
        raise BadInput("it is not a scene file, or was not saved as UTF-8.") from None
    except BadInput:
        raise
    except (ValueError, RecursionError):
        raise BadInput("it is damaged.") from None


def _lecture(content: object) -> Lecture:
    if not isinstance(content, dict) or content.get("format") != "finetti":
        raise BadInput("it is not a scene file.")
    version = _field(content, "version", int)
    if version > VERSION:
        raise BadInput(
            f"a newer Finetti saved it (format {version}; this one reads {VERSION}). Update Finetti to open it."
        )
    if version < 1:
        raise BadInput(f"there is no format {version}.")
    _only(content, "format", "version", "scenes", "data")
    entries = _field(content, "scenes", list)
    if not 1 <= len(entries) <= MAX_SCENES:
        raise BadInput(f"it must hold from 1 to {MAX_SCENES:,} scenes, not {len(entries):,}.")
    stored = _field(content, "data", dict, {})
    sizes = [packed.get("size") for packed in stored.values() if isinstance(packed, dict)]
    _check_rows(sum(abs(size) for size in sizes if isinstance(size, int)))
    datasets = {key: unpack(packed) for key, packed in stored.items()}
    scenes = []
    for index, entry in enumerate(entries, start=1):
        try:
            scenes.append(_scene(entry, datasets))
        except BadInput as error:
            raise BadInput(f"in scene {index}, {error}") from None
    return Lecture(tuple(scenes))


def _scene(entry: object, datasets: Mapping[str, Dataset]) -> Scene:
    if not isinstance(entry, dict):
        raise BadInput("the entry must be an object.")
    _only(entry, "title", "notes", "view", "settings", "step", "zoom", "other_views", "answers")
    view = _field(entry, "view", str)
    if view not in CATALOGUE:
        raise BadInput(f"there is no view called {quoted(view)}.")
    own, carried = (
        {name: _setting(name, value, datasets) for name, value in _field(entry, key, dict, {}).items()}
        for key in ("settings", "other_views")
    )
    CATALOGUE[view].check_names(own)
    step = None if entry.get("step") is None else _field(entry, "step", int)
    if step is not None and not 0 <= step < 2**31:
        raise BadInput(f"step must be null or from 0 to {2**31 - 1:,}.")
    notes = entry.get("notes", "")
    if isinstance(notes, list) and all(isinstance(line, str) for line in notes):
        notes = "\n".join(notes)
    return Scene(
        view,
        carried | _choices(view, own),
        step,
        {name: _zoom(name, ends) for name, ends in _field(entry, "zoom", dict, {}).items()},
        _text("title", entry.get("title", ""), LONGEST_TITLE),
        _text("notes", notes, LONGEST_NOTES),
        {key: _text("an answer", text, LONGEST_ANSWER) for key, text in _field(entry, "answers", dict, {}).items()},
    )


def _choices(view: str, given: Mapping[str, object]) -> dict[str, object]:
    """Those that differ from their defaults. The others go on following the settings that they depend on."""
    settings = Settings(CATALOGUE[view].study.parameters, given)
    return {each.name: given[each.name] for each in settings if not settings.at_default(each) and each.name in given}


def _setting(name: str, value: object, datasets: Mapping[str, Dataset]) -> object:
    match value:
        case {"data": str(key)} if key in datasets:
            return datasets[key]
        case {"data": _}:
            raise BadInput(f"the data for {quoted(name)} is missing from the file.")
        case str() | int():
            return value
        case float() if math.isfinite(value):
            return value
    raise BadInput(f"the setting {quoted(name)} must be a number or text.")


def _zoom(name: str, ends: object) -> Zoom:
    match ends:
        case [int() | float() as left, int() | float() as right, int() | float() as bottom, int() | float() as top]:
            if all(
                0 <= low < high <= 1 and high - low > CLOSEST_ZOOM * 0.99
                for low, high in ((left, right), (bottom, top))
            ):
                return float(left), float(right), float(bottom), float(top)
    raise BadInput(f"the zoom of {quoted(name)} must be four fractions: left, right, bottom and top.")


def _text(name: str, value: object, longest: int) -> str:
    if not isinstance(value, str) or len(value) > longest:
        raise BadInput(f"{name} must be text of at most {longest:,} characters.")
    return value.encode("utf-8", "replace").decode()


def _field(entry: Mapping[str, Any], name: str, kind: type[T], default: T | None = None) -> T:
    value = entry.get(name, default)
    if not isinstance(value, kind) or isinstance(value, bool):
        raise BadInput(f"{quoted(name)} must be {_KINDS[kind]}." if name in entry else f"{quoted(name)} is missing.")
    return value


def _only(entry: Mapping[str, Any], *names: str) -> None:
    """A mistyped name would otherwise be dropped, with its content, at the next save."""
    if unknown := entry.keys() - set(names):
        raise BadInput(f"{quoted(min(unknown))} is not one of {', '.join(names)}.")
