"""Above the notes of a lesson or of homework: what it is, and what can be done with it."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from finetti.gui.controls.widgets import configured
from finetti.gui.shell.open_document import OpenDocument


class ReaderBar(QWidget):
    def __init__(self, document: OpenDocument) -> None:
        super().__init__()
        self._document = document
        self.back, self.next = _button("‹ Back", "The step before"), _button("Next ›", "The next step")
        self.edit_copy = _button("Edit a copy", "Make an editable copy of this lesson")
        self.heading = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.heading.setStyleSheet("font-size: 15px; font-weight: 600")
        self.row = QHBoxLayout()
        self.row.addWidget(self.back)
        self.row.addWidget(self.next)
        self.row.addStretch(1)
        self.row.addWidget(self.edit_copy)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.addLayout(self.row)
        self.column.addWidget(self.heading)
        self.back.clicked.connect(lambda: self._page(-1))
        self.next.clicked.connect(lambda: self._page(1))
        self.edit_copy.clicked.connect(lambda: make_editable_copy(document))
        document.changed.connect(self._display)
        self.hide()

    def _page(self, offset: int) -> None:
        if (index := self._document.page_after(offset)) is not None:
            self._document.go_to(index)

    def _display(self) -> None:
        document = self._document
        self.setVisible(document.lecture.for_reading)
        self.heading.setText(document.lecture.scene.heading)
        self.back.setEnabled(document.page_after(-1) is not None)
        self.next.setEnabled(document.page_after(1) is not None)
        self.edit_copy.setVisible(document.lecture.lesson)


def make_editable_copy(document: OpenDocument) -> None:
    """It has no file yet. Answers that were not saved come along, and are still unsaved work."""
    copy = replace(document.lecture, lesson=False)
    document.load(copy, name=f"Copy of {document.title}", saved=not document.modified)


def _button(text: str, purpose: str) -> QPushButton:
    button = configured(QPushButton(text), toolTip=purpose, accessibleName=purpose)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button
