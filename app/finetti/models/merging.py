"""How far apart two learners are, who have different Beta priors on a coin's bias and see the same flips."""

import math

import numpy as np

from finetti.maths.arrays import Floats
from finetti.maths.pair import Pair
from finetti.models.data import Trials
from finetti.models.families import Beta
from finetti.models.learner import Learner
from finetti.models.pieces.beta import log_beta_cdf
from finetti.models.thetas import Thetas, at_logit

# A distance is a difference of probabilities. Below this it would be mostly their rounding.
LEAST_DISTANCE = 1e-9


def total_variation(first: Learner[Trials], second: Learner[Trials]) -> Floats:
    """The distance between the posteriors, of which the second may be cut from above. NaN below `LEAST_DISTANCE`.

    The ratio of the posteriors is that of the priors times a constant, so they cross on a level set of the priors'
    log ratio. Between those crossings and the ceiling, one posterior stays above the other.
    """
    shape, (mine,), (theirs,) = first.data.shape, first.prior.parts, second.prior.parts
    if mine == theirs:
        return np.zeros(shape)
    pair, ceiling = Pair(Beta(*mine.numbers), Beta(*theirs.numbers)), Thetas(theirs.cut[1]).logit
    edges = [np.full(shape, -math.inf), np.full(shape, ceiling)]
    if not pair.equal:
        a, b = theirs.numbers
        log_kept = log_beta_cdf(a, b, ceiling)
        edges[1:1] = np.minimum(pair.level_set(first.log_fit - second.log_fit - log_kept), ceiling)
    thetas = at_logit(np.array(edges))
    distance = np.maximum(np.diff(second.cdf(thetas) - first.cdf(thetas), axis=0), 0.0).sum(axis=0)
    return np.where(distance >= LEAST_DISTANCE, np.minimum(distance, 1.0), np.nan)
