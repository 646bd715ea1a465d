"""One plot of a figure: its axes, its layers, and what the mouse can do in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from weakref import WeakMethod

from PySide6.QtCore import QPointF, QRectF

from finetti.core.vocabulary import Vocabulary
from finetti.document.scene import Edit, Zoom
from finetti.gui.plot.axis import Axis
from finetti.gui.plot.frame import Frame
from finetti.gui.plot.layer import Layer
from finetti.gui.plot.shared_axes import SharedAxes

Gesture = Callable[[float, float], Edit | None]
# Where a handle is on one axis: a value, a function for one that moves, or None for anywhere.
Place = float | Callable[[], float] | None
_REACH = 10


@dataclass(frozen=True)
class Handle:
    drag: Gesture
    x: Place
    y: Place
    press: Gesture | None
    release: Gesture | None

    def within_reach(self, point: QPointF, frame: Frame) -> bool:
        x, y = (place() if callable(place) else place for place in (self.x, self.y))
        near_x = x is None or abs(float(frame.px(x)) - point.x()) <= _REACH
        return near_x and (y is None or abs(float(frame.py(y)) - point.y()) <= _REACH)


class Plot:
    def __init__(self, name: str, zoom: Zoom, arrange: Callable[[], None], shared: SharedAxes) -> None:
        self._shared = shared
        self.name = name
        self.zoom = zoom
        self.title = ""
        self.x: Axis | None = None
        self.y: Axis | None = None
        self.square = False
        # Painted once for each result, and kept.
        self.back = Layer()
        # Also painted once, over `back`, but shown only left of x = `reveal_to`: paths that grow cost nothing a frame.
        self.revealed = Layer()
        self.reveal_to = float("inf")
        # Emptied and painted again on every frame.
        self.front = Layer()
        # What hovering says at a point, in place of the nearest curve's or the axes' values.
        self.readout: Callable[[float, float], str | None] | None = None
        self.click: Gesture | None = None
        self.handles: list[Handle] = []
        self.rect = QRectF()
        self.label_boxes: Sequence[QRectF] = ()
        self._framed: object = None
        # Weak, so that an old figure and its images are freed at once, not at the next collection.
        self._arrange = WeakMethod(arrange)

    @property
    def words(self) -> Vocabulary:
        """All of the plot's text is written about f, g and draws, and shown in these words."""
        return self.back.words

    @words.setter
    def words(self, words: Vocabulary) -> None:
        self.back.words = self.revealed.words = self.front.words = words

    def axes(self, title: str, x: Axis, y: Axis, *, square: bool = False) -> None:
        self.title, self.square = title, square
        self.x, self.y = self._shared.covering((self.name, "x"), x), self._shared.covering((self.name, "y"), y)

    def canvas(self, title: str = "") -> tuple[float, float]:
        """No axes and no zoom: positions are pixels from the top left. Returns the width and height.

        Set the other plots' axes first, since their margins take room.
        """
        self.title = title
        if arrange := self._arrange():
            arrange()
        return self.rect.width(), self.rect.height()

    def draggable(
        self,
        drag: Gesture,
        *,
        x: Place = None,
        y: Place = None,
        press: Gesture | None = None,
        release: Gesture | None = None,
    ) -> None:
        """Let the user grab a vertical line (x), a horizontal one (y), a point (both) or anywhere (neither).

        Each function gets the mouse's position in values, and returns the settings to change. One that only changes
        its own state returns None, and the frame is painted again. The first handle within reach wins.
        """
        self.handles.append(Handle(drag, x, y, press, release))

    def discard(self) -> None:
        """A view's functions hold its plots and its result. Only the collector would free those circles, and late."""
        self.readout, self.click, self.handles = None, None, []
        for layer in (self.back, self.revealed, self.front):
            layer.clear()

    @property
    def frame(self) -> Frame:
        """Valid once the figure is arranged: in a frame function, a mark or a gesture."""
        if (wanted := (self.rect, self.x, self.y, self.label_boxes)) != self._framed:
            self._framed, self._frame = wanted, self._new_frame()
        return self._frame

    def _new_frame(self) -> Frame:
        rect = self.rect
        if self.x is None or self.y is None:
            return Frame(rect, (0, rect.width()), (rect.height(), 0), rect.adjusted(-2, -2, 2, 2))
        return Frame(
            rect,
            self.x.between(*self.zoom[:2]),
            self.y.between(*self.zoom[2:]),
            rect.adjusted(-5, -5, 5, 5),
            self.label_boxes,
        )

    @property
    def revealed_part(self) -> QRectF:
        frame = self.frame
        part, edge = QRectF(frame.clip), float(frame.px(self.reveal_to))
        if edge < frame.rect.right() - 0.5:
            part.setRight(max(edge, part.left()))
        return part
