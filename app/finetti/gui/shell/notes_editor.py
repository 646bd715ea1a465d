"""Plain text that goes straight to the document."""

from PySide6.QtCore import QEvent, QSignalBlocker
from PySide6.QtWidgets import QPlainTextEdit

from finetti.gui.controls.text import is_undo_or_redo


class NotesEditor(QPlainTextEdit):
    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False, placeholderText=placeholder)
        self.setAccessibleName(name)

    def display(self, text: str) -> None:
        if self.toPlainText() != text:
            with QSignalBlocker(self):
                self.setPlainText(text)

    def event(self, event: QEvent) -> bool:
        # Undo belongs to the document.
        if is_undo_or_redo(event):
            event.ignore()
            return False
        return super().event(event)
