"""Starts Qt, for the window or for drawing into a file."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QFontDatabase
from PySide6.QtWidgets import QApplication

from finetti import __version__
from finetti.gui.platform.heap import share_one_heap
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
    share_one_heap()
    made = Application(["finetti", "-platform", "offscreen"] if offscreen else ["finetti"])
    if sys.platform == "win32" and made.platformName() == "offscreen":
        _add_windows_fonts()
    made.setApplicationName("Finetti")
    made.setApplicationVersion(__version__)
    made.setOrganizationName("Finetti")
    made.setDesktopFileName("finetti")
    made.setStyle("Fusion")
    made.setFont(font())
    return made


def _add_windows_fonts() -> None:
    """The offscreen platform does not ask Windows for them, and would draw other scripts as boxes."""
    folder = os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["SYSTEMROOT"], "Fonts")))
    # It passes over collections, which hold Chinese and Japanese.
    for collection in Path(folder).glob("*.ttc"):
        QFontDatabase.addApplicationFont(str(collection))
