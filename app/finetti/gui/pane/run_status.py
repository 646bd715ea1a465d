"""Says in the toolbar how a study's run is going, and when the picture on show is too old to pass as current."""

from PySide6.QtCore import QObject, QTimer, Signal

from finetti.core.wording import percent
from finetti.gui.pane.live_study import RunState
from finetti.gui.pane.pictured import Pictured
from finetti.gui.pane.toolbar import Toolbar

# Work that ends sooner than this shows no progress, and does not fade the old picture.
_PATIENCE_MS = 250
_NEWS_MS = 4000


class RunStatus(QObject):
    outdated = Signal(bool)

    def __init__(self, live: Pictured, toolbar: Toolbar) -> None:
        super().__init__(toolbar)
        self._live, self._toolbar = live, toolbar
        self._last_seen = live.state, live.result, live.current
        self._patience = QTimer(self, interval=_PATIENCE_MS, singleShot=True)
        self._news_read = QTimer(self, interval=_NEWS_MS, singleShot=True)
        self._patience.timeout.connect(self.refresh)
        self._news_read.timeout.connect(self.refresh)
        toolbar.stop.clicked.connect(self._stop_or_resume)

    def announce(self, news: str) -> None:
        self._toolbar.report(news)
        self._news_read.start()

    def refresh(self) -> None:
        live, (state_before, result_before, was_current) = self._live, self._last_seen
        self._last_seen = live.state, live.result, live.current
        # A dragged slider keeps the study running, but finished pictures keep arriving.
        keeping_up = live.result is not None and (was_current or live.result is not result_before) and not live.current
        if live.running and (state_before is not RunState.WORKING or keeping_up):
            self._patience.start()
        patient = live.running and self._patience.isActive()
        done = live.time_left.done
        if live.running and not patient:
            self._toolbar.report(f"Working: {live.time_left}" if done else "Working", done, "Stop")
        elif live.state is RunState.STOPPED:
            self._toolbar.report(f"Stopped at {percent(done)}: the picture is unfinished", action="Run again")
        else:
            self._toolbar.warning = live.pin_problem
            self._toolbar.report()
        self.outdated.emit(not live.current and not patient)

    def _stop_or_resume(self) -> None:
        (self._live.cancel if self._live.running else self._live.resume)()
