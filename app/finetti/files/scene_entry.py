"""One scene, as an entry of a scene file. A new key is one line in `_KEYS`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from finetti.core.errors import BadInput
from finetti.core.parameters import Number
from finetti.core.settings import Settings
from finetti.core.wording import quoted
from finetti.document.scene import (
    CLOSEST_ZOOM,
    LAST_STEP,
    LONGEST_ANSWER,
    LONGEST_NOTES,
    LONGEST_TITLE,
    MAX_SLIDERS,
    MAX_STOPS,
    Scene,
    Scratch,
    Zoom,
)
from finetti.document.scopes import SHARED, ScopedChoices, merged, scoped, without
from finetti.files.json_fields import allow_only, field
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.data.dataset import Dataset

Entry = dict[str, Any]
# The file's observations, by key. Writing an entry adds those that it names.
Datasets = dict[str, Dataset]


@dataclass(frozen=True)
class _Key:
    """An optional key, named after the field of `Scene` that it holds. It is left out while it holds nothing."""

    write: Callable[[Scene, Datasets], object]
    read: Callable[[Entry, Datasets], object]


def write_scene(scene: Scene, datasets: Datasets) -> Entry:
    optional = {name: key.write(scene, datasets) for name, key in _KEYS.items()}
    return _write_picture(scene, datasets) | {k: v for k, v in optional.items() if v not in (None, "", {})}


def read_scene(entry: object, datasets: Datasets) -> Scene:
    if not isinstance(entry, dict):
        raise BadInput("the entry must be an object.")
    allow_only(entry, "view", "settings", "other_views", *_KEYS)
    given: Entry = {name: key.read(entry, datasets) for name, key in _KEYS.items() if entry.get(name) is not None}
    return replace(_read_picture(entry, datasets), **given)


def _write_picture(scene: Scene, datasets: Datasets) -> Entry:
    settings = scene.settings()
    # Defaults are written too, so that the picture stays the same if a later release changes one.
    own = {}
    for each in settings:
        value = settings[each]
        as_it_is = isinstance(value, Dataset) or isinstance(each, Number)
        own[each.name] = _write_value(value if as_it_is else each.text(value), datasets)
    others = _write_scoped(without(scene.all_choices, scoped(scene.view, own)), datasets)
    return {"view": scene.view, "settings": own} | ({"other_views": others} if others else {})


def _read_picture(entry: Entry, datasets: Datasets) -> Scene:
    view = _read_view(entry)
    given = {name: _read_value(name, value, datasets) for name, value in field(entry, "settings", dict, {}).items()}
    CATALOGUE[view].check_names(given)
    settings = Settings(CATALOGUE[view].study.parameters, given)
    # Those at their defaults go on following the settings that they depend on.
    chosen = {each.name: given[each.name] for each in settings if each.name in given and not settings.at_default(each)}
    others = without(_read_scoped(entry, "other_views", datasets), scoped(view, given))
    return Scene(view).with_all_choices(merged(others, scoped(view, chosen)))


def _read_view(entry: Entry) -> str:
    view = field(entry, "view", str)
    if view not in CATALOGUE:
        raise BadInput(f"there is no view called {quoted(view)}.")
    return view


def _write_scoped(choices: ScopedChoices, datasets: Datasets) -> Entry:
    return {
        scope: {name: None if value is None else _write_value(value, datasets) for name, value in chosen.items()}
        for scope, chosen in choices.items()
    }


def _read_scoped(entry: Entry, key: str, datasets: Datasets) -> ScopedChoices:
    scopes = field(entry, key, dict, {})
    allow_only(scopes, SHARED, *CATALOGUE)
    return {
        scope: {
            name: None if value is None else _read_value(name, value, datasets)
            for name, value in field(scopes, scope, dict).items()
        }
        for scope in scopes
    }


def _write_value(value: object, datasets: Datasets) -> object:
    if isinstance(value, Dataset):
        datasets[value.key] = value
        return {"data": value.key}
    return value if isinstance(value, int | float) else str(value)


def _read_value(name: str, value: object, datasets: Mapping[str, Dataset]) -> object:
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


def _write_scratch(scene: Scene, datasets: Datasets) -> Entry | None:
    scratch = scene.scratch
    return {"view": scratch.view, "changes": _write_scoped(scratch.changes, datasets)} if scratch else None


def _read_scratch(entry: Entry, datasets: Datasets) -> Scratch | None:
    scratch = field(entry, "scratch", dict)
    allow_only(scratch, "view", "changes")
    view, changes = _read_view(scratch), merged(_read_scoped(scratch, "changes", datasets))
    return Scratch(view, changes) if changes else None


def _write_posed(scene: Scene, datasets: Datasets) -> Entry | None:
    posed = scene.posed
    if posed is None or (posed.view, posed.settings()) == (scene.view, scene.settings()):
        return None
    return _write_picture(posed, datasets)


def _read_posed(entry: Entry, datasets: Datasets) -> Scene:
    posed = field(entry, "posed", dict)
    allow_only(posed, "view", "settings", "other_views")
    return _read_picture(posed, datasets)


def _write_pin(scene: Scene, datasets: Datasets) -> Entry | None:
    return {k: v for k, v in _write_picture(scene.pin, datasets).items() if k != "view"} if scene.pin else None


def _read_pin(entry: Entry, datasets: Datasets) -> Scene:
    pin = field(entry, "pin", dict)
    allow_only(pin, "settings", "other_views")
    return _read_picture(pin | {"view": entry.get("view")}, datasets)


def _flag(name: str) -> _Key:
    def read(entry: Entry, _: Datasets) -> bool:
        if not isinstance(flag := entry[name], bool):
            raise BadInput(f"{name} must be true or false.")
        return flag

    return _Key(lambda scene, _: getattr(scene, name) or None, read)


def _read_sliders(entry: Entry, _: Datasets) -> tuple[str, ...]:
    names = entry["sliders"]
    if not isinstance(names, list) or len(names) > MAX_SLIDERS or not all(isinstance(name, str) for name in names):
        raise BadInput(f"sliders must be a list of at most {MAX_SLIDERS} names of settings.")
    CATALOGUE[_read_view(entry)].check_names(dict.fromkeys(names))
    return tuple(dict.fromkeys(names))


def _write_sliders(scene: Scene, _: Datasets) -> list[str] | None:
    """Those picked in another view mean nothing in this one."""
    known = {parameter.name for parameter in scene.settings()}
    return [name for name in scene.sliders if name in known] or None


def _write_stops(scene: Scene, _: Datasets) -> list[int | str] | None:
    return None if scene.stops is None else ["end" if stop == LAST_STEP else stop for stop in scene.stops]


def _read_stops(entry: Entry, _: Datasets) -> tuple[int, ...]:
    given = entry["stops"]
    stops = [LAST_STEP if stop == "end" else stop for stop in given] if isinstance(given, list) else [None]
    # Saved files can hold up to three stops past the end.
    steps = {stop for stop in stops if type(stop) is int and 0 <= stop <= LAST_STEP + 3}
    if len(steps) < len(stops) or len(stops) > MAX_STOPS:
        raise BadInput(f'stops must be a list of at most {MAX_STOPS:,} different steps, of which one may be "end".')
    return tuple(sorted({min(step, LAST_STEP) for step in steps}))


def _read_private_notes(entry: Entry, _: Datasets) -> str:
    return _text("private_notes", entry["private_notes"], LONGEST_NOTES)


def _read_step(entry: Entry, _: Datasets) -> int:
    step = field(entry, "step", int)
    if not 0 <= step <= LAST_STEP:
        raise BadInput(f"step must be null or from 0 to {LAST_STEP:,}.")
    return step


def _read_notes(entry: Entry, _: Datasets) -> str:
    notes = entry["notes"]
    if isinstance(notes, list) and all(isinstance(line, str) for line in notes):
        notes = "\n".join(notes)
    return _text("notes", notes, LONGEST_NOTES)


def _read_answers(entry: Entry, _: Datasets) -> dict[str, str]:
    answers = field(entry, "answers", dict)
    return {question: _text("an answer", typed, LONGEST_ANSWER) for question, typed in answers.items()}


def _read_zoom(entry: Entry, _: Datasets) -> dict[str, Zoom]:
    return {plot: _zoom(plot, ends) for plot, ends in field(entry, "zoom", dict).items()}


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


_KEYS = {
    "step": _Key(lambda scene, _: scene.step, _read_step),
    "zoom": _Key(lambda scene, _: dict(scene.zoom), _read_zoom),
    "title": _Key(lambda scene, _: scene.title, lambda entry, _: _text("title", entry["title"], LONGEST_TITLE)),
    "notes": _Key(lambda scene, _: scene.notes.split("\n") if "\n" in scene.notes else scene.notes, _read_notes),
    "answers": _Key(lambda scene, _: dict(scene.answers), _read_answers),
    "posed": _Key(_write_posed, _read_posed),
    "pin": _Key(_write_pin, _read_pin),
    "text_only": _flag("text_only"),
    "one_at_a_time": _flag("one_at_a_time"),
    "only_plot": _Key(lambda scene, _: scene.only_plot, lambda entry, _: field(entry, "only_plot", str)),
    "sliders": _Key(_write_sliders, _read_sliders),
    "stops": _Key(_write_stops, _read_stops),
    "private_notes": _Key(lambda scene, _: scene.private_notes, _read_private_notes),
    "scratch": _Key(_write_scratch, _read_scratch),
}
