"""What every control in the panel is."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from finetti.core.settings import Settings


class Control(QWidget):
    # The settings to change, as text or values by name, and a token. Edits with the same token, other than None,
    # are one step of undo.
    edited = Signal(object, object)
    # A message to show at the control, for input that it could not even turn into an edit.
    refused = Signal(str)
    # A small part of the control that sits in its group's heading.
    beside_heading: QWidget | None = None

    def display(self, settings: Settings) -> None:
        """Show the values now in force, without emitting `edited`."""
        raise NotImplementedError
