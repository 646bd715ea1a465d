"""Starts Qt, for the window or for drawing into a file."""

import sys

from PySide6.QtWidgets import QApplication

from finetti.gui.theme import font


def application() -> QApplication:
    """The one application object, ready to draw text."""
    existing = QApplication.instance()
    made = existing if isinstance(existing, QApplication) else QApplication(sys.argv[:1])
    made.setApplicationName("Finetti")
    made.setOrganizationName("Finetti")
    made.setStyle("Fusion")
    made.setFont(font())
    return made
