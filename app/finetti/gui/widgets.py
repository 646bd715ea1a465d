"""Small helpers for Qt's own widgets."""

from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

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


def order_tabbing(whole: QWidget) -> None:
    """Tab follows the layout, whatever order the controls were made in."""
    stops = [each for each in whole.findChildren(QWidget) if each.isVisible() and _takes_tab(each)]
    for before, after in pairwise(sorted(stops, key=lambda each: _reading_place(each, whole))):
        QWidget.setTabOrder(before, after)


def _takes_tab(widget: QWidget) -> bool:
    return bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus) and widget.focusProxy() is None


def _reading_place(widget: QWidget, whole: QWidget) -> tuple[int, ...]:
    """Its index in each layout on the way down from `whole`."""
    parent = widget.parentWidget()
    if widget is whole or parent is None:
        return ()
    return *_reading_place(parent, whole), *(_indices(parent.layout(), widget) or (0,))


def _indices(layout: QLayout | None, widget: QWidget) -> tuple[int, ...]:
    for index in range(layout.count() if layout else 0):
        item = layout.itemAt(index) if layout else None
        if item and item.widget() is widget:
            return (index,)
        if item and (deeper := _indices(item.layout(), widget)):
            return index, *deeper
    return ()
