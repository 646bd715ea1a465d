"""What a reader would set to get the same picture, in the words of the panel."""

from dataclasses import fields

from finetti.core.vocabulary import Vocabulary
from finetti.document.pin import named_differences, stated
from finetti.document.scene import Scene
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.study import Result

# The picture itself shows these, and they change no number.
_WORDING = {"words", "details", *(field.name for field in fields(Vocabulary))}
# Enough for a file's name, its column and its totals.
_LONGEST_VALUE = 90


def settings_line(scene: Scene, result: Result, step: int) -> str:
    entry, settings = CATALOGUE[scene.view], result.settings
    parts = [f"{entry.section} › {entry.title}"]
    if result.steps:
        parts.append(result.words.label(result.step_label(step)))
    for parameter in settings:
        shown = parameter.place != "figure" and settings.shows(parameter) and parameter.name not in _WORDING
        # The data themselves are named next.
        is_implied = parameter.name == "source" and settings[parameter] == "data"
        if shown and parameter.text(settings[parameter]) and not is_implied:
            parts.append(stated(parameter, settings, ": ", _LONGEST_VALUE))
    if scene.pin:
        parts += [f"pinned: {difference}" for difference in named_differences(scene.pin.settings(), settings)[0]]
    return "  ·  ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts)
