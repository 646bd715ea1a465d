"""A scene's notes, on screen and on paper. `files/notation.py` describes how they are written."""

from finetti.gui.notes.view import NotesView

__all__ = ["NotesView"]
