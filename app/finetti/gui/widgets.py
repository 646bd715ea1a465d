from typing import TypeVar

from PySide6.QtWidgets import QWidget

W = TypeVar("W", bound=QWidget)


def configured(widget: W, **properties: object) -> W:
    """Sets Qt properties by name. The constructors take them too, but their type stubs omit inherited ones."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def scale_type(bar: QWidget, scale: float) -> None:
    """For the bars that stay on screen in projector mode."""
    rules = (
        f"* {{ font-size: {round(12 * scale)}px; }} #title {{ font-size: {round(21 * scale)}px; font-weight: 600; }}"
    )
    wanted = rules if scale > 1 else ""
    if wanted != bar.styleSheet():
        bar.setStyleSheet(wanted)
