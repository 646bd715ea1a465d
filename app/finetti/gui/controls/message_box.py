from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


def message_box(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    """Shows `text` as plain text, and frees itself when closed."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, QMessageBox.StandardButton.NoButton, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


class Reply(NamedTuple):
    text: str
    role: QMessageBox.ButtonRole
    then: Callable[[], object] = lambda: None


def accepting(text: str, then: Callable[[], object]) -> Reply:
    return Reply(text, QMessageBox.ButtonRole.AcceptRole, then)


def destroying(text: str, then: Callable[[], object]) -> Reply:
    """An answer that gives something up."""
    return Reply(text, QMessageBox.ButtonRole.DestructiveRole, then)


def declining(text: str = "Cancel", then: Callable[[], object] = lambda: None) -> Reply:
    """What Esc answers."""
    return Reply(text, QMessageBox.ButtonRole.RejectRole, then)


def ask(parent: QWidget, title: str, text: str, *answers: Reply) -> QMessageBox:
    """Returns at once. The first answer is the default, and the one given is acted on after the box has closed."""
    box = message_box(parent, title, text)
    buttons = [box.addButton(answer.text, answer.role) for answer in answers]
    box.setDefaultButton(buttons[0])

    def act() -> None:
        for button, answer in zip(buttons, answers, strict=True):
            if button is box.clickedButton():
                answer.then()

    box.finished.connect(act)
    box.open()
    return box
