"""What every family supplies. Each is exponential: density = k(w) exp(η·T(w) − ψ(η))."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from finetti.maths.arrays import Floats, floats
from finetti.maths.remainders import Numbers

Shape = int | tuple[int, ...]

# Steps out from a law's centre, in units of its width: fine nearby, then ever coarser, far past any draw.
OFFSETS = np.concatenate([np.sinh(np.arange(0, 12, 1 / 16)), np.geomspace(1e5, 1e45, 81)])


def scaled(factor: float, values: Floats) -> Floats:
    """factor × values, where 0 × ∞ is 0."""
    return factor * values if factor else np.zeros_like(values)


def between(low: tuple[Floats, Floats], high: tuple[Floats, Floats]) -> Floats:
    """The probability between two points, given the tails at each, from whichever tail keeps its digits."""
    return np.maximum(np.where(low[0] < 0.5, high[0] - low[0], low[1] - high[1]), 0.0)


@dataclass(frozen=True)
class Law(ABC):
    """A law of draws w, handled in an unbounded coordinate u that keeps the tails exact."""

    family: ClassVar[str]
    # The least and greatest w.
    support: ClassVar[tuple[float, float]]
    discrete: ClassVar[bool] = False

    if TYPE_CHECKING:
        # Normal holds its mean as a field, which a property here would block.
        @property
        def mean(self) -> float: ...

    def __post_init__(self) -> None:
        for field in fields(self):
            object.__setattr__(self, field.name, float(getattr(self, field.name)))

    def __str__(self) -> str:
        return f"{self.family}({','.join(repr(number).removesuffix('.0') for number in self.parameters)})"

    @property
    def parameters(self) -> tuple[float, ...]:
        return tuple(getattr(self, field.name) for field in fields(self))

    @property
    @abstractmethod
    def variance(self) -> float: ...

    @property
    def bulk(self) -> tuple[float, float]:
        """A central u, and a distance in u over which the density changes little."""
        return self.mean, self.variance**0.5

    def to_draw(self, u: ArrayLike) -> Floats:
        return floats(u)

    def to_coordinate(self, w: ArrayLike) -> Floats:
        return floats(w)

    @abstractmethod
    def log_density_at_coordinate(self, u: ArrayLike) -> Floats:
        """The log of the density of w, or of its mass."""

    def log_coordinate_density(self, u: ArrayLike) -> Floats:
        """The log of the density of u itself, which is concave."""
        return self.log_density_at_coordinate(u)

    @abstractmethod
    def coordinate_tails(self, u: ArrayLike) -> tuple[Floats, Floats]:
        """P(U ≤ u) and P(U > u), each to full relative precision, for the price of one."""

    def coordinate_cdf(self, u: ArrayLike) -> Floats:
        return self.coordinate_tails(u)[0]

    def coordinate_sf(self, u: ArrayLike) -> Floats:
        return self.coordinate_tails(u)[1]

    def coordinate_probability(self, low: ArrayLike, high: ArrayLike) -> Floats:
        """P(low < U ≤ high)."""
        return between(self.coordinate_tails(low), self.coordinate_tails(high))

    @abstractmethod
    def coordinate_quantile(self, p: ArrayLike) -> Floats:
        """The least u with P(U ≤ u) ≥ p."""

    @abstractmethod
    def upper_coordinate_quantile(self, q: ArrayLike) -> Floats:
        """The least u with P(U > u) ≤ q."""

    @abstractmethod
    def sample_coordinates(self, rng: np.random.Generator, shape: Shape) -> Floats:
        """Independent values of u."""

    def atoms(self, tail: float = 1e-30) -> tuple[Floats, Floats]:
        """A discrete law's values, rising, and their masses. At most `tail` is left out at each end."""
        raise TypeError(f"{self} has no atoms.")

    # The exponential form. A family may centre and scale T to suit the law in hand, so natural parameters and
    # steps mean something only to the law that gave them.

    @abstractmethod
    def natural(self, law: Self) -> Floats:
        """The η of `law`."""

    @abstractmethod
    def with_natural(self, natural: Floats) -> Self:
        """The law with this η."""

    def step(self, start: Self, end: Self) -> Floats:
        """δ = η(end) − η(start), to full precision even where they are close."""
        return self.natural(end) - self.natural(start)

    def admits(self, natural: Numbers) -> Any:
        """Whether ψ is finite at η, whose components run along the first axis."""
        return np.all(natural.real > 0, axis=0)

    @abstractmethod
    def score(self, step: Floats) -> Callable[[Floats], Floats]:
        """u ↦ δ·(T(u) − E[T]), with its limits at ±∞. It is convex or concave."""

    def turning_point(self, step: Floats) -> float | None:
        """The u at which the score is stationary."""
        return None

    @abstractmethod
    def cumulant(self, step: Numbers, end: Numbers) -> Numbers:
        """K(δ) = log E[exp(score)] = ψ(η + δ) − ψ(η) − δ·∇ψ(η), which is KL from this law to the one at η + δ.

        Both δ and η + δ are given, real or complex, since either may be too small to recover from the other.
        """

    def divergence(self, other: Self) -> float:
        """KL(self, other)."""
        return float(self.cumulant(self.step(self, other), self.natural(other)))
