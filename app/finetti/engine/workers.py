"""Spreads a study's chunks over the cores, and stops it when it is no longer wanted."""

import math
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Self, TypeVar

Chunk = TypeVar("Chunk")
Outcome = TypeVar("Outcome")


class Cancelled(Exception):
    """Unwinds a run that is no longer wanted."""


class ThreadWorkers:
    """Serves one run. Threads suffice, because NumPy's array operations release the GIL."""

    def __init__(
        self, unwanted: Callable[[], bool] = lambda: False, *, partial_every: float = math.inf, cores: int | None = None
    ) -> None:
        self._unwanted = unwanted
        self._partial_every = partial_every
        self._last_partial = time.monotonic()
        self._cores = cores or os.cpu_count() or 1
        self._pool = ThreadPoolExecutor(self._cores, "finetti-chunk")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def map(self, job: Callable[[Chunk], Outcome], chunks: Iterable[Chunk]) -> Iterator[Outcome]:
        def checked(chunk: Chunk) -> Outcome:
            self.checkpoint()
            return job(chunk)

        # Only a few chunks are ever in flight, so that memory does not grow with their number.
        submitted = (self._pool.submit(checked, chunk) for chunk in chunks)
        ahead: deque[Future[Outcome]] = deque(islice(submitted, 2 * self._cores))
        while ahead:
            outcome = ahead.popleft().result()
            self.checkpoint()
            ahead.extend(islice(submitted, 1))
            yield outcome

    def checkpoint(self) -> None:
        if self._unwanted():
            raise Cancelled

    def due(self) -> bool:
        now = time.monotonic()
        if now - self._last_partial < self._partial_every:
            return False
        self._last_partial = now
        return True


def finish(run: Callable[[ThreadWorkers], Iterator[Outcome]], cores: int | None = None) -> Outcome:
    """Run to the end on this thread, and return the final result."""
    with ThreadWorkers(cores=cores) as workers:
        return deque(run(workers), maxlen=1).pop()
