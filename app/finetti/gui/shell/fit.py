"""How large the window's parts are drawn, for the room that it has."""

from functools import cache

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from finetti.core.resources import resource

SIDEBAR_WIDTH = 268
SCENES_WIDTH, NARROW_SCENES_WIDTH = 300, 252
# With less room than this, labels would collide and buttons lose their words.
_LEAST_PANE = QSize(680, 600)
# A small laptop at 125% then draws the picture as it would at 100%.
_SMALL_SCALE = 0.8
# In projector mode, everything is drawn as if the screen were about this size.
_PROJECTED = QSize(1080, 610)
_LEAST_FULL_SCREEN = 680


def scale_for(window: QSize, *, presenting: bool, scenes_open: bool) -> float:
    if presenting:
        enlarged = min(window.width() / _PROJECTED.width(), window.height() / _PROJECTED.height())
        least = 1.25 if window.height() >= _LEAST_FULL_SCREEN else 1.125
        # Eighths keep the cached picture's pixels on the screen's.
        return max(least, round(8 * enlarged) / 8)
    pane_width = window.width() - SIDEBAR_WIDTH - (SCENES_WIDTH if scenes_open else 0)
    cramped = pane_width < _LEAST_PANE.width() or window.height() < _LEAST_PANE.height()
    return _SMALL_SCALE if cramped else 1


def style_for(scale: float, *parts: QWidget) -> None:
    """Around a small picture, the tabs and the buttons give way too."""
    rules = _small_style() if scale < 1 else ""
    for part in parts:
        if part.styleSheet() != rules:
            part.setStyleSheet(rules)


@cache
def _small_style() -> str:
    return resource("style/small.qss").read_text(encoding="utf-8")
