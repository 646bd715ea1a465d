"""Tells when a file has changed, whether it was added to or replaced."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

_PAUSE_MS = 300


class FileWatch(QObject):
    # Comes a moment after a change, and once for a burst of them.
    settled = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self._stamp: object = None
        self._watcher = QFileSystemWatcher(self)
        self._pause = QTimer(self, interval=_PAUSE_MS, singleShot=True)
        self._watcher.fileChanged.connect(self._look)
        self._watcher.directoryChanged.connect(self._look)
        self._pause.timeout.connect(self.settled)

    def watch(self, path: Path | None) -> None:
        self._pause.stop()
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        self.path = path
        if path:
            self._watcher.addPaths([str(path), str(path.parent)])

    def again(self) -> None:
        if self.path and not self._pause.isActive():
            self._pause.start()

    def _look(self) -> None:
        # An editor saves by putting a new file in the old one's place, and for a moment there is none.
        with suppress(OSError):
            if self.path and (stamp := ((facts := self.path.stat()).st_mtime_ns, facts.st_size)) != self._stamp:
                self._stamp = stamp
                self._watcher.addPath(str(self.path))
                self.again()
