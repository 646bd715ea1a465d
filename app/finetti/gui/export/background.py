"""Runs an export while the window stays live."""

import math
from collections.abc import Callable, Iterator

from PySide6.QtCore import QCoreApplication, Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLabel, QProgressBar, QVBoxLayout, QWidget

from finetti.engine.runner import Runner
from finetti.gui.export.jobs import Job
from finetti.studies.study import Workers

_POLL_MS = 30
# A quick export is over before its progress would show.
_QUIET_MS = 400
# Follows a job's last progress, to tell one that ran to its end from one that was cancelled.
_WRITTEN = math.inf


class BackgroundExport(QDialog):
    """Starts the job at once. It lives until the job ends, is cancelled or loses its window."""

    def __init__(self, parent: QWidget, label: str, job: Job, on_done: Callable[[], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Exporting")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setMinimumWidth(360)
        self._on_done = on_done
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress of the export")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (QLabel(label, textFormat=Qt.TextFormat.PlainText, wordWrap=True), self._bar, buttons):
            layout.addWidget(widget)

        def run(workers: Workers) -> Iterator[float]:
            yield from job(workers)
            yield _WRITTEN

        runner: Runner[float] = Runner()
        self._runner, self._request = runner, runner.submit(run)
        self.rejected.connect(runner.cancel)
        self.destroyed.connect(lambda: runner.close())
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self._abandon)
        self._poller = QTimer(self, interval=_POLL_MS)
        self._poller.timeout.connect(self._poll)
        self._poller.start()
        QTimer.singleShot(_QUIET_MS, self, self.show)

    def _abandon(self) -> None:
        self._runner.close()

    def _poll(self) -> None:
        latest = self._runner.latest
        if latest.generation != self._request:
            return
        self._bar.setValue(round(100 * min(1, latest.outcome or 0)))
        if not latest.finished:
            return
        self._poller.stop()
        self._runner.close()
        self.hide()
        self.deleteLater()
        if latest.error:
            raise latest.error
        if latest.outcome == _WRITTEN:
            self._on_done()
