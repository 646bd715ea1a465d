"""A request to save a result, which can be checked before the result is computed."""

import dataclasses
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from finetti.core.errors import BadInput
from finetti.document.scene import Scene
from finetti.engine.workers import Workers
from finetti.files.atomic import InputFile, check_writable
from finetti.gui.export.formats import Options, format_of, read_size, read_steps
from finetti.gui.export.frames import check_replaceable, older_frames


class Export:
    def __init__(
        self,
        path: str | os.PathLike[str],
        options: Options,
        *,
        step: int | None,
        size: tuple[int, int] | str | None,
        steps: tuple[int, int] | str | None,
        report: bool,
        slide: bool,
        replace: bool,
    ) -> None:
        self.path, self.step = Path(path).expanduser().absolute(), step
        self.report, self.slide, self.replace = report, slide, replace
        self.is_scene = self.path.suffix.lower() == ".finetti"
        self.options = dataclasses.replace(
            options,
            size=read_size(_typed(size, "x")) if size else None,
            steps=read_steps(_typed(steps, "-")) if steps else None,
        )
        # The frames that are there already, once `check` has found that they may go.
        self.older: tuple[Path, ...] = ()

    def check(self, scene: Scene, sources: Iterable[InputFile]) -> None:
        options = self.options
        if self.step is not None and self.step < 0:
            raise BadInput(f"step must be 0 or more, not {self.step}.")
        if self.report and not (scene.uses_data and self.path.suffix.lower() == ".pdf"):
            raise BadInput("The report (--report) is of a view of your data, and its file's name must end in .pdf.")
        if (self.is_scene or self.report or self.slide) and (options.frames or options.steps):
            raise BadInput("A scene file, a report or a slide has no frames, and no stretch of steps.")
        if not self.is_scene:
            options.check(format_of(self.path))
        if options.frames:
            self.older = older_frames(self.path, sources) if self.replace else ()
            check_replaceable(self.path, self.older)
        else:
            check_writable(self.path, sources)


def write_slides(
    path: Path, scenes: Sequence[Scene], title: str, options: Options, workers: Workers
) -> Iterator[float]:
    # Imported late, so that only the process that draws loads Qt.
    yield 0
    from finetti.gui.export.slides import slides_job

    yield from slides_job(path, scenes, title, options)(workers)


def _typed(pair: tuple[int, int] | str, between: str) -> str:
    return pair if isinstance(pair, str) else between.join(map(str, pair))
