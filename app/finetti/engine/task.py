"""One piece of work that yields partial results, and ends in a result or an error."""

import threading
import time
from collections.abc import Callable, Generator, Iterator
from typing import Generic, TypeVar, cast

from finetti.engine.workers import Cancelled, Workers

T = TypeVar("T")
# Yields any partial results, then the final one.
Work = Callable[[Workers], Iterator[T]]
# A task that is overtaken gets this long to yield something, or a dragged slider would starve the picture.
_GRACE_SECONDS = 0.06
_PARTIAL_EVERY_SECONDS = 0.25
_PROGRESS_EVERY_SECONDS = 1.0


class Task(Generic[T]):
    """Runs on one thread, and is watched and steered from any other."""

    def __init__(self, work: Work[T], on_change: Callable[[], object] = lambda: None) -> None:
        # What the work yielded last. Once `succeeded`, it is the result.
        self.latest: T | None = None
        self.error: Exception | None = None
        self.succeeded = self.ended = self.cancelled = self.overtaken = False
        self._work, self._on_change = work, on_change
        self._started = 0.0
        self._released = threading.Event()
        self._released.set()

    def run(self) -> None:
        self._started = time.perf_counter()
        try:
            if not (self.cancelled or self.overtaken):
                with Workers(self._unwanted, partial_every=_PARTIAL_EVERY_SECONDS, in_window=True) as workers:
                    for latest in self._work(workers):
                        self.latest = latest
                        self._on_change()
                        workers.checkpoint()
                self.succeeded = True
        except Cancelled:
            pass
        except Exception as error:
            self.error = error
        self.ended = True
        self._on_change()
        # The watcher holds this task, and a circle would keep the result until the collector came by.
        self._on_change = lambda: None

    def cancel(self) -> None:
        """Stop at the next checkpoint."""
        self.cancelled = True
        self._released.set()

    def overtake(self) -> None:
        """Newer work is waiting: stop, but first yield something if that is quick."""
        self.overtaken = True

    def hold(self, held: bool) -> None:
        """While held, the work waits at its next checkpoint, and leaves the GIL and the cores to the watcher."""
        (self._released.clear if held and not self.cancelled else self._released.set)()

    def _unwanted(self) -> bool:
        self._released.wait()
        had_its_chance = self.latest is not None or time.perf_counter() - self._started > _GRACE_SECONDS
        return self.cancelled or (self.overtaken and had_its_chance)


def finish(work: Work[T], cores: int | None = None, on_partial: Callable[[T], object] | None = None) -> T:
    """Run to the end on this thread, and return the result or raise the error."""
    partial_every = _PROGRESS_EVERY_SECONDS if on_partial else float("inf")
    with Workers(partial_every=partial_every, cores=cores) as workers:
        for latest in work(workers):
            if on_partial:
                on_partial(latest)
    return latest


def outcome(run: Generator[object, None, T]) -> T:
    """What a run returns, where nobody wants its partial results."""
    try:
        while True:
            next(run)
    except StopIteration as end:
        return cast(T, end.value)
