"""Rates drawn from Gamma(α, α/m). The spread is α^(−1/2), and the prior is flat in it and in log m."""

import math
from functools import cached_property

import numpy as np
from numpy.polynomial import chebyshev
from scipy.special import gammainc, gammaincc, gammaincinv, gammaln

from finetti.maths.arrays import Floats, floats
from finetti.models.data import Events, Sums, Waits
from finetti.models.groups.conjugate import ConjugateGroups
from finetti.models.groups.curves import Curves
from finetti.models.groups.rising import Rising
from finetti.models.thetas import LOG

# Below this log, the law's rate α/m is nothing beside any exposure.
_LEAST_LOG_RATE = -400.0
_LARGE_SHAPE = 1e6
# A spread so wide that the law is flat in log θ.
_FLAT = 1e6
# So many terms give a growth to rounding, if no log exposure is further than this from the middle.
_TERMS, _WIDEST_SERIES = 64, 6.0


class GammaGroups(ConjugateGroups):
    coordinate = LOG
    data: Events

    def __init__(self, data: Events) -> None:
        self.data = data
        exposed = data.exposure > 0
        self.raw = data.events / np.where(exposed, data.exposure, math.nan)
        self.lacks = "two groups with events" if (data.events > 0).sum() < 2 else ""
        if not data.is_usable.all():
            self.lacks = f"{data.needs} in each group with events"
        self._counted = not isinstance(data, Waits)
        expected = data.exposure * (data.events.sum() / data.exposure.sum() if not self.lacks else 1)
        self.information = expected if self._counted else data.events * exposed
        self._events = Rising(data.events)

    def log_posterior(self, centres: Floats, spreads: Floats) -> Floats:
        """The sum of `log_evidences`. Only the growth needs a term for each group."""
        exposures, weights = self._stand_ins
        alpha, floored, lost, growth = _parts_of_powers(centres, spreads, exposures)
        grown = growth @ weights
        powers = lost * self.has_data.sum() - alpha * grown[:, :1] - grown[:, 1:] - floored * self.data.events.sum()
        return floats(self._events.total(spreads**-2) + powers[:, 0])

    def log_evidences(self, centres: Floats, spreads: Floats) -> Floats:
        alpha, floored, lost, growth = _parts_of_powers(centres, spreads, self.data.exposure)
        events = self.data.events
        return floats(
            self._events.each(spreads**-2) + lost * self.has_data - (alpha + events) * growth - events * floored
        )

    @cached_property
    def _stand_ins(self) -> tuple[Floats, Floats]:
        """Exposures, with a column of weights that sums a growth over the groups, and one that sums it over events.

        The growth is smooth in log E, so the nodes of a Chebyshev series can stand in for thousands of groups.
        """
        events, exposure = self.data[self.data.exposure > 0].sums
        weights, logs = np.column_stack([np.ones(events.size), events]), np.log(exposure)
        bands = (logs - logs.min()) // (2 * _WIDEST_SERIES)
        found = [_series_for(exposure[bands == band], weights[bands == band]) for band in np.unique(bands)]
        exposures, summing = map(np.concatenate, zip(*found, strict=True))
        return exposures, summing

    def log_population(self, centres: Floats, spreads: Floats, u: Floats) -> Floats:
        alpha, top = spreads[:, None] ** -2, u.max()
        by_stirling = np.log(alpha / (2 * math.pi)) / 2
        peak = np.where(alpha < _LARGE_SHAPE, alpha * (np.log(alpha) - 1) - gammaln(alpha), by_stirling)
        lead = top - centres[:, None]
        # Where few digits cancel, the three terms can be multiplied out, which is many times quicker.
        of_nodes = np.hstack([peak + alpha * (lead + 1), alpha, -alpha * np.exp(np.minimum(lead, -_LEAST_LOG_RATE))])
        logs = of_nodes @ np.array([np.ones(u.size), u - top, np.exp(u - top)])
        hard = np.flatnonzero((alpha >= _LARGE_SHAPE) | (lead >= -_LEAST_LOG_RATE))
        gaps = np.minimum(u - centres[hard, None], -_LEAST_LOG_RATE)
        logs[hard] = peak[hard] + alpha[hard] * (gaps - np.expm1(gaps))
        return floats(logs)

    def bells(self, centres: Floats, spreads: Floats, data: Sums) -> tuple[Floats, Floats, Floats]:
        shape, rate = _updated(centres, spreads, data)
        return np.log((shape + 0.5) / rate), (shape + 0.5) ** -0.5, 1 / shape

    def draw_given(self, random: np.random.Generator, centres: Floats, spreads: Floats) -> Floats:
        shape, rate = _updated(centres, spreads, self.data)
        return floats(random.standard_gamma(shape) / rate)

    def means_at(self, centres: Floats, spreads: Floats, data: Sums) -> Floats:
        shape, rate = _updated(centres, spreads, data)
        return shape / rate

    def rough_centres(self, spreads: Floats) -> Floats:
        events, exposure = self.data.sums
        pulls = 1 / (1 + exposure * (events.sum() / exposure.sum()) * spreads[:, None] ** 2)
        return floats(np.log((pulls @ events) / (pulls @ exposure)))

    def centre_tail(self, spreads: Floats) -> Floats:
        return floats(spreads**2 / self.has_data.sum())

    def all_the_same(self) -> Curves:
        return self.shared_theta(self.rough_centres(np.zeros(1))[0], _FLAT)

    def raw_intervals(self, level: float) -> tuple[Floats, Floats]:
        """Under the model's default prior, stretched to reach a raw estimate of 0."""
        shapes, places = np.unique(self.data.events + self._counted / 2, return_inverse=True)
        exposure = np.where(self.has_data, self.data.exposure, math.nan)
        low, high = gammaincinv(shapes, [[(1 - level) / 2], [(1 + level) / 2]])[:, places] / exposure
        return np.minimum(low, self.raw), np.maximum(high, self.raw)

    def tails(self, group: int, thetas: Floats) -> tuple[Floats, Floats]:
        events, expected = self.data.events[group], np.minimum(thetas, 1e150) * self.data.exposure[group]
        as_high = gammainc(events, expected) if events else np.ones(thetas.size)
        return gammaincc(events + self._counted, expected), as_high


