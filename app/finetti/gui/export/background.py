"""Runs an export while the window stays live."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QLabel, QProgressBar, QVBoxLayout, QWidget

from finetti.core.time_left import TimeLeft
from finetti.gui.export.jobs import Job
from finetti.gui.tasks import TaskRunner

# A quick export is over before its progress would show.
_QUIET_MS = 1000


class BackgroundExport(QDialog):
    """Starts the job at once. It lives until the job ends, is cancelled or loses its window."""

    def __init__(self, parent: QWidget, label: str, job: Job, on_done: Callable[[], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Exporting")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setMinimumWidth(360)
        self.ended = False
        self._on_done, self._time_left = on_done, TimeLeft()
        self.remark = QLabel()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress of the export")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (
            QLabel(label, textFormat=Qt.TextFormat.PlainText, wordWrap=True),
            self._bar,
            self.remark,
            buttons,
        ):
            layout.addWidget(widget)

        self._tasks = TaskRunner(self)
        self._tasks.start(job, self._succeed, on_partial=self._show_progress, on_error=self._fail)
        self.rejected.connect(self._end)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self._end)
        QTimer.singleShot(_QUIET_MS, self, self._appear)

    def _appear(self) -> None:
        """Never over a question that is waiting for its answer."""
        if QApplication.activeModalWidget():
            QTimer.singleShot(_QUIET_MS, self, self._appear)
        else:
            self.setVisible(not self.ended)

    def _show_progress(self, done: float) -> None:
        self._bar.setValue(round(100 * done))
        self._time_left.note(done)
        self.remark.setText(str(self._time_left) if done else "")

    def _succeed(self, _: float) -> None:
        self._end()
        self._on_done()

    def _fail(self, error: Exception) -> None:
        self._end()
        raise error

    def _end(self) -> None:
        self.ended = True
        self._tasks.cancel()
        self.hide()
        self.deleteLater()
