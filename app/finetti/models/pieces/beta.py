"""A Beta law after trials is a Beta law."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit

from finetti.maths.arrays import Floats, Integers, floats
from finetti.maths.remainders import stirling_rest
from finetti.models.data import Trials
from finetti.models.families.beta import beta_tails, log_beta
from finetti.models.pieces.piece import Piece
from finetti.models.prior import Part
from finetti.models.thetas import Thetas, at_logit

_DEEP_TAIL = 1e-100
# That deep in a tail, the continued fraction has long settled by this term.
_FRACTION_TERMS = 12


class BetaPiece(Piece):
    """The law may be cut from above."""

    def __init__(self, law: Part, data: Trials) -> None:
        self._law, self._data = law, data
        self._a, self._b = law.numbers[0] + data.successes, law.numbers[1] + data.failures
        self._ceiling = float(Thetas(law.cut[1]).logit)

    @property
    def log_fit(self) -> Floats:
        a, b = self._a, self._b
        prior_a, prior_b = floats(self._law.numbers)[:, None]
        # log B(a,b), split into the likelihood at the posterior's mean and terms that grow only like log n.
        rests = stirling_rest(a) + stirling_rest(b) - stirling_rest(a + b)
        mean = at_logit(np.log(a / b))
        uncut = self._data.log_fit(mean) + rests + prior_a * mean.log + prior_b * mean.log_rest
        return floats(uncut + self._log_kept - log_beta(prior_a, prior_b) - self._log_below_ceiling(prior_a, prior_b))

    @property
    def mean(self) -> Floats:
        return self._a / (self._a + self._b) * np.exp(self._log_below_ceiling(self._a + 1, self._b) - self._log_kept)

    @property
    def variance(self) -> Floats:
        total, mean = self._a + self._b, self.mean
        if self._ceiling == np.inf:
            return mean * (self._b / total) / (total + 1)
        # By parts, from the distance that the cut moves the mean.
        moved, ceiling = self._a / total - mean, self._law.cut[1]
        return mean * (1 - mean) / (total + 1) - moved * (ceiling - mean) * total / (total + 1)

    def log_density(self, thetas: Thetas, rows: Integers) -> Floats:
        a, b = self._a[rows], self._b[rows]
        inside = (thetas.values >= 0) & (thetas.values <= min(self._law.cut[1], 1))
        with np.errstate(invalid="ignore"):
            powers = np.where(a == 1, 0, (a - 1) * thetas.log) + np.where(b == 1, 0, (b - 1) * thetas.log_rest)
        return np.where(inside, powers - self._log_beta[rows] - self._log_kept[rows], -np.inf)

    def cdf(self, thetas: Thetas, rows: Integers) -> Floats:
        u = np.minimum(thetas.logit, self._ceiling)
        return np.exp(log_beta_cdf(self._a[rows], self._b[rows], u) - self._log_kept[rows])

    @cached_property
    def _log_beta(self) -> Floats:
        return log_beta(self._a, self._b)

    @cached_property
    def _log_kept(self) -> Floats:
        return self._log_below_ceiling(self._a, self._b)

    def _log_below_ceiling(self, a: Floats, b: Floats) -> Floats:
        if self._ceiling == np.inf:
            return np.zeros_like(a)
        return log_beta_cdf(a, b, self._ceiling)


def log_beta_cdf(a: ArrayLike, b: ArrayLike, logit: ArrayLike) -> Floats:
    """log P(logit θ ≤ `logit`) under Beta(a,b), even where that chance would underflow."""
    a, b, u = np.broadcast_arrays(floats(a), floats(b), floats(logit))
    logs, inside = np.where(u > 0, 0.0, -np.inf), np.isfinite(u)
    a, b, u = a[inside], b[inside], u[inside]
    log_scale = log_beta(a, b)
    below = beta_tails(a, b, u, log_scale)[0]
    found, deep = np.log(np.maximum(below, _DEEP_TAIL)), below < _DEEP_TAIL
    if deep.any():
        found[deep] = _log_deep_tail(a[deep], b[deep], u[deep]) - log_scale[deep]
    logs[inside] = found
    return logs


def _log_deep_tail(a: Floats, b: Floats, u: Floats) -> Floats:
    """The log of the incomplete Beta integral, by the continued fraction of Abramowitz and Stegun, 26.5.8."""
    w, fraction = np.exp(log_expit(u)), np.ones_like(u)
    for m in reversed(range(_FRACTION_TERMS)):
        even = (m + 1) * (b - m - 1) * w / ((a + 2 * m + 1) * (a + 2 * m + 2))
        fraction = 1 - (a + m) * (a + b + m) * w / ((a + 2 * m) * (a + 2 * m + 1) * (1 + even / fraction))
    return floats(a * log_expit(u) + b * log_expit(-u) - np.log(a * fraction))
