"""What the window's export actions do. None of them blocks."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QObject, QStandardPaths, Qt, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from finetti.document.scene import Scene
from finetti.engine.workers import Workers
from finetti.files.atomic import InputFile, check_writable
from finetti.gui.controls.message_box import ask, declining, destroying
from finetti.gui.export.background import BackgroundExport
from finetti.gui.export.dialog import ExportDialog
from finetti.gui.export.drawing_process import apart
from finetti.gui.export.formats import FORMATS, PDF, PNG, Format, Options
from finetti.gui.export.frames import named_frames, older_frames
from finetti.gui.export.handout import handout_job
from finetti.gui.export.jobs import Job, view_job
from finetti.gui.export.report import check_reportable, report_job, report_name
from finetti.gui.export.slides import slides_job
from finetti.gui.export.slides_dialog import SlidesDialog
from finetti.studies.study import Result

_CLIPBOARD_SIZE = (1920, 1200)


class Exporter(QObject):
    """Remembers the folder, format and options from one export to the next."""

    # A short plain message, once the export is whole.
    done = Signal(str)

    def __init__(self, window: QWidget, sources: Callable[[], list[InputFile]] = list) -> None:
        """`sources` gives the files that the open work was read from."""
        super().__init__(window)
        self._window, self._sources = window, sources
        self._folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
        self._format, self._options = PNG, Options()
        self._slide_options = Options()

    def export_view(self, scene: Scene, result: Result | None) -> None:
        dialog = ExportDialog(self._window, scene, result, self._format, self._options)

        def choose_file() -> None:
            options = dialog.options
            # A plot and steps belong to this picture alone.
            self._format, self._options = dialog.chosen, replace(options, plot="", steps=None, every=1)
            name = f"{scene.heading} {options.plot}"
            if options.frames:
                self._ask_where(name, dialog.chosen, partial(self._save_frames, scene, options, result), frames=True)
            else:
                self.save_as(name, dialog.chosen, lambda path: view_job(path, scene, options, result))

        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(choose_file)
        dialog.open()

    def export_handout(self, scenes: Sequence[Scene], title: str, *, answers: bool = True) -> None:
        scenes = tuple(scenes)
        name = f"{title} {'handout' if answers else 'questions'}"
        self.save_as(name, PDF, lambda path: handout_job(path, scenes, title, answers=answers))

    def export_slides(self, scenes: Sequence[Scene], title: str) -> None:
        scenes = tuple(scenes)
        dialog = SlidesDialog(self._window, len(scenes), self._slide_options)

        def choose_file() -> None:
            self._slide_options = options = dialog.options
            self.save_as(f"{title} slides", PDF, lambda path: slides_job(path, scenes, title, options))

        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(choose_file)
        dialog.open()

    def export_report(self, scene: Scene, result: Result | None) -> None:
        check_reportable(scene)
        self.save_as(report_name(scene), PDF, lambda path: report_job(path, scene, result))

    def copy_figure(self, scene: Scene, result: Result | None) -> None:
        images: list[QImage] = []
        options = replace(self._options, size=_CLIPBOARD_SIZE, frames=False)

        def job(workers: Workers) -> Iterator[float]:
            with TemporaryDirectory() as folder:
                path = Path(folder) / "figure.png"
                yield from apart(view_job(path, scene, options, result))(workers)
                images.append(QImage(str(path)))

        def copy() -> None:
            QGuiApplication.clipboard().setImage(images.pop())
            self.done.emit("Copied the figure.")

        BackgroundExport(self._window, "Copying the figure…", job, copy)

    def save_as(self, name: str, chosen: Format, job_for: Callable[[Path], Job]) -> None:
        """Ask where to save, then run the job for that path in the background."""
        self._ask_where(name, chosen, lambda path: self._start(path, job_for))

    def _ask_where(self, name: str, chosen: Format, then: Callable[[Path], None], *, frames: bool = False) -> None:
        folder = self._folder if self._folder.is_dir() else Path.home()
        stem = re.sub(r"[^\w’.]+", " ", name)[:60].strip(" .") or "Finetti"
        dialog = QFileDialog(self._window, "Export", str(folder), f"{chosen.title} (*{chosen.suffix})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(chosen.suffix)
        if frames:
            # No file has this very name, and LaTeX is happier with no spaces.
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.setWindowTitle("Name the frames: -0, -1, … will be added")
            stem = re.sub(r"\W+", "-", stem)
        dialog.selectFile(stem + chosen.suffix)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda path: then(_with_format(Path(path), chosen)))
        dialog.open()

    def _save_frames(self, scene: Scene, options: Options, result: Result | None, path: Path) -> None:
        self._folder = path.parent
        older = older_frames(path, self._sources())
        job = apart(view_job(path, scene, options, result, older))

        def tell() -> None:
            self.done.emit(f"Exported {named_frames(older_frames(path))}, in {path.parent}.")

        start = partial(BackgroundExport, self._window, f"Writing the frames of {path.name}…", job, tell)
        if older:
            question = f"This folder already has {named_frames(older)}. The new frames would replace all of that."
            ask(self._window, "Replace the older frames?", question, declining(), destroying("&Replace", start))
        else:
            start()

    def _start(self, path: Path, job_for: Callable[[Path], Job]) -> None:
        self._folder = path.parent
        check_writable(path, self._sources())
        job = apart(job_for(path))
        BackgroundExport(self._window, f"Writing {path.name}…", job, lambda: self.done.emit(f"Exported {path}."))


def _with_format(path: Path, chosen: Format) -> Path:
    """The file dialog takes the end of "prior 0.3" for an extension. It has not asked about replacing the full name."""
    full = path.with_name(path.name + chosen.suffix)
    return path if path.suffix.lower() in (known.suffix for known in FORMATS) or full.exists() else full
