"""What every view is: a function that draws a result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import import_module
from typing import Any, Generic, TypeVar, cast

from PySide6.QtCore import QRectF

from finetti.core.settings import Parameter
from finetti.document.hiding import HiddenResult
from finetti.document.pin import PinnedPair, named_differences
from finetti.document.scene import Zoom
from finetti.gui.controls.control import Control
from finetti.gui.plot import Figure
from finetti.gui.plot.figure import notice_figure
from finetti.gui.plot.hidden_numbers import numbers_hidden
from finetti.gui.plot.pair_layout import paint_heading, pair_layout
from finetti.gui.plot.shared_axes import SharedAxes
from finetti.gui.theme import Theme
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.study import Result, Study

R = TypeVar("R", bound=Result)
# Draws the moving marks, on the `front` layers, for a position from 0 to the result's `steps`.
Animation = Callable[[float], None]


@dataclass(frozen=True)
class View(Generic[R]):
    study: Study[R]
    draw: Callable[[Figure, R], Animation | None]
    # Whether the animation takes positions between steps. The step then under way is `math.ceil(position)`.
    glides: bool = False
    # Steps a second at normal speed. A run that would then last more than `longest` seconds goes faster.
    pace: float = 4
    longest: float = 25
    unit: str = "draws"
    # False where the user takes each step by hand: the view then opens paused at step 0.
    autoplay: bool = True
    # Settings that ask about the step on show, and lapse when the transport moves on.
    fleeting: tuple[str, ...] = ()
    # Controls of its own, by the parameter's name.
    controls: Mapping[str, Callable[[Parameter[Any]], Control]] = field(default_factory=dict)


@cache
def view_named(name: str) -> View[Any]:
    return cast(View[Any], import_module(f"finetti.gui.views.{CATALOGUE[name].module}").VIEW)


@dataclass(frozen=True)
class _Part:
    figure: Figure
    animation: Animation | None
    steps: int


class Drawing:
    """A result, drawn at one size, that can be moved to any position of the transport."""

    def __init__(
        self,
        name: str,
        result: Result,
        theme: Theme,
        size: tuple[float, float],
        zoom: Mapping[str, Zoom],
        *,
        only: str = "",
    ) -> None:
        """With `only`, the plot of that name has all the room."""
        self._view, self._theme, self._zoom, self._only = view_named(name), theme, zoom, only
        hidden = result if isinstance(result, HiddenResult) else None
        result = hidden.whole if hidden else result
        with numbers_hidden(hidden is not None):
            if hidden and hidden.hidden == "figure":
                self.figure, self._parts = notice_figure(theme, size, hidden.notice), list[_Part]()
            elif isinstance(result, PinnedPair):
                self.figure, self._parts = self._draw_pair(result, size)
            else:
                part = self._draw(result, QRectF(0, 0, *size))
                self.figure, self._parts = part.figure, [part]
        self.figure.numbers_hidden = hidden is not None

    def move_to(self, position: float) -> None:
        for part in self._parts:
            if part.animation:
                for plot in part.figure.plots:
                    plot.front.clear()
                part.animation(min(position, part.steps))

    def _draw(self, result: Result, box: QRectF, covering: Figure | None = None) -> _Part:
        figure = Figure(self._theme, box.width(), box.height(), self._zoom)
        figure.corner, figure.only, figure.words = box.topLeft(), self._only, result.words
        figure.shared_axes = SharedAxes(covering.axes if covering else {})
        animation = self._view.draw(figure, result)
        figure.arrange()
        return _Part(figure, animation, result.steps)

    def _draw_pair(self, pair: PinnedPair, size: tuple[float, float]) -> tuple[Figure, list[_Part]]:
        """Only the current half answers to gestures, keys and buttons."""
        trial = pair_layout(*size, plots=2)
        pinned = self._draw(pair.pinned, trial.pictures[0])
        layout = pair_layout(*size, len(pinned.figure.shown_plots))
        pinned_box, now_box = layout.pictures
        now = self._draw(pair.now, now_box, covering=pinned.figure)
        if layout != trial or now.figure.ranges != pinned.figure.ranges:
            pinned = self._draw(pair.pinned, pinned_box, covering=now.figure)
        for plot in pinned.figure.plots:
            plot.click, plot.handles = None, []
        whole = Figure(self._theme, *layout.size, self._zoom)
        whole.scale = layout.scale
        whole.hint, whole.buttons, whole.keys = now.figure.hint, now.figure.buttons, now.figure.keys
        whole.question, whole.words = now.figure.question, now.figure.words
        whole.include(pinned.figure)
        whole.include(now.figure)
        before, after = map("  ·  ".join, named_differences(pair.pinned.settings, pair.now.settings))
        headings = ("Pinned", before), ("Now", after or "the same, until a setting is changed")
        for box, (name, detail) in zip(layout.headings, headings, strict=True):
            whole.decorate(box, partial(paint_heading, box=box, theme=self._theme, name=name, detail=detail))
        return whole, [pinned, now]
