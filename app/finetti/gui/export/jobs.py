"""The steps of any export: check the request, get the result, write the file whole or not at all."""

from collections.abc import Generator, Iterator
from pathlib import Path

from finetti.core.errors import BadInput
from finetti.document.hiding import NUMBERS_REFUSED, as_shown, hiding_notice, unhidden
from finetti.document.pin import PinnedPair, paired
from finetti.document.scene import Scene
from finetti.engine.task import Work
from finetti.engine.workers import Workers
from finetti.files.atomic import replacing
from finetti.files.report import report_json
from finetti.files.tables import write_csv
from finetti.gui.export.formats import CSV, JSON, Options, format_of
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.study import Result, Table

# Yields the fraction done. It is cancelled by not being resumed, so nothing may be yielded once its file is in place.
Job = Work[float]
# A study that takes long takes far longer than its file.
_STUDY_SHARE = 0.95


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


def view_job(path: Path, scene: Scene, options: Options, at_hand: Result | None = None) -> Job:
    """One view, in the format that the extension names."""
    chosen = format_of(path)
    if scene.hidden and chosen in (JSON, CSV):
        raise BadInput(NUMBERS_REFUSED)
    if chosen.size and options.size:
        chosen.check(options.size)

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


def _marked_table(result: Result) -> Table:
    table = result.table()
    rows = max(map(len, table.values()), default=0)
    return table | {"partial": [result.progress] * rows} if result.progress < 1 else table
