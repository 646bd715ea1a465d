"""The map between a plot's values and its pixels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF

from finetti.maths.arrays import Floats

Point = tuple[float, float]
# Qt's rasteriser overflows at 32,767 device pixels, and infinite values must still point the right way.
_FAR = 8000.0


@dataclass(frozen=True)
class Frame:
    # Where the ranges land.
    rect: QRectF
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    # Marks show up to here: a little beyond `rect`, so that a line along an edge keeps its width.
    clip: QRectF
    # Where the plot's lasting labels are, once they are placed.
    label_boxes: Sequence[QRectF] = ()

    @cached_property
    def x_per_pixel(self) -> float:
        return (self.x_range[1] - self.x_range[0]) / self.rect.width()

    @cached_property
    def y_per_pixel(self) -> float:
        return (self.y_range[1] - self.y_range[0]) / self.rect.height()

    def px(self, x: ArrayLike) -> Floats:
        return _pixels(x, self.x_range[0], self.x_per_pixel, self.rect.left())

    def py(self, y: ArrayLike) -> Floats:
        return _pixels(y, self.y_range[0], -self.y_per_pixel, self.rect.bottom())

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(*self.pixels([(x, y)])[0])

    def pixels(self, points: Iterable[Point]) -> list[Point]:
        """For a few points, over which NumPy takes many times as long."""
        across = self.x_range[0], self.x_per_pixel, self.rect.left()
        up = self.y_range[0], -self.y_per_pixel, self.rect.bottom()
        return [(_pixel(x, *across), _pixel(y, *up)) for x, y in points]

    def value_at(self, point: QPointF) -> tuple[float, float]:
        return (
            self.x_range[0] + (point.x() - self.rect.left()) * self.x_per_pixel,
            self.y_range[0] + (self.rect.bottom() - point.y()) * self.y_per_pixel,
        )

    def shown(self, pixels: Iterable[Point]) -> list[Point]:
        left, top, right, bottom = self.clip.left(), self.clip.top(), self.clip.right(), self.clip.bottom()
        return [(x, y) for x, y in pixels if left <= x <= right and top <= y <= bottom]

    def shows(self, px: Floats, py: Floats) -> np.ndarray:
        clip = self.clip
        return (px >= clip.left()) & (px <= clip.right()) & (py >= clip.top()) & (py <= clip.bottom())


def _pixel(value: float, origin: float, per_pixel: float, start: float) -> float:
    reach = _FAR * abs(per_pixel)
    # A NaN stays one, as it comes first.
    return start + min(max(value - origin, -reach), reach) / per_pixel


def _pixels(values: ArrayLike, origin: float, per_pixel: float, start: float) -> Floats:
    if isinstance(values, float | int):
        return np.asarray(_pixel(values, origin, per_pixel, start))
    reach = _FAR * abs(per_pixel)
    offsets = np.minimum(np.maximum(np.asarray(values, dtype=float) - origin, -reach), reach)
    return np.asarray(start + offsets / per_pixel)
