"""The export commands of the window."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from finetti.document.scene import Scene
from finetti.files.atomic import InputFile
from finetti.files.scene_file import data_files
from finetti.gui.export.background import BackgroundExport
from finetti.gui.pane.pane import Pane
from finetti.gui.shell.open_document import OpenDocument
from finetti.studies.study import Result

if TYPE_CHECKING:
    from finetti.gui.export.exporter import Exporter


class ExportCommands(QObject):
    done = Signal(str)

    def __init__(self, window: QWidget, document: OpenDocument, pane: Pane) -> None:
        super().__init__(window)
        self._window, self._document, self._pane = window, document, pane

    @cached_property
    def exporter(self) -> "Exporter":
        """Imported on first use, to keep it out of start-up."""
        from finetti.gui.export.exporter import Exporter

        exporter = Exporter(self._window, self._sources)
        exporter.done.connect(self.done)
        return exporter

    def export_view(self) -> None:
        self.exporter.export_view(*self._on_show())

    def copy_figure(self) -> None:
        self.exporter.copy_figure(*self._on_show())

    def export_handout(self, *, answers: bool = True) -> None:
        self.exporter.export_handout(self._document.lecture.scenes, self._document.title, answers=answers)

    def export_slides(self) -> None:
        self.exporter.export_slides(self._document.lecture.scenes, self._document.title)

    def export_report(self) -> None:
        scene, result = self._on_show()
        self.exporter.export_report(scene, result if self._pane.live.complete else None)

    @property
    def busy(self) -> bool:
        return bool(self._under_way())

    def cancel(self) -> None:
        for export in self._under_way():
            export.reject()

    def _under_way(self) -> list[BackgroundExport]:
        return [export for export in self._window.findChildren(BackgroundExport) if not export.ended]

    def _on_show(self) -> tuple[Scene, Result | None]:
        """The result of a stopped run is what the user sees, and so what is exported."""
        pictured = self._pane.pictured
        at_rest = pictured.current and not pictured.running
        scene = replace(self._document.scene, step=self._pane.clock.step, still_hidden=self._document.hidden)
        return scene, pictured.result if at_rest else None

    def _sources(self) -> list[InputFile]:
        document = self._document
        return [*filter(None, [document.path]), *data_files([*document.lecture.scenes, document.scene])]
