"""Asks the user for data.

Each function takes the scene's choices and waits for the answer. It returns the settings to change, or None.
"""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from finetti.gui.data_import.dialog import ImportDialog, ask_for_path
from finetti.studies.common import F
from finetti.studies.settings import Settings

Chosen = Mapping[str, object]


def import_file(parent: QWidget, chosen: Chosen, path: Path | None = None) -> Chosen | None:
    """With no path, it first asks for one."""
    path = path or ask_for_path(parent)
    return _ask(parent, chosen, path) if path else None


def import_text(parent: QWidget, chosen: Chosen, text: str = "") -> Chosen | None:
    """Pasted text, or with none an empty field to type in."""
    return _ask(parent, chosen, text)


def import_clipboard(parent: QWidget, chosen: Chosen) -> Chosen | None:
    """Copied cells, or a copied file."""
    clipboard = QGuiApplication.clipboard()
    copied = clipboard.mimeData()
    files = [Path(url.toLocalFile()) for url in (copied.urls() if copied else ()) if url.isLocalFile()]
    return _ask(parent, chosen, files[0] if files else clipboard.text())


def _ask(parent: QWidget, chosen: Chosen, given: Path | str) -> Chosen | None:
    dialog = ImportDialog(parent, Settings([F], chosen, insist=())[F], given)
    changes = dialog.changes() if dialog.exec() else None
    dialog.deleteLater()
    return changes
