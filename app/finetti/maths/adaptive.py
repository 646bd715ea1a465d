"""The one adaptive quadrature: many integrals of exp(log density) at once, a row each.

A row is stretched by u = centre + scale · sinh v, and cut into panels. Each panel holds a Chebyshev series, and is
split until the last terms of that series are negligible. The series then give the distribution function too.
The nodes include each panel's ends, so a spike against a limit, or a step, cannot hide between them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import ArrayLike

from finetti.maths.arrays import Flags, Floats, Integers, floats

# From u, and the row that each line of u is in: the log density, and a factor whose mean is wanted.
Integrand = Callable[[Floats, Integers], tuple[Floats, Floats]]

_DEGREE = 16
_NODES = chebyshev.chebpts2(_DEGREE + 1)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_NODES, _DEGREE))
_TO_ANTIDERIVATIVE = chebyshev.chebint(_TO_SERIES, lbnd=-1)
_WEIGHTS = _TO_ANTIDERIVATIVE.sum(axis=0)
# A column for each Chebyshev polynomial, of its powers of x, highest first.
_TO_POWERS = np.column_stack(
    [np.pad(chebyshev.cheb2poly(unit), (0, _DEGREE + 1 - order)) for order, unit in enumerate(np.eye(_DEGREE + 2))]
)[::-1]
# A panel's integral, and the last two terms of its series.
_TO_CHECKS = np.column_stack([_WEIGHTS, *_TO_SERIES[-2:]])
# Of a whole integral, for the last terms of any one panel. The error itself is far smaller.
_TOLERANCE = 1e-7
_ROUNDING = 16 * np.finfo(float).eps
# The stretch is nearly straight within this many standard deviations, and the first panels end at these.
_SCALE = 3.0
MARKS = np.array([-7.5, -3.6, 0, 3.6, 7.5])
# Two more lie where a tail that is only exponential has died away.
_FIRST_EDGES = np.arcsinh(np.array([-np.inf, -18, *MARKS, 18, np.inf]) / _SCALE)
_SPLITS = np.linspace(0, 1, 4)
# Nearer to underflow, arithmetic is very slow.
_LEAST_LOG, _LEAST_LOG_SCALE = -450.0, -220.0
# Enough to split any panel down to one float.
_MAX_ROUNDS = 40
# Where the log density bends by more than this at a highest node, a far higher peak may lie beside it.
_SHARP_PEAK = 4.0
_LARGEST_SQUARED = 1e150


@dataclass(frozen=True, eq=False)
class Layout:
    """Where to integrate each row, and a guess at where its mass is. A poor guess only costs time."""

    centre: Floats
    sd: Floats
    low: Floats
    high: Floats
    # The integrand rounds u as if it were at least this large.
    coarseness: float = 0.0

    @classmethod
    def of(cls, centre: ArrayLike, sd: ArrayLike, low: ArrayLike, high: ArrayLike, coarseness: float = 0.0) -> "Layout":
        """A bell whose centre is past a limit leaves a thinner pile against that limit."""
        centre, sd, low, high = np.broadcast_arrays(*map(floats, (centre, sd, low, high)))
        within = np.clip(centre, low, high)
        with np.errstate(invalid="ignore"):
            thinner = sd / np.maximum(np.abs(centre - within) / (2 * sd), 1)
        return cls(within, np.where(high > low, np.minimum(thinner, high - low), sd), low, high, coarseness)

    def of_rows(self, rows: Integers) -> "Layout":
        return Layout(self.centre[rows], self.sd[rows], self.low[rows], self.high[rows], self.coarseness)

    def to_u(self, v: Floats, rows: Integers) -> Floats:
        return floats(self.centre[rows] + _SCALE * self.sd[rows] * np.sinh(v))

    def to_v(self, u: Floats, rows: Integers) -> Floats:
        within = np.minimum(np.maximum(u, self.low[rows]), self.high[rows])
        gaps = within - self.centre[rows]
        sizes = np.minimum(np.abs(gaps) / (_SCALE * self.sd[rows]), _LARGEST_SQUARED)
        # arcsinh itself takes three times as long.
        return floats(np.copysign(np.log(sizes + np.sqrt(sizes * sizes + 1)), gaps))


class _Panels(NamedTuple):
    rows: Integers
    left: Floats
    right: Floats
    # The density at the nodes is heights × e^top, per unit of the series' own variable.
    top: Floats
    heights: Floats
    factors: Floats
    # On the scale of `heights`. A column for the density, and one for the density times the factor.
    masses: Floats
    errors: Floats
    hides_peak: Flags

    def chosen(self, which: Flags | Integers) -> "_Panels":
        return _Panels._make(each[which] for each in self)


class _Table(NamedTuple):
    """The panels in order, with the distribution function as a polynomial within each."""

    left: Floats
    right: Floats
    # From v to the polynomial's own variable.
    stretch: Floats
    powers: Floats
    # Each row's first panel.
    firsts: Integers
    # A column for each row, padded with NaN: where its later panels start, and the probability below each.
    lefts_by_row: Floats
    below_by_row: Floats

    def last_at_most(self, by_row: Floats, values: Floats, rows: Integers) -> Integers:
        """A row has so few panels that counting them is ten times as quick as a search."""
        rows = np.reshape(rows, (1,) * (np.ndim(values) - np.ndim(rows)) + np.shape(rows))
        return np.asarray(self.firsts[rows] + (by_row.take(rows, axis=1) <= values).sum(axis=0, dtype=np.int32))


def _known_or(values: Floats, otherwise: float) -> Floats:
    return np.where(np.isnan(values), otherwise, values)


class Integral:
    """`log_total` is the log of each row's integral. The rest describe the law that its density is in proportion to."""

    def __init__(self, integrand: Integrand, layout: Layout, breaks: ArrayLike = ()) -> None:
        """`breaks` are any u where the integrand has a corner or a narrow feature: a list, or a line for each row."""
        self._integrand, self._layout, self._count = integrand, layout, len(layout.centre)
        with np.errstate(all="ignore"):
            panels = self._evaluated(*self._first_panels(floats(breaks)))
            for _ in range(_MAX_ROUNDS):
                coarse = self._too_coarse(panels)
                if not coarse.any():
                    break
                left, width = panels.left[coarse, None], (panels.right - panels.left)[coarse, None]
                finer = self._evaluated(panels.rows[coarse], left + width * _SPLITS)
                panels = _Panels._make(map(np.concatenate, zip(panels.chosen(~coarse), finer, strict=True)))
            tops, scales = self._scales(panels)
            totals = self._summed(panels, scales * panels.masses[:, 0])
            self.log_total: Floats = tops + np.log(totals)
            self._panels, self._shares = panels, scales / totals[panels.rows]

    def mean(self, change: Callable[[Floats, Integers], Floats] | None = None) -> Floats:
        """Of the factor, or of a smooth function of it and its row."""
        panels = self._panels
        factors = change(panels.factors, panels.rows[:, None]) if change else panels.factors
        return self._summed(panels, self._shares * ((panels.heights * factors) @ _WEIGHTS))

    def cdf(self, u: Floats, rows: Integers) -> Floats:
        table, v = self._table, self._layout.to_v(u, rows)
        panel = table.last_at_most(table.lefts_by_row, v, rows)
        across = (v - table.left.take(panel)) * table.stretch.take(panel) - 1
        # Horner's rule, in place, takes a third of the time of the Chebyshev recurrence.
        chances = table.powers[0].take(panel)
        for coefficients in table.powers[1:]:
            chances *= across
            chances += coefficients.take(panel, mode="clip")
        return floats(np.minimum(np.maximum(chances, 0), 1))

    def bracket(self, levels: Floats, rows: Integers) -> tuple[Floats, Floats]:
        """The ends of the panel that holds each quantile."""
        table = self._table
        panel = table.last_at_most(table.below_by_row, levels, rows)
        return self._layout.to_u(table.left[panel], rows), self._layout.to_u(table.right[panel], rows)

    @property
    def breaks(self) -> Floats:
        """A line for each row, padded with NaN. With these and the same layout, an integral starts on these panels."""
        lefts = self._table.lefts_by_row
        return self._layout.to_u(np.where(np.isin(lefts, _FIRST_EDGES), np.nan, lefts), np.arange(self._count)).T

    def _first_panels(self, breaks: Floats) -> tuple[Integers, Floats]:
        layout, rows = self._layout, np.arange(self._count)[:, None]
        low, high, breaks = (layout.to_v(u, rows) for u in (layout.low[:, None], layout.high[:, None], breaks))
        edges = np.empty((self._count, len(_FIRST_EDGES) + breaks.shape[1]))
        edges[:, : len(_FIRST_EDGES)], edges[:, len(_FIRST_EDGES) :] = _FIRST_EDGES, _known_or(breaks, 0)
        # A row that is undefined keeps one panel, and so gives NaN.
        return rows[:, 0], np.sort(np.minimum(np.maximum(edges, _known_or(low, 0)), _known_or(high, 0.1)))

    def _evaluated(self, rows: Integers, edges: Floats) -> _Panels:
        """The panels between each line of edges."""
        lines, places = np.nonzero(edges[:, 1:] > edges[:, :-1])
        rows, left, right = rows[lines], edges[lines, places], edges[lines, places + 1]
        half, scale, centre = (right - left) / 2, _SCALE * self._layout.sd[rows], self._layout.centre[rows]
        # Nodes run down the first axis, where NumPy's loops are the quickest.
        rising = np.exp(left + half + half * _NODES[:, None])
        falling = 1 / rising
        u = centre + scale / 2 * (rising - falling)
        logs, factors = self._integrand(u, rows)
        top = np.maximum(logs.max(axis=0), np.finfo(float).min)
        heights = np.exp(np.maximum(logs - top, _LEAST_LOG)) * (rising + falling) * (half * scale / 2)
        checks = np.abs(np.stack([heights.T @ _TO_CHECKS, (heights * factors).T @ _TO_CHECKS], axis=1))
        masses, errors = checks[..., 0], checks[..., 1] + checks[..., 2]
        noise = _ROUNDING * (np.abs(top) + (np.abs(u[0]) + self._layout.coarseness) / (u[-1] - u[0]))
        errors[errors < noise[:, None] * masses] = 0
        rises = logs[1:] - logs[:-1]
        peaks = (rises[:-1] > 0) & (rises[1:] < 0) & (rises[:-1] - rises[1:] > _SHARP_PEAK + noise)
        return _Panels(rows, left, right, top, heights.T, factors.T, masses, errors, peaks.any(axis=0))

    def _too_coarse(self, panels: _Panels) -> Flags:
        scales, coarse = self._scales(panels)[1], panels.hides_peak
        for masses, errors in zip(panels.masses.T, panels.errors.T, strict=True):
            coarse = coarse | (scales * errors > _TOLERANCE * self._summed(panels, scales * masses)[panels.rows])
        return coarse

    def _scales(self, panels: _Panels) -> tuple[Floats, Floats]:
        """The greatest log density in each row, and each panel's scale against that."""
        tops = np.full(self._count, np.finfo(float).min)
        np.maximum.at(tops, panels.rows, panels.top)
        logs = panels.top - tops[panels.rows]
        return tops, np.exp(logs) * (logs > _LEAST_LOG_SCALE)

    def _summed(self, panels: _Panels, values: Floats) -> Floats:
        return floats(np.bincount(panels.rows, values, self._count))

    @cached_property
    def _table(self) -> _Table:
        order = np.lexsort((self._panels.left, self._panels.rows))
        panels, shares = self._panels.chosen(order), self._shares[order]
        firsts = panels.rows.searchsorted(np.arange(self._count))
        places = np.arange(len(shares)) - firsts[panels.rows]
        masses = np.zeros((places.max() + 2, self._count))
        masses[places + 1, panels.rows] = _known_or(shares * panels.masses[:, 0], 0)
        below = masses.cumsum(axis=0)[places, panels.rows]
        # In two steps, so that the large powers of high terms meet only those terms' small coefficients.
        powers = _TO_POWERS @ ((_TO_ANTIDERIVATIVE @ panels.heights.T) * shares)
        powers[-1] += below
        by_row = np.full((2, len(masses) - 1, self._count), np.nan)
        by_row[:, places, panels.rows] = panels.left, below
        firsts = np.minimum(firsts, len(shares) - 1)
        return _Table(panels.left, panels.right, 2 / (panels.right - panels.left), powers, firsts, *by_row[:, 1:])
