"""The learner's exact mean error and mean belief at every date, and how widely single paths scatter about them.

Arrays have an entry for 0, 1, 2, … draws, and are NaN where the method misses its accuracy. A spread is one path's
standard deviation over the mean, rounded up by the method's error.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit

from finetti.maths.arrays import Floats
from finetti.maths.contour import Contour
from finetti.maths.log_odds.sums import Checkpoint, keep_going
from finetti.maths.pair import Pair
from finetti.maths.remainders import Numbers

# A log error is within this, times its size if that is above 1.
ACCURACY = 1e-8
# The mean belief's distance from the nearer of 0 and 1 is within this of itself, or else as accurate as an error.
BELIEF_ACCURACY = 1e-5
# A spread stops growing here, far past what any number of paths could overcome.
_LARGEST_LOG = 400.0


@dataclass(frozen=True, eq=False)
class ExactErrors:
    # log E_f[1 − π] and log E_g[π].
    log_f: Floats
    log_g: Floats
    spread_f: Floats
    spread_g: Floats
    # Of a path drawn from the tilted law at s*, and weighted back to estimate E_f[1 − π].
    spread_tilted: Floats


@dataclass(frozen=True, eq=False)
class MeanBelief:
    # The log odds of the mean belief, which keep its digits near 0 and near 1. They are not the mean log odds.
    logit: Floats
    # Relative to the mean's distance from the nearer of 0 and 1.
    spread: Floats

    @property
    def value(self) -> Floats:
        return np.asarray(np.exp(log_expit(self.logit)))


def exact_errors(pair: Pair, start: float, horizon: int, checkpoint: Checkpoint = keep_going) -> ExactErrors:
    """From the log odds `start`. One integral serves both truths, since E_f[(1 − π)φ] = e^(−start) E_g[πφ]."""
    log_f, log_g = np.full(horizon + 1, log_expit(-start)), np.full(horizon + 1, log_expit(start))
    spreads = np.zeros((3, horizon + 1))
    if not pair.equal:
        tilt = pair.chernoff_s

        def weighted_square(s: Numbers) -> Numbers:
            """For π² e^(−tilt · log odds)."""
            return np.asarray(np.sin(math.pi * s) / math.pi / np.sinc(s + tilt - 1))

        found = Contour(pair, 0.0, start).integrals(horizon, [_square, weighted_square], checkpoint)
        allowed = ACCURACY * np.maximum(1, np.minimum(np.abs(found.log), np.abs(found.log - start)))
        log_g[1:] = np.where(found.doubt <= allowed, np.minimum(found.log, log_g[0]), np.nan)
        log_f[1:] = np.minimum(log_g[1:] - start, log_f[0])
        square, weighted = found.ratios
        log_weights = -pair.chernoff * np.arange(1, horizon + 1) - (1 - tilt) * start
        spreads[:, 1:] = (
            _spread(log_f[1:], 1 - square, found.doubt),
            _spread(log_g[1:], square, found.doubt),
            _spread(log_f[1:] - log_weights, weighted, found.doubt),
        )
    return ExactErrors(log_f, log_g, *spreads)


def mean_belief(pair: Pair, mix: float, start: float, horizon: int, checkpoint: Checkpoint = keep_going) -> MeanBelief:
    """When each draw comes from f with probability `mix`."""
    logit, spread = np.full(horizon + 1, start), np.zeros(horizon + 1)
    if pair.equal:
        return MeanBelief(logit, spread)
    logit[1:] = spread[1:] = np.nan
    sides = [(1, Contour(pair, mix, start)), (-1, Contour(pair.turned, 1 - mix, -start))]
    rising = mix * pair.kl_fg > (1 - mix) * pair.kl_gf
    # The belief that fades comes first. The other serves any dates at which that one is too near 1 to keep digits.
    for sign, contour in reversed(sides) if rising else sides:
        if not (missing := np.flatnonzero(np.isnan(logit))).size:
            break
        found = contour.integrals(int(missing[-1]), [_square], checkpoint)
        log, doubt, square = (row[missing - 1] for row in (found.log, found.doubt, found.ratios[0]))
        rest = -np.expm1(np.minimum(log, -1e-300))
        kept = doubt <= np.maximum(BELIEF_ACCURACY * rest, -ACCURACY * log)
        log, doubt, square, rest = log[kept], doubt[kept], square[kept], rest[kept]
        logit[missing[kept]] = sign * (log - np.log(rest))
        spread[missing[kept]] = _spread(log, square, doubt) * np.maximum(1, 1 / rest - 1)
    return MeanBelief(logit, spread)


def mean_belief_picked_once(pair: Pair, start: float, horizon: int, checkpoint: Checkpoint = keep_going) -> MeanBelief:
    """Belief is then a martingale. Its variance is what has gone from E[π(1 − π)], which is π₋₁ E_f[1 − π]."""
    log_errors = exact_errors(pair, start, horizon, checkpoint).log_f
    gone = ACCURACY - np.expm1(log_errors - log_errors[0])
    gone[0] = 0
    return MeanBelief(np.full(horizon + 1, start), np.sqrt(gone * math.exp(abs(start))))


def _square(s: Numbers) -> Numbers:
    """The kernel for π²."""
    return 1 - s


def _spread(log_mean: Floats, square: Floats, doubt: Floats) -> Floats:
    """`square` is the mean square over the mean."""
    relative_square = (np.abs(square) + 8 * doubt) * np.exp(np.minimum(-log_mean, _LARGEST_LOG))
    return np.asarray(np.sqrt(np.maximum(relative_square - 1, 0)))
