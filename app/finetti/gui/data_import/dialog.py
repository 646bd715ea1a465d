"""The import dialog. Reading runs in the background, and starts again at every change."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from finetti.core.wording import counted, either, number, quoted
from finetti.engine.task import Task
from finetti.files.data.likely_columns import LIKELY_ROLES, with_picks_kept
from finetti.files.data.options import ROLES, ROW_OPTIONS, Ambiguity, OfferedReading
from finetti.gui.data_import.form import OptionsForm
from finetti.gui.data_import.preview import Preview
from finetti.gui.data_import.reading import MAX_EDITABLE, ImportProgress, read
from finetti.gui.platform.screen_room import resize_within_screen
from finetti.gui.tasks import TaskRunner
from finetti.studies.data.dataset import Dataset, Groups, Origin

_SIZE = (1100, 660)
_SLOW_TO_PACK = 100_000
_TYPING_PAUSE_MS = 150
# A question with more answers is answered in the form.
_MAX_ANSWERS = 4
_MAX_GROUPS_NAMED = 6
_ABOUT_ROWS = (*ROW_OPTIONS, "skip", "keep")
# The options that an option's change makes stale.
_DEPENDENTS = {
    "sheet": (*ROLES, *_ABOUT_ROWS, "success", "others", "per", "hidden"),
    "quotes": ("skip", "keep"),
    "column": ("success", "others", "per", "decimal"),
    "trials": ("exposure", "se", "success"),
    "exposure": ("trials", "se", "success"),
    "se": ("trials", "exposure", "success"),
    "per": ("order", "trials", "exposure", "se"),
}
_ROW_BUTTONS = {"header": "Names are here", "first": "Start here", "last": "End here"}
_HINT = "Type or paste values:\none a line, or a list\nsuch as 0.7, 0.9, 0.4\nor yes no yes\nor HTTH\nor 37 of 120"


class _Editor(QPlainTextEdit):
    """Hands on a paste that is too long to edit."""

    def __init__(self, dialog: "ImportDialog") -> None:
        super().__init__(tabChangesFocus=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.setAccessibleName("The values")
        self.setPlaceholderText(_HINT)
        self.setFixedWidth(210)
        self._dialog = dialog

    def insertFromMimeData(self, source: Any) -> None:
        if len(text := source.text()) > MAX_EDITABLE:
            self._dialog.load(Origin(text=text))
        else:
            self.insertPlainText(text)


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, origin: Origin) -> None:
        super().__init__(parent)
        resize_within_screen(self, *_SIZE)
        self._origin = origin
        self._tasks = TaskRunner(self)
        self._task: Task[ImportProgress] | None = None
        self._reading = ImportProgress()
        self._answers: list[OfferedReading] = []
        # The user pressed the button while the column was still being read.
        self._accept_when_read = False
        self._pause = QTimer(self, interval=_TYPING_PAUSE_MS, singleShot=True)
        self.editor, self.preview = _Editor(self), Preview()
        self.row_buttons = {name: QPushButton(text, autoDefault=False) for name, text in _ROW_BUTTONS.items()}
        self.form = OptionsForm()
        self.status, self.problem = (QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText) for _ in range(2))
        self.status.setAccessibleName("What was read")
        self.problem.setAccessibleName("Why the data cannot be used yet")
        self.problem.setObjectName("alert")
        self.problem.setStyleSheet("font-size: 14px")
        self.answers = [QPushButton() for _ in range(_MAX_ANSWERS)]
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress of the reading")
        self.progress.setFixedHeight(6)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.use = buttons.addButton("Use these data", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out(buttons)
        self.use.setDefault(True)
        buttons.accepted.connect(self._use)
        buttons.rejected.connect(self.reject)
        self._pause.timeout.connect(self._start)
        self.form.changed.connect(self._choose)
        self.preview.changed.connect(self._choose)
        self.preview.painting.connect(self._tasks.hold_while_painting)
        self.preview.selectionModel().selectionChanged.connect(self._offer_row_buttons)
        for name, button in self.row_buttons.items():
            button.clicked.connect(partial(self._choose_row, name))
        for index, button in enumerate(self.answers):
            button.clicked.connect(partial(self._answer, index))
        self.load(origin)
        self.editor.textChanged.connect(self._typed)

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        column, middle, table, under, last = (
            QVBoxLayout(self),
            QHBoxLayout(),
            QVBoxLayout(),
            QHBoxLayout(),
            QHBoxLayout(),
        )
        column.setContentsMargins(16, 16, 16, 14)
        column.setSpacing(10)
        middle.setSpacing(14)
        under.setSpacing(6)
        column.addLayout(middle, stretch=1)
        middle.addWidget(self.editor)
        middle.addLayout(table, stretch=1)
        table.addWidget(self.preview)
        table.addLayout(under)
        hint = QLabel("A tick means that a row is used.", wordWrap=True)
        hint.setObjectName("hint")
        under.addWidget(hint, stretch=1)
        for button in self.row_buttons.values():
            under.addWidget(button)
        middle.addWidget(self.form)
        for below in (self.status, self.problem, self.progress):
            column.addWidget(below)
        column.addLayout(last)
        for button in self.answers:
            last.addWidget(button)
        last.addWidget(buttons, stretch=1)

    def load(self, origin: Origin) -> None:
        editable = not origin.path and len(origin.text) <= MAX_EDITABLE
        self.setWindowTitle(f"Data from {origin.path.name}" if origin.path else "Type or paste data")
        self.editor.setVisible(editable)
        if editable:
            self.editor.setPlainText(origin.text)
            self.editor.moveCursor(QTextCursor.MoveOperation.End)
        (self.editor if editable else self.preview).setFocus()
        self._origin, self._reading = origin, ImportProgress()
        self._start()

    @property
    def busy(self) -> bool:
        return self._tasks.busy or self._pause.isActive()

    @property
    def dataset(self) -> Dataset:
        assert self._reading.dataset
        return self._reading.dataset

    def done(self, result: int) -> None:
        self._pause.stop()
        self._tasks.cancel()
        # Neither loading a large workbook nor packing a long column can be interrupted, and the window must not wait.
        loading = self._reading.source is None and bool(self._origin.path)
        packing = self._reading.dataset is not None and self._reading.dataset.size > _SLOW_TO_PACK
        self._tasks.close(wait=not (loading or packing))
        super().done(result)
        # The file's text is let go before the view starts to need memory.
        self._task, self._reading = None, ImportProgress(dataset=self._reading.dataset)
        self.preview.display(ImportProgress())

    def _typed(self) -> None:
        text = self.editor.toPlainText()
        self._origin, self._reading = replace(self._origin, text=text) if text.strip() else Origin(), ImportProgress()
        self._tasks.cancel()
        self._pause.start()
        self.use.setEnabled(True)

    def _choose(self, changes: Mapping[str, str]) -> None:
        # The rows have been found in this table, and a choice such as the separator may change how they look.
        origin = replace(self._reading.origin, anchors={}) if self._reading.origin else self._origin
        layout, options = self._reading.layout, dict(origin.options)
        if layout and self._origin.path:
            options = {"sheet": layout.options.sheet} | options
        if layout and (self._origin.path or changes.keys() & LIKELY_ROLES):
            options = with_picks_kept(layout, options, changes.get("column", ""))
        for name, value in changes.items():
            taken = [role for role in ROLES if name in ROLES and options.get(role) == value]
            stale = (*_DEPENDENTS.get(name, ()), *taken)
            options = {key: text for key, text in options.items() if key not in stale} | {name: value}
        self._origin = replace(origin, options={name: text for name, text in options.items() if text})
        self._start()

    def _choose_row(self, name: str) -> None:
        self._choose({name: str(self.preview.row)})

    def _answer(self, index: int) -> None:
        self.preview.setFocus()
        self._choose({self._answers[index].option: self._answers[index].value})

    def _offer_row_buttons(self) -> None:
        for button in self.row_buttons.values():
            button.setEnabled(bool(self.preview.row))

    def _use(self) -> None:
        if self._reading.dataset:
            self.accept()
        else:
            self._accept_when_read = True

    def _start(self) -> None:
        self._tasks.cancel()
        self._reading = replace(self._reading, origin=None, dataset=None, problem=None, done=0)
        if not self._origin.path and not self._origin.text.strip():
            self._accept_when_read = False
            self._show(ImportProgress())
            return
        work = partial(read, self._origin, self._reading.source)
        self._task = self._tasks.start(work, self._show, on_partial=self._show)
        self._tasks.hold_while_painting()
        self._say(self._reading, waiting=True)

    def _show(self, reading: ImportProgress) -> None:
        before, self._reading = self._reading, reading
        if reading.dataset and not reading.problem and self._accept_when_read:
            self.accept()
            return
        self._tasks.hold_while_painting()
        # A row that was lost stays anchored until the user answers, since it comes back if the typing is undone.
        if reading.origin and len(reading.origin.anchors) >= len(self._origin.anchors):
            self._origin = reading.origin
        waiting = bool(reading.layout) and not (reading.dataset or reading.problem)
        # A table that is already on show stays until its new reading is ready, so that nothing flickers.
        if not (waiting and before.layout):
            self.preview.display(reading)
            self.form.display(reading, self._origin.options)
        self._say(reading, waiting=waiting)
        if reading.problem:
            self._accept_when_read = False
            if self._answers and not before.problem and not (self.editor.hasFocus() or self.form.typing):
                self.answers[0].setFocus()

    def _say(self, reading: ImportProgress, *, waiting: bool) -> None:
        problem = reading.problem
        question = problem if isinstance(problem, Ambiguity) else None
        status = _summary(reading.dataset) if reading.dataset else "Reading…" * waiting
        for label, text in (
            (self.status, status),
            (self.problem, question.question if question else str(problem or "")),
        ):
            label.setText(text)
            label.setVisible(bool(text))
        self._answers = question.answers if question and len(question.answers) <= _MAX_ANSWERS else []
        for index, button in enumerate(self.answers):
            button.setVisible(index < len(self._answers))
            if index < len(self._answers):
                words = button.fontMetrics().elidedText(self._answers[index].words, Qt.TextElideMode.ElideMiddle, 240)
                button.setText(words.replace("&", "&&"))
                # The one with the focus turns bold.
                button.setMinimumWidth(round(1.08 * button.sizeHint().width()))
        # Opening a workbook reports no progress, so until there is some the bar just shows life.
        self.progress.setMaximum(100 if reading.done else 0)
        self.progress.setValue(round(100 * reading.done))
        self.progress.setVisible(waiting and bool(reading.done or not reading.source) and bool(self._origin.path))
        self.use.setEnabled(waiting or reading.dataset is not None)
        self._offer_row_buttons()


def _summary(dataset: Dataset) -> str:
    least, most = (number(end, 6) for end in dataset.extent)
    spread = f"The {'counts' if dataset.per else 'values'} run from {least} to {most}."
    if dataset.labels and not dataset.count:
        spread = f"{quoted(dataset.labels[1])} is {int(dataset.values.sum()):,} of them."
    elif dataset.labels or dataset.trials:
        spread = ""
    order = ""
    if dataset.order:
        first, last = (dataset.place(end) if dataset.per else dataset.order.text(end) for end in (0, -1))
        order = f"In order from {first} to {last}."
    groups = _groups_text(dataset.groups) if dataset.groups else ""
    return " ".join(filter(None, [f"{dataset.amount}.", spread, groups, order, dataset.note]))


def _groups_text(groups: Groups) -> str:
    """By name, so that a misspelt one shows."""
    amount = counted(len(groups.names), "group")
    if len(groups.names) > _MAX_GROUPS_NAMED:
        return f"{amount}."
    return f"{amount}: {either([quoted(name) for name in groups.names], 'and')}."
