"""Normal groups. Their centre integrates out, and so does an unknown σ, which leaves a sum over the spread alone."""

import math
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.groups.curves import Curves, Grids
from finetti.models.groups.hierarchy import Hierarchy, Mixture, normalised
from finetti.models.thetas import LINE

_FAR_TAIL = 1e-9
# So many densities fit in the processor's cache.
_GROUPS_AT_ONCE = 250
# With more degrees of freedom, a t law is nearer to the Normal than rounding would leave it.
_AS_GOOD_AS_NORMAL = 1e8
# Nearer to underflow, exp is very slow.
_LEAST_LOG, _FAR_SCORE = -300.0, 12.5
# Of groups, and of degrees of freedom.
_MANY = 1000


class NormalGroups(Hierarchy):
    """Each mean has the variance 1/information, and the spread is τ.

    Given `scatters`, each group's Σ(y − ȳ)², the information is its count, the variance is σ²/count, and the
    spread is τ/σ.
    """

    coordinate = LINE

    def __init__(self, means: Floats, information: Floats, scatters: Floats | None = None) -> None:
        self.information, self.scatters = information, scatters
        self.raw = np.where(self.has_data, means, math.nan)
        self.means = np.where(self.has_data, means, 0)
        groups = int(self.has_data.sum())
        self.lacks = "three groups" if groups < 3 else ""
        self.sigma, self.within_freedom, self.freedom = 1.0, math.inf, math.inf
        if scatters is not None:
            self.freedom, self.within_freedom = information.sum() - 2, information.sum() - groups
            self.sigma = math.sqrt(scatters.sum() / max(self.within_freedom, 1))
            if not self.sigma:
                self.lacks = self.lacks or "one group with two measurements that differ, or a column of standard errors"
        if not self.lacks:
            self.wide_spread = max(
                np.ptp(self.raw[self.has_data]) / self.sigma, information[self.has_data].min() ** -0.5
            )

    def only(self, groups: Integers) -> Self:
        scatters = None if self.scatters is None else self.scatters[groups]
        return type(self)(self.means[groups], self.information[groups], scatters)

    def log_evidence(self, spreads: Floats) -> Floats:
        return _NormalMixture(self, spreads, np.zeros(spreads.size)).log_masses

    def mixture(self, spreads: Floats, log_widths: Floats) -> Mixture:
        return _NormalMixture(self, spreads, log_widths)

    def means_given(self, spreads: Floats, groups: Integers) -> Floats:
        return _NormalMixture(self, spreads, np.zeros(spreads.size)).means[:, groups]

    def all_the_same(self) -> Curves:
        return self.mixture(np.zeros(1), np.zeros(1)).new_group()

    @property
    def _errors(self) -> Floats:
        return floats(self.sigma / np.sqrt(np.where(self.has_data, self.information, math.nan)))

    def raw_intervals(self, level: float) -> tuple[Floats, Floats]:
        reach = stdtrit(self.within_freedom, (1 + level) / 2) * self._errors
        return self.raw - reach, self.raw + reach

    def tails(self, group: int, thetas: Floats) -> tuple[Floats, Floats]:
        gaps = (self.raw[group] - thetas) / self._errors[group]
        return floats(stdtr(self.within_freedom, gaps)), floats(stdtr(self.within_freedom, -gaps))

    def surprises(self, spread: float) -> Floats:
        precisions = self.information / (1 + self.information * spread**2)
        centre = np.average(self.means, weights=precisions)
        return floats((self.means - centre) * np.sqrt(precisions) / self.sigma)


def _bell(scores: Floats, freedom: float) -> Floats:
    """Student's density over its peak, written over `scores`."""
    falls = np.square(scores, out=scores)
    if freedom > _AS_GOOD_AS_NORMAL:
        falls *= -0.5
    else:
        falls *= 1 / freedom
        falls += 1
        np.log(falls, out=falls)
        falls *= -(freedom + 1) / 2
    return floats(np.exp(np.maximum(falls, _LEAST_LOG, out=falls), out=falls))


def _quick_bell(scores: Floats, freedom: float) -> NDArray[np.float32]:
    """For many degrees of freedom. It is within a millionth of the peak, which is far finer than the grids are."""
    squares = np.square(np.clip(scores, -_FAR_SCORE, _FAR_SCORE, out=scores), dtype=np.float32)
    # Padé's log(1 + x) = x (6 + x) / (6 + 4x).
    x = squares * float(1 / freedom)
    return np.asarray(np.exp(squares * (6 + x) / (6 + 4 * x) * float(-(1 + 1 / freedom) / 2)))


class _NormalMixture(Mixture):
    """Arrays have a row for each spread. Given one, each θ is Student's t, or normal where σ is known."""

    def __init__(self, model: NormalGroups, spreads: Floats, log_widths: Floats) -> None:
        self._model, self._spreads = model, spreads[:, None]
        self._pulls = 1 / (1 + model.information * self._spreads**2)
        precisions = model.information * self._pulls
        self._precision = precisions.sum(axis=1, keepdims=True)
        self._centre = (precisions * model.means).sum(axis=1, keepdims=True) / self._precision
        misfit = (precisions * (model.means - self._centre) ** 2).sum(axis=1)
        self._sigma = np.ones_like(self._spreads)
        if model.scatters is not None:
            squares = misfit + model.scatters.sum()
            self._sigma = np.sqrt(squares / model.freedom)[:, None]
            misfit = model.freedom * np.log(squares)
        self.log_masses = log_widths + (np.log(self._pulls).sum(axis=1) - np.log(self._precision[:, 0]) - misfit) / 2

    @property
    def means(self) -> Floats:
        return floats(self._model.means + self._pulls * (self._centre - self._model.means))

    def groups(self) -> Curves:
        # Groups with the same data, or none, have the same law.
        model = self._model
        _, firsts, laws = np.unique(model.information + 1j * model.means, return_index=True, return_inverse=True)
        return self._curves(self.means[:, firsts], self._pulls[:, firsts], laws)

    def new_group(self) -> Curves:
        return self._curves(self._centre, np.ones_like(self._spreads))

    def _curves(self, centres: Floats, pulls: Floats, laws: Integers | None = None) -> Curves:
        freedom = self._model.freedom
        widths = self._sigma * np.sqrt(pulls * (self._spreads**2 + pulls / self._precision))
        weights = normalised(self.log_masses)
        grids = Grids.covering(weights, centres, widths, -stdtrit(freedom, _FAR_TAIL) * widths)
        u = grids.u
        densities = np.zeros(u.shape)
        bell = _quick_bell if min(len(u), freedom) > _MANY else _bell
        for first in range(0, len(u), _GROUPS_AT_ONCE):
            some = slice(first, first + _GROUPS_AT_ONCE)
            for weight, centre, width in zip(weights, centres[:, some, None], widths[:, some, None], strict=True):
                densities[some] += bell((u[some] - centre) * (1 / width), freedom) * (weight / width)
        return Curves(LINE, grids, densities, laws)

    def draw(self, random: np.random.Generator, draws: int) -> Floats:
        model = self._model
        rows = random.choice(len(self._spreads), draws, p=normalised(self.log_masses))
        sigma, pulls = self._sigma[rows], self._pulls[rows]
        if model.scatters is not None:
            sigma = sigma * np.sqrt(model.freedom / random.chisquare(model.freedom, (draws, 1)))
        centre = random.normal(self._centre[rows], sigma / np.sqrt(self._precision[rows]))
        noise = sigma * self._spreads[rows] * np.sqrt(pulls) * random.standard_normal(pulls.shape)
        return floats(model.means + pulls * (centre - model.means) + noise)
