"""Five ways to make a sequence, each of which forecasts its next draw from those before.

The joint probability is taken as the product of those forecasts, in the order given. So where it does not depend on
the order, that is a finding and not an assumption. A red draw is 1 and a black one 0.
"""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from finetti.maths.arrays import Floats, floats
from finetti.maths.pair import Pair
from finetti.maths.urns.urn import Urn
from finetti.maths.walks.quantiles import draw_at
from finetti.models.data import Scores
from finetti.models.learner import Learner
from finetti.models.prior import Prior, point


@dataclass(frozen=True, eq=False)
class Reading:
    """Dates run along the last axis."""

    # The log of each draw's probability, or density, given those before it.
    log_factors: Floats
    # What a learner who knows the process believes after 0, 1, … n draws.
    beliefs: Floats

    @property
    def log_joint(self) -> Floats:
        return floats(self.log_factors.sum(axis=-1))


class Process(Protocol):
    def draw(self, rng: np.random.Generator, length: int) -> Floats:
        """A longer sequence from the same generator begins with the shorter one."""

    def read(self, draws: Floats) -> Reading: ...


@dataclass(frozen=True)
class Coin:
    """IID. The belief is the chance that the next draw is red."""

    chance: float

    def draw(self, rng: np.random.Generator, length: int) -> Floats:
        return floats(rng.random(length) < self.chance)

    def read(self, draws: Floats) -> Reading:
        return _colours(draws, np.full_like(_totals(draws), self.chance))


@dataclass(frozen=True)
class PickedOnce:
    """IID from f or from g. Draws are in the laws' coordinate u, and the belief is the log odds of f."""

    pair: Pair
    prior: float

    def draw(self, rng: np.random.Generator, length: int) -> Floats:
        return draw_at(self.pair.f if rng.random() < self.prior else self.pair.g, rng.random(length))

    def read(self, draws: Floats) -> Reading:
        # θ is 1 if nature picked f. Likelihoods are taken over g's, which keeps the digits of laws that are close.
        ratios = _totals(self.pair.log_ratio(draws))
        prior = Prior((self.prior, 1 - self.prior), (point(1), point(0)))
        learner = Learner(prior, Scores(np.stack([ratios, np.zeros_like(ratios)], axis=-1)))
        in_f, in_g = np.moveaxis(learner.log_weights, -1, 0)
        by_f = in_f[..., :-1] + self.pair.f.log_density_at_coordinate(draws)
        by_g = in_g[..., :-1] + self.pair.g.log_density_at_coordinate(draws)
        return Reading(np.logaddexp(by_f, by_g), in_f - in_g)


@dataclass(frozen=True)
class FromUrn:
    """The belief is the chance that the next draw is red, and NaN once the urn is empty."""

    urn: Urn

    def draw(self, rng: np.random.Generator, length: int) -> Floats:
        return floats(self.urn.draw(rng.random(length)))

    def read(self, draws: Floats) -> Reading:
        return _colours(draws, self.urn.next_red(np.arange(draws.shape[-1] + 1), _totals(draws)))


@dataclass(frozen=True)
class StickyChain:
    """Starts with either colour, and repeats the last with probability `stay`. The belief is the chance of red."""

    stay: float

    def draw(self, rng: np.random.Generator, length: int) -> Floats:
        switches = rng.random(length) >= np.append(0.5, np.full(length - 1, self.stay))
        return floats(switches.cumsum() % 2)

    def read(self, draws: Floats) -> Reading:
        return _colours(draws, np.insert(np.where(draws, self.stay, 1 - self.stay), 0, 0.5, axis=-1))


@dataclass(frozen=True)
class Trend:
    """W_t = tθ + ε_t for t = 0, 1, …, with θ and each ε_t standard normal. The belief is the mean of θ."""

    def draw(self, rng: np.random.Generator, length: int) -> Floats:
        return floats(np.arange(length) * rng.standard_normal() + rng.standard_normal(length))

    def read(self, draws: Floats) -> Reading:
        dates = np.arange(draws.shape[-1], dtype=float)
        precisions = 1 + _totals(dates**2)
        slopes = _totals(dates * draws) / precisions
        variances = 1 + dates**2 / precisions[:-1]
        surprises = (draws - dates * slopes[..., :-1]) ** 2 / variances
        return Reading(-(surprises + np.log(2 * math.pi * variances)) / 2, slopes)


def _totals(values: Floats) -> Floats:
    """The sums of the first 0, 1, … n values."""
    return np.insert(values, 0, 0, axis=-1).cumsum(axis=-1)


def _colours(draws: Floats, next_red: Floats) -> Reading:
    return Reading(np.log(np.where(draws, next_red[..., :-1], 1 - next_red[..., :-1])), next_red)
