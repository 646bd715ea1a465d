"""A scene is everything needed to show one picture again."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from finetti.core.settings import Settings
from finetti.document.notes import Hidden, has_question, hidden_by, read_notes
from finetti.document.scopes import ScopedChoices, differences, merged, scoped, seen_from, without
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
LONGEST_ANSWER = 5000
LONGEST_STUDENT = 100
LAST_STEP = 2**31 - 1
MAX_SLIDERS = 4
MAX_STOPS = 1000


@dataclass(frozen=True)
class Seek:
    """Pauses the transport at a step, after any changes."""

    step: int
    changes: Changes = field(default_factory=dict)


@dataclass(frozen=True)
class OpenView:
    """Goes to another view, and makes the changes there."""

    view: str
    changes: Changes = field(default_factory=dict)
    # For changes that would take the place of the user's data. Those then stay in the scene that is left.
    in_new_scene: bool = False


# What a gesture in the figure asks for. A function gets the settings in force, which the picture may lag behind.
Edit = Changes | Seek | OpenView | Callable[[Settings], Changes | Seek]


@dataclass(frozen=True)
class Scratch:
    """What was changed while looking around from a scene, and the view in which that was last done."""

    view: str
    changes: ScopedChoices


@dataclass(frozen=True)
class Scene:
    view: str = "overview"
    # What the user has set, by name: the shared settings and this view's own. The rest are at their defaults.
    chosen: Mapping[str, object] = field(default_factory=dict)
    # Where the transport is paused. With None the scene plays from the start, and exports at the end.
    step: int | None = None
    # By the plot's name.
    zoom: Mapping[str, Zoom] = field(default_factory=dict)
    title: str = ""
    notes: str = ""
    # What a student typed under each question of the notes.
    answers: Mapping[str, str] = field(default_factory=dict)
    # The choices that do not apply in this view.
    other_views: ScopedChoices = field(default_factory=dict)
    scratch: Scratch | None = None
    # The view and settings that the notes' questions were written for. None sets them on this scene's own.
    posed: "Scene | None" = None
    # The choices of an earlier picture of this view, which is shown beside the current one.
    pin: "Scene | None" = None
    # The title and notes take the picture's place.
    text_only: bool = False
    # In projector mode: whether each click brings up one more plot, or one more paragraph of a text-only scene;
    one_at_a_time: bool = False
    # the name of a plot that is shown alone;
    only_plot: str = ""
    # the settings that have a slider there;
    sliders: tuple[str, ...] = ()
    # the steps of the transport at which clicks stop, where None leaves them to `stops_of`;
    stops: tuple[int, ...] | None = None
    # and what only the presenter sees.
    private_notes: str = ""
    # What is still hidden, where the window knows which questions have been answered. It is never saved.
    still_hidden: Hidden | None = field(default=None, compare=False)
    # Stays the same through edits and moves, so that a scene can be found again in the undo history.
    identity: object = field(default_factory=object, compare=False, repr=False)

    def __post_init__(self) -> None:
        posed = (self.posed or Scene(self.view, self.chosen)) if has_question(self.notes) else None
        object.__setattr__(self, "posed", posed)

    def settings(self) -> Settings:
        """The view's settings, not yet checked against each other. A choice that does not suit the view gives way."""
        return self._settings

    @cached_property
    def _settings(self) -> Settings:
        return Settings(CATALOGUE[self.view].study.parameters, self.chosen, validate=())

    @cached_property
    def all_choices(self) -> ScopedChoices:
        return merged(self.other_views, scoped(self.view, self.chosen))

    def values_held(self) -> Iterator[object]:
        """Every value that was chosen, in any view or while looking around."""
        for choices in (self.all_choices, self.scratch.changes if self.scratch else {}):
            for chosen in choices.values():
                yield from chosen.values()
        for held in filter(None, (self.posed, self.pin)):
            yield from held.values_held()

    def with_choices(self, changes: Changes) -> Self:
        """None returns a setting to its default."""
        return replace(self, chosen={k: v for k, v in {**self.chosen, **changes}.items() if v is not None})

    def with_all_choices(self, choices: ScopedChoices) -> Self:
        withdrawn = {scope: {k: v for k, v in chosen.items() if v is None} for scope, chosen in choices.items()}
        chosen = seen_from(self.view, choices)
        elsewhere = without(choices, merged(withdrawn, scoped(self.view, chosen), {self.view: chosen}))
        return replace(self, chosen=chosen, other_views=elsewhere)

    def in_view(self, view: str) -> Self:
        """Shared settings carry over, and the view's own are as they were left."""
        if view == self.view:
            return self
        pin = self.pin and self.pin.in_view(view)
        return replace(self, view=view, step=None, zoom={}, pin=pin).with_all_choices(self.all_choices)

    def with_pin_toggled(self) -> Self:
        return replace(self, pin=None if self.pin else Scene(self.view, self.chosen, other_views=self.other_views))

    @property
    def picture(self) -> "Scene":
        """A new scene that shows the same, with none of this one's words."""
        return Scene(self.view, self.chosen, self.step, self.zoom, other_views=self.other_views, pin=self.pin)

    def with_picture(self, other: "Scene") -> Self:
        choices = replace(self, view=other.view, chosen=other.chosen, other_views=other.other_views, pin=other.pin)
        return replace(choices, step=other.step, zoom=other.zoom)

    @property
    def keeps_its_view(self) -> bool:
        """Whether going to another view looks around, and leaves this scene as it is."""
        return bool(self.title or self.notes or self.private_notes or self.text_only or self.answers or self.scratch)

    @property
    def hidden(self) -> Hidden:
        """What its questions keep out of the picture."""
        return hidden_by(read_notes(self.notes)) if self.still_hidden is None else self.still_hidden

    @property
    def uses_data(self) -> bool:
        return any(parameter.name == "data" for parameter in CATALOGUE[self.view].study.parameters)

    @property
    def heading(self) -> str:
        return self.title or CATALOGUE[self.view].title


