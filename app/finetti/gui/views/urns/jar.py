"""Balls, and the jar that holds them. Everything here is drawn on a canvas, in pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from finetti.core.wording import counted
from finetti.gui.plot import Frame, Layer, strokes
from finetti.gui.theme import Theme, tint
from finetti.maths.arrays import Floats, Integers
from finetti.studies.urns import Urn

# Past this many, the balls are sorted by colour, so that the share of red can be read off like a gauge.
MAX_MIXED = 240
_CAPACITIES = (15, 30, 60, 120, MAX_MIXED, 500, 1000, 2000, 4000)
_LARGEST_BALL = 40
_ROW_PITCH = math.sqrt(3) / 2
# The jar's half-width at each height, both as fractions: a smooth curve through a few points.
_PROFILE = np.polynomial.Polynomial.fit([0, 0.15, 0.42, 0.7, 0.9, 1], [0.62, 0.87, 1, 0.87, 0.55, 0.62], 5)
_BRIM = 0.88


def draw_balls(
    layer: Layer, theme: Theme, x: ArrayLike, y: ArrayLike, colours: Sequence[str], size: float, alpha: float = 1
) -> None:
    """`colours` has an R or a B for each ball."""
    is_red = np.array([colour == "R" for colour in colours], dtype=bool)
    xs, ys, _ = np.broadcast_arrays(np.asarray(x, dtype=float), np.asarray(y, dtype=float), is_red)
    rim = (theme.muted if alpha == 1 else theme.border) if theme.dark else ""

    def paint(painter: QPainter, frame: Frame) -> None:
        px, py, black_size, plain = frame.px(xs), frame.py(ys), size - theme.dark, strokes.rim("", size)
        strokes.discs(painter, px[is_red], py[is_red], size, tint(theme.red, alpha), plain)
        black, outline = tint(theme.black, alpha), strokes.rim(rim, black_size)
        strokes.discs(painter, px[~is_red], py[~is_red], black_size, black, outline)
        if size > 15:
            strokes.discs(painter, px - 0.18 * size, py - 0.2 * size, 0.24 * size, tint("#FFFFFF", 0.3 * alpha), plain)

    layer.custom(paint)


def balls_per_dot(balls: int) -> int:
    return int(10 ** max(0, math.ceil(math.log10(max(balls, 1) / _CAPACITIES[-1]))))


@dataclass(frozen=True, eq=False)
class Packing:
    """Places for balls, row by row from the floor. `piled` orders each row from its middle outward."""

    pitch: float
    x: Floats
    y: Floats
    row_starts: Integers
    piled: Integers

    @property
    def size(self) -> float:
        return 0.94 * self.pitch

    def place(self, index: int) -> complex:
        return complex(self.x[self.piled[index]], self.y[self.piled[index]])


@dataclass(frozen=True)
class Jar:
    middle: float
    top: float
    width: float
    height: float

    @classmethod
    def within(cls, left: float, top: float, width: float, height: float) -> "Jar":
        """The largest jar of pleasing shape, standing in the middle of the box's floor."""
        width, height = max(width, 40), max(height, 40)
        across, tall = min(width, 0.92 * height), min(height, 1.25 * width)
        return cls(left + width / 2, top + height - tall, across, tall)

    @property
    def floor(self) -> float:
        return self.top + self.height

    def draw_glass(self, layer: Layer, theme: Theme) -> None:
        up = np.linspace(0, 1, 48)
        half, y = _PROFILE(up) * self.width / 2, self.floor - up * self.height
        xs, ys = self.middle + np.concatenate([-half[::-1], half]), np.concatenate([y[::-1], y])
        layer.area(xs, ys, theme.muted, alpha=0.16 if theme.dark else 0.07)
        layer.line(xs, ys, theme.muted, width=2.5)

    def packing(self, balls: int) -> Packing:
        dots = math.ceil(balls / balls_per_dot(balls))
        return _packing(self, next(capacity for capacity in _CAPACITIES if capacity >= dots))

    def draw_mixed(
        self, layer: Layer, theme: Theme, packing: Packing, colours: Sequence[str], without: int = -1
    ) -> None:
        kept = [index for index in range(len(colours)) if index != without]
        places = packing.piled[kept]
        draw_balls(layer, theme, packing.x[places], packing.y[places], [colours[i] for i in kept], packing.size)

    def draw_sorted(self, layer: Layer, theme: Theme, urn: Urn, most: int) -> None:
        """Red below black, packed for `most` balls. Rows are copied from a strip, so thousands cost little."""
        packing, per_dot = self.packing(most), balls_per_dot(most)
        red, black = (max(round(balls / per_dot), min(balls, 1)) for balls in (urn.red, urn.black))
        starts, pitch = packing.row_starts.tolist(), packing.pitch

        def paint(painter: QPainter, frame: Frame) -> None:
            scale = painter.deviceTransform().m11() if strokes.on_pixels(painter) else 4
            cell = math.ceil(1.5 * pitch * scale)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for colour, first, stop in ((theme.red, 0, red), (theme.black, red, red + black)):
                strip = _strip(theme, colour, cell, int(np.diff(starts).max()))
                for row_start, row_stop in pairwise(starts):
                    start, count = max(first, row_start), min(stop, row_stop) - max(first, row_start)
                    if count > 0:
                        corner = frame.rect.topLeft() + QPointF(
                            packing.x[start] - pitch / 2, packing.y[start] - pitch / 2
                        )
                        target = QRectF(corner.x(), corner.y(), count * pitch, pitch)
                        painter.drawImage(target, strip, QRectF(0, 0, count * cell, cell))

        layer.custom(paint)

    def draw_counts(self, layer: Layer, theme: Theme, urn: Urn, most: int) -> None:
        y, per_dot = self.floor + 18, balls_per_dot(most)
        layer.label(self.middle - 4, y, f"{urn.red:,} red", theme.red, side="left", size=15, bold=True, fixed=True)
        layer.label(self.middle + 4, y, f"{urn.black:,} black", theme.ink, side="right", size=15, bold=True, fixed=True)
        if per_dot > 1:
            scale = f"a dot is\n{counted(per_dot, 'ball')}"
            fits_in_neck = self.width > 220
            x, side = (self.middle, "centre") if fits_in_neck else (self.middle + 0.34 * self.width, "right")
            layer.label(x, self.top + 18, scale, theme.muted, side=side, size=12, fixed=True)

    def draw_still(self, layer: Layer, theme: Theme, urn: Urn) -> None:
        self.draw_glass(layer, theme)
        if urn.balls <= MAX_MIXED:
            self.draw_mixed(layer, theme, self.packing(max(urn.balls, 30)), "R" * urn.red + "B" * urn.black)
        else:
            self.draw_sorted(layer, theme, urn, urn.balls)
        self.draw_counts(layer, theme, urn, urn.balls)


