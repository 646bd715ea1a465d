"""What was changed in the pictures while presenting. It lies over the lecture, which stays as it was prepared."""

from dataclasses import dataclass, field, replace

from finetti.document.scene import Lecture, Scene
from finetti.document.scopes import ScopedChoices, differences, merged


@dataclass
class _Versions:
    """Of one scene, for undo. The first is as prepared."""

    scenes: list[Scene]
    index: int = 0
    gesture: object = None

    @property
    def shown(self) -> Scene:
        return self.scenes[self.index]


@dataclass(frozen=True)
class _Change:
    choices: ScopedChoices = field(default_factory=dict)
    # As the scene was left, if its pin was changed.
    repinned: Scene | None = None


class Improvised:
    def __init__(self) -> None:
        # Both by the scene's identity: this talk's, and what earlier talks left to be kept or dropped.
        self._versions: dict[object, _Versions] = {}
        self._earlier: dict[object, _Change] = {}

    def start_afresh(self) -> None:
        self._earlier, self._versions = self._changes(), {}

    def on_show(self, lecture: Lecture) -> Scene:
        versions = self._versions.get(lecture.scene.identity)
        return versions.shown if versions and versions.index else lecture.on_show

    def edit(self, lecture: Lecture, scene: Scene, gesture: object) -> None:
        """Edits in a row that share a `gesture` are one step of undo."""
        versions = self._of(lecture)
        if scene != versions.shown:
            versions.index += gesture is None or gesture != versions.gesture
            versions.scenes[versions.index :], versions.gesture = [scene], gesture

    def can_undo(self, lecture: Lecture) -> bool:
        return self._of(lecture).index > 0

    def can_redo(self, lecture: Lecture) -> bool:
        versions = self._of(lecture)
        return versions.shown is not versions.scenes[-1]

    def undo(self, lecture: Lecture) -> None:
        self._travel(lecture, -1)

    def redo(self, lecture: Lecture) -> None:
        self._travel(lecture, 1)

    def changed_in(self, lecture: Lecture) -> list[int]:
        """The numbers of the scenes that `kept_in` would change."""
        if not (self._versions or self._earlier):
            return []
        pairs = zip(lecture.scenes, self.kept_in(lecture).scenes, strict=True)
        return [number for number, (old, new) in enumerate(pairs, 1) if old is not new and _look(old) != _look(new)]

    def kept_in(self, lecture: Lecture) -> Lecture:
        """Each scene takes the settings and the pin that were changed, and keeps its view and everything else."""
        changes = self._changes()

        def kept(scene: Scene) -> Scene:
            if change := changes.get(scene.identity):
                scene = scene.with_all_choices(merged(scene.all_choices, change.choices))
                return replace(scene, pin=change.repinned.in_view(scene.view).pin) if change.repinned else scene
            return scene

        return replace(lecture, scenes=tuple(map(kept, lecture.scenes)))

    def _of(self, lecture: Lecture) -> _Versions:
        versions = self._versions.get(lecture.scene.identity)
        if versions is None or len(versions.scenes) == 1:
            versions = self._versions[lecture.scene.identity] = _Versions([lecture.on_show])
        return versions

    def _travel(self, lecture: Lecture, offset: int) -> None:
        versions = self._of(lecture)
        versions.index, versions.gesture = min(max(versions.index + offset, 0), len(versions.scenes) - 1), None

    def _changes(self) -> dict[object, _Change]:
        changes = dict(self._earlier)
        for identity, versions in self._versions.items():
            prepared, shown = versions.scenes[0], versions.shown
            choices, repinned = differences(prepared.all_choices, shown.all_choices), _pin(prepared) != _pin(shown)
            if choices or repinned:
                before = changes.get(identity, _Change())
                changes[identity] = _Change(merged(before.choices, choices), shown if repinned else before.repinned)
        return changes


def _pin(scene: Scene) -> ScopedChoices | None:
    return scene.pin.all_choices if scene.pin else None


def _look(scene: Scene) -> object:
    return scene.all_choices, _pin(scene)
