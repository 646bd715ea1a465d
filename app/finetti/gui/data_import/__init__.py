"""Asks the user for data.

Each function takes the scene's choices and waits for the answer. It returns the settings to change, or None.
"""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from finetti.core.typed_numbers import write_real
from finetti.files.data.layout import column_letters
from finetti.gui.data_import.dialog import ImportDialog, ask_for_path
from finetti.studies.data.dataset import DATA, TYPED, Dataset

Chosen = Mapping[str, object]
_MAX_RETYPED = 2000


def import_file(parent: QWidget, chosen: Chosen, path: Path | None = None) -> Chosen | None:
    """With no path, it first asks for one."""
    path = path or ask_for_path(parent)
    return _ask(parent, chosen, path) if path else None


def import_text(parent: QWidget, chosen: Chosen, text: str = "") -> Chosen | None:
    """Pasted text, or with none a field to type in, which holds any short list that was typed before."""
    return _ask(parent, chosen, text or _typed_before(chosen.get(DATA.name)))


def import_clipboard(parent: QWidget, chosen: Chosen) -> Chosen | None:
    """Copied cells, or a copied file."""
    clipboard = QGuiApplication.clipboard()
    copied = clipboard.mimeData()
    files = [Path(url.toLocalFile()) for url in (copied.urls() if copied else ()) if url.isLocalFile()]
    return _ask(parent, chosen, files[0] if files else clipboard.text())


def _typed_before(data: object) -> str:
    if not isinstance(data, Dataset) or data.source != TYPED or data.order or data.groups or data.size > _MAX_RETYPED:
        return ""
    lines = [data.labels[int(value)] if data.labels else write_real(value) for value in data.values.tolist()]
    return "\n".join([*([] if data.column == column_letters(0) else [data.column]), *lines, ""])


def _ask(parent: QWidget, chosen: Chosen, given: Path | str) -> Chosen | None:
    dialog = ImportDialog(parent, given)
    changes = dialog.changes() if dialog.exec() else None
    dialog.deleteLater()
    return changes
