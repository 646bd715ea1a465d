"""Messages for things that go wrong. The app lives on."""

import traceback
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from finetti.core.errors import BadInput
from finetti.gui.controls.message_box import message_box


class ErrorReporter(QObject):
    """Stands in for `sys.excepthook`."""

    # Queued, since an error may come from inside a paint or another thread.
    _caught = Signal(str, str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._told: set[str] = set()
        self.box: QMessageBox | None = None
        self._caught.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def catch(self, _: type[BaseException], error: BaseException, __: TracebackType | None) -> None:
        if isinstance(error, BadInput):
            self._caught.emit(str(error), "")
            return
        details = "".join(traceback.format_exception(error))
        # An error in an animation comes back on every frame.
        if details not in self._told:
            self._told.add(details)
            self._caught.emit(
                "Something unexpected went wrong. Your work is still here, and you can carry on.", details
            )

    def _tell(self, text: str, details: str) -> None:
        if self.box is None:
            self.box = message_box(self._window, "Finetti", text)
            self.box.addButton(QMessageBox.StandardButton.Close)
            if details:
                self.box.setDetailedText(details)
                copy = self.box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
                copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
            self.box.finished.connect(self._dismissed)
            self.box.open()

    def _dismissed(self) -> None:
        self.box = None
