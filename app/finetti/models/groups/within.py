"""Tests of what pooling assumes within each group: that order does not matter, and that the rows fit the model."""

import math

import numpy as np
from scipy.special import chdtrc, ndtr

from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.data import Measurements, Sums, Trials, Waits
from finetti.models.misfit import SIMULATIONS, Spread, simulated_rows

# Simulations take an even sample of this many groups and rows at most.
_SIMULATED_GROUPS, _SIMULATED_ROWS = 100, 1000
_FEWEST_FOR_ORDER = 8


class Within:
    """The rows of those groups that have several, group by group, each in its own order."""

    def __init__(self, model: type[Sums], values: Floats, sizes: Floats, codes: Integers) -> None:
        rows = np.flatnonzero(sizes > 0)
        rows = rows[np.bincount(codes[rows])[codes[rows]] > 1]
        rows = rows[np.argsort(codes[rows], kind="stable")]
        self.model, self.values, self.sizes = model, values[rows], sizes[rows]
        self.starts = np.flatnonzero(np.diff(codes[rows], prepend=-1))
        self.counts = np.diff(self.starts, append=rows.size)
        self.places = np.arange(rows.size) - self.starts.repeat(self.counts)
        self.freedom = rows.size - self.counts.size

    def order_p(self) -> float:
        """For a drift that the groups share, or neighbours that are alike, from the moments under shuffling."""
        if self.freedom < _FEWEST_FOR_ORDER:
            return math.nan
        n = floats(self.counts)
        gaps = self._gaps(self.values) / np.sqrt(self.sizes)
        gaps -= (self._sum(gaps) / n).repeat(self.counts)
        squares = self._sum(gaps**2)
        varies = squares > 0
        gaps /= np.sqrt(np.where(varies, squares / (n - 1), 1)).repeat(self.counts)
        drift_variance, likeness_variance = varies @ (n * (n**2 - 1) / 12), varies @ ((n - 1) * (1 - 2 / n) ** 2)
        if not drift_variance:
            return math.nan
        drift = abs(gaps @ self.places) / math.sqrt(drift_variance)
        likeness = (gaps[1:] * gaps[:-1]) @ (self.places[1:] > 0) + varies @ (1 - 1 / n)
        alike = ndtr(-likeness / math.sqrt(likeness_variance)) if likeness_variance else 1
        return float(min(1, 2 * min(2 * ndtr(-drift), alike)))

    def known_errors(self) -> Spread:
        """For estimates whose sizes are 1/se², and whose values are weighted by them."""
        squares = float((self._gaps(self.values) ** 2 / self.sizes).sum())
        p = float(chdtrc(self.freedom, squares))
        return Spread(squares / self.freedom, p, 1 - p)

    def spread_tests(self, random: np.random.Generator) -> list[Spread]:
        """Of the variance. For measurements, of the kurtosis, and then of how unequal the groups' variances are."""
        some = self._sample()
        means = some._means(some.values)
        thetas = np.ones(means.size) if self.model is Waits else means
        sizes = np.broadcast_to(some.sizes, (SIMULATIONS, means.size))
        tests = []
        with np.errstate(divide="ignore", invalid="ignore"):
            simulated = some._ratios(simulated_rows(self.model, thetas, sizes, random))
            for ratio, ratios in zip(some._ratios(some.values), simulated, strict=True):
                known = ratios[~np.isnan(ratios)]
                high, low = (known >= ratio - 1e-9).sum() + 1, (known <= ratio + 1e-9).sum() + 1
                tests.append(Spread(float(ratio), float(high / (known.size + 1)), float(low / (known.size + 1))))
        return tests

    def _sample(self) -> "Within":
        codes = np.arange(self.counts.size).repeat(self.counts)
        every = math.ceil(self.counts.size / _SIMULATED_GROUPS)
        rows_each = _SIMULATED_ROWS // math.ceil(self.counts.size / every)
        kept = (codes % every == 0) & (self.places % np.ceil(self.counts / rows_each)[codes] == 0)
        return Within(self.model, self.values[kept], self.sizes[kept], codes[kept])

    def _ratios(self, values: Floats) -> list[Floats]:
        """Of each column along the last axis. A ratio is near 1 where the model holds."""
        gaps = self._gaps(values)
        if self.model is Measurements:
            squares = (gaps / np.abs(gaps).max(axis=-1, keepdims=True)) ** 2 / (1 - 1 / self.counts.repeat(self.counts))
            squares /= squares.mean(axis=-1, keepdims=True)
            kurtosis = (squares**2).mean(axis=-1)
            between = (self._sum(squares) / self.counts - 1) ** 2 @ self.counts / (self.counts.size - 1)
            # Heavy tails alone make the groups' variances differ, by this much (Box, 1953).
            return [kurtosis / 3, between / (kurtosis - 1)]
        means = self._means(values)
        variances = means**2 if self.model is Waits else means * (1 - means) if self.model is Trials else means
        varies = variances > 0
        pearson = np.where(varies, gaps**2 / (variances * self.sizes), 0).sum(axis=-1)
        return [floats(pearson / varies[..., self.places > 0].sum(axis=-1))]

    def _sum(self, terms: Floats) -> Floats:
        return floats(np.add.reduceat(terms, self.starts, axis=-1))

    def _means(self, values: Floats) -> Floats:
        return (self._sum(values) / self._sum(self.sizes)).repeat(self.counts, axis=-1)

    def _gaps(self, values: Floats) -> Floats:
        return values - self._means(values) * self.sizes
