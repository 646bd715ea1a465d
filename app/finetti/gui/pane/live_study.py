"""Keeps a result in step with the settings, by running the study in the background."""

import threading
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from finetti.core.errors import BadInput
from finetti.core.settings import Settings
from finetti.core.time_left import TimeLeft
from finetti.engine.task import Task
from finetti.engine.workers import Workers
from finetti.gui.tasks import PAINT_MS, TaskRunner
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.study import Result, Study

# A drag, or a key held down, has paused once no edit has come for this long after its picture.
_PAUSE_MS = 180


class RunState(Enum):
    WORKING = auto()
    DONE = auto()
    # By the user, before the end.
    STOPPED = auto()
    # The settings have no result, and `problem` says why.
    REFUSED = auto()


def _run_at(
    study: Study[Any], settings: Settings, step: int | None, pause: threading.Event, workers: Workers
) -> Iterator[Result]:
    workers.resting_step, workers.pause = step, pause
    return study.run(settings, workers)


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
        self.time_left = TimeLeft()
        # Where the transport is paused, if it is.
        self.resting_step: int | None = None
        self._pause, self._pause_ms = threading.Event(), PAINT_MS
        self._settings: Settings | None = None
        self._tasks = TaskRunner(self)
        self._received: Result | None = None
        # The newest, until it ends or is cancelled.
        self._task: Task[Result] | None = None

    @property
    def state(self) -> RunState:
        if self._task:
            return RunState.WORKING
        if self.problem:
            return RunState.REFUSED
        return RunState.DONE if self.current and self.result and self.result.progress >= 1 else RunState.STOPPED

    @property
    def running(self) -> bool:
        return self.state is RunState.WORKING

    @property
    def at_rest(self) -> bool:
        """Whether the workers have stopped, which is a moment after they are cancelled."""
        return self._tasks.at_rest

    @property
    def complete(self) -> bool:
        return self.state is RunState.DONE

    def request(self, view: str, settings: Settings, *, dragging: bool = False) -> None:
        previous, self._settings = self._settings, settings
        if view != self.view:
            self.view, self.result = view, None
            self._tasks.cancel()
            self._task = None
        elif previous == settings:
            return
        elif previous is not None and previous.same_run(settings) and not self.problem:
            if self.result and self.current:
                self.result = replace(self.result, settings=settings)
                self.updated.emit()
            return
        self.run(dragging=dragging)

    def clear(self) -> None:
        """Forget the request, and stop any work on it."""
        self.view, self.result, self.problem, self.current = "", None, "", False
        self._tasks.cancel()
        self._task = None

    def run(self, *, dragging: bool = False) -> None:
        """Start on the settings last requested."""
        assert self._settings is not None
        study = CATALOGUE[self.view].study
        self.problem, self.current, self.time_left = "", False, TimeLeft()
        try:
            if study.check:
                study.check(self._settings)
        except BadInput as error:
            self.result, self.problem = None, str(error)
            self.cancel()
            return
        self._pause, self._pause_ms = threading.Event(), _PAUSE_MS if dragging or self._task else PAINT_MS
        if self._task:
            self._task.overtake()
        task: Task[Result] = self._tasks.start(
            partial(_run_at, study, self._settings, self.resting_step, self._pause),
            lambda result: self._receive(task, result, is_last=True),
            on_partial=lambda result: self._receive(task, result, is_last=False),
            on_error=lambda error: self._fail(task, error),
        )
        self._task = task
        self.updated.emit()

    def cancel(self) -> None:
        self._tasks.cancel()
        self._task = None
        self.updated.emit()

    def close(self) -> None:
        self._tasks.cancel()
        self._tasks.close()

    def _receive(self, task: Task[Result], result: Result, *, is_last: bool) -> None:
        """The task cannot say which is last: its thread may have run on to the end since this result."""
        if result is not self._received:
            self._received = self.result = result
            self.current = task is self._task
            if self.current:
                self.time_left.note(result.progress)
                QTimer.singleShot(self._pause_ms, self, self._pause.set)
            if self.current and self._settings is not None and result.settings != self._settings:
                self.result = replace(result, settings=self._settings)
        if task is self._task and is_last:
            self._task = None
        self._tasks.hold_while_painting()
        self.updated.emit()

    def _fail(self, task: Task[Result], error: Exception) -> None:
        if task is self._task:
            self.result, self._task = None, None
            self.problem = str(error) if isinstance(error, BadInput) else "This picture could not be worked out."
            self.updated.emit()
            if not isinstance(error, BadInput):
                raise error
