"""What each model of many groups provides."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np

from finetti.maths.arrays import Flags, Floats, Integers
from finetti.models.groups.curves import Curves
from finetti.models.thetas import Coordinate

# A node whose log weight is this far below the greatest is left out.
NEGLIGIBLE = 14.0


class Mixture(ABC):
    """The joint posterior, as a weighted sum over nodes. Given a node, each θ has a law in closed form."""

    # The log posterior mass at each spread, up to a constant.
    log_masses: Floats

    @abstractmethod
    def groups(self) -> Curves: ...

    @abstractmethod
    def new_group(self) -> Curves: ...

    @abstractmethod
    def draw(self, random: np.random.Generator, draws: int) -> Floats:
        """A row of every group's θ for each draw."""


class Hierarchy(ABC):
    """The groups' data, and the family of laws that their θs are drawn from. The prior is flat in its spread."""

    coordinate: Coordinate
    # Each group's estimate from its own data, or NaN where it has none.
    raw: Floats
    # At the spread s, a group's own data get about the weight s² / (s² + 1/information).
    information: Floats
    # What a proper posterior needs and these data lack, to follow “at least”. Empty if nothing.
    lacks: str
    # A spread so wide that the groups are all but unrelated.
    wide_spread: float = 1.0

    @property
    def size(self) -> int:
        return len(self.raw)

    @property
    def has_data(self) -> Flags:
        return self.information > 0

    @property
    def least_spread(self) -> float:
        """Less than this hardly differs from none."""
        return float(self.information.sum() ** -0.5)

    @property
    def halfway_spread(self) -> float:
        """Pulls a group of middling size halfway to the rest."""
        return float(np.median(self.information[self.has_data]) ** -0.5)

    @abstractmethod
    def only(self, groups: Integers) -> Self: ...

    @abstractmethod
    def log_evidence(self, spreads: Floats) -> Floats:
        """Of each spread, up to a constant, and well enough to place a grid."""

    @abstractmethod
    def mixture(self, spreads: Floats, log_widths: Floats) -> Mixture:
        """Over rising spreads, each of which stands for a stretch of the given width."""

    @abstractmethod
    def means_given(self, spreads: Floats, groups: Integers) -> Floats:
        """Of some groups, with a row for each spread, and well enough to draw."""

    @abstractmethod
    def all_the_same(self) -> Curves:
        """The one θ that the groups share if there is no spread."""

    @abstractmethod
    def raw_intervals(self, level: float) -> tuple[Floats, Floats]:
        """From each group's own data alone."""

    @abstractmethod
    def tails(self, group: int, thetas: Floats) -> tuple[Floats, Floats]:
        """The chance, at each θ, of a raw estimate as low as this group's, and of one as high."""

    @abstractmethod
    def surprises(self, spread: float) -> Floats:
        """Roughly how many standard deviations each raw estimate lies above the rest."""


def normalised(log_weights: Floats) -> Floats:
    weights = np.exp(log_weights - log_weights.max())
    return np.asarray(weights / weights.sum())
