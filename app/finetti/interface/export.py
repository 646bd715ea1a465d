"""A request to save a result, which can be checked before the result is computed."""

import os
from collections.abc import Iterable
from pathlib import Path

from finetti.core.errors import BadInput
from finetti.document.scene import Scene
from finetti.files.atomic import InputFile, check_writable
from finetti.gui.export.formats import Options, format_of, read_size


class Export:
    def __init__(
        self,
        path: str | os.PathLike[str],
        step: int | None,
        size: tuple[int, int] | str | None,
        *,
        dark: bool,
        caption: bool,
        report: bool,
    ) -> None:
        self.path, self.step, self.report = Path(path).expanduser().absolute(), step, report
        self.is_scene = self.path.suffix.lower() == ".finetti"
        typed_size = size if size is None or isinstance(size, str) else "x".join(map(str, size))
        self.options = Options(size=read_size(typed_size) if typed_size else None, dark=dark, caption=caption)

    def check(self, scene: Scene, sources: Iterable[InputFile]) -> None:
        if self.step is not None and self.step < 0:
            raise BadInput(f"step must be 0 or more, not {self.step}.")
        if self.report and not (scene.uses_data and self.path.suffix.lower() == ".pdf"):
            raise BadInput("The report (--report) is of a view of your data, and its file's name must end in .pdf.")
        if not self.is_scene and (chosen := format_of(self.path)).size and self.options.size:
            chosen.check(self.options.size)
        check_writable(self.path, sources)
