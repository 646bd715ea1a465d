"""The mean belief of many paths at each date, and its spread."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from finetti.maths.arrays import Floats

# Past these log odds a belief counts as 0 or 1. Near its limits, exp is many times slower.
_SURE_OF_G, SURE_OF_F = -700.0, 40.0


@dataclass(frozen=True, eq=False)
class Moments:
    """At each date, over `paths` paths."""

    paths: int
    mean_belief: Floats
    # The sum of squared distances from the mean belief.
    squares: Floats

    @classmethod
    def of(cls, paths: int, origin: Floats, sums: Floats, squares: Floats) -> Moments:
        """From the sums of the beliefs' distances from `origin`, and of their squares.

        With a typical belief as the origin, the squares keep their digits where the beliefs are all alike.
        """
        mean = origin + sums / paths
        mean[mean < 2 * np.exp(_SURE_OF_G)] = 0
        return cls(paths, mean, np.maximum(squares - sums**2 / paths, 0))

    def __add__(self, other: Moments) -> Moments:
        """Chan's formula, which does not cancel where beliefs are all alike."""
        paths = self.paths + other.paths
        gap = other.mean_belief - self.mean_belief
        return Moments(
            paths,
            (self.paths * self.mean_belief + other.paths * other.mean_belief) / paths,
            self.squares + other.squares + gap**2 * self.paths * other.paths / paths,
        )

    @property
    def standard_error(self) -> Floats:
        """Of the mean belief. One path leaves it undefined."""
        if self.paths == 1:
            return np.full_like(self.squares, np.nan)
        return np.sqrt(self.squares / (self.paths * (self.paths - 1)))


def to_beliefs(log_odds: Floats) -> Floats:
    """In place."""
    odds = np.exp(log_odds.clip(_SURE_OF_G, SURE_OF_F, out=log_odds), out=log_odds)
    odds /= odds + 1
    return odds
