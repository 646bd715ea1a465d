"""What `finetti.run` returns."""

import dataclasses
import math
import os
import pickle
import tempfile
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from finetti.core.plain_values import plain
from finetti.document.scene import Lecture, Scene
from finetti.engine.workers import Workers
from finetti.files.atomic import InputFile
from finetti.files.report import report_json
from finetti.files.scene_file import data_files
from finetti.gui.export.formats import Options, format_of
from finetti.gui.export.jobs import Job, view_job
from finetti.interface.export import Export, write_slides
from finetti.interface.progress import finish_with_progress
from finetti.studies import study

# Twice the size at which a notebook shows it, to be sharp on any screen.
_NOTEBOOK_SIZE = (1760, 1100)


class Result:
    """One view's numbers, its sentence and its figure. A notebook shows the figure by itself.

    Examples
    --------
    >>> import finetti
    >>> result = finetti.run("urn-tree", red=2, black=3, depth=2)
    >>> result.values["red_then_black"] == result.values["black_then_red"] == 0.2
    True
    """

    def __init__(self, scene: Scene, computed: study.Result, sources: tuple[InputFile, ...] = ()) -> None:
        self._scene, self._computed = scene, computed
        self._sources = (*sources, *data_files([scene]))

    @property
    def view(self) -> str:
        """The view's name.

        >>> import finetti
        >>> finetti.run("drift").view
        'drift'
        """
        return self._scene.view

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting, defaults included.

        >>> import finetti
        >>> finetti.run("drift", prior=0.3).settings["prior"]
        0.3
        """
        return self._computed.settings.to_json()

    @cached_property
    def values(self) -> dict[str, Any]:
        """Named numbers, words and lists. One that is undefined is None.

        >>> import finetti
        >>> finetti.run("convergence", f="normal(0,1)", g="normal(2,1)").values["kl_fg"]
        2.0
        """
        return {name: plain(value) for name, value in self._computed.values().items()}

    @cached_property
    def table(self) -> dict[str, Any]:
        """The plotted numbers, as columns of one length, which `pandas.DataFrame` and `polars.DataFrame` take.

        >>> import finetti
        >>> finetti.run("paths", horizon=3).table["t"].tolist()
        [-1, 0, 1, 2]
        """
        return {name: _column(cells) for name, cells in self._computed.table().items()}

    @property
    def sentence(self) -> str:
        """The answer in words, as it stands under the figure.

        >>> import finetti
        >>> "0.75" in finetti.run("field", f="bernoulli(0.75)", g="bernoulli(0.25)", w=1).sentence
        True
        """
        steps, step = self._computed.steps, self._scene.step
        return self._computed.sentence(steps if step is None else min(step, steps))

    def to_json(self) -> str:
        """What `finetti export` prints.

        >>> import finetti, json
        >>> list(json.loads(finetti.run("ratio").to_json()))
        ['view', 'settings', 'values', 'table']
        """
        return report_json(self.view, self._computed)

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        step: int | None = None,
        size: tuple[int, int] | str | None = None,
        dark: bool = False,
        caption: bool = False,
        show_settings: bool = False,
        plot: str = "",
        steps: tuple[int, int] | str | None = None,
        frames: bool = False,
        every: int = 1,
        replace: bool = False,
        slide: bool = False,
        report: bool = False,
    ) -> None:
        """Write a file, whole or not at all. It never replaces a file that the result was read from.

        Parameters
        ----------
        path
            It ends in .png, .svg, .pdf, .gif, .csv or .json; or in .finetti, for a scene that the window opens.
        step
            The step of the animation to draw. By default, the last.
        size
            The width and height in pixels, of which SVG and PDF have 96 to the inch.
        dark, caption, show_settings
            Draw in the dark theme; put the sentence under the figure; state its settings there.
        plot
            The name of a plot to draw alone. A wrong name is answered with the right ones.
        steps
            The first and last steps of a GIF, or of the frames.
        frames, every, replace
            For walk.pdf write walk-0.pdf, walk-1.pdf, …; one for so many steps; in place of an older set.
        slide
            Write a 16:9 PDF slide, with the scene's title and notes. `finetti.save_slides` writes many.
        report
            For a view of your data, write its one-page PDF report in place of the figure.

        Examples
        --------
        >>> import finetti
        >>> finetti.run("paths").save("paths.svg", step=10, caption=True)
        """
        from finetti.gui.export.drawing_process import apart

        options = Options(
            dark=dark, caption=caption, show_settings=show_settings, plot=plot, frames=frames, every=every
        )
        export = Export(path, options, step=step, size=size, steps=steps, report=report, slide=slide, replace=replace)
        self._save(export, apart)

    def _save(self, export: Export, drawn: Callable[[Job], Job]) -> None:
        export.check(self._scene, self._sources)
        scene = self._scene if export.step is None else dataclasses.replace(self._scene, step=export.step)
        if export.is_scene:
            from finetti.files.scene_file import write_lecture

            write_lecture(export.path, Lecture((scene,)))
            return
        job: Job
        if export.report:
            job = partial(_report, export.path, scene, self._computed)
        elif export.slide:
            # At its date alone, unless it lists stops.
            still = dataclasses.replace(scene, stops=scene.stops or ())
            job = partial(write_slides, export.path, [still], export.path.stem, export.options)
        else:
            job = view_job(export.path, scene, export.options, self._computed, export.older)
        finish_with_progress(drawn(job) if export.slide or format_of(export.path).size else job, float)

    def __repr__(self) -> str:
        return f"<finetti.Result of {self.view}: {self.sentence}>"

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "figure.png"
            self.save(path, size=_NOTEBOOK_SIZE, caption=True)
            return path.read_bytes(), {"width": _NOTEBOOK_SIZE[0] // 2}

    def __reduce__(self) -> tuple[Callable[[bytes], "Result"], tuple[bytes]]:
        import cloudpickle

        # A study's result holds small functions, which `pickle` alone cannot write.
        files = tuple(source for source in self._sources if not isinstance(source, int))
        return _unpickled, (cloudpickle.dumps((self._scene, self._computed, files)),)


def _report(path: Path, scene: Scene, computed: study.Result, workers: Workers) -> Iterator[float]:
    # Imported late, so that only the process that draws loads Qt.
    from finetti.gui.export.report import report_job

    yield 0
    yield from report_job(path, scene, computed)(workers)


def _unpickled(content: bytes) -> Result:
    return Result(*pickle.loads(content))


def _column(cells: Any) -> Any:
    """A copy, so that changing it changes no later result. Numbers make an array, with NaN where undefined."""
    if isinstance(cells, np.ndarray) and cells.dtype.kind != "O":
        return cells.copy()
    cells = [plain(cell) for cell in cells]
    if all(cell is None or type(cell) in (int, float) for cell in cells):
        return np.array([math.nan if cell is None else cell for cell in cells])
    return cells
