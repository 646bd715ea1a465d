"""What a scene's questions ask about. A key follows the settings that the wording states, and no others."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from finetti.core.errors import BadInput
from finetti.core.parameters import Choice
from finetti.core.settings import Parameter, Settings
from finetti.core.wording import either
from finetti.document.notes import is_withheld, live_names, read_notes
from finetti.document.scene import Scene
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.stories import STORY_PARAMETERS, vocabulary

# They change what things are called, and never an answer.
ONLY_WORDS = {parameter.name for parameter in STORY_PARAMETERS}


def stated_names(notes: str) -> set[str]:
    """A hint, a derivation, a reply or a Try is no part of a question's wording."""
    return live_names(replace(block, replies=()) for block in read_notes(notes) if block.kind in ("text", "question"))


def _followed_names(notes: str) -> set[str]:
    """Homework is marked against the numbers that it was set with, so its wording follows nothing."""
    return set() if is_withheld(notes) else stated_names(notes)


def question_scene(scene: Scene) -> Scene:
    """The picture that the questions were set on, with the stated settings as they are now."""
    posed = scene.posed
    if posed is None:
        return scene
    stated = _followed_names(scene.notes) if scene.view == posed.view else set()
    # Even defaults are spelled out, since a default may follow a stated setting.
    choices = {
        parameter.name: _choice(parameter, (scene if parameter.name in stated else posed).settings())
        for parameter in posed.settings()
    }
    return Scene(posed.view).with_choices(choices)


def check_question(scene: Scene, asked: Scene) -> None:
    """Refuse stated numbers that go against the rest of the question. `asked` is the `question_scene`."""
    settings, stated = asked.settings(), stated_names(scene.notes)
    if check := CATALOGUE[asked.view].study.check:
        check(settings)
    if scene.posed:
        kept = scene.posed.settings()
        unmet = [each for each in _differing(kept, settings) if each.name not in stated and kept.shows(each)]
        if unmet:
            raise BadInput(f"These numbers do not fit the question, which keeps {_described(unmet, kept)}.")


def difference_from_picture(scene: Scene, asked: Scene) -> str:
    """In words, or empty where the picture is the question's own."""
    if asked.view != scene.view:
        entry = CATALOGUE[asked.view]
        return f"The question is about another view: {entry.section} › {entry.title}."
    settings = asked.settings()
    differing = _differing(settings, scene.settings())
    if not differing:
        return ""
    shown = [parameter for parameter in differing if settings.shows(parameter)]
    return f"The picture has changed, but the question keeps {_described(shown or differing, settings)}."


def with_question_picture(scene: Scene) -> Scene:
    """The scene, with its picture put back to what its questions ask about."""
    asked = question_scene(scene)
    scene, settings = scene.in_view(asked.view), asked.settings()
    # In order, since a default may follow the settings before it.
    for parameter in settings:
        if scene.settings()[parameter] != settings[parameter]:
            scene = scene.with_choices({parameter.name: _choice(parameter, settings)})
    return scene


def _choice(parameter: Parameter[Any], settings: Settings) -> object:
    """Data have no text that reads back, and None would ask for the default."""
    value = settings[parameter]
    if parameter.name == "data":
        return value
    return parameter.text(value) if value is None else parameter.to_json(value)


def _differing(first: Settings, second: Settings) -> list[Parameter[Any]]:
    return [parameter for parameter in first if first[parameter] != second[parameter]]


def _described(parameters: Iterable[Parameter[Any]], settings: Settings) -> str:
    parts, retold = [], vocabulary(settings).label
    for parameter in parameters:
        value = settings[parameter]
        words = retold(parameter.options[value]) if isinstance(parameter, Choice) else parameter.text(value)
        label = retold(parameter.label or parameter.group)
        parts.append(f"“{label}: {words}”")
    return either(parts, "and")
