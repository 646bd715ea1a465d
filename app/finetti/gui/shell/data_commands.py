"""The ways that data come into the window: menu, drop and paste."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from finetti.document.scene import Changes
from finetti.gui.shell.open_document import OpenDocument


class DataCommands:
    """The dialog is imported on first use, to keep it out of start-up."""

    def __init__(self, window: QWidget, document: OpenDocument) -> None:
        self._window, self._document = window, document

    def open(self, path: Path | None = None) -> None:
        from finetti.gui.data_import import import_file

        self._take(import_file(self._window, self._document.scene.chosen, path))

    def paste(self) -> None:
        from finetti.gui.data_import import import_clipboard

        self._take(import_clipboard(self._window, self._document.scene.chosen))

    def type_values(self) -> None:
        from finetti.gui.data_import import import_text

        self._take(import_text(self._window, self._document.scene.chosen))

    def _take(self, changes: Changes | None) -> None:
        if changes:
            scene = self._document.scene.with_choices(changes)
            view = scene.view if scene.uses_data else "data"
            self._document.edit_scene(replace(scene, view=view, step=None, zoom={}))
