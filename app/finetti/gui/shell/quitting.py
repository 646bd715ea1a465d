"""The questions that come before quitting or logging off."""

from functools import partial

from PySide6.QtCore import QEventLoop, QObject, Signal
from PySide6.QtGui import QSessionManager
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from finetti.gui.controls.message_box import ask, declining, destroying
from finetti.gui.shell.export_commands import ExportCommands
from finetti.gui.shell.file_commands import FileCommands
from finetti.gui.shell.recovery import Recovery


class Quitting(QObject):
    # Everything is saved or given up.
    agreed = Signal()

    def __init__(self, window: QWidget, files: FileCommands, exports: ExportCommands, recovery: Recovery) -> None:
        super().__init__(window)
        self._window, self._files, self._exports, self._recovery = window, files, exports, recovery
        self._export_question: QMessageBox | None = None
        exports.done.connect(self._go_on_once_exported)

    def would_lose_work(self) -> bool:
        return self._files.has_unsaved_work() or self._exports.busy

    def ask(self) -> None:
        ask_about_changes = partial(self._files.guard, self.agreed.emit)
        if not self._exports.busy:
            ask_about_changes()
            return
        box = ask(
            self._window,
            "An export is under way",
            "An export has not finished. If you quit now, its file is not written.",
            declining("&Keep exporting"),
            destroying("&Quit anyway", ask_about_changes),
        )
        self._export_question = box
        box.finished.connect(self._forget_question)

    def _forget_question(self) -> None:
        self._export_question = None

    def _go_on_once_exported(self) -> None:
        if self._export_question and not self._exports.busy:
            self._export_question.reject()
            self.ask()

    def log_off(self, session: QSessionManager) -> None:
        """The system takes the return of this call as the answer."""
        if not (self._window.isVisible() and self.would_lose_work()):
            return
        # The system may end the program without waiting.
        self._recovery.keep()
        self._wait_for_answers()
        if session.allowsInteraction():
            self.ask()
            self._wait_for_answers()
            if self._window.isVisible():
                session.cancel()
            else:
                session.release()

    def _wait_for_answers(self) -> None:
        while self._files.busy or (self._window.isVisible() and QApplication.activeModalWidget()):
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