@dataclass(frozen=True)
class HandIn:
    """What makes a file a student's copy: the fingerprint of its problem set, and whose it is."""

    problem_set: str
    student: str = ""


@dataclass(frozen=True)
class Lecture:
    """An ordered list of scenes. On show is one of them, or a scratch picture beside it."""

    scenes: tuple[Scene, ...] = (Scene(),)
    current: int = field(default=0, compare=False)
    # Only while looking around. What was changed in it is kept in the scene's `scratch`.
    scratch_picture: Scene | None = None
    lesson: bool = False
    hand_in: HandIn | None = None

    @property
    def for_reading(self) -> bool:
        """Whether it is there to be followed and answered, and not edited."""
        return self.lesson or self.hand_in is not None

    @property
    def scene(self) -> Scene:
        return self.scenes[self.current]

    @property
    def on_show(self) -> Scene:
        return self.scratch_picture or self.scene

    def at(self, index: int) -> "Lecture":
        return replace(self, current=index, scratch_picture=None)

    def with_scene(self, scene: Scene) -> "Lecture":
        return replace(self, scenes=(*self.scenes[: self.current], scene, *self.scenes[self.current + 1 :]))

    def in_view(self, view: str) -> "Lecture":
        scene = self.scene
        if view == self.on_show.view:
            return self
        if view == scene.view:
            return self.at(self.current)
        if not (self.scratch_picture or scene.keeps_its_view):
            return self.with_scene(scene.in_view(view))
        choices = merged(scene.all_choices, scene.scratch.changes if scene.scratch else {})
        return replace(self, scratch_picture=Scene(view).with_all_choices(choices))

    def showing(self, edited: Scene) -> "Lecture":
        """With an edit of what is on show."""
        if self.scratch_picture or (edited.view != self.scene.view and self.scene.keeps_its_view):
            return self._with_scratch_picture(edited)
        if scratch := edited.scratch:
            # The newer choice of a setting is the one that the next look around starts from.
            changes = without(scratch.changes, differences(self.scene.all_choices, edited.all_choices))
            edited = replace(edited, scratch=Scratch(scratch.view, changes) if changes else None)
        return self.with_scene(edited)

    def _with_scratch_picture(self, edited: Scene) -> "Lecture":
        scene = self.scene
        if edited.all_choices != self.on_show.all_choices:
            changes = differences(scene.all_choices, edited.all_choices)
            scene = replace(scene, scratch=Scratch(edited.view, changes) if changes else None)
        return replace(self.with_scene(scene), scratch_picture=edited.picture)

    def at_scratch(self) -> "Lecture":
        return self.in_view(self.scene.scratch.view) if self.scene.scratch else self

    def without_scratch(self) -> "Lecture":
        return self.with_scene(replace(self.scene, scratch=None)).at(self.current)

    def with_scratch_as_scene(self) -> "Lecture":
        """The scene keeps its words, and takes the picture on show."""
        return self.with_scene(self.scene.with_picture(self.on_show)).without_scratch()

    def with_copy(self) -> "Lecture":
        """The next scene starts from the picture on show."""
        scenes = self.without_scratch().scenes if self.scratch_picture else self.scenes
        after = self.current + 1
        return Lecture((*scenes[:after], self.on_show.picture, *scenes[after:]), after)

    def with_scene_for(self, edit: OpenView) -> "Lecture":
        """One more scene, which goes on show. A lecture that is for reading keeps its numbering."""
        scene = self.on_show.picture.in_view(edit.view).with_choices(edit.changes)
        scene = replace(scene, step=LAST_STEP, title=f"Your own data are in scene {self.current + 1}")
        place = len(self.scenes) if self.for_reading else self.current + 1
        return replace(self, scenes=(*self.scenes[:place], scene, *self.scenes[place:])).at(place)

    def with_answers_of(self, other: "Lecture") -> "Lecture":
        answers = {scene.identity: scene.answers for scene in other.scenes}

        def answered(scene: Scene) -> Scene:
            typed = answers.get(scene.identity, scene.answers)
            return scene if typed == scene.answers else replace(scene, answers=typed)

        return replace(self, scenes=tuple(map(answered, self.scenes)))

    def without_scene(self) -> "Lecture":
        scenes = self.scenes[: self.current] + self.scenes[self.current + 1 :]
        return Lecture(scenes, min(self.current, len(scenes) - 1))

    def moved(self, index: int, to: int) -> "Lecture":
        scenes = list(self.scenes)
        scenes.insert(to, scenes.pop(index))
        return Lecture(tuple(scenes), to)
