"""Runs one job at a time in the background. The latest request wins."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Generic, TypeVar

from finetti.engine.workers import Cancelled, ThreadWorkers

Outcome = TypeVar("Outcome")
# A run that is overtaken gets this long to yield something, or a dragged slider would starve the picture.
_GRACE_SECONDS = 0.06
_PARTIAL_EVERY_SECONDS = 0.25


@dataclass(frozen=True)
class Snapshot(Generic[Outcome]):
    # Which request this answers.
    generation: int
    outcome: Outcome | None = None
    error: Exception | None = None
    finished: bool = False


class Runner(Generic[Outcome]):
    """The reader polls `latest`, so nothing ever queues up for it."""

    def __init__(self) -> None:
        self.latest: Snapshot[Outcome] = Snapshot(0, finished=True)
        self.generation = 0
        self._stop = threading.Event()
        self._may_go = threading.Event()
        self._may_go.set()
        self._thread = ThreadPoolExecutor(1, "finetti-study")

    def submit(self, run: Callable[[ThreadWorkers], Iterator[Outcome]]) -> int:
        self.generation += 1
        if self._stop.is_set():
            self._stop = threading.Event()
        self._thread.submit(self._serve, run, self.generation, self._stop)
        return self.generation

    def cancel(self) -> None:
        """Stop every request so far at its next checkpoint."""
        self._stop.set()
        self._may_go.set()

    def hold(self, held: bool) -> None:
        """While held, the work waits at its next checkpoint, and leaves the GIL and the cores to the reader."""
        (self._may_go.clear if held else self._may_go.set)()

    def close(self) -> None:
        self.cancel()
        self._thread.shutdown(cancel_futures=True)

    def _serve(self, run: Callable[[ThreadWorkers], Iterator[Outcome]], generation: int, stop: threading.Event) -> None:
        if generation != self.generation:
            return
        started, outcome, failure = time.monotonic(), None, None

        def unwanted() -> bool:
            self._may_go.wait()
            had_its_chance = outcome is not None or time.monotonic() - started > _GRACE_SECONDS
            return stop.is_set() or (generation != self.generation and had_its_chance)

        try:
            with ThreadWorkers(unwanted, partial_every=_PARTIAL_EVERY_SECONDS) as workers:
                workers.checkpoint()
                for outcome in run(workers):
                    self.latest = Snapshot(generation, outcome)
                    workers.checkpoint()
        except Cancelled:
            pass
        except Exception as error:
            failure = error
        self.latest = Snapshot(generation, outcome, failure, finished=True)
