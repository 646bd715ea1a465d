"""What the figure draws: the live result, and the pinned one beside it."""

from PySide6.QtCore import QObject, Signal

from finetti.core.time_left import TimeLeft
from finetti.document.hiding import HiddenResult, as_shown
from finetti.document.notes import Hidden
from finetti.document.pin import PinnedPair, paired
from finetti.document.scene import Scene
from finetti.gui.pane.live_study import LiveStudy, RunState
from finetti.studies.study import Result


class Pictured(QObject):
    updated = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.now, self.pinned = LiveStudy(self), LiveStudy(self)
        self._pair: PinnedPair | None = None
        self._hiding: tuple[Hidden, str] = "", ""
        self._shown: Result | None = None
        self._requesting = False
        for study in (self.now, self.pinned):
            study.updated.connect(self._tell)

    @property
    def result(self) -> Result | None:
        """The same object until either half changes, or what is hidden of them."""
        whole, shown = self._whole, self._shown
        before = (shown.whole, shown.hidden, shown.notice) if isinstance(shown, HiddenResult) else None
        if before != (whole, *self._hiding):
            self._shown = whole and as_shown(whole, *self._hiding)
        return self._shown

    @property
    def hidden(self) -> Hidden:
        return self._hiding[0]

    def hide(self, hidden: Hidden, notice: str) -> None:
        self._hiding = hidden, notice

    @property
    def _whole(self) -> Result | None:
        pinned, now = self.pinned.result, self.now.result
        if pinned is None or now is None:
            self._pair = None
        elif self._pair is None or (self._pair.pinned, self._pair.now) != (pinned, now):
            self._pair = paired(pinned, now)
        return self._pair or now

    @property
    def current(self) -> bool:
        return all(study.current for study in self._in_use)

    @property
    def state(self) -> RunState:
        return self._least_done.state

    @property
    def running(self) -> bool:
        return self.state is RunState.WORKING

    @property
    def time_left(self) -> TimeLeft:
        return self._least_done.time_left

    @property
    def pin_problem(self) -> str:
        return self.pinned.problem and f"The pinned picture cannot be drawn: {self.pinned.problem}"

    def request(self, scene: Scene, *, dragging: bool) -> None:
        """Emits nothing, as the halves are for different scenes until both have been asked for."""
        self._requesting = True
        try:
            self.now.resting_step = self.pinned.resting_step = scene.step
            self.now.request(scene.view, scene.settings(), dragging=dragging)
            if scene.pin:
                self.pinned.request(scene.view, scene.pin.settings(), dragging=dragging)
            elif self.pinned.view:
                self.pinned.clear()
        finally:
            self._requesting = False

    def cancel(self) -> None:
        for study in self._in_use:
            study.cancel()

    def resume(self) -> None:
        for study in self._in_use:
            if study.state is RunState.STOPPED:
                study.run()

    def close(self) -> None:
        self.now.close()
        self.pinned.close()

    @property
    def _in_use(self) -> list[LiveStudy]:
        return [self.now, self.pinned] if self.pinned.view and not self.pinned.problem else [self.now]

    @property
    def _least_done(self) -> LiveStudy:
        unfinished = (RunState.WORKING, RunState.STOPPED)
        return next((study for state in unfinished for study in self._in_use if study.state is state), self.now)

    def _tell(self) -> None:
        if not self._requesting:
            self.updated.emit()
