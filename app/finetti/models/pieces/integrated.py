"""Any law after any data, by quadrature."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Generic, TypeVar

import numpy as np

from finetti.maths.adaptive import MARKS, Integral, Layout
from finetti.maths.arrays import Floats, Integers
from finetti.models.data import Sums
from finetti.models.laws import KINDS, plain_log_total, range_of
from finetti.models.prior import Part
from finetti.models.thetas import LINE, LOG, Thetas, just_inside, narrowest

S = TypeVar("S", bound=Sums)
# From θ, and the job that each is for.
Function = Callable[[Thetas, Integers], Floats]

# Past this, SciPy's incomplete Beta function is slow, and its incomplete Gamma function wrong in the tails.
LARGEST_EXACT_SHAPE = 2e5
# A log or logit goes no further than this. A shape of 0.001 leaves nothing beyond it.
_FAR_LOG = 1e5
# The square of e to this power is still a float.
_LARGEST_LOG = 300.0
# In standard deviations. A Cauchy law leaves a trillionth beyond it.
_FAR_ON_LINE = 1e12
# In standard deviations: marks closer than the first are worth a panel, and a jump's panel reaches the second.
_SHARP, _BESIDE_JUMP = 2.0, 1e-9
# With a smaller standard deviation in its log or logit, a law has died away long before the ends of θ's range.
_WIDE = 0.3
# A closed form for a smaller tail is near underflow.
_LEAST_TAIL = 1e-250


class Piece(Generic[S]):
    """The posterior from one law of a prior, for a flat array of histories. `rows` say which history each θ is for.

    Subclasses put closed forms in place of the quadrature.
    """

    def __init__(self, law: Part, data: S) -> None:
        self.law, self.data, self._kind = law, data, KINDS[law.kind]
        self.range = range_of(law, data.coordinate.support)
        self._coordinate = narrowest(self._kind.coordinate, data.coordinate)

    @cached_property
    def log_fit(self) -> Floats:
        """The log of the mean, under the law, of the likelihood over its peak."""
        return self._integral.log_total - self._log_constant

    @cached_property
    def mean(self) -> Floats:
        return self._integral.mean()

    @property
    def variance(self) -> Floats:
        return self._integral.mean(lambda thetas, rows: (thetas - self.mean[rows]) ** 2)

    @property
    def mean_reciprocal(self) -> Floats:
        """E[1/θ], for a rate."""

        def integrand(u: Floats, rows: Integers) -> tuple[Floats, Floats]:
            logs, thetas = self._log_integrand(u, rows)
            return logs - thetas.log, np.ones_like(u)

        log_mean = Integral(integrand, self._layout, self._breaks).log_total - self._integral.log_total
        power = self._kind.power_at_zero(*self.law.numbers) + self.data.sums[0]
        with np.errstate(over="ignore"):
            return np.exp(log_mean + np.where((power > 1) | (self.range[0] > 0), 0, np.inf))

    def log_prior(self, thetas: Floats) -> Floats:
        """The law's density before any data. At 0 or 1, where there may be a pole, it is taken just inside."""
        with np.errstate(invalid="ignore", over="ignore"):
            logs = self._kind.log_density(just_inside(thetas, self._coordinate), *self.law.numbers)
        return np.where((thetas >= self.range[0]) & (thetas <= self.range[1]), logs - self._log_constant, -np.inf)

    def cdf(self, thetas: Thetas, rows: Integers) -> Floats:
        return self._integral.cdf(self._coordinate.of(thetas), rows)

    def quick_cdf(self, thetas: Thetas, rows: Integers) -> Floats:
        """By whichever way is quicker where each history has many θ."""
        return self.cdf(thetas, rows)

    def bracket(self, levels: Floats, rows: Integers) -> tuple[Floats, Floats]:
        """A θ at or below each quantile, and one at or above it."""
        low, high = (self._coordinate.to_thetas(u).values for u in self._integral.bracket(levels, rows))
        return np.clip(low, *self.range), np.clip(high, *self.range)

    def log_tail(self, theta: float, *, above: bool) -> Floats:
        """Of the chance on one side of `theta`. It keeps its digits however far out that is."""
        chances = self._tail(theta, above=above)
        if chances is not None and not (chances < _LEAST_TAIL).any():
            return np.log(chances)
        low, high = (max(theta, self.range[0]), self.range[1]) if above else (self.range[0], min(theta, self.range[1]))
        return self._integrated(self._layout_between(low, max(low, high))).log_total - self._integral.log_total

    def _tail(self, theta: float, *, above: bool) -> Floats | None:
        """Where it has a closed form."""
        return None

    def expect(self, function: Function, rows: Integers, marks: Floats) -> Floats:
        """The mean of `function` for each job, to about 1e-9. Job j is for the history rows[j].

        marks[j] are θ where the function changes fast, in runs with NaN between. A rising run lies across a smooth
        step, a lone mark is a corner, and one given twice is a jump. They only save time.
        """

        def integrand(u: Floats, jobs: Integers) -> tuple[Floats, Floats]:
            logs, thetas = self._log_integrand(u, rows[jobs])
            # With 1 added, a mean that is nearly 0 is not chased into the function's own rounding.
            return logs, 1 + function(thetas, jobs)

        layout, breaks = self._layout.of_rows(rows), self._coordinate.of(Thetas(marks))
        with np.errstate(invalid="ignore"):
            gaps = np.diff(breaks, prepend=np.nan, append=np.nan) / layout.sd[:, None]
            before, after = gaps[:, :-1], gaps[:, 1:]
            # A jump gets a panel of its own, too thin to matter.
            breaks = breaks + _BESIDE_JUMP * layout.sd[:, None] * np.subtract(before == 0, after == 0, dtype=float)
        breaks = np.where(np.fmin(before, after) >= _SHARP, np.nan, breaks)
        return Integral(integrand, layout, np.hstack([breaks, self._breaks_for_means[rows]])).mean() - 1

    @cached_property
    def marks(self) -> Floats:
        """Of the distribution function in each history, as `expect` takes them."""
        layout, support = self._layout, self._coordinate.support
        bulk = self._coordinate.to_thetas(layout.centre[:, None] + layout.sd[:, None] * MARKS).values
        corners = [end for end in self.range if math.isfinite(end)]
        corners += self.law.numbers[:1] * (self.law.kind == "laplace")
        marks = np.full((len(bulk), len(MARKS) + 2 * len(corners) + 1), np.nan)
        marks[:, : len(MARKS)] = bulk
        for place, corner in enumerate(corners):
            matters = (layout.sd > _WIDE) | (corner not in support)
            marks[:, len(MARKS) + 2 * place + 1] = np.where(matters, corner, np.nan)
        return marks

    @cached_property
    def defined(self) -> Floats:
        """1 for a history that gives a posterior, and NaN for one that does not."""
        return np.where(self.data.is_usable & (self.law.is_proper | self.data.is_informative), 1.0, np.nan)

    @property
    def _log_constant(self) -> float:
        return log_constant(self.law, type(self.data)) if self.law.is_proper else 0.0

    @cached_property
    def _integral(self) -> Integral:
        return self._integrated(self._layout)

    def _integrated(self, layout: Layout) -> Integral:
        def integrand(u: Floats, rows: Integers) -> tuple[Floats, Floats]:
            logs, thetas = self._log_integrand(u, rows)
            return logs, thetas.values

        return Integral(integrand, layout, self._breaks)

    def _log_integrand(self, u: Floats, rows: Integers) -> tuple[Floats, Thetas]:
        thetas = self._coordinate.to_thetas(u)
        return self._log_law(u, thetas) + self._coordinate.log_slope(thetas) + self.data[rows].log_fit(thetas), thetas

    def _log_law(self, u: Floats, thetas: Thetas) -> Floats:
        return self._kind.log_density(thetas, *self.law.numbers)

    @cached_property
    def _bells(self) -> tuple[Floats, Floats]:
        """The centres and sds in u of the law, in the first column, and of each history's likelihood."""
        centres, sds = np.empty((2, *self.data.shape, 2))
        with np.errstate(all="ignore"):
            centres[:, 0], sds[:, 0] = self._coordinate.bell(*self._kind.bell(*self.law.numbers))
            centres[:, 1], sds[:, 1] = self._coordinate.bell(*self.data.bell)
        return centres, sds

    @cached_property
    def _breaks(self) -> Floats:
        """A Laplace law has a corner. Under a heavy-tailed likelihood, there may be a peak at either centre."""
        centres = self._bells[0].copy()
        if self.law.kind == "laplace":
            centres[:, 0] = self._coordinate.of(Thetas(self.law.numbers[0]))
        if self.data.coordinate is LINE and self.law.is_proper:
            return centres
        return centres[:, : int(self.law.kind == "laplace")]

    @property
    def _breaks_for_means(self) -> Floats:
        return self._breaks

    @cached_property
    def _bell(self) -> tuple[Floats, Floats]:
        """Of the product of the two bells."""
        centres, sds = self._bells
        with np.errstate(all="ignore"):
            least = sds.min(axis=1)
            shares = (least[:, None] / sds) ** 2
            total = shares.sum(axis=1)
            centre = np.where(shares > 0, centres * shares, 0).sum(axis=1) / total
            return centre * self.defined, least / np.sqrt(total)

    @cached_property
    def _layout(self) -> Layout:
        return self._layout_between(*self.range)

    def _layout_between(self, *ends: float) -> Layout:
        (centre, sd), (low, high) = self._bell, self._coordinate.of(Thetas(ends))
        if self._coordinate is not LINE:
            low, high = np.clip([low, high], -_FAR_LOG, _LARGEST_LOG if self._coordinate is LOG else _FAR_LOG)
            return Layout.of(centre, np.minimum(sd, 1.5), low, high, coarseness=1)
        centres, sds = self._bells
        reach = _FAR_ON_LINE * np.where(np.isfinite(sds), sds + np.abs(centres - centre[:, None]), 0).max(axis=1)
        within = np.clip(centre, low, high)
        return Layout.of(centre, sd, np.maximum(low, within - reach), np.minimum(high, within + reach))


@lru_cache(maxsize=256)
def log_constant(law: Part, model: type[Sums]) -> float:
    """The log of the integral of the kind's density, as it is written, over all that the cut and the model allow."""
    known = plain_log_total(law, model.coordinate.support)
    return float(Piece(law, model().ravel())._integral.log_total[0]) if known is None else known
