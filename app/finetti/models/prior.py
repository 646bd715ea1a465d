"""A prior on θ: a weighted sum of points and laws. As the law of a limiting frequency, it is de Finetti's μ."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from finetti.maths.arrays import Flags, Floats, floats

Range = tuple[float, float]
WHOLE_LINE: Range = (-math.inf, math.inf)


@dataclass(frozen=True)
class Part:
    """A point or a law, as it is written: `beta(2,2)[0.5,1]` is Part("beta", (2, 2), (0.5, 1))."""

    kind: str
    numbers: tuple[float, ...]
    # The law is renormalised within this.
    cut: Range = WHOLE_LINE

    @property
    def is_point(self) -> bool:
        return self.kind == "point"

    @property
    def is_proper(self) -> bool:
        """Whether it has a finite total, and so is a law before any data."""
        return self.kind not in ("power", "constant")


def point(theta: float) -> Part:
    return Part("point", (theta,))


def beta(a: float, b: float, cut: Range = WHOLE_LINE) -> Part:
    return Part("beta", (a, b), cut)


@dataclass(frozen=True)
class Prior:
    """The weights need not sum to 1."""

    weights: tuple[float, ...]
    parts: tuple[Part, ...]
    # Nobody chose it, so a Bayes factor does not take it as its alternative.
    is_default: bool = False

    @classmethod
    def only(cls, part: Part) -> Self:
        return cls((1.0,), (part,))

    @property
    def is_proper(self) -> bool:
        return all(part.is_proper for part in self.laws)

    @cached_property
    def log_weights(self) -> Floats:
        with np.errstate(divide="ignore"):
            return floats(np.log(np.divide(self.weights, sum(self.weights))))

    @cached_property
    def is_point(self) -> Flags:
        return np.array([part.is_point for part in self.parts])

    @cached_property
    def points(self) -> Floats:
        return floats([part.numbers[0] for part in self.parts if part.is_point])

    @cached_property
    def laws(self) -> tuple[Part, ...]:
        return tuple(part for part in self.parts if not part.is_point)
