"""The tabs of the section that a view belongs to."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QTabBar

from finetti.studies.catalogue import CATALOGUE, SECTIONS


class ViewTabs(QTabBar):
    view_picked = Signal(str)

    def __init__(self) -> None:
        super().__init__(drawBase=False, expanding=False)
        self.setAccessibleName("Views")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.currentChanged.connect(self._pick)

    def display(self, view: str) -> None:
        entries = SECTIONS[CATALOGUE[view].section]
        with QSignalBlocker(self):
            if self.tabData(0) != entries[0].name:
                while self.count():
                    self.removeTab(0)
                for entry in entries:
                    self.setTabData(self.addTab(entry.title), entry.name)
                # A bar that is not yet on screen does not tell its layout that it has grown.
                self.updateGeometry()
            self.setCurrentIndex(entries.index(CATALOGUE[view]))

    def turn(self, offset: int) -> None:
        self.setCurrentIndex((self.currentIndex() + offset) % self.count())

    def _pick(self, index: int) -> None:
        self.view_picked.emit(self.tabData(index))
