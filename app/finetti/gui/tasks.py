"""Runs tasks off the GUI thread, and reports on it. All of the window's background work goes through here."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any, Generic, TypeVar, cast

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from finetti.engine.task import Task, Work

T = TypeVar("T")
Listener = Callable[[T], object] | None
# By when a change to a widget is on screen.
PAINT_MS = 2


class TaskRunner:
    """One thread, which takes its tasks in turn. It is closed when its owner is deleted, if not before."""

    def __init__(self, owner: QObject) -> None:
        self._thread = ThreadPoolExecutor(1, "finetti-task")
        self._tasks: list[Task[Any]] = []
        self._waits_to_close = True
        self._painted = QTimer(owner, interval=PAINT_MS, singleShot=True)
        self._painted.timeout.connect(lambda: self._release())
        owner.destroyed.connect(lambda: self._abandon())

    @property
    def busy(self) -> bool:
        """Whether any task has yet to end and be reported."""
        return bool(self._tasks)

    @property
    def at_rest(self) -> bool:
        """Whether the thread has nothing left to do, which is a moment after a task is cancelled."""
        return all(task.ended for task in self._tasks)

    def start(
        self,
        work: Work[T],
        on_result: Listener[T] = None,
        *,
        on_partial: Listener[T] = None,
        on_error: Listener[Exception] = None,
    ) -> Task[T]:
        """A cancelled task reports nothing more. Without `on_error`, an error is raised on the GUI thread."""
        report = _Report(work, on_result, on_partial, on_error, self._tasks.remove)
        self._tasks.append(report.task)
        self._thread.submit(report.task.run)
        return report.task

    def call(
        self, function: Callable[[], T], on_result: Listener[T] = None, on_error: Listener[Exception] = None
    ) -> None:
        """For work that has no partial results."""
        self.start(lambda _: iter([function()]), on_result, on_error=on_error)

    def hold_while_painting(self) -> None:
        """The newest task waits, or each call that paints would queue behind it for the GIL."""
        if self._tasks:
            self._tasks[-1].hold(True)
            self._painted.start()

    def _release(self) -> None:
        for task in self._tasks:
            task.hold(False)

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()

    def close(self, *, wait: bool = True) -> None:
        """Tasks that were not cancelled still run to their end."""
        self._waits_to_close = wait
        self._thread.shutdown(wait)

    def _abandon(self) -> None:
        self.cancel()
        self._thread.shutdown(self._waits_to_close)


class _Report(Generic[T]):
    """Tells a task's listeners of its newest state only, so that nothing queues up behind a slow listener."""

    def __init__(
        self,
        work: Work[T],
        on_result: Listener[T],
        on_partial: Listener[T],
        on_error: Listener[Exception],
        on_end: Callable[[Task[T]], object],
    ) -> None:
        self._on_result, self._on_partial, self._on_error, self._on_end = on_result, on_partial, on_error, on_end
        self._told: T | None = None
        self._over = False
        self.task = Task(work, partial(_gui_thread().called.emit, self._tell))

    def _tell(self) -> None:
        task = self.task
        if self._over:
            return
        self._over = task.ended
        if self._over:
            self._on_end(task)
        if task.cancelled:
            return
        latest = task.latest
        if self._over and task.succeeded:
            if self._on_result:
                self._on_result(cast(T, latest))
            return
        if latest is not self._told and self._on_partial:
            self._told = latest
            self._on_partial(cast(T, latest))
        if self._over and task.error:
            if self._on_error is None:
                raise task.error
            self._on_error(task.error)


class _GuiThread(QObject):
    called = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.called.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, function: Callable[[], object]) -> None:
        function()


@cache
def _gui_thread() -> _GuiThread:
    """It outlives every window, so a task that ends late never signals a deleted object."""
    return _GuiThread()
