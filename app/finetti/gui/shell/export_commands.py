"""The export commands of the window."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from finetti.document.scene import Scene
from finetti.gui.pane.pane import Pane
from finetti.gui.shell.open_document import Document
from finetti.studies.study import Result

if TYPE_CHECKING:
    from finetti.gui.export.exporter import Exporter


class ExportCommands(QObject):
    done = Signal(str)

    def __init__(self, window: QWidget, document: Document, pane: Pane) -> None:
        super().__init__(window)
        self._window, self._document, self._pane = window, document, pane

    @cached_property
    def exporter(self) -> "Exporter":
        """Imported on first use, to keep it out of start-up."""
        from finetti.gui.export.exporter import Exporter

        exporter = Exporter(self._window)
        exporter.done.connect(self.done)
        return exporter

    def export_view(self) -> None:
        self.exporter.export_view(*self._on_show())

    def copy_figure(self) -> None:
        self.exporter.copy_figure(*self._on_show())

    def export_handout(self) -> None:
        self.exporter.export_handout(self._document.lecture.scenes, self._document.title)

    def export_report(self) -> None:
        from finetti.gui.export.evidence_report import report_job
        from finetti.gui.export.formats import PDF

        scene, result = self._on_show()
        self.exporter.save_as("Evidence report", PDF, lambda path: report_job(path, scene, result))

    def _on_show(self) -> tuple[Scene, Result | None]:
        live = self._pane.live
        return replace(self._document.scene, step=self._pane.clock.step), live.result if live.complete else None
