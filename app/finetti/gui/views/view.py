"""What every view is: a function that draws a result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any, Generic, TypeVar, cast

from finetti.core.settings import Parameter
from finetti.document.scene import Zoom
from finetti.gui.controls.control import Control
from finetti.gui.plot import Figure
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


class Drawing:
    """A result, drawn at one size, that can be moved to any position of the transport."""

    def __init__(
        self, name: str, result: Result, theme: Theme, size: tuple[float, float], zoom: Mapping[str, Zoom]
    ) -> None:
        self.figure = Figure(theme, *size, zoom)
        self._steps = result.steps
        self._animation = view_named(name).draw(self.figure, result)
        self.figure.arrange()

    def move_to(self, position: float) -> None:
        if self._animation:
            for plot in self.figure.plots:
                plot.front.clear()
            self._animation(min(position, self._steps))