@lru_cache(maxsize=32)
def _packing(jar: Jar, capacity: int) -> Packing:
    pitch = min(_LARGEST_BALL, math.sqrt(0.95 * jar.width * jar.height / capacity))
    while True:
        rows = np.arange(max(1, int((_BRIM * jar.height - pitch) / (_ROW_PITCH * pitch)) + 1))
        heights = 2 + pitch / 2 + rows * _ROW_PITCH * pitch
        narrowest = np.minimum(*(_PROFILE((heights + lean * pitch) / jar.height) for lean in (-0.25, 0.25)))
        reach = (narrowest * jar.width / 2 - 2) / pitch - 0.5
        # Odd rows sit in the gaps of even ones.
        counts = np.where(rows % 2, 2 * np.floor(reach + 0.5), 2 * np.floor(reach) + 1).clip(0).astype(np.int64)
        # Two spare places, since each colour's dots are rounded.
        if counts.sum() >= capacity + 2:
            break
        pitch *= 0.98
    starts, row_of = np.concatenate([[0], np.cumsum(counts)]), np.repeat(rows, counts)
    across = np.arange(starts[-1]) - starts[row_of] - (counts[row_of] - 1) / 2
    piled = np.lexsort((abs(across), row_of))
    return Packing(pitch, jar.middle + across * pitch, jar.floor - heights[row_of], starts, piled)


@lru_cache(maxsize=16)
def _strip(theme: Theme, colour: str, cell: int, count: int) -> QImage:
    image = QImage(cell * count, cell, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    rimmed = theme.dark and colour == theme.black
    radius = cell * (0.41 if rimmed else 0.47)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(strokes.pen(tint(theme.ink), cell / 7) if rimmed else Qt.PenStyle.NoPen)
        painter.setBrush(tint(colour))
        for index in range(count):
            painter.drawEllipse(QPointF((index + 0.5) * cell, cell / 2), radius, radius)
    return image
