"""Keeps a result in step with the settings, by running the study in the background."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from finetti.engine.runner import Runner, Snapshot
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.parameters import BadInput
from finetti.studies.settings import Settings
from finetti.studies.study import Result

_POLL_MS = 2


class LiveStudy(QObject):
    # Anything below changed.
    updated = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.view = ""
        self.result: Result | None = None
        # Why these settings have no result.
        self.problem = ""
        # False while `result` still answers earlier settings.
        self.current = False
        self._settings: Settings | None = None
        self._runner: Runner[Result] = Runner()
        self._seen: Snapshot[Result] = self._runner.latest
        self._first_for_view = 0
        self._poll = QTimer(self, interval=_POLL_MS, timerType=Qt.TimerType.PreciseTimer)
        self._poll.timeout.connect(self._read)

    @property
    def running(self) -> bool:
        return self._poll.isActive()

    @property
    def at_rest(self) -> bool:
        """Whether the workers have stopped, which is a moment after they are cancelled."""
        return self._runner.latest.finished and self._runner.latest.generation == self._runner.generation

    @property
    def complete(self) -> bool:
        return self.current and not self.running and self.result is not None and self.result.progress >= 1

    def request(self, view: str, settings: Settings) -> None:
        previous, self._settings = self._settings, settings
        if view != self.view:
            self.view, self.result, self._first_for_view = view, None, self._runner.generation + 1
            self._runner.cancel()
        elif previous == settings:
            return
        elif previous is not None and previous.same_run(settings) and not self.problem:
            if self.result and self.current:
                self.result = replace(self.result, settings=settings)
                self.updated.emit()
            return
        self.run()

    def run(self) -> None:
        """Start on the settings last requested."""
        assert self._settings is not None
        study = CATALOGUE[self.view].study
        self.problem, self.current = "", False
        try:
            if study.check:
                study.check(self._settings)
        except BadInput as error:
            self.result, self.problem = None, str(error)
            self.cancel()
            return
        self._runner.submit(partial(study.run, self._settings))
        self._poll.start()
        self.updated.emit()

    def cancel(self) -> None:
        self._runner.cancel()
        self._poll.stop()
        self.updated.emit()

    def close(self) -> None:
        self._poll.stop()
        self._runner.close()

    def _read(self) -> None:
        self._runner.hold(False)
        snapshot = self._runner.latest
        if snapshot is self._seen or snapshot.generation < self._first_for_view:
            return
        fresh, self._seen = snapshot.outcome is not self._seen.outcome, snapshot
        newest = snapshot.generation == self._runner.generation
        if snapshot.outcome is not None and fresh:
            self.result, self.current = snapshot.outcome, newest
            if newest and self._settings is not None and self.result.settings != self._settings:
                self.result = replace(self.result, settings=self._settings)
        if newest and snapshot.finished:
            self._poll.stop()
        elif fresh:
            # Until the next poll, by when the new picture is on screen.
            self._runner.hold(True)
        error = snapshot.error if newest else None
        if error:
            self.result = None
            self.problem = str(error) if isinstance(error, BadInput) else "This picture could not be worked out."
        self.updated.emit()
        if error and not isinstance(error, BadInput):
            raise error
