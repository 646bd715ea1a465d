"""New, open and save, and the question that guards unsaved work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QStandardPaths, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from finetti.core.wording import quoted
from finetti.document.scene import Lecture
from finetti.files.scene_file import SUFFIX, read_lecture, write_lecture
from finetti.gui.controls.message_box import message_box
from finetti.gui.shell.open_document import OpenDocument
from finetti.gui.tasks import TaskRunner

Then = Callable[[], object]
_MAX_RECENT = 8


class FileCommands(QObject):
    about_to_save = Signal()
    saved = Signal(str)

    def __init__(self, window: QWidget, document: OpenDocument, file_tasks: TaskRunner) -> None:
        super().__init__(window)
        self._window, self._document, self._file_tasks = window, document, file_tasks

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in str(QSettings().value("recent", "")).splitlines()]

    def new(self) -> None:
        self.guard(partial(self._document.load, Lecture()))

    def choose_and_open(self) -> None:
        self._choose_file("Open scenes", QFileDialog.AcceptMode.AcceptOpen, self.open)

    def open(self, path: Path) -> None:
        """The file is read first, so a damaged one asks nothing and changes nothing."""
        path = path.absolute()

        def show(lecture: Lecture) -> None:
            self._remember(path)
            self._document.load(lecture, path)

        def ask(lecture: Lecture) -> None:
            reopened = path == self._document.path
            # Answering "Save" rewrites this very file, so what was just read would be out of date.
            self.guard(partial(show, lecture), after_saving=(lambda: None) if reopened else None)

        self._file_tasks.call(partial(read_lecture, path), ask)

    def open_lesson(self, title: str, path: Path) -> None:
        """As an unsaved copy, so that saving never writes over the lesson."""
        self._file_tasks.call(
            partial(read_lecture, path), lambda lecture: self.guard(partial(self._document.load, lecture, name=title))
        )

    def save(self, then: Then | None = None) -> None:
        if self._document.path:
            self._write(then, self._document.path)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        self._choose_file("Save scenes", QFileDialog.AcceptMode.AcceptSave, partial(self._write, then))

    def guard(self, then: Then, after_saving: Then | None = None) -> None:
        """Go on only once any unsaved work is saved or given up."""
        if not self._document.modified:
            then()
            return
        button = QMessageBox.StandardButton
        box = message_box(self._window, "Unsaved changes", f"Save the changes to {quoted(self._document.title)}?")
        box.setStandardButtons(button.Save | button.Discard | button.Cancel)
        box.setDefaultButton(button.Save)
        box.button(button.Discard).setText("&Don’t save")
        answers: dict[int, Then] = {button.Save: partial(self.save, after_saving or then), button.Discard: then}
        box.finished.connect(lambda answer: answers.get(answer, lambda: None)())
        box.open()

    def _write(self, then: Then | None, path: Path) -> None:
        lecture, edition = self._document.lecture, self._document.edition

        def written(_: None) -> None:
            self._remember(path)
            self.saved.emit(f"Saved {path.name}")
            # Another lecture may have been opened, or this one edited, while the file was being written.
            if edition == self._document.edition:
                self._document.mark_saved(lecture, path)
            if then:
                self.guard(then)

        self.about_to_save.emit()
        self._file_tasks.call(partial(write_lecture, path, lecture), written)

    def _choose_file(self, title: str, mode: QFileDialog.AcceptMode, use: Callable[[Path], None]) -> None:
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        folder = next((path.parent for path in [self._document.path, *self.recent] if path), documents)
        dialog = QFileDialog(self._window, title, str(folder), f"Finetti scenes (*{SUFFIX});;All files (*)")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setAcceptMode(mode)
        if mode == QFileDialog.AcceptMode.AcceptSave:
            dialog.setDefaultSuffix(SUFFIX)
            dialog.selectFile(self._document.title.replace(":", "") + SUFFIX)
        else:
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda name: use(Path(name)))
        dialog.open()

    def _remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path, *self.recent]))[:_MAX_RECENT]
        QSettings().setValue("recent", "\n".join(map(str, paths)))
