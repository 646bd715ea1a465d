"""Keeps the menus' shortcuts working while a one-line field has the focus."""

from collections.abc import Collection

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

_EDITING = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo, QKeySequence.StandardKey.Paste)


class FieldShortcuts(QObject):
    """A field would take Ctrl+C with nothing selected, and on Linux Ctrl+D and Ctrl+E as well."""

    def __init__(self, window: QWidget, shortcuts: Collection[QKeySequence]) -> None:
        super().__init__(window)
        self._window, self._shortcuts = window, shortcuts
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch)

    def _watch(self, _: QWidget | None, focused: QWidget | None) -> None:
        if isinstance(focused, QLineEdit) and focused.window() is self._window:
            focused.installEventFilter(self)

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride:
            return False
        assert isinstance(field, QLineEdit)
        assert isinstance(event, QKeyEvent)
        copying = event.matches(QKeySequence.StandardKey.Copy) and field.hasSelectedText()
        return QKeySequence(event.keyCombination()) in self._shortcuts and not (
            copying or any(map(event.matches, _EDITING))
        )
