"""The window's commands for setting and marking homework. The open scenes are the master."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from finetti.files.scene_file import SUFFIX
from finetti.gui.controls.message_box import message_box
from finetti.gui.export.background import BackgroundExport
from finetti.gui.shell.file_commands import FileCommands
from finetti.gui.shell.open_document import OpenDocument

_MOST_LISTED = 8


class HomeworkCommands(QObject):
    def __init__(self, window: QWidget, document: OpenDocument, files: FileCommands) -> None:
        super().__init__(window)
        self._window, self._document, self._files = window, document, files

    def has_master(self) -> bool:
        lecture = self._document.lecture
        return not lecture.for_reading and any(scene.posed for scene in lecture.scenes)

    def make_student_copy(self) -> None:
        """The master is saved first, since nothing can be marked without it."""
        if self._document.path is None or self._files.has_unsaved_work():
            self._files.save(self._choose_copy)
        else:
            self._choose_copy()

    def _choose_copy(self) -> None:
        name = f"{self._document.title} for students{SUFFIX}"
        self._choose_file("Save the students’ copy", self._folder / name, "Finetti scenes", self._write_copy)

    def _write_copy(self, path: Path) -> None:
        # Imported on first use, to keep it out of start-up.
        from finetti.files.homework import write_student_copy

        document = self._document
        job = partial(write_student_copy, path, document.lecture.scenes, [*filter(None, [document.path])])
        news = (
            f"Give “{path.name}” to all of your students. It holds no keys.\n\n"
            f"Keep “{document.title}{SUFFIX}” to yourself, and its questions as they are: it marks what comes back."
        )
        BackgroundExport(self._window, "Checking the questions…", job, partial(self._tell, "Students’ copy", news))

    def mark(self) -> None:
        dialog = QFileDialog(self._window, "Choose the folder of returned copies", str(self._folder))
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        _open(dialog, self._choose_gradebook)

    def _choose_gradebook(self, folder: Path) -> None:
        suggested = self._folder / f"{self._document.title} marks.csv"
        self._choose_file("Save the gradebook", suggested, "Spreadsheet", partial(self._mark, folder))

    def _mark(self, folder: Path, to: Path) -> None:
        from finetti.files.homework import Marking

        marking = Marking(self._document.lecture.scenes, folder, to, self._document.path)

        def report() -> None:
            listed, rest = marking.flagged[:_MOST_LISTED], marking.flagged[_MOST_LISTED:]
            more = [f"The gradebook’s flags name {len(rest):,} more."] if rest else []
            self._tell("Marked", "\n\n".join([marking.summary, *listed, *more]))

        BackgroundExport(self._window, "Marking…", marking.run, report)

    @property
    def _folder(self) -> Path:
        return self._document.path.parent if self._document.path else Path.home()

    def _choose_file(self, title: str, suggested: Path, kind: str, use: Callable[[Path], None]) -> None:
        dialog = QFileDialog(self._window, title, str(suggested.parent), f"{kind} (*{suggested.suffix})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suggested.suffix)
        dialog.selectFile(suggested.name)
        _open(dialog, use)

    def _tell(self, title: str, text: str) -> None:
        message_box(self._window, title, text).open()


def _open(dialog: QFileDialog, use: Callable[[Path], None]) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda name: use(Path(name)))
    dialog.open()
