"""Projector mode: the scene's text and sliders, the clicker, the pen and the presenter's window, put together."""

from collections import defaultdict
from dataclasses import dataclass

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QFrame, QWidget

from finetti.document.scene import Lecture
from finetti.gui.controls.widgets import configured
from finetti.gui.pane.pane import Pane
from finetti.gui.projector.clicker import Clicker, Progress
from finetti.gui.projector.ink import InkSheet, Stroke, Tool
from finetti.gui.projector.presenter_window import PresenterWindow
from finetti.gui.projector.scene_text import Place, SceneText
from finetti.gui.projector.screens import fill_screen, two_screens
from finetti.gui.projector.sliders import PickedSliders
from finetti.gui.shell.open_document import OpenDocument
from finetti.gui.theme import Theme

# The presenter's picture follows once nothing has moved for this long, so that it costs the audience no frames.
_PREVIEW_MS = 120
# A scene that plays by itself is still sent once, this long after it comes up.
_FIRST_PREVIEW_MS = 500


@dataclass(frozen=True)
class _Break:
    """Where a talk was left. Starting again from there, with nothing edited, carries on."""

    lecture: Lecture
    progress: Progress


class Projector(QObject):
    # It began or ended.
    toggled = Signal()
    # A click, a tool or the blank screen changed what applies.
    changed = Signal()

    def __init__(self, window: QWidget, document: OpenDocument, pane: Pane) -> None:
        super().__init__(window)
        self._window, self._document, self._pane = window, document, pane
        self.text, self.sliders, self.ink = SceneText(), PickedSliders(), InkSheet()
        self.clicker = Clicker(document, pane, self.text)
        self.blank = configured(QFrame(), objectName="blank", accessibleName="Blank screen", visible=False)
        self.blank.setCursor(Qt.CursorShape.BlankCursor)
        self.presenter: PresenterWindow | None = None
        # By the scene's identity.
        self._strokes: dict[object, list[Stroke]] = defaultdict(list)
        self._break: _Break | None = None
        self._geometry, self._state = QByteArray(), window.windowState()
        self._screens: tuple[QScreen, QScreen] | None = None
        self._swapped, self._paused_by_blank = False, False
        self._private_screen: QScreen | None = None
        self._preview = QTimer(self, interval=_PREVIEW_MS, singleShot=True)
        self._preview.timeout.connect(self._send_picture)
        pane.parts.add_projector_parts(self.text, self.sliders, self.ink)
        self.sliders.edited.connect(pane.apply)
        self.ink.lifted.connect(self.changed)
        document.arrived.connect(self._arrive)
        for signal in (document.changed, pane.pictured.updated):
            signal.connect(self._show_scene)
        for signal in (self.changed, self.text.laid_out, pane.figure.redrawn, pane.clock.moved, pane.clock.changed):
            signal.connect(self._tell_presenter)
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.screenRemoved.connect(self._lose_screen)

    def set_look(self, theme: Theme, scale: float) -> None:
        self.text.set_look(theme, scale)
        self.sliders.set_scale(scale)
        self.ink.scale = scale
        self._show_scene()

    def toggle(self) -> None:
        (self._end if self._document.presenting else self._begin)()

    def click(self, forward: bool) -> None:
        """The first click after a blank screen only brings the picture back."""
        if self.blank.isVisible():
            self.toggle_blank()
        else:
            (self.clicker.next_click().run if forward else self.clicker.back)()
            self.changed.emit()

    def toggle_blank(self) -> None:
        """A playing picture waits."""
        blank, clock = self.blank.isHidden(), self._pane.clock
        self.blank.setVisible(blank)
        if blank:
            self._paused_by_blank = clock.playing and not self.clicker.hurry()
        if self._paused_by_blank and clock.playing == blank:
            clock.toggle()
        self.changed.emit()

    def toggle_tool(self, tool: Tool) -> None:
        self.ink.take(None if self.ink.tool is tool else tool)
        self.changed.emit()

    def erase(self) -> None:
        self.ink.erase()
        self.changed.emit()

    def escape(self) -> None:
        """Puts away the blank screen or a tool, and otherwise ends."""
        if self.blank.isVisible():
            self.toggle_blank()
        elif self.ink.tool:
            self.toggle_tool(self.ink.tool)
        else:
            self._end()

    @property
    def has_presenter(self) -> bool:
        return self.presenter is not None and self.presenter.isVisible()

    def toggle_presenter(self) -> None:
        if self.presenter and self.has_presenter:
            self.presenter.hide()
        else:
            self._open_presenter()
        self.changed.emit()

    def close(self) -> None:
        self.text.clear()
        if self.presenter:
            self.presenter.hide()

    def _begin(self) -> None:
        document, window = self._document, self._window
        carrying_on = self._break if self._break and self._break.lecture is document.lecture else None
        if not carrying_on:
            document.improvised.start_afresh()
            self._strokes.clear()
            if self.presenter:
                self.presenter.restart_clock()
        self._geometry, self._state = window.saveGeometry(), window.windowState()
        document.set_presenting(True)
        self.toggled.emit()
        if carrying_on:
            self.clicker.resume(carrying_on.progress)
            self._pane.refresh()
        screens = two_screens(window)
        self._screens = screens and ((screens[1], screens[0]) if self._swapped else screens)
        for screen in self._screens or ():
            screen.geometryChanged.connect(self._lose_screen, Qt.ConnectionType.UniqueConnection)
        self._take_screens()

    def _end(self) -> None:
        document, window = self._document, self._window
        self._break = _Break(document.lecture, self.clicker.progress)
        self.blank.hide()
        self.ink.take(None)
        if self.presenter:
            self.presenter.hide()
        document.set_presenting(False)
        self.toggled.emit()
        window.setWindowState(self._state)
        if self._screens:
            window.restoreGeometry(self._geometry)
        window.activateWindow()
        self._take_focus()

    def _take_screens(self) -> None:
        if self._screens:
            self._open_presenter()
        fill_screen(self._window, self._screens[0] if self._screens else self._window.screen())
        self._window.activateWindow()
        self._take_focus()
        self.changed.emit()

    def _open_presenter(self) -> None:
        if self.presenter is None:
            self.presenter = PresenterWindow(self._window)
            self.presenter.stepped.connect(self.click)
            self.presenter.swap_wanted.connect(self._swap_screens)
        screen = self._screens[1] if self._screens else None
        if screen is None or screen is not self._private_screen:
            self.presenter.uncover.setChecked(False)
        self._private_screen = screen
        self.presenter.preview.clear()
        self.presenter.swap.setVisible(screen is not None)
        if screen:
            fill_screen(self.presenter, screen)
        else:
            self.presenter.showNormal()
        self.presenter.setFocus()

    def _swap_screens(self) -> None:
        if self._screens:
            self._swapped, self._screens = not self._swapped, (self._screens[1], self._screens[0])
            self._take_screens()

    def _lose_screen(self, _: object) -> None:
        """Once a screen is unplugged or mirrored, the audience may see the presenter's window."""
        self._screens = self._private_screen = None
        if self.presenter:
            self.presenter.uncover.setChecked(False)
            self.presenter.hide()

    def _arrive(self) -> None:
        document = self._document
        self.ink.display(self._strokes[document.lecture.scene.identity] if document.presenting else [])
        if document.presenting:
            QTimer.singleShot(_FIRST_PREVIEW_MS, self, self._send_picture)

    def _take_focus(self) -> None:
        """Where the clicker's keys reach the window."""
        (self._pane if self._document.scene.text_only else self._pane.figure).setFocus()

    def _show_scene(self) -> None:
        document, pane = self._document, self._pane
        scene, lecture, was_alone = document.scene, document.lecture, self.text.place is Place.ALONE
        if document.presenting or scene.text_only:
            upcoming = "".join(each.notes for each in lecture.scenes[lecture.current + 1 : lecture.current + 2])
            self.text.display(scene, pane.live.result if pane.live.complete else None, upcoming)
        else:
            self.text.clear()
        pane.parts.put_text(beside=self.text.place is Place.BESIDE)
        if document.presenting:
            self.sliders.display(scene)
            if scene.text_only != was_alone:
                self._take_focus()
        else:
            self.sliders.clear()
        self._tell_presenter()

    def _tell_presenter(self) -> None:
        if self.presenter and self.has_presenter:
            words = "the picture again" if self.blank.isVisible() else self.clicker.next_click().words
            self.presenter.display(self._document.lecture, words)
            self._preview.start()

    def _send_picture(self) -> None:
        if self.presenter and self.has_presenter:
            self.presenter.show_picture(self._window.grab())
