"""Asks the user for data.

Each function takes the scene's choices and waits for the answer. It returns the settings to change, or None.
"""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from finetti.core.typed_numbers import write_real
from finetti.files.data.layout import column_letters
from finetti.gui.data_import.dialog import ImportDialog
from finetti.studies.data.dataset import DATA, TYPED, Dataset, Origin
from finetti.studies.data.new_data import new_data

Chosen = Mapping[str, object]
_MAX_RETYPED = 2000
_FILES = "Tables (*.csv *.tsv *.tab *.txt *.dat *.xlsx *.xlsm *.xlsb *.xls *.ods);;All files (*)"


def import_file(parent: QWidget, chosen: Chosen, path: Path | None = None) -> Chosen | None:
    """With no path, it first asks for one."""
    name = path or QFileDialog.getOpenFileName(parent, "Open data", "", _FILES)[0]
    return _ask(parent, Origin(path=Path(os.path.realpath(name)), opened_here=True)) if name else None


def import_text(parent: QWidget, chosen: Chosen) -> Chosen | None:
    """A field to type in, which holds whatever was typed or pasted before."""
    data = chosen.get(DATA.name)
    if isinstance(data, Dataset) and (text := data.origin.text or _retyped(data)):
        return _ask(parent, replace(data.origin, text=text.rstrip("\n") + _list_end(text)), data)
    return _ask(parent, Origin())


def import_clipboard(parent: QWidget, chosen: Chosen) -> Chosen | None:
    """Copied cells, or a copied file."""
    clipboard = QGuiApplication.clipboard()
    copied = clipboard.mimeData()
    files = [Path(url.toLocalFile()) for url in (copied.urls() if copied else ()) if url.isLocalFile()]
    return import_file(parent, chosen, files[0]) if files else _ask(parent, Origin(text=clipboard.text()))


def import_again(parent: QWidget, data: Dataset) -> Chosen | None:
    """The data's file, with the choices that were made for it."""
    return _ask(parent, replace(data.origin, opened_here=True), data)


def _list_end(text: str) -> str:
    """What comes before the next value: a space in a list on one line, or else a new line."""
    return "\n" if "\n" in text else " " * (not text.endswith(" "))


def _retyped(data: Dataset) -> str:
    """A short column whose text was not kept."""
    if data.source != TYPED or data.order or data.groups or data.companions or data.size > _MAX_RETYPED:
        return ""
    lines = [data.labels[int(value)] if data.labels else write_real(value) for value in data.values.tolist()]
    return "\n".join([*([] if data.column == column_letters(0) else [data.column]), *lines, ""])


def _ask(parent: QWidget, origin: Origin, before: Dataset | None = None) -> Chosen | None:
    dialog = ImportDialog(parent, origin)
    dataset = dialog.dataset if dialog.exec() else None
    dialog.deleteLater()
    if dataset is None:
        return None
    return {DATA.name: dataset} if before and _continues(before, dataset) else new_data(dataset)


def _continues(before: Dataset, after: Dataset) -> bool:
    """Whether these are the same data, corrected or added to, so that the laws stated for them still hold."""
    same_column = (before.column, before.per) == (after.column, after.per)
    return same_column and np.isin(before.values[:_MAX_RETYPED], after.values).mean() >= 0.5
