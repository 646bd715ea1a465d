"""What a learner sees, reduced to what the likelihood needs. Arrays hold many histories at once."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlog1py, xlogy

from finetti.maths.arrays import Flags, Floats, Integers, floats
from finetti.models.thetas import LINE, LOG, LOGIT, Coordinate, Thetas

# With no more, the plain log likelihood is right to about 1e-12, and it is far quicker.
_FEW_TRIALS = 10_000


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
    """The two or three sums that say all that a model's data say about θ. The class is the model.

    `of_rows` gives the sums of each row alone, and `running` adds those up. With no arguments, it is no data.
    """

    # Its support is θ's range.
    coordinate: ClassVar[Coordinate]
    # The least that the default prior needs, to follow “at least”.
    needs: ClassVar[str] = ""

    def __init__(self, *sums: ArrayLike) -> None:
        self.sums: tuple[Floats, ...] = tuple(map(floats, sums))
        if len({each.shape for each in self.sums}) > 1:
            self.sums = np.broadcast_arrays(*self.sums)

    @classmethod
    def of_rows(cls, values: ArrayLike, sizes: ArrayLike = 1, counts: ArrayLike = 1) -> Self:
        """`sizes` are each row's trials or exposure. `counts` repeat a row, and a count of 0 leaves it out."""
        return cls(_repeated(values, counts), _repeated(sizes, counts))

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

    def running(self, lengths: ArrayLike) -> Self:
        """From a series of rows, the sums of its first few, for each of `lengths`."""
        return type(self)(*(_running(each, lengths) for each in self.sums))

    def total(self) -> Self:
        return self.running(self.shape[0])

    @property
    def is_usable(self) -> Flags:
        """Whether the likelihood is bounded. Otherwise no prior gives a posterior."""
        return np.ones(self.shape, dtype=bool)

    @property
    def is_informative(self) -> Flags:
        """Whether the likelihood depends on θ at all."""
        return self.sums[1] > 0

    @property
    @abstractmethod
    def bell(self) -> tuple[Floats, Floats]:
        """Roughly the likelihood's centre and width, which is infinite with no data."""

    def relative_likelihood(self, thetas: ArrayLike) -> Floats:
        """Over its greatest value."""
        return np.exp(self.log_fit(Thetas(thetas)))

    @abstractmethod
    def log_fit(self, thetas: Thetas) -> Floats:
        """The log likelihood, less its greatest value."""

    def log_fit_of_points(self, points: Floats) -> Floats:
        return self[..., None].log_fit(Thetas(points))


class Trials(Sums):
    """Successes in trials that each have the chance θ: Trials(20, 60)."""

    coordinate = LOGIT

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

    @property
    def bell(self) -> tuple[Floats, Floats]:
        share = (self.successes + 0.5) / (self.trials + 1)
        with np.errstate(divide="ignore"):
            return share, np.sqrt(share * (1 - share) / self.trials)

    def log_fit(self, thetas: Thetas) -> Floats:
        if self.trials.max(initial=0) <= _FEW_TRIALS:
            return _times(self.successes, thetas.log) + _times(self.failures, thetas.log_rest) - self.log_peak
        by_successes = count_fit(self.successes, self.trials, thetas.log)
        return by_successes + count_fit(self.failures, self.trials, thetas.log_rest)


class Events(Sums):
    """Events at the rate θ, counted over an exposure: Events(66, 477.0)."""

    coordinate = LOG
    needs = "some exposure"

    def __init__(self, events: ArrayLike = 0, exposure: ArrayLike = 0) -> None:
        super().__init__(events, exposure)
        self.events, self.exposure = self.sums

    @property
    def is_usable(self) -> Flags:
        return np.asarray(self.is_informative | (self.events == 0))

    @property
    def log_peak(self) -> Floats:
        """Of θᵏ e^(−θE). The factors that θ is not in are left out."""
        return floats(xlogy(self.events, self.events) - xlogy(self.events, self.exposure) - self.events)

    @property
    def bell(self) -> tuple[Floats, Floats]:
        with np.errstate(divide="ignore"):
            return (self.events + 0.5) / self.exposure, np.sqrt(self.events + 0.5) / self.exposure

    def log_fit(self, thetas: Thetas) -> Floats:
        return count_fit(self.events, self.exposure, thetas.log)


