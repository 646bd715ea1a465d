"""When a walk stops, and at which side."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from finetti.maths.arrays import Floats, floats
from finetti.maths.log_odds.sums import Checkpoint
from finetti.maths.spread import CentralMoments

# The law is followed until this much of it is left.
_LEFT_OVER = 1e-7
_LEAK = 2e-3
_LEVEL_TIE = 1e-9
_STEPS_A_STRIDE, _STEPS_AT_ONCE = 128, 16
LONGEST_WAIT = 1e15


@dataclass(frozen=True, eq=False)
class FirstPassage:
    # Rising from 0: every number of draws at first, then ever sparser ones.
    draws: Floats
    # The chance of having stopped at each side by then.
    lower: Floats
    upper: Floats
    p_lower: float
    p_upper: float
    mean: float
    # If not, none of the numbers may be shown.
    accurate: bool = True

    @classmethod
    def at_once(cls, *, upper: bool) -> "FirstPassage":
        return cls(np.zeros(1), np.array([1.0 - upper]), np.array([0.0 + upper]), 1.0 - upper, 0.0 + upper, 0.0)

    @classmethod
    def never(cls, *, accurate: bool = True) -> "FirstPassage":
        return cls(np.zeros(1), np.zeros(1), np.zeros(1), 0.0, 0.0, math.inf, accurate)

    def lower_by(self, draws: ArrayLike) -> Floats:
        return floats(np.interp(floats(draws), self.draws, self.lower))

    def upper_by(self, draws: ArrayLike) -> Floats:
        return floats(np.interp(floats(draws), self.draws, self.upper))

    def stopped_by(self, draws: ArrayLike) -> Floats:
        return self.lower_by(draws) + self.upper_by(draws)

    def quantile(self, level: float) -> float:
        """The fewest draws by which the walk has stopped with probability `level`."""
        stopped, level = self.lower + self.upper, level - _LEVEL_TIE
        after = int(np.searchsorted(stopped, level))
        if after in (0, stopped.size):
            return math.inf if after else 0.0
        return float(np.ceil(np.interp(level, stopped[after - 1 : after + 1], self.draws[after - 1 : after + 1])))

    def mean_error(self, walks: int) -> float:
        """Of simulated walks' mean wait. The law has lost its rarest waits, so this is at least one draw in all."""
        spread = CentralMoments.of(self.draws, np.diff(self.lower + self.upper, prepend=0))
        return max(spread.error(walks), 1 / walks) if walks else math.nan

    def blend(self, other: "FirstPassage", weight: float) -> "FirstPassage":
        """This one with probability `weight`, and otherwise `other`."""
        draws, rest = np.union1d(self.draws, other.draws), 1 - weight
        return FirstPassage(
            draws,
            weight * self.lower_by(draws) + rest * other.lower_by(draws),
            weight * self.upper_by(draws) + rest * other.upper_by(draws),
            weight * self.p_lower + rest * other.p_lower,
            weight * self.p_upper + rest * other.p_upper,
            weight * self.mean + rest * other.mean,
            self.accurate and other.accurate,
        )


@dataclass(frozen=True, eq=False)
class Chain:
    """A walk on a mesh that may stop at either side. Arrays have a row for each node, then one for the start."""

    # The operator for one more draw, counting only the draws that do not stop.
    onward: Floats
    # The chances that the next draw stops at the lower and the upper side.
    exits: Floats

    @cached_property
    def _visits(self) -> Floats:
        """The weight that the whole walk gives to each node, after its first draw."""
        inner = self.onward[:-1]
        return floats(np.linalg.solve((np.eye(len(inner)) - inner).T, self.onward[-1]))

    def total(self, rewards: Floats) -> Floats:
        """The expected sum, from the start, of rewards earned at each draw until the walk stops."""
        return floats(rewards[-1] + self._visits @ rewards[:-1])

    def summary(self) -> Floats:
        """The chance of stopping at each side, and the mean number of draws."""
        return self.total(np.column_stack([self.exits, np.ones(len(self.exits))]))

    def passage(self, summary: Floats, checkpoint: Checkpoint, *, accurate: bool) -> FirstPassage:
        """Follow the law forward. The stride doubles by squaring the operator, so time grows as the log of the wait."""
        if not accurate:
            return FirstPassage.never(accurate=False)
        onward, exits, waiting = self.onward[:-1], self.exits[:-1], self.onward[-1]
        draws, stops, stride = [0.0, 1.0], [np.zeros((1, 2)), self.exits[-1:]], 1.0
        stretch = np.empty((_STEPS_AT_ONCE, waiting.size))
        while _LEFT_OVER < abs(waiting.sum()) < 2 and draws[-1] < LONGEST_WAIT:
            if draws[-1] > 2 * _STEPS_A_STRIDE * stride:
                checkpoint()
                onward, exits, stride = onward @ onward, exits + onward @ exits, 2 * stride
            for row in range(_STEPS_AT_ONCE):
                draws.append(draws[-1] + stride)
                stretch[row], waiting = waiting, waiting.dot(onward)
            stops.append(stretch @ exits)
        chances = np.concatenate(stops)
        # Over 10¹³ draws or so, rounding can feed the law or drain it.
        if not abs(chances.sum() - 1) < _LEAK:
            return FirstPassage.never(accurate=False)
        lower, upper = np.maximum.accumulate(chances.cumsum(axis=0)).clip(0, 1).T
        p_lower, p_upper = summary[:2].clip(0, 1).tolist()
        return FirstPassage(np.array(draws), lower, upper, p_lower, p_upper, float(summary[2]))
