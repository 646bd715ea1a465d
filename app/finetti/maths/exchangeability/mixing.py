"""De Finetti's μ, the law of a sequence's limiting frequency θ, built from point masses and Beta laws."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax, logit, logsumexp, xlogy

from finetti.maths.arrays import Floats, Integers, floats
from finetti.maths.remainders import deviance, stirling_rest
from finetti.models.families import Beta
from finetti.models.families.beta import log_beta


@dataclass(frozen=True)
class Point:
    mean: float

    variance = 0.0


Part = Point | Beta


@dataclass(frozen=True)
class Mixing:
    weights: tuple[float, ...]
    parts: tuple[Part, ...]

    @property
    def mean(self) -> float:
        """Taken from the heaviest part's, so that parts which agree give their own mean exactly."""
        heaviest = self.parts[int(np.argmax(self.weights))].mean
        return heaviest + float(np.average([part.mean - heaviest for part in self.parts], weights=self.weights))

    @property
    def variance(self) -> float:
        """Also the covariance of any two draws."""
        mean = self.mean
        return float(np.average([part.variance + (part.mean - mean) ** 2 for part in self.parts], weights=self.weights))

    def frequency_variance(self, draws: ArrayLike) -> Floats:
        """Of the fraction of red in n draws: Var θ + E[θ(1 − θ)] / n."""
        within = np.average([part.mean * (1 - part.mean) - part.variance for part in self.parts], weights=self.weights)
        return floats(self.variance + within / floats(draws))

    def cdf(self, thetas: Floats) -> Floats:
        each = [
            thetas >= part.mean if isinstance(part, Point) else part.coordinate_cdf(logit(thetas))
            for part in self.parts
        ]
        return floats(np.average(each, axis=0, weights=self.weights))

    def allows(self, seen: int, reds: int) -> bool:
        return bool(np.isfinite(self._log_shares(seen, floats(reds))).any())

    def log_probability(self, seen: int, reds: int) -> float:
        """log ∫ θ^k (1 − θ)^(n − k) μ(dθ), for one string with k reds in n draws."""
        if not seen:
            return 0.0
        fewer = min(reds, seen - reds)
        at_best = xlogy(fewer, fewer / seen) + (seen - fewer) * np.log1p(-fewer / seen)
        return min(float(at_best + logsumexp(self._log_shares(seen, floats(reds)))), 0.0)

    def log_weights(self, seen: int, reds: ArrayLike) -> Floats:
        """Of the parts after the draws, along the first axis. NaN for a count that cannot occur."""
        with np.errstate(invalid="ignore", divide="ignore"):
            return floats(log_softmax(self._log_shares(seen, floats(reds)), axis=0))

    def next_red(self, seen: int, reds: ArrayLike) -> Floats:
        """The mean of θ after the draws."""
        reds = floats(reds)
        means = [
            np.full(reds.shape, part.mean) if isinstance(part, Point) else (part.a + reds) / (part.a + part.b + seen)
            for part in self.parts
        ]
        return floats((np.exp(self.log_weights(seen, reds)) * means).sum(axis=0))

    def after(self, seen: int, reds: int) -> Self:
        """The posterior. A point mass stays where it is, and Beta(a,b) becomes Beta(a + k, b + n − k)."""
        parts = (
            part if isinstance(part, Point) else Beta(part.a + reds, part.b + (seen - reds)) for part in self.parts
        )
        return type(self)(tuple(np.exp(self.log_weights(seen, reds)).tolist()), tuple(parts))

    def frequencies(self, rng: np.random.Generator, sequences: int, lengths: Integers) -> Floats:
        """Each sequence takes its θ from μ, then draws IID. Row i has their fractions of red after lengths[i] draws."""
        picks = rng.choice(len(self.parts), sequences, p=np.divide(self.weights, sum(self.weights)))
        thetas = np.empty(sequences)
        for index, part in enumerate(self.parts):
            own = picks == index
            thetas[own] = (
                part.mean if isinstance(part, Point) else part.to_draw(part.sample_coordinates(rng, int(own.sum())))
            )
        reds = rng.binomial(np.diff(lengths, prepend=0)[:, None], thetas).cumsum(axis=0)
        return floats(reds / lengths[:, None])

    def _log_shares(self, seen: int, reds: Floats) -> Floats:
        """Each part's share of the string's probability, over its probability at θ = k/n.

        That divisor holds all that grows with n, so the differences between parts keep their digits.
        """
        with np.errstate(divide="ignore"):
            logs = np.log(np.divide(self.weights, sum(self.weights)))
        return np.array([log + _log_fit(part, seen, reds) for log, part in zip(logs, self.parts, strict=True)])


def _log_fit(part: Part, seen: int, reds: Floats) -> Floats:
    blacks = seen - reds
    if isinstance(part, Point):
        return -_shortfall(reds, seen * part.mean) - _shortfall(blacks, seen * (1 - part.mean))
    a, b = part.a + reds, part.b + blacks
    whole = stirling_rest(a) + stirling_rest(b) - stirling_rest(a + b) - log_beta(floats(part.a), floats(part.b))
    at_mean = _shortfall(reds, seen * a / (a + b)) + _shortfall(blacks, seen * b / (a + b))
    return floats(whole - part.a * np.log1p(b / a) - part.b * np.log1p(a / b) - at_mean)


def _shortfall(count: Floats, expected: ArrayLike) -> Floats:
    """k log(k/m) − (k − m), with its limits at k = 0 and m = 0."""
    count, expected = np.broadcast_arrays(count, floats(expected))
    usual = (count > 0) & (expected > 0)
    shortfall = np.where(count > 0, np.inf, expected)
    shortfall[usual] = deviance(count[usual], expected[usual], (count - expected)[usual])
    return shortfall
