"""One study on show, live, with its transport. A window can hold several."""

import time
from dataclasses import dataclass, replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QFrame

from finetti.core.errors import BadInput
from finetti.core.parameters import Number
from finetti.document.hiding import hiding_notice
from finetti.document.scene import LAST_STEP, Edit, OpenView, Scene, Seek, Zoom
from finetti.gui.drag import Drag
from finetti.gui.pane.clock import Clock
from finetti.gui.pane.pane_layout import PaneLayout
from finetti.gui.pane.pictured import Pictured
from finetti.gui.pane.run_status import RunStatus
from finetti.gui.pane.sentence_bar import SentenceBar
from finetti.gui.pane.tab_row import TabRow
from finetti.gui.pane.tabs import ViewTabs
from finetti.gui.pane.toolbar import Toolbar
from finetti.gui.pane.transport import TransportBar
from finetti.gui.plot.figure_widget import FigureWidget
from finetti.gui.shell.open_document import OpenDocument
from finetti.gui.theme import Theme
from finetti.gui.theme.icons import icon
from finetti.gui.views.view import view_named
from finetti.studies.common import SEED
from finetti.studies.study import Result

# Turns of the wheel closer together than this are one step of undo.
_ZOOM_PAUSE_SECONDS = 0.7


@dataclass(frozen=True)
class _Cue:
    """What the transport does when the next result for the current settings arrives."""

    # Play from the start, or rest where the scene was left.
    start_over: bool = False
    # Where to rest in place of that.
    start: int | None = None
    # Then go to this step, which the result in hand may not have.
    step: int | None = None


