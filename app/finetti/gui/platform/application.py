"""Starts Qt, for the window or for drawing into a file."""

from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from finetti import __version__
from finetti.gui.theme import font


class Application(QApplication):
    # How macOS passes on a double-clicked scene.
    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def application(*, offscreen: bool = False) -> Application:
    """The one application object, ready to draw text."""
    existing = QApplication.instance()
    if isinstance(existing, Application):
        return existing
    made = Application(["finetti", "-platform", "offscreen"] if offscreen else ["finetti"])
    made.setApplicationName("Finetti")
    made.setApplicationVersion(__version__)
    made.setOrganizationName("Finetti")
    made.setDesktopFileName("finetti")
    made.setStyle("Fusion")
    made.setFont(font())
    return made
