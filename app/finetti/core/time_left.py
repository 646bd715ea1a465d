"""How long a run still has to go."""

import time

from finetti.core.wording import counted, percent

# The pace is judged over at least this long.
_WATCH_SECONDS = 1.0
_LONG_RUN_SECONDS = 60
_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60))


class TimeLeft:
    """Follows one run's progress, from 0 to 1."""

    def __init__(self) -> None:
        self.done = 0.0
        self.seconds: float | None = None
        # Whether the whole run has been seen to take more than a minute.
        self.long = False
        self._began = time.perf_counter()
        # A study's exact part comes first and has another pace, so the pace is timed from the first progress on.
        self._first: tuple[float, float] | None = None

    def note(self, done: float, now: float | None = None) -> None:
        now = time.perf_counter() if now is None else now
        if done <= self.done:
            return
        self.done = done
        self._first = self._first or (now, done)
        then, done_then = self._first
        if now - then >= _WATCH_SECONDS:
            self.seconds = (1 - done) * (now - then) / (done - done_then)
            self.long |= now - self._began + self.seconds > _LONG_RUN_SECONDS

    def __str__(self) -> str:
        """Such as "3% done, about 4 minutes left"."""
        share = f"{percent(min(self.done, 0.99))} done"
        return f"{share}, {_roughly(self.seconds)} left" if self.long and self.seconds is not None else share


def _roughly(seconds: float) -> str:
    for unit, length in _UNITS:
        if seconds >= (1.5 if length > 60 else 0.9) * length:
            return "about " + counted(float(f"{round(seconds / length):.2g}"), unit)
    return "under a minute"
