"""Two draws, W₀ and W₁, when nature picks between f and g once for both, or afresh for each."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from finetti.maths.arrays import Flags, Floats, floats
from finetti.maths.law import Law
from finetti.maths.pair import Pair

_MAX_CELLS = 160
_SKEW_ROOM = 2


@dataclass(frozen=True)
class Nature:
    pair: Pair
    chance_of_f: float
    once: bool

    @property
    def dependence(self) -> float:
        """The d in h(w₀,w₁) − h(w₀)h(w₁) = d · (f − g)(w₀) · (f − g)(w₁): π(1 − π) if picked once, and else 0."""
        return self.chance_of_f * (1 - self.chance_of_f) if self.once and not self.pair.equal else 0.0

    def blend(self, under_f: ArrayLike, under_g: ArrayLike) -> Floats:
        """Any probability or mean for one draw, from its values under f and under g."""
        return self.chance_of_f * floats(under_f) + (1 - self.chance_of_f) * floats(under_g)

    def joint(self, under_f: Floats, under_g: Floats) -> Floats:
        """For each pair of cells, from the probabilities or densities of the cells."""
        if self.once:
            return self.blend(np.outer(under_f, under_f), np.outer(under_g, under_g))
        marginal = self.blend(under_f, under_g)
        return np.outer(marginal, marginal)

    def covariance(self, gap: float) -> float:
        """Of φ(W₀) and φ(W₁), where `gap` is E_f φ − E_g φ."""
        return self.dependence * gap**2

    def covariance_sd(self, gap: float, variances: tuple[float, float], pairs: ArrayLike) -> Floats:
        """√n times the exact standard error of the sample covariance of n pairs. φ has `variances` under f and g."""
        chance, covariance = self.chance_of_f, self.covariance(gap)
        variance = float(self.blend(*variances)) + chance * (1 - chance) * gap**2
        product_variance = variance**2
        if self.once:
            offsets = (1 - chance) * gap, chance * gap
            within = [own**2 + 2 * own * offset**2 for own, offset in zip(variances, offsets, strict=True)]
            product_variance = float(self.blend(*within)) + covariance * ((1 - 2 * chance) * gap) ** 2
        # Estimating the two means adds this. It can be all of the error, and is skewed like a χ², so it is given room.
        from_means = (covariance**2 + variance**2) / (floats(pairs) - 1)
        return np.sqrt(product_variance + _SKEW_ROOM**2 * from_means)

    def log_odds_after(self, first: ArrayLike) -> Floats:
        """That f makes W₁, given that W₀ = `first`."""
        evidence = self.pair.log_ratio(self.pair.f.to_coordinate(first)) if self.dependence else np.zeros_like(first)
        return floats(logit(self.chance_of_f) + evidence)

    def mean_after(self, first: ArrayLike) -> Floats:
        """E[W₁ | W₀ = `first`]."""
        log_odds = self.log_odds_after(first)
        return floats(expit(log_odds) * self.pair.f.mean + expit(-log_odds) * self.pair.g.mean)

    def sample(self, rng: np.random.Generator, pairs: int) -> tuple[Floats, Flags]:
        """The u of each draw, and whether f made it. W₀ is row 0 and W₁ row 1."""
        from_f = np.broadcast_to(rng.random((1 if self.once else 2, pairs)) < self.chance_of_f, (2, pairs))
        draws = np.empty((2, pairs))
        for law, own in ((self.pair.f, from_f), (self.pair.g, ~from_f)):
            draws[own] = law.sample_coordinates(rng, int(own.sum()))
        return draws, from_f


def chance_above(law: Law, cut: float) -> float:
    return float(law.coordinate_sf(law.to_coordinate(cut)))


def variance_above(law: Law, cut: float) -> float:
    """Of the indicator of a draw above the cut."""
    below, above = law.coordinate_tails(law.to_coordinate(cut))
    return float(below * above)


def gap_above(pair: Pair, cut: float) -> float:
    """P_f(W > cut) − P_g(W > cut), from whichever tail keeps its digits."""
    (f_below, f_above), (g_below, g_above) = (law.coordinate_tails(law.to_coordinate(cut)) for law in (pair.f, pair.g))
    return float(f_above - g_above if f_above + g_above < 1 else g_below - f_below)


def typical(densities: Floats) -> float:
    """The height that half of the mass lies under, given the densities of equal cells."""
    rising = np.sort(densities, axis=None)
    return float(rising[np.searchsorted(rising.cumsum(), rising.sum() / 2)])


def moments(values: Floats) -> Floats:
    """x, y, xy and (xy)² for each pair (x, y). Their sums give `sample_covariance`."""
    product = values[0] * values[1]
    return np.array([values[0], values[1], product, product**2])


def sample_covariance(sums: Floats, pairs: ArrayLike) -> tuple[Floats, Floats]:
    """The estimate and the sample's own standard error, from the summed `moments` of values whose true mean is 0."""
    count = floats(pairs)
    x, y, product, square = sums / count
    # Two large draws in different pairs show in the product of the means, and in no product of a pair.
    error = np.hypot(np.sqrt(np.maximum(square - product**2, 0) / (count - 1)), x * y)
    return (product - x * y) * count / (count - 1), error


@dataclass(frozen=True, eq=False)
class JointGrid:
    """Equal cells of w. A discrete law's cells hold whole numbers."""

    edges: Floats
    discrete: bool

    @classmethod
    def between(cls, low: float, high: float, *, discrete: bool) -> Self:
        if not discrete:
            return cls(np.linspace(low, high, _MAX_CELLS + 1), discrete)
        width = math.ceil((high - low + 1) / _MAX_CELLS)
        return cls(np.arange(low - 0.5, high + width, width), discrete)

    @property
    def width(self) -> float:
        return float(self.edges[-1] - self.edges[0]) / (len(self.edges) - 1)

    @property
    def centres(self) -> Floats:
        return (self.edges[:-1] + self.edges[1:]) / 2

    @property
    def span(self) -> tuple[float, float]:
        return float(self.edges[0]), float(self.edges[-1])

    @property
    def stride(self) -> float:
        """A step that crosses the cells in about 40 moves, and that `rounded` keeps."""
        return max(self.width * (len(self.edges) - 1) / 40, float(self.discrete))

    def index(self, w: ArrayLike) -> np.ndarray:
        return np.clip(np.searchsorted(self.edges, floats(w)) - 1, 0, len(self.edges) - 2)

    def cdf(self, law: Law) -> Floats:
        return law.coordinate_cdf(law.to_coordinate(self.edges))

    def density(self, law: Law) -> Floats:
        """The mean over each cell, which is finite even where the density is not."""
        edges = law.to_coordinate(self.edges)
        return law.coordinate_probability(edges[:-1], edges[1:]) / self.width

    def rounded(self, w: float) -> float:
        """With no more digits than the cells tell apart."""
        return round(w, 0 if self.discrete else -math.floor(math.log10(1.7 * self.width))) + 0.0
