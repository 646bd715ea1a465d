from typing import TypeVar

from PySide6.QtWidgets import QWidget

W = TypeVar("W", bound=QWidget)


def configured(widget: W, **properties: object) -> W:
    """Sets Qt properties by name. The constructors take them too, but their type stubs omit inherited ones."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget
