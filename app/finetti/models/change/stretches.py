"""What one stretch says, under each model's conjugate prior. The prior takes its units from the whole series."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, gammaincinv, gammaln, stdtrit

from finetti.engine.cache import cached
from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.data import Events, Measurements, Sums, Trials

_LOG_TWO_PI = math.log(2 * math.pi)
_TABULATED = 3000
# Log factorials up to this are right to 1e-9.
_MOST_TRIALS_TABULATED = 300_000
# From these on, one term of Stirling's series is good to 1e-9, and two are to 1e-10.
_ONE_TERM_FROM, _TWO_TERMS_FROM = 140, 24


class StretchPrior(ABC):
    """`sums` has a stretch's two or three sums along its first axis, and any number of stretches along the rest."""

    @abstractmethod
    def terms(self, rows: Sums) -> list[Floats]:
        """What each row adds to each sum."""

    @abstractmethod
    def log_marginal(self, sums: Floats) -> Floats:
        """Less terms that add up alike however the series is cut. Those are the large ones, so the digits are kept."""

    @abstractmethod
    def mean(self, sums: Floats) -> Floats:
        """Of θ, after the stretch's data."""

    @abstractmethod
    def quantile(self, sums: Floats, levels: ArrayLike) -> Floats: ...

    @abstractmethod
    def draw(self, sums: Floats, random: np.random.Generator) -> Floats: ...

    def running(self, rows: Sums, edges: Integers) -> Floats:
        """The sums of the rows before each edge."""
        blocks = [np.add.reduceat(term, edges[:-1]) for term in self.terms(rows)]
        return np.pad(np.cumsum(blocks, axis=1), [(0, 0), (1, 0)])


@dataclass(frozen=True)
class FlatChance(StretchPrior):
    # The whole series' share of successes, which the marginal likelihoods are measured against.
    share: float
    # Of the whole series, or infinite where a row's counts were not whole, and so cannot be looked up.
    trials: float
    # What the whole counts have been divided by.
    dispersion: float

    def terms(self, rows: Sums) -> list[Floats]:
        successes, trials = rows.sums
        return [successes, trials - successes]

    def log_marginal(self, sums: Floats) -> Floats:
        if self.trials <= _MOST_TRIALS_TABULATED:
            whole = (sums if self.dispersion == 1 else sums * self.dispersion + 0.5).astype(np.intp)
            of_successes, of_failures, of_both = self._tables
            return floats(of_successes.take(whole[0]) + of_failures.take(whole[1]) - of_both.take(whole[0] + whole[1]))
        a, b = sums + 1
        both = a + b
        logs = _log_gamma_over(a, both * self.share)
        logs += _log_gamma_over(b, both * (1 - self.share))
        logs -= _stirling_error(both)
        both *= 1 / (2 * math.pi * self.share * (1 - self.share))
        logs -= 0.5 * np.log(both, out=both)
        return logs

    @cached_property
    def _tables(self) -> tuple[Floats, Floats, Floats]:
        """The log marginal's three terms, by whole count."""
        counts = np.arange(self.trials + 1) / self.dispersion
        logs = gammaln(counts + 1)
        return logs - counts * math.log(self.share), logs - counts * math.log1p(-self.share), logs + np.log1p(counts)

    def mean(self, sums: Floats) -> Floats:
        return floats((sums[0] + 1) / (sums[0] + sums[1] + 2))

    def quantile(self, sums: Floats, levels: ArrayLike) -> Floats:
        return floats(betaincinv(sums[0] + 1, sums[1] + 1, floats(levels)))

    def draw(self, sums: Floats, random: np.random.Generator) -> Floats:
        return floats(random.beta(sums[0] + 1, sums[1] + 1))


@dataclass(frozen=True)
class ExponentialRate(StretchPrior):
    """Exposure is counted in the events that it would give at the whole series' rate."""

    rate: float

    def terms(self, rows: Sums) -> list[Floats]:
        events, exposure = rows.sums
        return [events, exposure * self.rate]

    def log_marginal(self, sums: Floats) -> Floats:
        shape, expected = sums + 1
        return floats(
            _log_gamma_over(shape, expected) - 0.5 * np.log(expected) + (expected - shape) + (_LOG_TWO_PI / 2 - 1)
        )

    def mean(self, sums: Floats) -> Floats:
        return floats(self.rate * (sums[0] + 1) / (sums[1] + 1))

    def quantile(self, sums: Floats, levels: ArrayLike) -> Floats:
        return floats(self.rate * gammaincinv(sums[0] + 1, floats(levels)) / (sums[1] + 1))

    def draw(self, sums: Floats, random: np.random.Generator) -> Floats:
        return floats(self.rate * random.standard_gamma(sums[0] + 1) / (sums[1] + 1))


@dataclass(frozen=True)
class NormalInverseGamma(StretchPrior):
    """Measurements are counted in the whole series' standard deviations from its mean."""

    centre: float
    unit: float
    # Half the mean squared difference of neighbours, in those units: σ²'s scale, and the prior's worth in rows.
    noise: float

    def terms(self, rows: Sums) -> list[Floats]:
        counts, values, _ = rows.sums
        standard = (values - self.centre) / self.unit
        return [counts, counts * standard, counts * standard**2]

    def _posterior(self, sums: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """θ's centre and its worth in rows, and σ²'s shape and scale."""
        count, total, squares = sums
        worth = count + self.noise
        centre = total / worth
        return centre, worth, 1 + 0.5 * count, self.noise + 0.5 * np.abs(squares - total * centre)

    def log_marginal(self, sums: Floats) -> Floats:
        _, worth, shape, scale = self._posterior(sums)
        constant = _LOG_TWO_PI / 2 + 1.5 * math.log(self.noise) - 1
        return floats(_log_gamma_over(shape, scale) - 0.5 * np.log(worth * scale) + constant)

    def mean(self, sums: Floats) -> Floats:
        return floats(self.centre + self.unit * sums[1] / (sums[0] + self.noise))

    def _at(self, sums: Floats, scores: Floats) -> Floats:
        centre, worth, shape, scale = self._posterior(sums)
        return floats(self.centre + self.unit * (centre + scores * np.sqrt(scale / (shape * worth))))

    def quantile(self, sums: Floats, levels: ArrayLike) -> Floats:
        return self._at(sums, stdtrit(2 + sums[0], floats(levels)))

    def draw(self, sums: Floats, random: np.random.Generator) -> Floats:
        return self._at(sums, random.standard_t(2 + sums[0]))


def stretch_prior(rows: Sums, dispersion: float = 1) -> StretchPrior | None:
    """None where the series gives the prior no units: it has no events, or no two measurements that differ."""
    if isinstance(rows, Measurements):
        values = rows.mean[rows.count > 0]
        if len(values) < 2 or values.min() == values.max():
            return None
        centre, reach = float(values.mean()), float(np.ptp(values))
        unit = reach * float(((values - centre) / reach).std(ddof=1))
        return NormalInverseGamma(centre, unit, float(np.mean((np.diff(values) / unit) ** 2)) / 2)
    events, size = (float(each.sum()) for each in rows.sums)
    if isinstance(rows, Trials):
        counts = dispersion * np.array(rows.sums)
        is_whole = np.allclose(counts, counts.round(), rtol=1e-14, atol=0)
        trials = round(size * dispersion) if is_whole else math.inf
        return FlatChance((events + 1) / (size + 2), trials, dispersion) if size else None
    assert isinstance(rows, Events)
    return ExponentialRate(events / size) if events and size else None


def _log_gamma_over(shape: Floats, scale: Floats) -> Floats:
    """log(Γ(shape) e^shape / scale^(shape − ½) / √(2π)), with no large terms that cancel."""
    logs = shape / scale
    np.log(logs, out=logs)
    logs *= shape - 0.5
    logs += _stirling_error(shape)
    return floats(logs)


def _stirling_error(shape: Floats) -> Floats:
    """What Stirling's formula leaves of log Γ. This runs over millions of stretches, so it works in place."""
    if shape.max() < _TABULATED:
        doubled = 2 * shape
        halves = doubled.astype(np.intp)
        if (halves == doubled).all():
            return _errors_of_halves().take(halves)
    errors = (1 / 12) / shape
    few = np.flatnonzero(shape < _ONE_TERM_FROM)
    errors.put(few, _error_of_small(shape.take(few)))
    return floats(errors)


def _error_of_small(shape: Floats) -> Floats:
    inverse = 1 / shape
    errors = inverse * inverse
    errors *= -1 / 360
    errors += 1 / 12
    errors *= inverse
    few = np.flatnonzero(shape < _TWO_TERMS_FROM)
    errors.put(few, _error_by_gamma(shape.take(few)))
    return floats(errors)


def _error_by_gamma(shape: Floats) -> Floats:
    return floats(gammaln(shape) - (shape - 0.5) * np.log(shape) + shape - _LOG_TWO_PI / 2)


@cached(1)
def _errors_of_halves() -> Floats:
    return np.append(np.nan, _error_by_gamma(np.arange(1, 2 * _TABULATED) / 2))
