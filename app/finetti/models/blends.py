"""Draws from the blend α f + (1 − α) g: what they do to a learner who knows only f and g, and to one who learns α."""

import math

import numpy as np
from scipy.special import expit

from finetti.engine.cache import cached
from finetti.maths.arrays import Floats
from finetti.maths.log_odds.sums import Checkpoint
from finetti.maths.pair import Pair
from finetti.models.data import Scores
from finetti.models.learner import Learner
from finetti.models.prior import Prior, point

_BLOCK = 64
_FEWEST_NODES = 400


def log_odds_drift(pair: Pair, mix: float) -> float:
    """α KL(f,g) − (1 − α) KL(g,f)."""
    return mix * pair.kl_fg - (1 - mix) * pair.kl_gf


def tipping_mix(pair: Pair) -> float:
    """The α with no drift, KL(g,f) / (KL(f,g) + KL(g,f)). Undefined where the laws cannot be told apart."""
    total = pair.kl_fg + pair.kl_gf
    return pair.kl_gf / total if total > 0 else math.nan


@cached(2)
def _flat_prior(count: int) -> Prior:
    shares = np.sin(np.linspace(0, math.pi / 2, 2 * count + 1)) ** 2
    return Prior(tuple(np.diff(shares[::2]).tolist()), tuple(map(point, shares[1::2].tolist())))


class BlendHistory:
    """A learner with a flat prior on α, after each draw. The likelihood is ∏ (α ℓᵢ + 1 − α).

    The prior's points are even in arcsin √α, where the standard deviation is about 1 / (2√n) at the least, even at
    the ends.
    """

    def __init__(self, log_ratios: Floats, checkpoint: Checkpoint) -> None:
        self._log_ratios = log_ratios
        count = max(_FEWEST_NODES, 16 * math.isqrt(len(log_ratios)))
        self._spacing = math.pi / 2 / count
        flat = _flat_prior(count)
        self.blends, self._widths = flat.points, np.exp(flat.log_weights)
        # The learner at the start of each block of draws.
        self._resumed = [Learner(flat, Scores(np.zeros(count)))]
        # The greatest density at any date.
        self.peak = 1.0
        summaries = [np.array([[0.5], [0.05], [0.95]])]
        for first in range(0, len(log_ratios), _BLOCK):
            checkpoint()
            logs = self._log_likelihoods(first, first + _BLOCK).cumsum(axis=0)
            masses = self._resumed[-1].after(Scores(logs)).weights
            self._resumed.append(self._resumed[-1].after(Scores(logs[-1])))
            self.peak = max(self.peak, float((masses.max(axis=0) / self._widths).max()))
            summaries.append(np.array([np.einsum("ij,j->i", masses, self.blends), *self._quantiles(masses)]))
        # After 0, 1, 2, … draws: the mean of α, and its 5% and 95% quantiles.
        self.mean, self.low, self.high = np.hstack(summaries)

    def density(self, draws: int) -> Floats:
        """At `blends`."""
        block = draws // _BLOCK
        since = Scores(self._log_likelihoods(block * _BLOCK, draws).sum(axis=0))
        return np.asarray(self._resumed[block].after(since).weights / self._widths)

    def _log_likelihoods(self, first: int, last: int) -> Floats:
        """Each draw's is divided by ℓ + 1, which keeps it finite."""
        likelihoods = expit(np.outer(self._log_ratios[first:last], [1, -1])) @ [self.blends, 1 - self.blends]
        return np.asarray(np.log(likelihoods, out=likelihoods))

    def _quantiles(self, masses: Floats) -> Floats:
        levels, rows = np.array([[0.05], [0.95]]), np.arange(len(masses))
        reached = masses.cumsum(axis=1)
        cells = (reached >= levels[..., None]).argmax(axis=-1)
        angles = (cells + 1 - (reached[rows, cells] - levels) / masses[rows, cells]) * self._spacing
        return np.asarray(np.sin(angles) ** 2)
