"""Statistics that tell a sequence from its shuffles. All use ranks, so that no outlier can carry them."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from finetti.maths.arrays import Floats, Integers
from finetti.maths.data.spread import SpreadScores

# The expected number of neighbouring pairs of uncommon values from which counts of them are close to Normal.
_MANY_PAIRS = 150
_BRIDGE_STEPS = 256
# A walk's maximum falls short of Brownian motion's by this many steps' standard deviations: −ζ(½)/√(2π).
_OVERSHOOT = 0.5826


class Runs(NamedTuple):
    """Wald and Wolfowitz's count, with its mean and standard deviation over all shuffles."""

    found: int
    mean: float
    sd: float

    @property
    def z(self) -> float:
        return (self.found - self.mean) / self.sd if self.sd else math.nan


def is_two_valued(values: Floats) -> bool:
    return bool(((values == values.min()) | (values == values.max())).all())


def runs_of(values: Floats) -> Runs:
    """Two-valued data are used as they are. Others are split at the median, and values equal to it are dropped."""
    if is_two_valued(values):
        above = values == values.max()
    else:
        median = np.median(values)
        above = (values > median)[values != median]
    n, ones = len(above), int(above.sum())
    pairs = 2 * ones * (n - ones)
    variance = pairs * (pairs - n) / (n * n * (n - 1)) if pairs else 0
    return Runs(1 + int(np.count_nonzero(above[1:] != above[:-1])), 1 + pairs / n, math.sqrt(variance))


class Ranked:
    """Values as whole ranks about 0. Groups are ranked apart, brought to about one scale, and laid end to end."""

    def __init__(self, values: Floats, codes: Integers | None = None) -> None:
        self.size = n = len(values)
        # Where each place's value stands in `values`.
        self.arrangement: Integers | None = None
        self.sizes: Integers = np.array([n])
        if codes is not None:
            self.arrangement, self.sizes = by_group(codes)
        laid = values if self.arrangement is None else values[self.arrangement]
        self.ranks, cuts = np.empty(n, np.int64), []
        self._commonest = 0
        for start, end in pairwise([0, *np.cumsum(self.sizes)]):
            ranks, cut, commonest = _ranks(laid[start:end])
            scale = round(self.sizes[-1] / len(ranks))
            self.ranks[start:end] = scale * ranks
            cuts.append(scale * cut)
            self._commonest += commonest
        self._cut = np.repeat(cuts, self.sizes) if len(cuts) > 1 else cuts[0]
        self._above, self._below = int((self.ranks > self._cut).sum()), int((self.ranks < self._cut).sum())
        # Sums of up to n³ are exact, and quicker, as long as they fit in whole numbers.
        self._sum_type = np.int64 if n < 1_000_000 else np.float64
        # With no variation every statistic is 0, whatever it is divided by.
        self._squares = float(np.square(self.ranks, dtype=float).sum()) or 1.0
        self._place_squares = float((self.sizes * (self.sizes**2.0 - 1)).sum() / 12) or 1.0
        # Where there are only two values, their spread is a function of their level.
        self.spread = None if is_two_valued(values) else SpreadScores(self.ranks, self.sizes)

    def shuffled(self, rng: np.random.Generator, count: int) -> Integers:
        """A row for each shuffle. Values stay within their groups."""
        return _shuffled(self.ranks, self.sizes, rng, count)

    def statistics(self, rows: Integers) -> Floats:
        """For each row: runs, the correlations of neighbours and with place, the largest shift, and `Spread`'s two.

        The shift is Pettitt's: max |r₁ + … + r_t| / √Σr². The rows are overwritten.
        """
        spread = self.spread.statistics(rows) if self.spread else ()
        above = rows > self._cut
        if self._above + self._below < self.size:
            above = above[rows != self._cut].reshape(len(rows), -1)
        runs = 1 + (above[:, 1:] != above[:, :-1]).sum(axis=1, dtype=np.int32)
        serial = np.einsum("ij,ij->i", rows[:, 1:], rows[:, :-1], dtype=self._sum_type) / self._squares
        sums = np.cumsum(rows, axis=1, out=rows)
        # Σ t·r_t = −Σ (r₁ + … + r_t), since the ranks sum to 0.
        trend = -sums.sum(axis=1, dtype=self._sum_type) / math.sqrt(self._squares * self._place_squares)
        shift = np.maximum(sums.max(axis=1), -sums.min(axis=1)) / math.sqrt(self._squares)
        return np.stack([runs, serial, trend, shift, *spread])

    def shift_place(self) -> int:
        """The index of the last value before the largest shift in level."""
        return self._peak(self.ranks)

    def spread_shift_place(self) -> int | None:
        return self._peak(self.spread.distances(self.ranks)) if self.spread else None

    def _peak(self, scores: Integers) -> int:
        place = int(np.abs(np.cumsum(scores)).argmax())
        return place if self.arrangement is None else int(self.arrangement[place])

    @property
    def has_limit(self) -> bool:
        """Whether `limit_draws` is close to the shuffles' law. Rare successes keep it far off even in a long column."""
        rarer = min(self._above, self._below)
        runs_fit = rarer == 0 or rarer**2 >= _MANY_PAIRS * (self._above + self._below)
        ranks_fit = (self.size - self._commonest) ** 2 >= _MANY_PAIRS * self.size
        spread_fits = self.spread is None or self.size >= _MANY_PAIRS * self.spread.kurtosis**2
        return len(self.sizes) == 1 and runs_fit and ranks_fit and spread_fits

    def limit_draws(self, rng: np.random.Generator, count: int, runs: Runs) -> Floats:
        """The statistics under their joint large-sample law.

        Runs, serial correlation and clustering are sums of products of nearby scores, and jointly Normal. Trend and
        the two shifts are the area and the heights of two correlated Brownian bridges, independent of those three.
        """
        n, memory = self.size, self.spread.memory if self.spread else 1
        alike = self._score_correlations()
        # Two sums of products are correlated as the square of their scores. Clustering shares only its first lag.
        share = np.array([1, 1, 1 / math.sqrt(memory)])
        products = alike**2 * np.outer(share, share)
        np.fill_diagonal(products, 1)
        alike_sides, serial, clustering = rng.multivariate_normal(np.zeros(3), products, count).T
        level, other = (_bridges(rng, count) for _ in range(2))
        spread = alike[1, 2] * level + math.sqrt(max(0, 1 - alike[1, 2] ** 2)) * other
        statistics = [
            runs.mean - runs.sd * alike_sides,
            serial / math.sqrt(n) - 1 / n,
            -level.mean(axis=1) * math.sqrt(12 / n),
            _height(level),
        ]
        if self.spread:
            statistics += [_height(spread), clustering / math.sqrt(n * memory) - 1 / n]
        return np.stack(statistics)

    def _score_correlations(self) -> Floats:
        """Between a value's side of the median, its rank and its distance. A score that never varies has none."""
        kept = self.ranks != self._cut
        sides = ((self.ranks > self._cut) - self._above / max(1, self._above + self._below)) * kept
        distances = self.spread.distances(self.ranks).astype(float) if self.spread else np.zeros(self.size)
        scores = [sides, self.ranks.astype(float), distances]
        moments = np.array([[np.einsum("i,i", first, second) for second in scores] for first in scores])
        norms = np.sqrt(np.maximum(moments.diagonal(), 1e-100))
        correlations: Floats = moments / np.outer(norms, norms)
        # Runs skip the values at the median, so that their neighbours are those of the others only in part.
        correlations[0, 1:] = correlations[1:, 0] = correlations[0, 1:] * kept.mean() ** 0.25
        return correlations


