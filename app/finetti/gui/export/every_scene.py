"""What the handout and the slides need of each scene."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from finetti.core.errors import BadInput
from finetti.core.wording import quoted
from finetti.document.questions import check_question, difference_from_picture, question_scene
from finetti.document.scene import Scene
from finetti.engine.workers import Workers
from finetti.gui.export.jobs import final_result, pictured_result
from finetti.gui.views.view import view_named
from finetti.studies.study import Result


@dataclass(frozen=True)
class Computed:
    scene: Scene
    pictured: Result
    # What the notes' live values come from, and in words how its settings differ from the picture's.
    for_notes: Result
    difference: str


def check_document(path: Path, scenes: Sequence[Scene], kind: str) -> None:
    if path.suffix.lower() != ".pdf":
        raise BadInput(f"Cannot export to {path}: the name of {kind} must end in .pdf.")
    if not scenes:
        raise BadInput(f"{kind.capitalize()} needs at least one scene. Add a scene first.")


def computed_scene(scenes: Sequence[Scene], index: int, workers: Workers) -> Generator[float, None, Computed]:
    """Its progress is the first half of this scene's share."""
    scene, span = scenes[index], (index / len(scenes), (index + 0.5) / len(scenes))
    try:
        pictured = yield from pictured_result(scene, workers, span=span)
        asked = question_scene(scene)
        check_question(scene, asked)
        at_hand = pictured if asked.view == scene.view else None
        for_notes = yield from final_result(asked, workers, at_hand, span=(span[1], span[1]))
    except BadInput as error:
        raise BadInput(f"Scene {index + 1}, {quoted(scene.heading)}: {error}") from error
    if scene.step is None and not view_named(scene.view).autoplay:
        # As the window shows it. It was not paused, so it gains no stops.
        scene = replace(scene, step=0, stops=scene.stops or ())
    return Computed(scene, pictured, for_notes, difference_from_picture(scene, asked))
