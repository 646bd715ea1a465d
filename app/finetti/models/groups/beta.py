"""Chances drawn from Beta(α, β). The spread is (α + β)^(−1/2), and the prior is flat in it and in the mean."""

import math

import numpy as np
from scipy.special import betainc, betaincinv, betaln, expit, log_expit, logit

from finetti.maths.arrays import Floats, floats
from finetti.models.data import Sums, Trials
from finetti.models.groups.conjugate import ConjugateGroups
from finetti.models.groups.curves import Curves
from finetti.models.groups.rising import Rising
from finetti.models.thetas import LOGIT, at_logit


class BetaGroups(ConjugateGroups):
    coordinate = LOGIT
    data: Trials

    def __init__(self, data: Trials) -> None:
        self.data, self.information = data, data.trials
        self.raw = data.successes / np.where(self.has_data, data.trials, math.nan)
        mixed = (data.successes > 0) & (data.failures > 0)
        self.lacks = "" if mixed.any() else "one group with both a success and a failure"
        self._successes, self._failures, self._trials = map(Rising, (data.successes, data.failures, data.trials))

    def log_posterior(self, centres: Floats, spreads: Floats) -> Floats:
        alpha, beta = _shapes(centres, spreads)
        evidence = self._successes.total(alpha) + self._failures.total(beta) - self._trials.total(spreads**-2)
        return floats(evidence + log_expit(centres) + log_expit(-centres))

    def log_evidences(self, centres: Floats, spreads: Floats) -> Floats:
        alpha, beta = _shapes(centres, spreads)
        return self._successes.each(alpha) + self._failures.each(beta) - self._trials.each(spreads**-2)

    def log_population(self, centres: Floats, spreads: Floats, u: Floats) -> Floats:
        (alpha, beta), thetas = _shapes(centres, spreads), at_logit(u)
        factors = np.array([alpha, beta, -betaln(alpha, beta)])
        return floats(factors.T @ np.array([thetas.log, thetas.log_rest, np.ones(u.size)]))

    def bells(self, centres: Floats, spreads: Floats, data: Sums) -> tuple[Floats, Floats, Floats]:
        alpha, beta = _updated(centres, spreads, data)
        width = np.sqrt(1 / (alpha + 0.5) + 1 / (beta + 0.5))
        return np.log((alpha + 0.5) / (beta + 0.5)), width, 1 / np.minimum(alpha, beta)

    def draw_given(self, random: np.random.Generator, centres: Floats, spreads: Floats) -> Floats:
        return random.beta(*_updated(centres, spreads, self.data))

    def means_at(self, centres: Floats, spreads: Floats, data: Sums) -> Floats:
        alpha, beta = _updated(centres, spreads, data)
        return alpha / (alpha + beta)

    def rough_centres(self, spreads: Floats) -> Floats:
        pulls = 1 / (1 + self.information * spreads[:, None] ** 2)
        nudge = 1 / (1 + spreads**2 * self.information.max())
        return floats(logit((pulls @ self.data.successes + nudge) / (pulls @ self.data.trials + 2 * nudge)))

    def all_the_same(self) -> Curves:
        # Beta(1, 1) has the centre 0, and α + β = 2.
        return self.shared_theta(0, 2**-0.5)

    def raw_intervals(self, level: float) -> tuple[Floats, Floats]:
        """Under the flat prior, stretched to reach a raw estimate of 0 or 1."""
        pairs, places = np.unique(self.data.successes + 1j * self.data.failures, return_inverse=True)
        low, high = betaincinv(pairs.real + 1, pairs.imag + 1, [[(1 - level) / 2], [(1 + level) / 2]])[:, places]
        return np.minimum(low, self.raw), np.maximum(high, self.raw)

    def tails(self, group: int, thetas: Floats) -> tuple[Floats, Floats]:
        successes, failures, certain = self.data.successes[group], self.data.failures[group], np.ones(thetas.size)
        as_low = betainc(failures, successes + 1, 1 - thetas) if failures else certain
        return as_low, betainc(successes, failures + 1, thetas) if successes else certain


def _shapes(centres: Floats, spreads: Floats) -> tuple[Floats, Floats]:
    return expit(centres) / spreads**2, expit(-centres) / spreads**2


def _updated(centres: Floats, spreads: Floats, data: Sums) -> tuple[Floats, Floats]:
    (alpha, beta), (successes, trials) = _shapes(centres, spreads), data.sums
    return alpha[:, None] + successes, beta[:, None] + (trials - successes)
