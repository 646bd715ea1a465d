"""Which screen the audience sees, and which the presenter."""

from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget


def two_screens(window: QWidget) -> tuple[QScreen, QScreen] | None:
    """The audience's and the presenter's. Mirrored screens count as one."""
    own, primary = window.screen(), QGuiApplication.primaryScreen()
    others = [screen for screen in QGuiApplication.screens() if not screen.geometry().intersects(own.geometry())]
    if not others:
        return None
    # A window that was dragged off the main screen was dragged onto the projector.
    return (own, primary) if primary in others else (others[0], own)


def fill_screen(window: QWidget, screen: QScreen) -> None:
    if window.screen() is not screen:
        window.showNormal()
        window.setScreen(screen)
        window.setGeometry(screen.geometry())
    window.showFullScreen()