def _bridges(rng: np.random.Generator, count: int) -> Floats:
    steps = rng.standard_normal((count, _BRIDGE_STEPS))
    return np.asarray(np.cumsum(steps - steps.mean(axis=1, keepdims=True), axis=1) / math.sqrt(_BRIDGE_STEPS))


def _height(bridges: Floats) -> Floats:
    return np.asarray(np.abs(bridges).max(axis=1) + _OVERSHOOT / math.sqrt(_BRIDGE_STEPS))


class Between:
    """How far groups are from sharing one law: the share of the ranks' variation that lies between them.

    It is averaged over the first three Legendre polynomials of the rank, which see level, spread and skew, with the
    Anderson–Darling weights 1/2, 1/6 and 1/12.
    """

    def __init__(self, values: Floats, codes: Integers) -> None:
        arrangement, self._sizes = by_group(codes)
        self.ranks = _ranks(values)[0][arrangement]
        self._starts = np.cumsum(self._sizes) - self._sizes
        scores = self._scores(self.ranks)
        self._means = [score.mean() for score in scores]
        variances = np.array([score.var() for score in scores])
        weights = np.array([1 / 2, 1 / 6, 1 / 12]) * (variances > 1e-20)
        self._weights = weights / (weights.sum() or 1) / (len(values) * np.maximum(variances, 1e-20))

    def shuffled(self, rng: np.random.Generator, count: int) -> Integers:
        return _shuffled(self.ranks, np.array([len(self.ranks)]), rng, count)

    def statistics(self, rows: Integers) -> Floats:
        shares = np.zeros((1, len(rows)))
        for score, mean, weight in zip(self._scores(rows), self._means, self._weights, strict=True):
            excess = np.add.reduceat(score, self._starts, axis=1) - mean * self._sizes
            shares += weight * (excess**2 / self._sizes).sum(axis=1)
        return shares

    @staticmethod
    def _scores(ranks: Integers) -> tuple[Floats, Floats, Floats]:
        first = ranks / ranks.shape[-1]
        second = first * first
        return first, second, first * (second - 0.6)


def by_group(codes: Integers) -> tuple[Integers, Integers]:
    """Indices that lay the groups end to end, smallest first and each in its own order, and the groups' sizes."""
    sizes = np.bincount(codes)
    rising = np.argsort(sizes, kind="stable")
    return np.argsort(np.argsort(rising).astype(np.uint16)[codes], kind="stable"), sizes[rising]


def _shuffled(ranks: Integers, sizes: Integers, rng: np.random.Generator, count: int) -> Integers:
    """Rows in which each stretch, of these rising sizes, is shuffled by itself.

    Each rank rides in the low bits of a random key, and the keys are sorted, which outruns Fisher–Yates.
    """
    bits = int(2 * sizes[-1]).bit_length() + 1
    rows = rng.bit_generator.random_raw((count, len(ranks))).view(np.int64)
    rows <<= bits
    rows += ranks
    lengths, repeats = np.unique(sizes, return_counts=True)
    for length, (start, end) in zip(lengths, pairwise([0, *np.cumsum(lengths * repeats)]), strict=True):
        rows[:, start:end].reshape(count, -1, length, copy=False).sort()
    rows <<= 64 - bits
    rows >>= 64 - bits
    return rows


def _ranks(values: Floats) -> tuple[Integers, int, int]:
    """Twice each mid-rank's distance from the middle, where `runs_of` splits them, and the largest tie's size.

    Two different ranks are at least 2 apart, so a split between them is whole too.
    """
    n = len(values)
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    ends = np.cumsum(counts)
    ranks = 2 * ends - counts - n
    middle = ranks if len(counts) == 2 else ranks[np.searchsorted(ends, [(n - 1) // 2, n // 2], side="right")]
    return ranks[level], int(middle.sum()) // 2, int(counts.max())
