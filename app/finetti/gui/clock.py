"""The position of the transport, and its movement in time."""

import math
import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from finetti.gui.plot.axis import round_step

SPEEDS = (0.25, 0.5, 1, 2, 5, 10)
_FRAME_MS = 16
_LONGEST_PLAY_SECONDS = 25
# After a stall the animation carries on from where it was, and does not leap.
_LONGEST_TICK_SECONDS = 0.1


class Clock(QObject):
    moved = Signal()
    # Playing, the number of steps or the speed changed.
    changed = Signal()
    # The user left the transport at this step, or (None) set it playing.
    rested = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.position = 0.0
        self.steps = 0
        self.speed = SPEEDS.index(1)
        self._pace = 4.0
        self._last_tick = 0.0
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def step(self) -> int:
        return math.ceil(self.position)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def rate(self, speed: int) -> float:
        """Steps a second."""
        hurried = self.steps > self._pace * _LONGEST_PLAY_SECONDS
        return SPEEDS[speed] * (round_step(self.steps / _LONGEST_PLAY_SECONDS) if hurried else self._pace)

    def fit(self, steps: int, pace: float) -> None:
        """Take on a new result. A transport resting at the end stays at the end."""
        if (steps, pace) != (self.steps, self._pace):
            at_end = not self.playing and self.position == self.steps > 0
            self.steps, self._pace = steps, pace
            self.position = float(steps if at_end else min(self.position, steps))
            self.changed.emit()

    def start(self, step: int | None) -> None:
        """Rest at `step`, or play from the beginning."""
        self._set_playing(step is None and self.steps > 0)
        self._move(step or 0)

    def toggle(self) -> None:
        if self.playing:
            self.seek(self.step)
        elif self.steps:
            if self.position >= self.steps:
                self._move(0)
            self._set_playing(True)
            self.rested.emit(None)

    def seek(self, step: int) -> None:
        if self.steps:
            self._set_playing(False)
            self._move(step)
            self.rested.emit(self.step)

    def nudge(self, steps: int) -> None:
        self.seek(self.step + steps)

    def set_speed(self, speed: int) -> None:
        self.speed = min(max(speed, 0), len(SPEEDS) - 1)
        self.changed.emit()

    def advance(self, seconds: float) -> None:
        position = self.position + seconds * self.rate(self.speed)
        if position >= self.steps:
            self._set_playing(False)
        self._move(position)

    def _tick(self) -> None:
        before, self._last_tick = self._last_tick, time.monotonic()
        self.advance(min(self._last_tick - before, _LONGEST_TICK_SECONDS))

    def _move(self, position: float) -> None:
        self.position = float(min(max(position, 0), self.steps))
        self.moved.emit()

    def _set_playing(self, playing: bool) -> None:
        if playing != self.playing:
            self._last_tick = time.monotonic()
            (self._timer.start if playing else self._timer.stop)()
            self.changed.emit()
