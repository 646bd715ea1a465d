"""Shows how far long work has got, on standard error."""

import sys
import time
from collections.abc import Callable
from typing import TypeVar

from finetti.core.time_left import TimeLeft
from finetti.engine.task import Work, finish

T = TypeVar("T")
_QUIET_SECONDS = 1.5


def finish_with_progress(work: Work[T], share_done: Callable[[T], float]) -> T:
    """A terminal or notebook gets one line that keeps changing. A log gets one line, and only for a long run."""
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    began, left, line = time.perf_counter(), TimeLeft(), ""

    def show(partial: T) -> None:
        nonlocal line
        left.note(share_done(partial))
        if watched and time.perf_counter() - began > _QUIET_SECONDS and 0 < left.done < 1:
            line = f"Working: {left}".ljust(len(line))
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
        elif left.long and not line:
            line = f"Working: {left}."
            print(line, file=sys.stderr, flush=True)

    try:
        return finish(work, on_partial=show)
    finally:
        if watched and line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
