"""A scene is everything needed to show one picture again."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from finetti.core.settings import Settings
from finetti.studies.catalogue import CATALOGUE

# The visible part of a plot, as fractions of its axes: left, right, bottom, top.
Zoom = tuple[float, float, float, float]
# New values of settings, by name. None returns a setting to its default.
Changes = Mapping[str, object]
WHOLE: Zoom = (0.0, 1.0, 0.0, 1.0)
CLOSEST_ZOOM = 1 / 200
MAX_SCENES = 1000
LONGEST_TITLE = 300
LONGEST_NOTES = 20_000
LONGEST_ANSWER = 300


@dataclass(frozen=True)
class Seek:
    """Pauses the transport at a step, after any changes."""

    step: int
    changes: Changes = field(default_factory=dict)


# What a gesture in the figure asks for.
Edit = Changes | Seek


@dataclass(frozen=True)
class Scene:
    view: str = "overview"
    # What the user has set, in this view or any other, by name. The rest are at their defaults.
    chosen: Mapping[str, object] = field(default_factory=dict)
    # Where the transport is paused. With None the scene plays from the start, and exports at the end.
    step: int | None = None
    # By the plot's name.
    zoom: Mapping[str, Zoom] = field(default_factory=dict)
    title: str = ""
    notes: str = ""
    # What a student typed under each question of the notes.
    answers: Mapping[str, str] = field(default_factory=dict)
    # Stays the same through edits and moves, so that a scene can be found again in the undo history.
    identity: object = field(default_factory=object, compare=False, repr=False)

    def settings(self) -> Settings:
        """The view's settings, not yet checked against each other. Choices made for other views give way."""
        return self._settings

    @cached_property
    def _settings(self) -> Settings:
        return Settings(CATALOGUE[self.view].study.parameters, self.chosen, validate=())

    def with_choices(self, changes: Mapping[str, object]) -> Self:
        """None returns a setting to its default."""
        return replace(self, chosen={k: v for k, v in {**self.chosen, **changes}.items() if v is not None})

    @property
    def uses_data(self) -> bool:
        return any(parameter.name == "data" for parameter in CATALOGUE[self.view].study.parameters)

    @property
    def heading(self) -> str:
        return self.title or CATALOGUE[self.view].title


@dataclass(frozen=True)
class Lecture:
    """An ordered list of scenes, one of which is on show."""

    scenes: tuple[Scene, ...] = (Scene(),)
    current: int = field(default=0, compare=False)

    @property
    def scene(self) -> Scene:
        return self.scenes[self.current]

    def with_scene(self, scene: Scene) -> "Lecture":
        return replace(self, scenes=(*self.scenes[: self.current], scene, *self.scenes[self.current + 1 :]))

    def with_copy(self) -> "Lecture":
        """The next scene starts from the picture on show."""
        after = self.current + 1
        copy = replace(self.scene, title="", notes="", answers={}, identity=object())
        return Lecture((*self.scenes[:after], copy, *self.scenes[after:]), after)

    def with_answers_of(self, other: "Lecture") -> "Lecture":
        answers = {scene.identity: scene.answers for scene in other.scenes}
        scenes = (replace(scene, answers=answers.get(scene.identity, scene.answers)) for scene in self.scenes)
        return replace(self, scenes=tuple(scenes))

    def without_scene(self) -> "Lecture":
        scenes = self.scenes[: self.current] + self.scenes[self.current + 1 :]
        return Lecture(scenes, min(self.current, len(scenes) - 1))

    def moved(self, index: int, to: int) -> "Lecture":
        scenes = list(self.scenes)
        scenes.insert(to, scenes.pop(index))
        return Lecture(tuple(scenes), to)
