"""The position of the transport, and its movement in time."""

import math
import time
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from finetti.document.scene import Scene
from finetti.gui.plot.axis import round_step
from finetti.gui.views.view import View, view_named
from finetti.maths.arrays import Floats

SPEEDS = (0.25, 0.5, 1, 2, 5, 10)
_FRAME_MS = 16
_LONGEST_GLIDE_SECONDS = 0.45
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
        self.playing = False
        self._view: View[Any] = view_named(Scene.view)
        self._dwell: Floats | None = None
        self._last_tick = 0.0
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def step(self) -> int:
        return math.ceil(self.position)

    @property
    def moving(self) -> bool:
        """Playing, or gliding through a single step."""
        return self._timer.isActive()

    def rate(self, speed: int) -> float:
        """Steps a second."""
        pace, needed = self._view.pace, self.steps / self._view.longest
        return SPEEDS[speed] * (round_step(needed) if needed > pace else pace)

    def fit(self, steps: int, view: View[Any], dwell: Floats | None = None) -> None:
        """Take on a new result. A transport resting at the end stays at the end."""
        self._dwell = dwell
        if (steps, view) != (self.steps, self._view):
            at_end = not self.playing and self.position == self.steps and (self.steps > 0 or view is self._view)
            self.steps, self._view = steps, view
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
        self.go_to(self.step + steps)

    def go_to(self, step: int) -> None:
        """Like `seek`, but a view that glides is seen to take a single step forward."""
        gliding = self._view.glides and step == self.step + 1 <= self.steps
        self.seek(step)
        if gliding:
            self._move(step - 1 + 1e-6)
            self._start_ticking()

    def set_speed(self, speed: int) -> None:
        self.speed = min(max(speed, 0), len(SPEEDS) - 1)
        self.changed.emit()

    def advance(self, seconds: float) -> None:
        position = self._played(seconds * self.rate(self.speed))
        if position >= self.steps:
            self._set_playing(False)
        self._move(position)

    def _played(self, even_steps: float) -> float:
        """The position after as long as this many steps would take at an even pace."""
        if self._dwell is None:
            return self.position + even_steps
        times, steps = np.append(0, self._dwell.cumsum()), np.arange(self.steps + 1)
        return float(np.interp(np.interp(self.position, steps, times) + even_steps, times, steps))

    def _tick(self) -> None:
        before, self._last_tick = self._last_tick, time.perf_counter()
        seconds = min(self._last_tick - before, _LONGEST_TICK_SECONDS)
        if self.playing:
            self.advance(seconds)
            return
        self._move(min(self.position + seconds / min(1.5 / self._view.pace, _LONGEST_GLIDE_SECONDS), self.step))
        if self.position == self.step:
            self._timer.stop()

    def _move(self, position: float) -> None:
        self.position = float(min(max(position, 0), self.steps))
        self.moved.emit()

    def _set_playing(self, playing: bool) -> None:
        (self._start_ticking if playing else self._timer.stop)()
        if playing != self.playing:
            self.playing = playing
            self.changed.emit()

    def _start_ticking(self) -> None:
        self._last_tick = time.perf_counter()
        self._timer.start()
