"""The marks that a view can make. Positions are in the plot's values; sizes are in pixels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from finetti.core.vocabulary import PLAIN
from finetti.gui.plot import strokes
from finetti.gui.plot.frame import Frame
from finetti.gui.plot.items import Area, Bars, Curve, Dots, Painted, Pool, Straight, Wash
from finetti.gui.plot.label_space import LabelSpace
from finetti.gui.plot.labels import SIDES, Label, Series
from finetti.gui.plot.strokes import Dash
from finetti.gui.theme import tint
from finetti.maths.arrays import Floats

Mark = Callable[[Pool, Frame], None]
# Hairlines of up to this many points go faster as separate segments.
_SHORT_ROW = 120
# Where along a line its label may go.
_LABEL_SPOTS = np.linspace(0.02, 0.98, 25)
_AROUND = [side for side in SIDES if side != "centre"]
_CORNERS = {"top right": (1, 0), "top left": (0, 0), "bottom right": (1, 1), "bottom left": (0, 1)}


def _at_the_edge(value: float, ends: tuple[float, float]) -> float:
    """An infinite value, moved to that end of the range."""
    return min(max(value, min(ends)), max(ends)) if math.isinf(value) else value


class Layer:
    """NaN leaves a gap, and ±inf reaches the edge."""

    def __init__(self) -> None:
        self.words = PLAIN
        self.marks: list[Mark] = []
        self.series: list[Series] = []
        self.labels: list[Callable[[Frame, LabelSpace], Label | None]] = []
        # Whether it has marks that labels cannot steer round, and so need a backing to be read over.
        self.busy = False

    def clear(self) -> None:
        self.marks, self.series, self.labels = [], [], []

    def _retold(self, lines: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        return [(self.words.label(text), colour) for text, colour in lines]

    def custom(self, paint: Callable[[QPainter, Frame], None]) -> None:
        """Anything else, painted directly in pixels."""
        self.marks.append(lambda pool, frame: pool.add(Painted, lambda painter: paint(painter, frame)))

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        *,
        width: float = 2,
        alpha: float = 1,
        dash: Dash = "solid",
        label: str = "",
        label_at: float = 0.7,
        name: str = "",
    ) -> None:
        """A curve. Its label takes the clearest spot near the fraction `label_at` of its visible length.

        Hovering reads it off under `name`, or else its label.
        """
        xs, ys = strokes.flat(x, y)
        series = Series(xs, ys, name or label.replace("\n", " "), joined=True)

        def mark(pool: Pool, frame: Frame) -> None:
            pen = strokes.pen(tint(colour, alpha), width, dash)
            if len(xs) != 2:
                pool.line(*series.pixels(frame), pen)
                return
            start, end = frame.pixels(zip(xs.tolist(), ys.tolist(), strict=True))
            for piece in strokes.broken_at(start, end, frame.label_boxes):
                pool.add(Straight, piece, pen)

        def beside(frame: Frame, space: LabelSpace) -> Label | None:
            px, py = space.along(*series.pixels(frame))
            if len(px) == 0:
                return None
            picks = (_LABEL_SPOTS[abs(_LABEL_SPOTS - label_at).argsort()] * len(px)).astype(int)
            spots = list(zip(px[picks].tolist(), py[picks].tolist(), strict=True))
            return Label(self._retold([(text, colour) for text in label.split("\n")]), spots=spots, sides=_AROUND)

        self.marks.append(mark)
        self.series.append(series)
        if label:
            self.labels.append(beside)

    def hairlines(self, x: ArrayLike, rows: ArrayLike, colour: str, *, alpha: float = 0.3) -> None:
        """Many thin curves, one for each row."""
        self.busy = True

        def mark(pool: Pool, frame: Frame) -> None:
            px, py = np.broadcast_arrays(frame.px(x), np.atleast_2d(frame.py(rows)))
            curves = [strokes.thinned(*row) for row in zip(px, py, strict=True)]
            if pool.density is None:
                # Each on its own, or they would not darken where they cross.
                for curve in curves:
                    pool.line(*curve, strokes.pen(tint(colour, alpha), 0.8))
            elif curves:
                # One device pixel wide, which is many times faster than any wider pen. Finer pixels get a darker line.
                pen = QPen(tint(colour, min(1.0, alpha * pool.density)), 0)
                joined = strokes.without_crowding(*strokes.end_to_end(curves))
                pool.add(Curve, *joined, pen, "finite", px.shape[1] <= _SHORT_ROW)

        self.marks.append(mark)

    def hline(self, y: float, colour: str, *, width: float = 1, dash: Dash = "dashed", label: str = "") -> None:
        self.line([-np.inf, np.inf], y, colour, width=width, dash=dash, label=label, label_at=1)

    def vline(self, x: float, colour: str, *, width: float = 1, dash: Dash = "dashed", label: str = "") -> None:
        self.line(x, [-np.inf, np.inf], colour, width=width, dash=dash, label=label, label_at=1)

    def segments(
        self,
        x0: ArrayLike,
        y0: ArrayLike,
        x1: ArrayLike,
        y1: ArrayLike,
        colour: str,
        *,
        width: float = 1.5,
        alpha: float = 1,
        flat_ends: bool = False,
    ) -> None:
        """With `flat_ends` they are painted several times as fast."""

        def mark(pool: Pool, frame: Frame) -> None:
            pen = strokes.pen(tint(colour, alpha), width)
            if flat_ends:
                pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            pool.segments(frame.px(x0), frame.py(y0), frame.px(x1), frame.py(y1), pen)

        self.marks.append(mark)

    def arrows(
        self,
        x0: ArrayLike,
        y0: ArrayLike,
        x1: ArrayLike,
        y1: ArrayLike,
        colour: str,
        *,
        width: float = 1.2,
        head: float = 5,
    ) -> None:
        """A short arrow gets a smaller head."""

        def mark(pool: Pool, frame: Frame) -> None:
            tails, tips = frame.px(x0) + 1j * frame.py(y0), frame.px(x1) + 1j * frame.py(y1)
            back = (tails - tips) * np.minimum(0.6, head / np.maximum(abs(tails - tips), 1e-9))
            ends = np.array(np.broadcast_arrays(tails, tips + back * (1 + 0.55j), tips + back * (1 - 0.55j)))
            pool.segments(tips.real, tips.imag, ends.real, ends.imag, strokes.pen(tint(colour), width))

        self.marks.append(mark)

    def area(self, x: ArrayLike, y: ArrayLike, colour: str, *, alpha: float = 0.15) -> None:
        """A filled polygon."""
        xs, ys = strokes.flat(x, y)
        self._fill(colour, alpha, lambda frame: (frame.px(xs), frame.py(ys)))

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, *, alpha: float = 0.15) -> None:
        """The area between two curves."""
        xs, lows, highs = strokes.flat(x, low, high)

        def outline(frame: Frame) -> tuple[Floats, Floats]:
            px = np.where(np.isnan(lows) | np.isnan(highs), np.nan, frame.px(xs))
            (out_x, out_y), (back_x, back_y) = strokes.thinned(px, frame.py(lows)), strokes.thinned(px, frame.py(highs))
            return np.concatenate([out_x, back_x[::-1]]), np.concatenate([out_y, back_y[::-1]])

        self._fill(colour, alpha, outline)

    def _fill(self, colour: str, alpha: float, outline: Callable[[Frame], tuple[Floats, Floats]]) -> None:
        self.marks.append(lambda pool, frame: pool.add(Area, *strokes.known(*outline(frame)), tint(colour, alpha)))

    def boxes(
        self,
        x0: ArrayLike,
        y0: ArrayLike,
        x1: ArrayLike,
        y1: ArrayLike,
        colour: str,
        *,
        alpha: float = 1,
        gap: float = 0,
    ) -> None:
        """Filled rectangles: bars, or shaded strips. Those wider than 4 gaps are set `gap` pixels apart."""

        def mark(pool: Pool, frame: Frame) -> None:
            left, right = frame.px(x0), frame.px(x1)
            inset = np.where(right - left > 4 * gap, gap / 2, 0)
            edges = strokes.known(left + inset, frame.py(y0), right - inset, frame.py(y1))
            if pool.density:
                # Each edge on a device pixel, so that neighbours neither part nor overlap.
                edges = [np.round(edge * pool.density) / pool.density for edge in edges]
            pool.add(Bars, *edges, tint(colour, alpha))

        self.marks.append(mark)

    def dots(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        *,
        size: float = 8,
        alpha: float = 1,
        outline: str = "",
        name: str = "",
    ) -> None:
        """Discs of diameter `size`. Hovering reads them off under `name`."""
        xs, ys = strokes.flat(x, y)
        series = Series(xs, ys, name, joined=False)

        def mark(pool: Pool, frame: Frame) -> None:
            px, py = series.pixels(frame)
            shown = frame.shows(px, py)
            if shown.any():
                pool.add(Dots, px[shown], py[shown], size, tint(colour, alpha), strokes.rim(outline, size))

        self.marks.append(mark)
        self.series.append(series)

    def image(
        self, opacity: ArrayLike, x: tuple[float, float], y: tuple[float, float], colour: str, *, smooth: bool = True
    ) -> None:
        """A wash of one colour. `opacity[row, column]` is from 0 to 1, with row 0 at y[0] and column 0 at x[0]."""
        self.busy = True
        levels = np.rint(255 * np.clip(np.asarray(opacity)[::-1], 0, 1)).astype(np.uint8)

        def mark(pool: Pool, frame: Frame) -> None:
            # Not by `frame.px`, which would pull in the far edges of a zoomed image.
            left, right = frame.rect.left() + (np.array(x) - frame.x_range[0]) / frame.x_per_pixel
            bottom, top = frame.rect.bottom() - (np.array(y) - frame.y_range[0]) / frame.y_per_pixel
            pool.add(Wash, levels, QRectF(QPointF(left, top), QPointF(right, bottom)), tint(colour), smooth)

        self.marks.append(mark)

    def label(
        self,
        x: ArrayLike,
        y: ArrayLike,
        text: str | Sequence[tuple[str, str]],
        colour: str = "",
        *,
        side: str = "",
        size: int = 13,
        bold: bool = False,
        fixed: bool = False,
    ) -> None:
        """Text, or lines of (text, colour), beside a point. It stays in the plot and off other labels unless `fixed`.

        Given several points (best first) or no `side`, it takes the clearest spot. `side` is a key of `SIDES`.
        """
        points = strokes.flat(x, y).T.tolist()
        lines = self._retold([(line, colour) for line in text.split("\n")] if isinstance(text, str) else text)

        def at_point(frame: Frame, _: LabelSpace) -> Label | None:
            within = ((_at_the_edge(x, frame.x_range), _at_the_edge(y, frame.y_range)) for x, y in points)
            spots = frame.shown(frame.pixels(within))
            sides = [side] if side else ["centre"] if fixed else _AROUND
            return Label(lines, size, bold, spots, sides, fixed) if spots else None

        self.labels.append(at_point)

    def note(self, lines: Sequence[tuple[str, str]], corner: str = "", *, size: int = 13) -> None:
        """Lines of (text, colour) in a corner such as "top right", or else in the clearest one."""
        lines = self._retold(lines)

        def in_corner(frame: Frame, _: LabelSpace) -> Label:
            label = Label(lines, size, sides=["below right"])
            (width, height), inner = label.extent, frame.rect.adjusted(0, 2, -8, -6)
            spots = [
                (inner.left() + across * (inner.width() - width), inner.top() + down * (inner.height() - height))
                for across, down in ([_CORNERS[corner]] if corner else _CORNERS.values())
            ]
            return replace(label, spots=spots)

        if lines:
            self.labels.insert(0, in_corner)
