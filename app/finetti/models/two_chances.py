"""The evidence that two groups' chances differ: an integral over both logits."""

import numpy as np

from finetti.maths.arrays import Floats, floats
from finetti.models.data import Trials
from finetti.models.defaults import default_prior
from finetti.models.learner import Learner
from finetti.models.thetas import LOGIT, Thetas, at_logit

# The integrand is dropped where its log has fallen by this much.
_FALL = 18.0
# The log of the prior changes no faster than this with either logit.
_STEEPEST_PRIOR = 1.5
# In standard deviations, where to look for that fall.
_REACHES = np.array([6.2, 6.6, 7.2, 8, 9.5, 12, 16, 24])
# Histories with grids of about one size are summed together, and about this many nodes at a time.
_SIZE_STEP, _NODES_AT_ONCE = 12, 40_000
# Each term's powers of e to the logits' mean and to their difference, and its coefficient.
_OF_MEAN, _OF_DIFFERENCE = np.mgrid[-1:2, -1:2].reshape(2, -1)
_TERM_SIZES = np.outer([1, 2, 1], [1, 2, 1]).ravel()


def log_two_chances_factor(a: Trials, b: Trials) -> Floats:
    """Of two chances over one, for flat arrays of histories. The logits' mean and difference are standard logistic.

    The integrand is smooth and dies away on every side, so the trapezoid rule's error falls exponentially with its
    step. On such a grid each likelihood is needed along one axis only.
    """
    with np.errstate(divide="ignore"):
        bells = [LOGIT.bell(*group.bell) for group in (a, b)]
    limit = np.maximum(abs(bells[0][0]), abs(bells[1][0])) + _FALL
    ends = [_ends(group, *bell, limit) for group, bell in zip((a, b), bells, strict=True)]
    steps = [0.9 / np.sqrt(sd**-2 + 3) for _, sd in bells]
    needed = np.maximum(*((high - low) / step for (low, high), step in zip(ends, steps, strict=True)))
    sizes, log_fits = _SIZE_STEP * np.ceil((needed + 1) / _SIZE_STEP).astype(int), np.empty(a.shape)
    for size in np.unique(sizes):
        alike = np.flatnonzero(sizes == size)
        for rows in np.array_split(alike, min(len(alike) * size**2 // _NODES_AT_ONCE + 1, len(alike))):
            u_a, u_b = (np.linspace(low[rows], high[rows], size, axis=1) for low, high in ends)
            log_fits[rows] = _log_sum(a[rows, None], b[rows, None], u_a, u_b)
    pooled = a + b
    share = Thetas(pooled.successes / np.maximum(pooled.trials, 1))
    log_null = Learner(default_prior(Trials), pooled).log_fit + a.log_fit(share) + b.log_fit(share)
    return np.where(a.is_informative | b.is_informative, log_fits - log_null, 0)


def _ends(group: Trials, centre: Floats, sd: Floats, limit: Floats) -> Floats:
    reaches = np.multiply.outer([-1, 1], np.multiply.outer(_REACHES, np.minimum(sd, 2)))
    fallen = group.log_fit(at_logit(centre + reaches)) + _STEEPEST_PRIOR * abs(reaches) < -_FALL
    down, up = np.where(fallen, abs(reaches), np.inf).min(axis=1)
    return floats(np.clip([centre - down, centre + up], -limit, limit))


def _log_sum(a: Trials, b: Trials, u_a: Floats, u_b: Floats) -> Floats:
    # The logistic density at x is 1 / (e⁻ˣ + 2 + eˣ). Multiplied out, the denominators of the mean's and the
    # difference's have nine terms, each a function of one logit times a function of the other.
    of_a = _TERM_SIZES * np.exp(u_a[:, :, None] * (_OF_MEAN / 2 - _OF_DIFFERENCE))
    of_b = np.exp(u_b[:, None, :] * (_OF_MEAN / 2 + _OF_DIFFERENCE)[:, None])
    prior = of_a @ of_b
    np.reciprocal(prior, out=prior)
    by_a, by_b = np.exp(a.log_fit(at_logit(u_a))), np.exp(b.log_fit(at_logit(u_b)))
    cell = (u_a[:, 1] - u_a[:, 0]) * (u_b[:, 1] - u_b[:, 0])
    return floats(np.log(cell * np.vecdot(by_a, (prior @ by_b[:, :, None])[:, :, 0])))
