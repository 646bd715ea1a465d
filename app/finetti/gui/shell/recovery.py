"""Keeps a copy of unsaved work, and offers it back after a crash."""

import secrets
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QSettings, QStandardPaths, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from finetti.core.errors import BadInput
from finetti.core.wording import counted, quoted
from finetti.document.scene import Lecture
from finetti.files.scene_file import SUFFIX, read_lecture, write_lecture
from finetti.gui.controls.message_box import message_box
from finetti.gui.shell.file_commands import FileCommands
from finetti.gui.shell.open_document import OpenDocument
from finetti.gui.tasks import TaskRunner

_DELAY_MS = 1000


def recovery_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)) / "recovery"


def _lock_for(copy: Path) -> QLockFile:
    """Held for as long as the window that owns the copy lives. Age alone never makes it stale."""
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock


def _origin_key(copy: Path) -> str:
    return f"recovery/{copy.stem}"


class Recovery(QObject):
    def __init__(
        self, window: QWidget, document: OpenDocument, file_commands: FileCommands, file_tasks: TaskRunner
    ) -> None:
        super().__init__(window)
        self._window, self._document, self._file_commands, self._file_tasks = (
            window,
            document,
            file_commands,
            file_tasks,
        )
        self.copy = recovery_folder() / f"{secrets.token_hex(8)}{SUFFIX}"
        self._lock = _lock_for(self.copy)
        self._kept: Lecture | None = None
        self._delay = QTimer(self, interval=_DELAY_MS, singleShot=True)
        self._delay.timeout.connect(self.keep)
        document.changed.connect(self._note_change)
        file_commands.about_to_save.connect(self.keep)

    def _note_change(self) -> None:
        if not self._delay.isActive():
            self._delay.start()

    def keep(self) -> None:
        lecture = self._document.lecture if self._document.modified else None
        if lecture != self._kept:
            self._kept = lecture
            settings = QSettings()
            settings.setValue(_origin_key(self.copy), str(self._document.path or ""))
            settings.sync()
            self._file_tasks.call(partial(self._write, lecture))

    def _write(self, lecture: Lecture | None) -> None:
        # A full disk is reported when the user saves. Reporting it here would interrupt every edit.
        with suppress(OSError, BadInput):
            if lecture is None:
                self.copy.unlink()
                return
            self.copy.parent.mkdir(parents=True, exist_ok=True)
            if self._lock.isLocked() or self._lock.tryLock(0):
                write_lecture(self.copy, lecture)

    def close(self) -> None:
        """Call once the file_tasks have ended, and the work is saved or given up."""
        self._delay.stop()
        _forget(self.copy, self._lock)

    def offer(self) -> None:
        """The newest copy that no running window owns. Any others wait for the next start."""
        for copy in sorted(recovery_folder().glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
            lock = _lock_for(copy)
            if copy != self.copy and lock.tryLock(0):
                self._file_tasks.call(partial(_read_or_set_aside, copy), partial(self._ask, copy, lock))
                return

    def _ask(self, copy: Path, lock: QLockFile, lecture: Lecture) -> None:
        origin = str(QSettings().value(_origin_key(copy), ""))
        what = (
            f"changes to {quoted(Path(origin).stem)}" if origin else f"work ({counted(len(lecture.scenes), 'scene')})"
        )
        box = message_box(
            self._window, "Restore unsaved work", f"Finetti did not close properly. Restore your unsaved {what}?"
        )
        restore = box.addButton("&Restore", QMessageBox.ButtonRole.AcceptRole)
        discard = box.addButton("&Discard", QMessageBox.ButtonRole.DestructiveRole)
        box.addButton("&Later", QMessageBox.ButtonRole.RejectRole)
        box.setDefaultButton(restore)

        def load() -> None:
            self._document.load(lecture, Path(origin) if origin else None, saved=False)
            self.keep()
            # The old copy goes only once the new one is on disk.
            self._file_tasks.call(self.copy.exists, lambda kept: _forget(copy, lock) if kept else None)

        restore.clicked.connect(lambda: self._file_commands.guard(load))
        discard.clicked.connect(lambda: _forget(copy, lock))
        box.open()


def _read_or_set_aside(copy: Path) -> Lecture:
    try:
        return read_lecture(copy)
    except BadInput as error:
        aside = copy.replace(copy.with_suffix(".unreadable"))
        raise BadInput(f"Unsaved work could not be restored. {error} It is kept as {aside}.") from None


def _forget(copy: Path, lock: QLockFile) -> None:
    with suppress(OSError):
        copy.unlink()
    QSettings().remove(_origin_key(copy))
    lock.unlock()
