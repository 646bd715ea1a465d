"""The steps of any export: check the request, get the result, write the file whole or not at all."""

from collections.abc import Generator, Iterator, Sequence
from functools import partial
from pathlib import Path

from finetti.core.errors import BadInput
from finetti.document.hiding import NUMBERS_REFUSED, as_shown, hiding_notice, unhidden
from finetti.document.pin import PinnedPair, paired
from finetti.document.scene import Scene
from finetti.engine.task import Work
from finetti.engine.workers import Workers
from finetti.files.atomic import replacing, replacing_set
from finetti.files.report import report_json
from finetti.files.tables import write_csv
from finetti.gui.export.formats import CSV, JSON, Options, format_of
from finetti.gui.export.frames import check_replaceable, frame_path, frame_steps
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.study import Result, Table

# Yields the fraction done. It is cancelled by not being resumed, so nothing may be yielded once its file is in place.
Job = Work[float]
# A study that takes long takes far longer than its file.
_STUDY_SHARE = 0.95
_FRAMES_STUDY_SHARE = 0.2


def final_result(
    scene: Scene, workers: Workers, at_hand: Result | None = None, span: tuple[float, float] = (0, _STUDY_SHARE)
) -> Generator[float, None, Result]:
    """The scene's result, with progress over `span`. One `at_hand` for these settings serves, even a stopped run's."""
    study = CATALOGUE[scene.view].study
    settings = study.settings(scene.chosen, validate=())
    at_hand = unhidden(at_hand)
    at_hand = at_hand.now if isinstance(at_hand, PinnedPair) else at_hand
    if at_hand is not None and at_hand.settings == settings:
        return at_hand
    for result in study.run(settings, workers):
        yield span[0] + (span[1] - span[0]) * result.progress
    return result


def pictured_result(
    scene: Scene, workers: Workers, at_hand: Result | None = None, span: tuple[float, float] = (0, _STUDY_SHARE)
) -> Generator[float, None, Result]:
    """What the scene's figure draws: its result and any pinned one, less what its questions hide."""
    whole = yield from _with_pinned(scene, workers, unhidden(at_hand), span)
    return as_shown(whole, scene.hidden, hiding_notice(scene, scene.hidden))


def _with_pinned(
    scene: Scene, workers: Workers, at_hand: Result | None, span: tuple[float, float]
) -> Generator[float, None, Result]:
    if scene.pin is None:
        return (yield from final_result(scene, workers, at_hand, span))
    middle = sum(span) / 2
    now = yield from final_result(scene, workers, at_hand, (span[0], middle))
    pinned_at_hand = at_hand.pinned if isinstance(at_hand, PinnedPair) else None
    try:
        pinned = yield from final_result(scene.pin, workers, pinned_at_hand, (middle, span[1]))
    except BadInput as error:
        raise BadInput(f"The pinned picture cannot be drawn: {error}") from error
    return paired(pinned, now)


def view_job(
    path: Path, scene: Scene, options: Options, at_hand: Result | None = None, older: Sequence[Path] = ()
) -> Job:
    """One view, in the format that the extension names. `older` are the frames that it has leave to replace."""
    chosen = format_of(path)
    if scene.hidden and chosen in (JSON, CSV):
        raise BadInput(NUMBERS_REFUSED)
    options.check(chosen)
    if options.frames:
        return partial(_write_frames, path, scene, options, at_hand, older)

    def job(workers: Workers) -> Iterator[float]:
        yield 0
        with replacing(path) as file:
            result = yield from (pictured_result if chosen.size else final_result)(scene, workers, at_hand)
            if chosen is JSON:
                file.write(report_json(scene.view, result).encode() + b"\n")
                return
            if chosen is CSV:
                writing = write_csv(_marked_table(result), file)
            else:
                # Imported late, so that numbers export without Qt.
                from finetti.gui.export.writers import write_picture

                writing = write_picture(chosen, scene, result, options, file)
            start = 0 if result is at_hand else _STUDY_SHARE
            for done in writing:
                yield start + (1 - start) * done
            workers.checkpoint()

    return job


def _write_frames(
    path: Path, scene: Scene, options: Options, at_hand: Result | None, older: Sequence[Path], workers: Workers
) -> Iterator[float]:
    from finetti.gui.export.writers import drawn_frames

    start = _FRAMES_STUDY_SHARE if at_hand is None else 0
    result = yield from pictured_result(scene, workers, at_hand, (0, start))
    steps = frame_steps(options, result.steps)
    with replacing_set(frame_path(path, 0), older) as add:
        for number, content in enumerate(drawn_frames(format_of(path), scene, result, options, steps)):
            add(frame_path(path, number), content)
            yield start + (1 - start) * (number + 1) / len(steps)
        check_replaceable(path, older)
        workers.checkpoint()


def _marked_table(result: Result) -> Table:
    table = result.table()
    rows = max(map(len, table.values()), default=0)
    return table | {"partial": [result.progress] * rows} if result.progress < 1 else table