class Waits(Events):
    """Exponential waits with the rate θ, as their number and their total: Waits(23, 116.9)."""

    needs = "one wait longer than 0"

    @classmethod
    def of_rows(cls, values: ArrayLike, sizes: ArrayLike = 1, counts: ArrayLike = 1) -> Self:
        return cls(counts, _repeated(values, counts))


class Measurements(Sums):
    """Normal measurements with the mean θ, and a σ that is flat in its log: their count, mean and Σ(y − ȳ)²."""

    coordinate = LINE
    needs = "two measurements that differ"

    def __init__(self, count: ArrayLike = 0, mean: ArrayLike = 0, scatter: ArrayLike = 0) -> None:
        super().__init__(count, mean, scatter)
        self.count, self.mean, self.scatter = self.sums

    @classmethod
    def of_rows(cls, values: ArrayLike, sizes: ArrayLike = 1, counts: ArrayLike = 1) -> Self:
        return cls(counts, values, 0)

    def __add__(self, later: Self) -> Self:
        count, gap = self.count + later.count, later.mean - self.mean
        share = later.count / np.where(count, count, 1)
        return type(self)(count, self.mean + gap * share, self.scatter + later.scatter + gap**2 * self.count * share)

    def running(self, lengths: ArrayLike) -> Self:
        # Every prefix holds the first measurement, so distances from it lose few digits, and equal values none.
        first = self.mean[np.argmax(self.count > 0)] if self.count.size else 0.0
        gaps = self.mean - first
        weighted = self.count * gaps
        gaps *= weighted
        gaps += self.scatter
        count, total, squares = (_running(each, lengths) for each in (self.count, weighted, gaps))
        shift = total / np.where(count, count, 1)
        return type(self)(count, first + shift, np.maximum(squares - shift * total, 0))

    @property
    def is_usable(self) -> Flags:
        return np.asarray(self.is_informative | (self.count == 0))

    @property
    def is_informative(self) -> Flags:
        return self.scatter > 0

    @property
    def log_peak(self) -> Floats:
        """Of (Σ(y − θ)²)^(−n/2). The factors that θ is not in are left out."""
        return floats(-xlogy(self.count / 2, self.scatter))

    @property
    def bell(self) -> tuple[Floats, Floats]:
        width = np.sqrt(self.scatter) / np.where(self.count, self.count, 1)
        return self.mean, np.where(self.is_informative, width, math.inf)

    def log_spread(self, thetas: Floats) -> Floats:
        """The log of Σ(y − θ)² over its least value."""
        scatter = np.where(self.is_informative, self.scatter, np.where(self.count, math.nan, 1))
        return floats(np.log1p(((thetas - self.mean) * np.sqrt(self.count / scatter)) ** 2))

    def log_fit(self, thetas: Thetas) -> Floats:
        return -self.count / 2 * self.log_spread(thetas.values)


def count_fit(count: Floats, exposure: Floats, log_rate: Floats) -> Floats:
    """k log(m/k) − (m − k), for a count k where m = exposure × rate were expected. No large terms cancel."""
    some = count > 0
    unit = np.where(some, count, 1.0)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        log_ratio = log_rate - np.log(unit / exposure)
        return floats(unit * ((log_ratio if some.all() else np.where(some, log_ratio, -1.0)) - np.expm1(log_ratio)))


def _times(count: Floats, logs: Floats) -> Floats:
    """With 0 × −∞ taken as 0."""
    return count * (logs if count.all() else np.maximum(logs, np.where(count > 0, -np.inf, np.finfo(float).min)))


def _repeated(values: ArrayLike, counts: ArrayLike) -> ArrayLike:
    """A long column with no repeats is not copied."""
    return values if np.ndim(counts) == 0 and counts == 1 else np.multiply(values, counts)


def _running(values: Floats, lengths: ArrayLike) -> Floats:
    """One quick pass, as only the sums between the wanted lengths are added in turn."""
    ends, places = np.unique(np.append(0, lengths).astype(np.int64), return_inverse=True)
    between = np.add.reduceat(values[: ends[-1]], ends[:-1]) if ends[-1] else np.empty(0)
    return floats(np.append(0.0, np.cumsum(between))[places[1:]].reshape(np.shape(lengths)))


def prefix_lengths(rows: int, most: int = 200) -> Integers:
    """0, 1, 2, …, `rows`; or at most `most` of them, spread so as to suit a linear axis and a log one alike."""
    if rows < most:
        return np.arange(rows + 1)
    spread = np.append(np.linspace(0, rows, most - most // 3), np.geomspace(1, rows, most // 3))
    return np.unique(spread.round().astype(np.int64))
