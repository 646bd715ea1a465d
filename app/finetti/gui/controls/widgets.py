"""Small helpers for Qt's own widgets."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QLineEdit, QWidget

W = TypeVar("W", bound=QWidget)
_ROW_SLACK = 7


def configured(widget: W, **properties: object) -> W:
    """Sets Qt properties by name. The constructors take them too, but their type stubs omit inherited ones."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def retire(control: QWidget) -> None:
    """Removes it in silence. Losing the focus would enter a field's text into whatever has taken its place."""
    for field in control.findChildren(QLineEdit):
        field.blockSignals(True)
    control.hide()
    control.deleteLater()


def scale_type(bar: QWidget, scale: float) -> None:
    """For the bars that stay on screen in projector mode."""
    headings = f"#question {{ font-size: {round(21 * scale)}px; font-weight: 600; }}"
    rules = f"* {{ font-size: {round(12 * scale)}px; }} {headings}"
    wanted = rules if scale > 1 else ""
    if wanted != bar.styleSheet():
        bar.setStyleSheet(wanted)


def order_tabbing(*parts: QWidget) -> None:
    """Tab runs through each part row by row, whatever order its controls were made in."""
    for before, after in pairwise(stop for part in parts for stop in _in_reading_order(part)):
        QWidget.setTabOrder(before, after)


def _in_reading_order(part: QWidget) -> Iterator[QWidget]:
    places = {
        widget: QRect(widget.mapTo(part, QPoint()), widget.size())
        for widget in _shown_within(part)
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None
    }
    while places:
        top = min(place.top() for place in places.values())
        row = [widget for widget, place in places.items() if place.top() <= top + _ROW_SLACK]
        yield from sorted(row, key=lambda widget: places.pop(widget).left())


def _shown_within(parent: QWidget) -> Iterator[QWidget]:
    """Level by level, since PySide keeps a wrapper of all that a search finds for as long as `parent` lives."""
    for child in parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if child.isVisible() and not child.isWindow():
            yield child
            yield from _shown_within(child)
