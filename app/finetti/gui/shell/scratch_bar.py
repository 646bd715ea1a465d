"""The strip under the picture that says when it is only a look around, and what can be done with it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QSizePolicy

from finetti.core.wording import counted, either
from finetti.document.scene import Lecture, Scratch
from finetti.gui.controls.widgets import configured
from finetti.gui.shell.open_document import OpenDocument
from finetti.studies.catalogue import CATALOGUE

_MOST_NAMES = 4
_HEIGHT = 38


class ScratchBar(QFrame):
    def __init__(self, actions: dict[str, QAction]) -> None:
        """`actions` are by the words on their buttons."""
        super().__init__()
        self.setObjectName("scratch")
        self.setFixedHeight(_HEIGHT)
        # It appears on a click, and must not push the window wider.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.words = configured(QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText), objectName="scratch-words")
        row = QHBoxLayout(self)
        row.setContentsMargins(16, 1, 12, 0)
        row.addWidget(self.words, stretch=1)
        self._buttons: dict[QPushButton, QAction] = {}
        for text, action in actions.items():
            button = configured(QPushButton(text), toolTip=action.text().replace("&", ""))
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(action.trigger)
            self._buttons[button] = action
            row.addWidget(button)

    def display(self, document: OpenDocument) -> None:
        self.words.setText("" if document.presenting else _improvised(document) or _words(document.lecture))
        self.setVisible(bool(self.words.text()))
        for button, action in self._buttons.items():
            button.setVisible(action.isEnabled())


def _improvised(document: OpenDocument) -> str:
    if not (numbers := document.improvised_scenes):
        return ""
    listed = f"scene{'s' * (len(numbers) > 1)} {either([str(number) for number in numbers], 'and')}"
    where = listed if len(numbers) <= _MOST_NAMES else counted(len(numbers), "scene")
    return f"While presenting, you changed settings in {where}. The lecture is still as you prepared it."


def _words(lecture: Lecture) -> str:
    scratch = lecture.scene.scratch
    if lecture.scratch_picture:
        changed = f" You changed {_changed(scratch)} here." if scratch else ""
        return f"Looking around: scene {lecture.current + 1} stays as it was.{changed}"
    if scratch:
        where = CATALOGUE[scratch.view].title
        return f"While looking around in {where}, you changed {_changed(scratch)}. That is kept beside this scene."
    return ""


def _changed(scratch: Scratch) -> str:
    names = list(dict.fromkeys(name.replace("_", " ") for chosen in scratch.changes.values() for name in chosen))
    if "data" in names:
        return "the data"
    return either(names, "and") if len(names) <= _MOST_NAMES else counted(len(names), "setting")
