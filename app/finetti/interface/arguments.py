"""From a view's name and settings, as Python or the command gives them, to a scene."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from finetti.core.errors import BadInput
from finetti.core.wording import either, quoted
from finetti.document.hiding import NUMBERS_REFUSED
from finetti.document.scene import Scene
from finetti.interface.scipy_laws import is_scipy_law, law_text
from finetti.studies.catalogue import CATALOGUE


def scene_for(view: str, settings: Mapping[str, object], file: Path | None = None, number: int | None = None) -> Scene:
    """`settings` override those of the scene file. Any that do not suit the view are refused."""
    if view not in CATALOGUE:
        raise BadInput(f"There is no view called {quoted(str(view))}. The views are {either(list(CATALOGUE), 'and')}.")
    scene = _scene_in(file, number, view)
    options = import_options(view)
    CATALOGUE[view].check_names(settings, also=options)
    changes = {
        name: _as_typed(name, given) for name, given in settings.items() if name != "data" and name not in options
    }
    if options:
        from finetti.files.data import attach

        changes = attach({name: given for name, given in settings.items() if given is not None} | changes)
    if file is None and {"f", "g"} & changes.keys() and "words" in Scene(view).settings().to_json():
        # Laws that are asked for by name are f and g, even if they are those of the opening story.
        changes = {"words": "none", **changes}
    scene = scene.with_choices(changes)
    CATALOGUE[view].study.settings(scene.chosen, validate=changes)
    return scene


def import_options(view: str) -> Mapping[str, str]:
    """What a view of the user's data takes besides its settings, each with its help."""
    if not Scene(view).uses_data:
        return {}
    from finetti.files.data import IMPORT_OPTIONS

    return IMPORT_OPTIONS


def _as_typed(name: str, given: object) -> object:
    if is_scipy_law(given):
        return law_text(name, given)
    if isinstance(given, Iterable) and not isinstance(given, str) and getattr(given, "ndim", None) != 0:
        return ",".join(map(str, given))
    return given if given is None or type(given) in (int, float) else str(given)


def _scene_in(file: Path | None, number: int | None, view: str) -> Scene:
    if file is None:
        if number is not None:
            raise BadInput("number picks a scene from a scene file, but no file was given.")
        return Scene(view)
    from finetti.files.scene_file import read_lecture

    lecture = read_lecture(file)
    scenes = lecture.scenes
    if number is not None and not 1 <= number <= len(scenes):
        raise BadInput(f"number must be from 1 to {len(scenes)}, not {number}.")
    scene = scenes[number - 1] if number else next((each for each in scenes if each.view == view), scenes[0])
    if lecture.hand_in and scene.hidden:
        raise BadInput(NUMBERS_REFUSED)
    # Whoever has the keys may have the numbers.
    return replace(scene, still_hidden="") if scene.view == view else scene.picture.in_view(view)
