"""What a click does: it brings up the plots, steps through the draws, goes on with the text, and turns the scene."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject

from finetti.document.scene import LAST_STEP
from finetti.document.stops import stops_of
from finetti.gui.pane.pane import Pane
from finetti.gui.projector.scene_text import SceneText
from finetti.gui.shell.open_document import OpenDocument


@dataclass(frozen=True)
class Click:
    # What it brings, for the presenter to read.
    words: str
    run: Callable[[], object] = lambda: None


@dataclass(frozen=True)
class Progress:
    """How far a scene has been clicked through. None is all of its plots, and its own step."""

    plots: int | None = None
    step: int | None = None
    screen: int = 0


class Clicker(QObject):
    def __init__(self, document: OpenDocument, pane: Pane, text: SceneText) -> None:
        super().__init__(pane)
        self._document, self._pane, self._text = document, pane, text
        self._going_back = False
        # The stop that the transport is playing towards.
        self._target: int | None = None
        document.arrived.connect(self._arrive)
        pane.clock.moved.connect(self._stop_at_target)
        pane.clock.changed.connect(self._forget_target_if_paused)

    @property
    def progress(self) -> Progress:
        clock = self._pane.clock
        step = self._target or (None if clock.playing else clock.step)
        return Progress(self._pane.figure.plots_shown, step, self._text.index)

    def resume(self, progress: Progress) -> None:
        self._target = None
        self._text.turn_to(progress.screen)
        self._pane.figure.show_first(progress.plots)
        self._pane.start_over(progress.step)

    def next_click(self) -> Click:
        document, pane, text = self._document, self._pane, self._text
        if self._target is not None:
            return Click(f"skip to {self._label(self._target)}", self.hurry)
        if document.can_reveal:
            return Click("what the question hides", document.reveal)
        if self._builds_up() and (hidden := pane.figure.hidden_plots):
            title = hidden[0].words.label(hidden[0].title)
            return Click(f"the plot “{title}”" if title else "the next plot", self._show_a_plot)
        if later := [stop for stop in self._stops() if stop > pane.clock.step][:1]:
            return Click(f"on to {self._label(later[0])}", partial(self._play_to, later[0]))
        if text.index + 1 < len(text.screens):
            return Click("more of the text", partial(text.turn_to, text.index + 1))
        if (following := document.lecture.current + 1) < len(document.lecture.scenes):
            return Click("the next scene", partial(document.go_to, following))
        return Click("nothing: this is the end")

    def hurry(self) -> bool:
        """Go at once to the stop that the transport is playing towards, if there is one."""
        target, self._target = self._target, None
        if target is not None:
            self._pane.clock.seek(target)
        return target is not None

    def back(self) -> None:
        document, pane, text = self._document, self._pane, self._text
        stops, shown = self._stops(), self._plots_shown()
        earlier = [stop for stop in (self._first_step(), *stops) if stop < pane.clock.step] if stops else []
        if text.index:
            text.turn_to(text.index - 1)
        elif earlier:
            pane.clock.seek(max(earlier))
        elif self._builds_up() and shown > 1:
            self._show_plots(shown - 1)
        elif document.lecture.current:
            self._going_back = True
            document.go_to(document.lecture.current - 1)
            self._going_back = False

    def _arrive(self) -> None:
        scene = self._document.scene
        if not self._document.presenting:
            self.resume(Progress(screen=LAST_STEP * scene.one_at_a_time))
        elif self._going_back:
            self.resume(Progress(None, max(stops_of(scene), default=None), LAST_STEP))
        else:
            self.resume(Progress(1 if self._builds_up() else None, self._start()))

    def _builds_up(self) -> bool:
        scene = self._document.scene
        return scene.one_at_a_time and not (scene.text_only or scene.only_plot)

    def _start(self) -> int | None:
        """A scene with stops waits for the first click."""
        scene = self._document.scene
        return scene.step or 0 if stops_of(scene) else None

    def _steps_singly(self) -> bool:
        """With no other scene to go to, and no stops of its own."""
        scene = self._document.scene
        return len(self._document.lecture.scenes) == 1 and scene.stops is None and not scene.text_only

    def _first_step(self) -> int:
        return 0 if self._steps_singly() else self._document.scene.step or 0

    def _stops(self) -> list[int]:
        clock = self._pane.clock
        if self._steps_singly():
            return [step for step in (clock.step - 1, clock.step + 1) if 0 <= step <= clock.steps]
        return stops_of(self._document.scene, clock.steps)

    def _label(self, step: int) -> str:
        result = self._pane.pictured.result
        return result.words.label(result.step_label(step)) if result else f"step {step:,}"

    def _plots_shown(self) -> int:
        figure = self._pane.figure
        return len(figure.drawing.figure.plot_names) - len(figure.hidden_plots) if figure.drawing else 0

    def _show_a_plot(self) -> None:
        self._show_plots(self._plots_shown() + 1)

    def _show_plots(self, count: int) -> None:
        self._pane.figure.show_first(count)
        self._pane.start_over(self._start())
        self._pane.refresh()

    def _play_to(self, stop: int) -> None:
        clock = self._pane.clock
        if stop == clock.step + 1:
            clock.go_to(stop)
        else:
            if not clock.playing:
                clock.toggle()
            self._target = stop

    def _stop_at_target(self) -> None:
        if self._target is not None and self._pane.clock.position >= self._target:
            self.hurry()

    def _forget_target_if_paused(self) -> None:
        if not self._pane.clock.playing:
            self._target = None
