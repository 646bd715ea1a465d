"""The main window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QMainWindow, QWidget

from finetti.gui.document import Document
from finetti.gui.figure_widget import key_name
from finetti.gui.plot import Changes
from finetti.gui.sidebar import Sidebar
from finetti.gui.stage import Stage
from finetti.gui.style import apply_style
from finetti.gui.theme import Theme
from finetti.studies.parameters import BadInput


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Finetti")
        self.document = Document(self)
        self.sidebar, self.stage = Sidebar(), Stage(self.document)
        self.setCentralWidget(QWidget())
        row = QHBoxLayout(self.centralWidget())
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.sidebar)
        row.addWidget(self.stage, stretch=1)
        self.menuBar().addMenu("&File")
        self.sidebar.view_picked.connect(self.document.open_view)
        self.sidebar.edited.connect(self._choose)
        self.document.changed.connect(self._show_document)
        self.stage.figure.setFocus()

    def set_theme(self, theme: Theme) -> None:
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        apply_style(application, theme)
        self.stage.set_look(theme, 1)

    def _choose(self, changes: Changes, gesture: object) -> None:
        try:
            self.document.choose(changes, gesture)
        except BadInput as error:
            self.sidebar.panel.refuse(str(error))

    def _show_document(self) -> None:
        self.sidebar.display(self.document.scene)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        drawing, clock = self.stage.figure.drawing, self.stage.clock
        if drawing and (command := drawing.figure.keys.get(key_name(event))):
            self.stage.figure.perform(command())
        elif event.key() == Qt.Key.Key_Space:
            clock.toggle()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            clock.nudge(1 if event.key() == Qt.Key.Key_Right else -1)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.stage.clock.start(0)
        self.stage.live.close()
