"""Two learners with different priors on a coin's bias θ, and how far apart they are after the same flips."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit, logit

from finetti.maths.arrays import Floats, floats
from finetti.maths.pair import Pair
from finetti.models.families import Beta
from finetti.models.families.beta import beta_tails, log_beta

# A distance is a difference of probabilities. Below this it would be mostly their rounding.
LEAST_DISTANCE = 1e-9
_DEEP_TAIL = 1e-100
# That deep in a tail, the continued fraction has long settled by this term.
_FRACTION_TERMS = 12


@dataclass(frozen=True)
class BetaLearner:
    """Has a Beta prior, cut off above `ceiling`. Methods take the counts of heads and tails seen."""

    prior: Beta
    ceiling: float = 1.0

    def forecast(self, heads: Floats, tails: Floats) -> Floats:
        """The probability of heads on the next flip."""
        a, b = self.prior.a + heads, self.prior.b + tails
        return floats(a / (a + b) * np.exp(self.log_kept(heads + 1, tails) - self.log_kept(heads, tails)))

    def log_kept(self, heads: Floats, tails: Floats) -> Floats:
        """The log of the probability that the posterior, if it were not cut off, would put below the ceiling."""
        return self._log_below(heads, tails, floats(logit(self.ceiling)))

    def cdf(self, heads: Floats, tails: Floats, u: Floats) -> Floats:
        """P(logit θ ≤ u)."""
        below = self._log_below(heads, tails, np.minimum(u, logit(self.ceiling)))
        return np.exp(below - self.log_kept(heads, tails))

    def density(self, heads: float, tails: float, biases: Floats) -> Floats:
        log = Beta(self.prior.a + heads, self.prior.b + tails).log_density_at_coordinate(logit(biases))
        return np.exp(np.where(biases <= self.ceiling, log - self.log_kept(floats(heads), floats(tails)), -np.inf))

    def _log_below(self, heads: Floats, tails: Floats, u: Floats) -> Floats:
        a, b, u = np.broadcast_arrays(self.prior.a + heads, self.prior.b + tails, u)
        logs = np.where(u > 0, 0.0, -np.inf)
        inside = np.isfinite(u)
        if inside.any():
            logs[inside] = _log_beta_cdf(a[inside], b[inside], u[inside])
        return logs


def total_variation(first: Beta, second: BetaLearner, heads: Floats, tails: Floats) -> Floats:
    """The distance between the posteriors from the prior `first` and from `second`'s. NaN below `LEAST_DISTANCE`.

    The ratio of the posteriors is that of the priors times a constant, so they cross on a level set of the priors'
    log ratio. Between those crossings and the ceiling, one posterior stays above the other.
    """
    pair, top = Pair(first, second.prior), np.full(heads.shape, logit(second.ceiling))
    if pair.equal and second.ceiling == 1:
        return np.zeros(heads.shape)
    edges = [np.full(heads.shape, -math.inf), top]
    if not pair.equal:
        level = _log_evidence(first, heads, tails) - _log_evidence(second.prior, heads, tails)
        edges[1:1] = np.minimum(pair.level_set(level - second.log_kept(heads, tails)), top)
    gaps = [second.cdf(heads, tails, edge) - BetaLearner(first).cdf(heads, tails, edge) for edge in edges]
    distance = np.maximum(np.diff(gaps, axis=0), 0.0).sum(axis=0)
    return np.where(distance >= LEAST_DISTANCE, np.minimum(distance, 1.0), np.nan)


def _log_evidence(prior: Beta, heads: Floats, tails: Floats) -> Floats:
    """The log of the prior's probability for the flips seen, in their order."""
    return log_beta(prior.a + heads, prior.b + tails) - log_beta(floats(prior.a), floats(prior.b))


def _log_beta_cdf(a: Floats, b: Floats, u: Floats) -> Floats:
    """Where the probability nears underflow, by the continued fraction of Abramowitz and Stegun, 26.5.8."""
    log_scale = log_beta(a, b)
    below = beta_tails(a, b, u, log_scale)[0]
    logs, deep = np.log(np.maximum(below, _DEEP_TAIL)), below < _DEEP_TAIL
    if deep.any():
        a, b, u = a[deep], b[deep], u[deep]
        w, fraction = np.exp(log_expit(u)), np.ones_like(u)
        for m in reversed(range(_FRACTION_TERMS)):
            even = (m + 1) * (b - m - 1) * w / ((a + 2 * m + 1) * (a + 2 * m + 2))
            fraction = 1 - (a + m) * (a + b + m) * w / ((a + 2 * m) * (a + 2 * m + 1) * (1 + even / fraction))
        logs[deep] = a * log_expit(u) + b * log_expit(-u) - log_scale[deep] - np.log(a * fraction)
    return logs
