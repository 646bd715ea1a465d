"""The steps of a scene's transport at which a presenter's clicks stop."""

import re

from finetti.core.errors import BadInput
from finetti.core.wording import quoted
from finetti.document.scene import LAST_STEP, MAX_STOPS, Scene

_SINGLE_STEPS = 3
_STEPS = re.compile(r"(\d{1,9})(?:[-–](\d{1,9}))?")


def usual_stops(start: int) -> tuple[int, ...]:
    """A few single steps, and then the rest."""
    return (*range(start + 1, min(start + 1 + _SINGLE_STEPS, LAST_STEP)), LAST_STEP)


def stops_of(scene: Scene, steps: int = LAST_STEP) -> list[int]:
    """Those after the scene's own step, in a run of so many. Unless told otherwise, a scene that plays has none."""
    if scene.text_only or (scene.stops is None and scene.step is None):
        return []
    start = scene.step or 0
    within = {min(stop, steps) for stop in (usual_stops(start) if scene.stops is None else scene.stops)}
    return sorted(stop for stop in within if stop > start)


def write_stops(stops: tuple[int, ...]) -> str:
    return ", ".join("end" if stop == LAST_STEP else str(stop) for stop in stops)


def read_stops(text: str) -> tuple[int, ...]:
    stops: set[int] = set()
    for word in text.lower().replace(",", " ").split():
        if word == "end":
            stops.add(LAST_STEP)
        elif (match := _STEPS.fullmatch(word)) and (steps := range(int(match[1]), int(match[2] or match[1]) + 1)):
            stops.update(steps[: MAX_STOPS + 1])
        else:
            raise BadInput(f"{quoted(word)} is not a step. Write, for example: 1-3, 10, end.")
        if len(stops) > MAX_STOPS:
            raise BadInput(f"A scene can have at most {MAX_STOPS:,} stops.")
    return tuple(sorted(stops))
