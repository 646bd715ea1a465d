"""Each student's own numbers, which follow from the problem set and the student's name alone."""

import hashlib
import json
import math
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from finetti.core.errors import BadInput
from finetti.core.parameters import Number
from finetti.core.settings import Parameter, Settings
from finetti.core.typed_numbers import read_count, read_real, write_real
from finetti.core.wording import either, quoted
from finetti.document.notes import varied_in
from finetti.document.questions import ONLY_WORDS, question_scene
from finetti.document.scene import HandIn, Lecture, Scene
from finetti.studies.catalogue import CATALOGUE

MAX_VALUES = 1000
_MAX_ATTEMPTS = 200
_RANGE = re.compile(r"from (\S+) to (\S+)(?: by (\S+))?")
# A comma inside brackets belongs to a law.
_SEPARATOR = re.compile(r";|, (?![^(]*\))")


def plain_name(student: str) -> str:
    """Case and spacing make no other student."""
    return " ".join(unicodedata.normalize("NFKC", student).casefold().split())


def named(copy: Lecture, student: str) -> Lecture:
    """A student's copy, under this name and with its numbers."""
    assert copy.hand_in
    hand_in = replace(copy.hand_in, student=" ".join(student.split()))
    scenes = tuple(with_own_numbers(scene, hand_in) for scene in copy.scenes)
    return replace(copy.at(copy.current), scenes=scenes, hand_in=hand_in)


def with_own_numbers(scene: Scene, hand_in: HandIn) -> Scene:
    """Values that do not go together are drawn again. A setting varied alike in two scenes gets one value."""
    varied = varied_in(scene.notes)
    if not varied or not plain_name(hand_in.student):
        return scene
    asked = question_scene(scene)
    values = {name: values_of(name, words, asked.settings()) for name, words in varied.items()}
    for attempt in range(_MAX_ATTEMPTS):
        picks = {name: each[_draw(hand_in, name, attempt) % len(each)] for name, each in values.items()}
        if _go_together(asked, picks):
            return replace(scene.with_choices(picks), posed=asked.with_choices(picks))
    raise BadInput(f"The values of {either(list(varied), 'and')} under Vary do not go with the other settings.")


def _draw(hand_in: HandIn, setting: str, attempt: int) -> int:
    """A hash, since no random generator promises the same numbers in every release."""
    seed = json.dumps([hand_in.problem_set, plain_name(hand_in.student), setting, attempt])
    return int.from_bytes(hashlib.sha256(seed.encode()).digest())


def _go_together(asked: Scene, picks: Mapping[str, str]) -> bool:
    before = asked.settings()
    with suppress(BadInput):
        after = CATALOGUE[asked.view].study.settings({**asked.chosen, **picks}, validate=picks)
        free = {*picks, *ONLY_WORDS}
        return all(each.name in free or before[each] == after[each] for each in before if after.shows(each))
    return False


def values_of(name: str, words: str, settings: Settings) -> list[str]:
    """Those that a `Vary:` line allows, as they would be typed."""
    parameter = next((each for each in settings if each.name == name and name != "data"), None)
    if parameter is None:
        raise BadInput(f"Vary names {quoted(name)}, which is not a setting of this view.")
    if words.startswith("among "):
        values = [value.strip() for value in _SEPARATOR.split(words.removeprefix("among "))]
    else:
        values = _stepped(parameter, words, settings)
    for value in values:
        parameter.parse(value)
    return values


def _stepped(parameter: Parameter[Any], words: str, settings: Settings) -> list[str]:
    whole = isinstance(parameter, Number) and parameter.whole(settings)
    read = read_count if whole else read_real
    given = _RANGE.fullmatch(words)
    low, high, step = map(read, given.groups("1" if whole else "")) if given else (None, None, None)
    if low is None or high is None or step is None or not 0 < step <= high - low + step * 1e-9:
        example = "from 2 to 9" if whole else "from 0.2 to 0.8 by 0.05"
        raise BadInput(f"Vary cannot read {quoted(words)}. Write it like “Vary: {parameter.name} {example}”.")
    steps = (high - low) / step + 1e-9
    if steps >= MAX_VALUES:
        raise BadInput(f"Vary can choose among {MAX_VALUES:,} values of {parameter.name} at most.")
    values = (low + index * step for index in range(math.floor(steps) + 1))
    # Rounded, or steps of 0.1 would show as 0.30000000000000004.
    return [str(value) if whole else write_real(round(value, 11 - math.floor(math.log10(step)))) for value in values]
