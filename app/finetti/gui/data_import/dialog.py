"""The import dialog. Reading runs in the background, and starts again at every change."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QProgressBar,
    QVBoxLayout,
    QWidget,
)

from finetti.core.errors import BadInput
from finetti.core.wording import number, quoted
from finetti.files.data.options import Options, Question
from finetti.files.data.sources import Source
from finetti.gui.data_import.form import Form
from finetti.gui.data_import.preview import Preview
from finetti.gui.data_import.reading import Reading, Watch, read
from finetti.gui.tasks import TaskRunner
from finetti.studies.data.dataset import DATA

_SIZE = (880, 560)
_POLL_MS = 15
_TYPING_PAUSE_MS = 150
# Longer text would make the field slow, so it is previewed as a file is.
_MAX_EDITABLE = 100_000
_FILES = "Tables (*.csv *.tsv *.tab *.txt *.dat *.xlsx *.xlsm *.xls);;All files (*)"
# The options that an option's change makes stale.
_DEPENDENTS: dict[str, dict[str, Any]] = {
    "sheet": {"column": "", "order": "", "group": "", "success": "", "others": "", "header": None},
    "separator": {"column": "", "header": None},
    "column": {"success": "", "others": ""},
}


def ask_for_path(parent: QWidget) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, "Open data", "", _FILES)
    return Path(name) if name else None


class _Editor(QPlainTextEdit):
    """Hands on a paste that is too long to edit."""

    def __init__(self, dialog: "ImportDialog") -> None:
        super().__init__(tabChangesFocus=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.setAccessibleName("The values")
        self.setPlaceholderText("Type or paste values:\none a line, or a list\nsuch as 0.7, 0.9, 0.4\nor yes no yes")
        self.setFixedWidth(190)
        self._dialog = dialog

    def insertFromMimeData(self, source: Any) -> None:
        if len(text := source.text()) > _MAX_EDITABLE:
            self._dialog.load(text)
        else:
            self.insertPlainText(text)


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, given: Path | str) -> None:
        super().__init__(parent)
        self.resize(*_SIZE)
        self._given: Path | str | Source = given
        self._options = Options()
        self._tasks = TaskRunner(self)
        self._reading: Reading | None = None
        self._watch = Watch()
        # The user pressed the button while the column was still being read.
        self._accept_when_read = False
        self._poller = QTimer(self, interval=_POLL_MS)
        self._pause = QTimer(self, interval=_TYPING_PAUSE_MS, singleShot=True)
        self.editor, self.preview, self.form = _Editor(self), Preview(), Form()
        self.status, self.problem = (QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText) for _ in range(2))
        self.status.setAccessibleName("What was read")
        self.problem.setAccessibleName("Why the data cannot be used yet")
        self.problem.setObjectName("alert")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress of the reading")
        self.progress.setFixedHeight(6)
        self.progress.hide()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.use = buttons.addButton("Use these data", QDialogButtonBox.ButtonRole.AcceptRole)
        self.use.setDefault(True)
        self._lay_out(buttons)
        buttons.accepted.connect(self._use)
        buttons.rejected.connect(self.reject)
        self._poller.timeout.connect(self._show_progress)
        self._pause.timeout.connect(self._start)
        self.form.changed.connect(self._choose)
        self.preview.picked.connect(partial(self._choose, "column"))
        self.load(given)
        self.editor.textChanged.connect(self._typed)

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        middle, column = QHBoxLayout(), QVBoxLayout(self)
        middle.setSpacing(14)
        for part in (self.editor, self.preview, self.form):
            middle.addWidget(part)
        column.setContentsMargins(16, 16, 16, 14)
        column.setSpacing(10)
        column.addLayout(middle, stretch=1)
        for below in (self.status, self.problem, self.progress, buttons):
            column.addWidget(below)

    def load(self, given: Path | str) -> None:
        editable = isinstance(given, str) and len(given) <= _MAX_EDITABLE
        self.setWindowTitle(f"Data from {given.name}" if isinstance(given, Path) else "Type or paste data")
        self.editor.setVisible(editable)
        if editable:
            self.editor.setPlainText(str(given))
            self.editor.moveCursor(QTextCursor.MoveOperation.End)
            self.editor.setFocus()
        self._given, self._options = given, Options()
        self._start()

    @property
    def busy(self) -> bool:
        return self._poller.isActive() or self._pause.isActive()

    def changes(self) -> dict[str, object]:
        assert self._reading
        return {DATA.name: self._reading.dataset}

    def done(self, result: int) -> None:
        self._poller.stop()
        self._pause.stop()
        self._tasks.cancel()
        # Loading a large workbook cannot be interrupted, and the window must not wait for it.
        self._tasks.close(wait=not isinstance(self._given, Path))
        super().done(result)

    def _typed(self) -> None:
        self._given, self._reading = self.editor.toPlainText(), None
        self._tasks.cancel()
        self._poller.stop()
        self.progress.hide()
        self._pause.start()
        self.use.setEnabled(True)

    def _choose(self, name: str, value: Any) -> None:
        options = self._reading.options if self._reading and self._reading.layout else self._options
        freed: dict[str, Any] = {
            role: "" for role in ("order", "group") if name == "column" and getattr(options, role) == value
        }
        self._options = replace(options, **_DEPENDENTS.get(name, {}) | freed | {name: value})
        self._start()

    def _use(self) -> None:
        if self._reading and self._reading.dataset:
            self.accept()
        else:
            self._accept_when_read = True

    def _start(self) -> None:
        self._reading, self._watch = None, Watch()
        self._tasks.cancel()
        if isinstance(self._given, str) and not self._given.strip():
            self._accept_when_read = False
            self.preview.display(None, self._options)
            self.form.display(None, None)
            self._say("", usable=False)
            return
        work = partial(read, self._given, self._options, self._watch)
        self._tasks.start(
            work, self._end, on_partial=self._show, on_error=lambda error: self._end(self._reading, error)
        )
        self._poller.start()
        self._say("Reading…", usable=True)

    def _show_progress(self) -> None:
        if self._reading and self._reading.layout:
            self._watch.previewed.set()
        self.progress.setValue(round(100 * self._watch.done))
        # Opening a workbook reports no progress, so until then the bar just shows life.
        self.progress.setMaximum(100 if self._watch.done else 0)
        self.progress.setVisible(self._reading is None or self._reading.dataset is None)

    def _end(self, reading: Reading | None, error: Exception | None = None) -> None:
        self._poller.stop()
        self.progress.hide()
        self._show(reading, error)

    def _show(self, reading: Reading | None, error: Exception | None = None) -> None:
        self._reading = reading
        question = error if isinstance(error, Question) else None
        if reading:
            self._given = reading.source
        if error or (reading and reading.layout):
            self.preview.display(reading.layout if reading else None, reading.options if reading else self._options)
            self.form.display(reading, question)
        if error:
            self._accept_when_read = False
            self._say("", usable=False, problem=question.question if question else str(error))
            if not isinstance(error, BadInput):
                raise error
            if question and not self.editor.hasFocus():
                self.form.menus[question.option].setFocus()
        elif reading and reading.dataset:
            self._say(_summary(reading), usable=True)
            if self._accept_when_read:
                self.accept()

    def _say(self, status: str, *, usable: bool, problem: str = "") -> None:
        for label, text in ((self.status, status), (self.problem, problem)):
            label.setText(text)
            label.setVisible(bool(text))
        self.use.setEnabled(usable)


def _summary(reading: Reading) -> str:
    dataset = reading.dataset
    assert dataset
    least, most = (number(end, 6) for end in dataset.extent)
    spread = f"They run from {least} to {most}."
    if dataset.labels:
        spread = f"{int(dataset.values.sum()):,} of them count as {quoted(dataset.labels[1])}."
    order = f"Sorted from {dataset.order.text(0)} to {dataset.order.text(-1)}." if dataset.order else ""
    return " ".join(filter(None, [f"{dataset.tally}.", spread, order, dataset.note]))
