"""New, open and save, and the questions that guard unsaved work and other people's."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QStandardPaths, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from finetti.core.wording import quoted
from finetti.document.scene import Lecture
from finetti.files.scene_file import SUFFIX, FileChanged, KnownFile, fingerprint_of, read_lecture
from finetti.gui.controls.message_box import accepting, ask, declining, destroying
from finetti.gui.shell.open_document import OpenDocument, Then
from finetti.gui.shell.typed_fields import TypedFields
from finetti.gui.tasks import TaskRunner

_MAX_RECENT = 8


def date_and_time(timestamp: float) -> str:
    moment = datetime.fromtimestamp(timestamp).astimezone()
    return f"{moment.day} {moment:%B %Y} at {moment:%H:%M}"


class FileCommands(QObject):
    about_to_save = Signal()
    saved = Signal(str)

    def __init__(self, window: QWidget, document: OpenDocument, fields: TypedFields, tasks: TaskRunner) -> None:
        super().__init__(window)
        self._window, self._document, self._fields, self._tasks = window, document, fields, tasks
        self._file: KnownFile | None = None

    @property
    def busy(self) -> bool:
        return self._tasks.busy

    @property
    def file(self) -> KnownFile | None:
        """The document's file, as this window last saw it."""
        path = self._document.path
        if path is None:
            return None
        return self._file if self._file and self._file.path == path else KnownFile(path)

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in str(QSettings().value("recent", "")).splitlines()]

    def new(self) -> None:
        self.guard(partial(self._document.load, Lecture()))

    def choose_and_open(self) -> None:
        dialog = self._file_dialog("Open scenes", self.open)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def open(self, path: Path) -> None:
        """The file is read first, so a damaged one asks nothing and changes nothing."""
        file = KnownFile(path.absolute())

        def ask_and_show(lecture: Lecture) -> None:
            # Answering "Save" may rewrite this very file, so it is then read again.
            self.guard(partial(self.show, file, lecture), after_saving=partial(self.open, path))

        self._tasks.call(file.read, ask_and_show)

    def show(self, file: KnownFile | None, lecture: Lecture, *, saved: bool = True) -> None:
        self._file = file
        if file:
            self._remember(file.path)
        self._document.load(lecture, file.path if file else None, saved=saved)

    def open_lesson(self, title: str, path: Path) -> None:
        """As an unsaved copy, so that saving never writes over the lesson."""

        def show(lecture: Lecture) -> None:
            self.guard(partial(self._document.load, replace(lecture, lesson=True), name=title))

        self._tasks.call(partial(read_lecture, path), show)

    def save(self, then: Then | None = None) -> None:
        if file := self.file:
            self._fields.then(partial(self._write, file, then))
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None, name: str = "") -> None:
        def choose() -> None:
            dialog = self._file_dialog("Save scenes", partial(self._save_to, then))
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            # It would ask about the name as it was typed, which may lack the suffix.
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.selectFile((name or self._document.title).replace(":", "") + SUFFIX)
            dialog.open()

        self._fields.then(choose)

    def has_unsaved_work(self) -> bool:
        return not self._fields.enter() or self._document.modified

    def guard(self, then: Then, after_saving: Then | None = None) -> None:
        """Go on only once any unsaved work is saved or given up."""

        def ask_if_modified() -> None:
            if not self._document.modified:
                then()
                return
            work = "your answers" if self._document.lecture.for_reading else "the changes"
            ask(
                self._window,
                "Unsaved changes",
                f"Save {work} to {quoted(self._document.title)}?",
                accepting("&Save", partial(self.save, after_saving or then)),
                destroying("&Don’t save", then),
                declining(),
            )

        self._fields.then(ask_if_modified)

    def _save_to(self, then: Then | None, chosen: Path) -> None:
        path = chosen if chosen.suffix.lower() == SUFFIX else chosen.with_name(chosen.name.rstrip(".") + SUFFIX)
        own = self.file
        if own and own.path.resolve() == path.resolve():
            self._write(own, then)
        elif not path.exists():
            self._write(KnownFile(path), then)
        else:
            ask(
                self._window,
                "Replace a file",
                f"{quoted(path.name)} already exists. Replace it?",
                accepting("&Choose another name…", partial(self.save_as, then, path.stem)),
                destroying("&Replace", partial(self._write, KnownFile(path), then, replacing_any=True)),
                declining(),
            )

    def _write(self, file: KnownFile, then: Then | None, *, replacing_any: bool = False) -> None:
        lecture, load_count = self._document.lecture, self._document.load_count

        def write() -> None:
            if replacing_any:
                file.fingerprint = fingerprint_of(file.path)
            file.write(lecture)

        def written(_: None) -> None:
            self._remember(file.path)
            self.saved.emit(f"Saved {file.path.name}")
            # Another lecture may have been opened, or this one edited, while the file was being written.
            if load_count == self._document.load_count:
                self._file = file
                self._document.mark_saved(lecture, file.path)
            if then:
                self.guard(then)

        def failed(error: Exception) -> None:
            if not isinstance(error, FileChanged):
                raise error
            if load_count == self._document.load_count:
                self._ask_about_newer(error, then)

        self.about_to_save.emit()
        self._tasks.call(write, written, failed)

    def _ask_about_newer(self, changed: FileChanged, then: Then | None) -> None:
        path = changed.found.path
        again = KnownFile(path)
        ask(
            self._window,
            "The file has changed",
            f"Another window or program changed {quoted(path.name)} on {date_and_time(changed.modified)}. "
            "Nothing has been saved yet.\n\n"
            "A copy keeps both versions. Reloading gives up your unsaved changes, and overwriting gives up the others.",
            accepting("Save a &copy…", partial(self.save_as, then, f"{path.stem} copy")),
            destroying("&Reload", partial(self._tasks.call, again.read, partial(self.show, again))),
            destroying("&Overwrite", partial(self._write, changed.found, then)),
            declining(),
        )

    def _file_dialog(self, title: str, use: Callable[[Path], None]) -> QFileDialog:
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        folder = next((path.parent for path in [self._document.path, *self.recent] if path), documents)
        dialog = QFileDialog(self._window, title, str(folder), f"Finetti scenes (*{SUFFIX});;All files (*)")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda name: use(Path(name)))
        return dialog

    def _remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path, *self.recent]))[:_MAX_RECENT]
        QSettings().setValue("recent", "\n".join(map(str, paths)))