def _series_for(exposures: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Chebyshev nodes that stand in for these exposures, with their weights. A few stand for themselves."""
    if exposures.size < 4 * _TERMS:
        return exposures, weights
    logs, nodes = np.log(exposures), chebyshev.chebpts1(_TERMS)
    middle, half = (logs.max() + logs.min()) / 2, np.ptp(logs) / 2
    moments = chebyshev.chebvander((logs - middle) / (half or 1), _TERMS - 1).T @ weights
    return np.exp(middle + half * nodes), floats(np.linalg.solve(chebyshev.chebvander(nodes, _TERMS - 1).T, moments))


def _parts_of_powers(centres: Floats, spreads: Floats, exposures: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Of the log of b^α / (b + E)^(α + k), for b = α/m, which can be far too small for a float.

    They are α, log b with a floor, what that floor takes from log b^α, and the growth log(1 + E/b).
    """
    alpha = spreads[:, None] ** -2
    log_rate = np.log(alpha) - centres[:, None]
    floored = np.maximum(log_rate, _LEAST_LOG_RATE)
    growth = exposures * np.exp(-floored)
    return alpha, floored, alpha * (log_rate - floored), np.log1p(growth, out=growth)


def _updated(centres: Floats, spreads: Floats, data: Sums) -> tuple[Floats, Floats]:
    alpha, (events, exposure) = spreads[:, None] ** -2, data.sums
    return alpha + events, alpha * np.exp(np.maximum(-centres[:, None], _LEAST_LOG_RATE)) + exposure
