"""Which theme is in force: the system's, unless the user has picked one."""

from PySide6.QtCore import QObject, QSettings, Qt, Signal

from finetti.gui.platform.application import application
from finetti.gui.theme import DARK, LIGHT, Theme
from finetti.gui.theme.style import apply_style


class ThemeChoice(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._choice = str(QSettings().value("theme", "system"))
        application().styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    @property
    def theme(self) -> Theme:
        system = DARK if application().styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
        return {"light": LIGHT, "dark": DARK}.get(self._choice, system)

    def is_chosen(self, choice: str) -> bool:
        return choice == self._choice

    def choose(self, choice: str) -> None:
        self._choice = choice
        QSettings().setValue("theme", choice)
        self._apply()

    def _apply(self) -> None:
        apply_style(application(), self.theme)
        self.changed.emit()