class Pane(QFrame):
    scene_added = Signal()

    def __init__(self, document: OpenDocument) -> None:
        super().__init__()
        self.setObjectName("pane")
        self._document = document
        self.pictured, self.clock = Pictured(self), Clock(self)
        self.live = self.pictured.now
        self._cue = _Cue(start_over=True)
        self._seeking_for_figure = False
        self._data: object = None
        self._said: tuple[Result | None, int] = (None, 0)
        self._zoom_began, self._last_zoom = 0.0, 0.0
        self.tabs, self.toolbar, self.figure, self.sentence = ViewTabs(), Toolbar(), FigureWidget(), SentenceBar()
        self._status = RunStatus(self.pictured, self.toolbar)
        self.transport = TransportBar(self.clock)
        self.tab_row = TabRow(self.tabs)
        self.pin = self.tab_row.pin
        self.parts = PaneLayout(self, self.tab_row, self.toolbar, (self.figure, self.sentence), self.transport)
        document.arrived.connect(self.start_over)
        document.changed.connect(self._show_scene)
        self.pictured.updated.connect(self._show_result)
        self.pin.clicked.connect(lambda: document.after_typing(document.toggle_pin))
        self._status.outdated.connect(self.figure.fade)
        self._status.outdated.connect(self.sentence.fade)
        self.clock.moved.connect(self._show_position)
        self.clock.rested.connect(self._note_step)
        self.tabs.view_picked.connect(document.open_view)
        self.toolbar.zoomed.clicked.connect(lambda: self.zoom({}))
        self.toolbar.edited.connect(self.apply)
        self.toolbar.commanded.connect(self.figure.perform)
        self.figure.edited.connect(self.apply)
        self.figure.redrawn.connect(self._offer_commands)
        self.figure.zooming.zoomed.connect(self.zoom)
        self.transport.new_draws.clicked.connect(self.new_draws)

    @property
    def presenting(self) -> bool:
        return self._document.presenting

    @property
    def _drag(self) -> Drag | None:
        gesture = self._document.scene_gesture
        return gesture if isinstance(gesture, Drag) and gesture.held else None

    def set_look(self, theme: Theme, scale: float) -> None:
        self.figure.set_look(theme, scale)
        self.sentence.set_look(theme, scale)
        self.transport.set_look(theme, scale)
        self.toolbar.set_look(scale, self.presenting)
        self.tab_row.setVisible(not self.presenting)
        self.transport.set_presenting(self.presenting)
        self.pin.setIcon(icon("pin", theme.ink))
        self._show_heading()

    def announce(self, news: str) -> None:
        self._status.announce(news)

    def turn_tab(self, offset: int) -> None:
        self.tabs.turn(offset)

    def _show_heading(self) -> None:
        self.toolbar.set_heading(" ".join(self._document.scene.title.split()))

    def apply(self, edit: Edit, gesture: object = None) -> None:
        """Changes made in the figure. A number dragged out of range stops at the end of it."""
        if isinstance(edit, OpenView) and edit.in_new_scene and not self._document.presenting:
            self._document.edit(self._document.lecture.with_scene_for(edit))
            self.scene_added.emit()
            return
        if isinstance(edit, OpenView):
            self._document.open_view(edit.view, edit.changes)
            return
        settings = self._document.scene.settings()
        edit = edit(settings) if callable(edit) else edit
        step, chosen = (edit.step, dict(edit.changes)) if isinstance(edit, Seek) else (None, dict(edit))
        for parameter in settings:
            if isinstance(parameter, Number) and isinstance(value := chosen.get(parameter.name), int | float):
                chosen[parameter.name] = parameter.nearest(value, settings)
        try:
            self._document.choose(chosen, gesture)
        except BadInput as error:
            self.announce(str(error))
            return
        if step is not None:
            self._cue = replace(self._cue, step=None if self.pictured.current else step)
            self._seeking_for_figure = True
            if self.pictured.current:
                self.clock.go_to(step)
            else:
                self.clock.seek(self.clock.step)
            self._seeking_for_figure = False

    @property
    def has_draws(self) -> bool:
        """Whether the picture rests on simulated draws."""
        settings = self._document.scene.settings()
        # The seed of a check on real data makes no new draws.
        return any(each.name == SEED.name and each.group != "Checks" and settings.shows(each) for each in settings)

    def new_draws(self) -> None:
        self._note_step(None)
        self.start_over()
        scene = self._document.scene
        seed, pin = scene.settings()[SEED], scene.pin
        changes = {SEED.name: (seed + 1) % (SEED.high + 1)}
        # A pair that differed only in its settings still does.
        if pin and pin.settings()[SEED] == seed:
            pin = pin.with_choices(changes)
        self._document.edit_scene(replace(scene.with_choices(changes), pin=pin))

    def zoom(self, zoom: dict[str, Zoom]) -> None:
        now = time.monotonic()
        if now - self._last_zoom > _ZOOM_PAUSE_SECONDS or not zoom:
            self._zoom_began = now
        self._last_zoom = now
        self._document.edit_scene(replace(self._document.scene, zoom=zoom), ("zoom", self._zoom_began))

    def start_over(self, start: int | None = None) -> None:
        """With the next result on show: as the scene says, or else resting at `start`."""
        self._cue = _Cue(start_over=True, start=start)

    def refresh(self) -> None:
        self._show_result()

    def _note_step(self, step: int | None) -> None:
        scene = self._document.scene
        lapsed = [name for name in view_named(scene.view).fleeting if name in scene.chosen]
        if lapsed and not self._seeking_for_figure:
            self._document.choose(dict.fromkeys(lapsed))
        self._document.note_step(step)

    def _note_carried_step(self) -> None:
        """A transport that rests at the end is carried along as the end moves, and must be saved where it is."""
        noted, clock = self._document.scene.step, self.clock
        if noted is not None and noted < clock.steps == clock.position:
            self._document.note_step(LAST_STEP)

    def _offer_commands(self) -> None:
        self.toolbar.offer(self.figure.drawing.figure if self.figure.drawing else None)
        self.sentence.withhold(bool(self.figure.hidden_plots))

    def _show_scene(self) -> None:
        scene = self._document.scene
        settings = scene.settings()
        self.tabs.display(scene.view)
        self._show_heading()
        self.toolbar.display(settings, scene.sliders if self.presenting and scene.title else None)
        self.parts.show_picture(not scene.text_only)
        self.toolbar.zoomed.setVisible(bool(scene.zoom))
        self.transport.new_draws.setVisible(self.has_draws)
        self.tab_row.display(scene)
        self._cue_answer_to_new_data(scene)
        hidden = self._document.hidden
        if self.pictured.hidden == "figure" != hidden and not self._cue.start_over:
            self.start_over()
        self.pictured.hide(hidden, hidden and hiding_notice(self._document.lecture.scene, hidden))
        self.pictured.request(scene, dragging=self._drag is not None)
        self._show_result()

    def _cue_answer_to_new_data(self, scene: Scene) -> None:
        """The user's own data show their answer at once, unless a prepared scene says where to stand."""
        before, self._data = self._data, scene.chosen.get("data") if scene.uses_data else None
        is_own = getattr(self._data, "example", None) == "" or "first_observation" in scene.chosen
        is_shown = scene.uses_data and scene.chosen.get("source", "data") == "data"
        is_prepared = self._cue.start_over and (scene.step is not None or scene.keeps_its_view)
        if is_own and is_shown and (self._data != before or self._cue.start_over) and not is_prepared:
            # A step that is gone to is noted in the scene, which would make a file that was only opened look changed.
            only_opened = self._cue.start_over and self._document.path and not self._document.modified
            self._cue = replace(self._cue, start=LAST_STEP) if only_opened else replace(self._cue, step=LAST_STEP)

    def _show_result(self) -> None:
        live, scene, result = self.live, self._document.scene, self.pictured.result
        view = view_named(scene.view)
        # Some studies learn how long their animation is only near their end.
        timed = result is not None and (result.steps > 0 or result.progress >= 1)
        is_carried = False
        if result is None:
            self.clock.fit(0, view)
            self.clock.start(0)
            self._cue = replace(self._cue, start_over=True)
        elif timed and (result is not self._said[0] or self._cue.start_over):
            before = self.clock.step
            with QSignalBlocker(self.clock):
                self.clock.fit(result.steps, view, result.dwell)
            is_carried = self.clock.step > before and not self._cue.start_over
            self.transport.describe(result.step_label, view.unit, result.words)
        self.figure.display(live.view, result, scene.zoom, live.problem, scene.only_plot if self.presenting else "")
        if self.pictured.current and timed:
            cue, self._cue = self._cue, _Cue()
            if cue.start_over:
                step = scene.step if cue.start is None else cue.start
                plays = view.autoplay and not (scene.text_only or self.figure.hidden_plots)
                # A reader gets the finished picture, at rest.
                reading = self._document.lecture.for_reading and not self.presenting
                unset = 0 if not plays else LAST_STEP if reading else None
                self.clock.start(unset if step is None else step)
            if cue.step is not None:
                self.clock.go_to(cue.step)
        if is_carried:
            self._note_carried_step()
        self._show_position()
        self._status.refresh()
        if drag := self._drag:
            drag.await_picture(self.pictured.running and not self.pictured.current)

    def _show_position(self) -> None:
        result, step = self.pictured.result, self.clock.step
        glides = result is not None and view_named(self.live.view).glides
        self.figure.move_to(self.clock.position if glides else step)
        if result is not self._said[0] or step != self._said[1]:
            self._said = result, step
            self.sentence.say(result.sentence(min(step, result.steps)) if result else "")
