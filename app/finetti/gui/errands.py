"""Reads and writes files off the GUI thread, one after another."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

T = TypeVar("T")


class Errands(QObject):
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.pending = 0
        self._thread = ThreadPoolExecutor(1, "finetti-files")
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(self, errand: Callable[[], T], then: Callable[[T], object] | None = None) -> None:
        """`then` gets the outcome on the GUI thread, which is also where an error is raised."""
        self.pending += 1
        self._thread.submit(errand).add_done_callback(lambda future: self._finished.emit(future, then))

    def close(self) -> None:
        """Waits for every errand."""
        self._thread.shutdown()

    def _deliver(self, future: Future[Any], then: Callable[[Any], object] | None) -> None:
        self.pending -= 1
        outcome = future.result()
        if then:
            then(outcome)
