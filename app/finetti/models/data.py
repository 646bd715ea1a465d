"""What a learner sees, reduced to what the likelihood needs. Arrays hold many histories at once."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlog1py, xlogy

from finetti.maths.arrays import Floats, floats
from finetti.models.prior import Range
from finetti.models.thetas import Thetas


class Data(ABC):
    """A likelihood is split as exp(log_peak + log_fit).

    The peak holds all that grows with the amount of data, so differences between fits keep their digits.
    """

    @property
    @abstractmethod
    def shape(self) -> tuple[int, ...]:
        """Of the array of histories."""

    @property
    @abstractmethod
    def log_peak(self) -> Floats: ...

    @abstractmethod
    def log_fit_of_points(self, points: Floats) -> Floats:
        """With the points along a new last axis."""

    @abstractmethod
    def __add__(self, later: Self) -> Self: ...


@dataclass(frozen=True, eq=False)
class Scores(Data):
    """Data of any kind, for a prior of points alone: the log likelihood of each point, along the last axis."""

    logs: Floats

    @property
    def shape(self) -> tuple[int, ...]:
        return self.logs.shape[:-1]

    @property
    def log_peak(self) -> Floats:
        return np.zeros(self.shape)

    def log_fit_of_points(self, points: Floats) -> Floats:
        return self.logs

    def __add__(self, later: Self) -> Self:
        return type(self)(self.logs + later.logs)


class Sums(Data):
    """The two or three sums that say all that a model's data say about θ. The class is the model."""

    # The least and greatest θ.
    support: ClassVar[Range]

    def __init__(self, *sums: ArrayLike) -> None:
        self.sums: tuple[Floats, ...] = np.broadcast_arrays(*map(floats, sums))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(str, self.sums))})"

    @property
    def shape(self) -> tuple[int, ...]:
        return self.sums[0].shape

    def __getitem__(self, index: Any) -> Self:
        return type(self)(*(each[index] for each in self.sums))

    def ravel(self) -> Self:
        return type(self)(*map(np.ravel, self.sums))

    def __add__(self, later: Self) -> Self:
        return type(self)(*map(np.add, self.sums, later.sums))

    @abstractmethod
    def log_fit(self, thetas: Thetas) -> Floats:
        """The log likelihood, less its greatest value."""

    def log_fit_of_points(self, points: Floats) -> Floats:
        return self[..., None].log_fit(Thetas(points))


class Trials(Sums):
    """Successes in trials that each have the chance θ: Trials(20, 60)."""

    support = (0.0, 1.0)

    def __init__(self, successes: ArrayLike = 0, trials: ArrayLike = 0) -> None:
        super().__init__(successes, trials)
        self.successes, self.trials = self.sums

    @property
    def failures(self) -> Floats:
        return self.trials - self.successes

    @property
    def log_peak(self) -> Floats:
        fewer = np.minimum(self.successes, self.failures)
        share = fewer / np.maximum(self.trials, 1)
        return floats(xlogy(fewer, share) + xlog1py(self.trials - fewer, -share))

    def log_fit(self, thetas: Thetas) -> Floats:
        by_successes = _count_fit(self.successes, self.trials, thetas.log)
        return by_successes + _count_fit(self.failures, self.trials, thetas.log_rest)


def _count_fit(count: Floats, exposure: Floats, log_rate: Floats) -> Floats:
    """k log(m/k) − (m − k), for a count k where m = exposure × rate were expected. No large terms cancel."""
    some = count > 0
    unit = np.where(some, count, 1.0)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        log_ratio = log_rate - np.log(unit / exposure)
        return floats(unit * (np.where(some, log_ratio, -1.0) - np.expm1(log_ratio)))
