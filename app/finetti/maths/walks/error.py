"""Mean errors by simulation, plain or tilted, kept in logs so that none is too small to hold."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from finetti.maths.arrays import Floats

# Near its limits, exp is many times slower.
_LEAST_LOG = -300.0


@dataclass(frozen=True, eq=False)
class LogMean:
    """The mean of a positive quantity over `paths` paths, after 0, 1, 2, … draws."""

    paths: int
    log: Floats
    # The sum of squared distances from the mean, in units of the mean.
    squares: Floats

    def __add__(self, other: LogMean) -> LogMean:
        paths = self.paths + other.paths
        top = np.maximum(self.log, other.log)
        mine, theirs = np.exp(self.log - top), np.exp(other.log - top)
        mean = (self.paths * mine + other.paths * theirs) / paths
        between = (mine - theirs) ** 2 * (self.paths * other.paths / paths)
        squares = self.squares * mine**2 + other.squares * theirs**2 + between
        return LogMean(paths, top + np.log(mean), squares / mean**2)

    @property
    def relative_error(self) -> Floats:
        """The standard error as a share of the mean. One path leaves it undefined."""
        if self.paths == 1:
            return np.full_like(self.log, np.nan)
        return np.sqrt(self.squares / (self.paths * (self.paths - 1)))


def mean_error(
    walks: Iterable[tuple[slice, Floats]], start: float, horizon: int, *, truth_is_f: bool, tilt: float = 0.0
) -> LogMean:
    """The mean of error × L^tilt, from blocks of log L as `Steps.walk` yields them, and the prior's log odds.

    The error is 1 − π if the truth is f, and π if it is g.
    """
    sign = -1.0 if truth_is_f else 1.0
    log, squares = np.full(horizon + 1, -np.logaddexp(0, -sign * start)), np.zeros(horizon + 1)
    for dates, block in walks:
        paths = block.shape[1]
        wrong = sign * (start + block)
        terms = np.minimum(wrong, 0.0) + tilt * block
        top = terms.max(axis=1, keepdims=True)
        terms = np.exp(np.maximum(terms - top, _LEAST_LOG)) / (1 + np.exp(np.maximum(-np.abs(wrong), _LEAST_LOG)))
        mean = terms.mean(axis=1, keepdims=True)
        terms -= mean
        log[1:][dates] = (top + np.log(mean))[:, 0]
        squares[1:][dates] = np.einsum("ij,ij->i", terms, terms) / mean[:, 0] ** 2
    return LogMean(paths, log, squares)
