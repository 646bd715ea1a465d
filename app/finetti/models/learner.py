"""Bayes's rule, once."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from finetti.maths.arrays import Flags, Floats, Integers, floats
from finetti.maths.roots import find_root
from finetti.models.data import Data, Sums, Waits
from finetti.models.pieces import Function, Piece, piece_of
from finetti.models.pieces.conjugate import GammaPiece
from finetti.models.pieces.merged import merged
from finetti.models.prior import Prior
from finetti.models.thetas import LINE, LOG_OF_ZERO, Thetas, just_inside

D = TypeVar("D", bound=Data)
# Pieces, each with its weight in every history.
_Laws = list[tuple[Floats, Piece[Any]]]
# A part with a smaller share than e to this power has the weight 0. Near underflow, exp is very slow.
_LEAST_LOG_WEIGHT = -700.0
# A level that a distribution function reaches only to within rounding counts as reached.
_TIE = 1e-12
_NEGLIGIBLE = 1e-16
_SCORE_RESIDUAL, _ROUGH_RESIDUAL = 1e-13, 0.01
_FIRST_TRIALS = np.linspace(0, 1, 13)[:, None]
# A smaller chance would get too few digits from the distribution function.
_TAIL = 0.02
# The levels of the median, of one standard deviation each way, and of five.
_SPREAD_LEVELS = ndtr(np.array([0.0, -1, 1, -5, 5]))


def central_levels(level: float) -> list[float]:
    return [(1 - level) / 2, 0.5, (1 + level) / 2]


def clipped_normal_score(chances: Floats) -> Floats:
    """Φ⁻¹, which makes a distribution function nearly straight, and so quick to invert."""
    return floats(ndtri(np.clip(chances, 1e-16, 1 - 1e-16)))


@dataclass(frozen=True, eq=False)
class Learner(Generic[D]):
    """A prior on θ, and the data seen so far.

        learner = Learner(Prior.only(beta(1, 1)), Trials()).after(Trials(20, 60))
        learner.forecast, learner.log_evidence

    Data may hold an array of histories, such as every prefix of a sequence. Each answer then has that shape, and
    arguments broadcast against it. Answers for each part of the prior have the parts along one more, last axis.
    A history with no posterior gives NaN. If the prior rules it out, its evidence is 0.
    """

    prior: Prior
    data: D

    def after(self, data: D) -> Self:
        return replace(self, data=self.data + data)

    @property
    def log_evidence(self) -> Floats:
        """The log of the prior's probability, or density, for the data in their order. NaN if it is improper."""
        return self.data.log_peak + self.log_fit + (0 if self.prior.is_proper else np.nan)

    @cached_property
    def log_fit(self) -> Floats:
        """The evidence over the likelihood's peak. A Bayes factor taken from two of these keeps its digits."""
        top, shares = self._scaled_shares
        with np.errstate(divide="ignore"):
            return floats(top + np.log(shares.sum(axis=-1)))

    @cached_property
    def weights(self) -> Floats:
        """Of the parts, after the data."""
        if len(self.prior.parts) == len(self.prior.laws) == 1:
            return self._pieces[0].defined.reshape(*self.data.shape, 1)
        shares = self._scaled_shares[1]
        with np.errstate(invalid="ignore"):
            return floats(shares / shares.sum(axis=-1, keepdims=True))

    @property
    def is_defined(self) -> Flags:
        """Whether there is a posterior. Where the data are too few, `data.needs` says what would do."""
        return ~np.isnan(self.weights[..., 0])

    @property
    def log_weights(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return self._log_shares - self.log_fit[..., None]

    @cached_property
    def part_means(self) -> Floats:
        return self._by_part(self.prior.points, lambda piece: piece.mean)

    @cached_property
    def part_variances(self) -> Floats:
        return self._by_part(np.zeros_like(self.prior.points), lambda piece: piece.variance)

    @cached_property
    def mean(self) -> Floats:
        """Of θ. It is taken from the heaviest part's, so that parts which agree give their own mean exactly."""
        heaviest = np.take_along_axis(self.part_means, self.weights.argmax(axis=-1, keepdims=True), axis=-1)
        return heaviest[..., 0] + self._average(self.part_means - heaviest)

    @property
    def variance(self) -> Floats:
        return self._average(self.part_variances + (self.part_means - self.mean[..., None]) ** 2)

    @property
    def forecast(self) -> Floats:
        """The mean of the next observation: the chance of a success, the events in a unit of exposure, or a wait."""
        if not isinstance(self.data, Waits):
            return self.mean
        with np.errstate(divide="ignore", invalid="ignore"):
            waits = self._by_part(1 / self.prior.points, lambda piece: piece.mean_reciprocal)
        # However light the data make a law, an infinite mean stays infinite.
        endless = np.isinf(waits) & (self.log_weights > -np.inf)
        return self._average(np.where(np.isinf(waits), 0, waits)) + np.where(endless.any(axis=-1), np.inf, 0)

    def cdf(self, thetas: ArrayLike | Thetas) -> Floats:
        """P(θ ≤ each of `thetas`), to about 1e-9."""
        at = thetas if isinstance(thetas, Thetas) else Thetas(thetas)
        at_most = self.prior.points <= at.values[..., None]
        return self._mixed(at_most, lambda piece: piece.cdf(at, self.rows), self.rows, self._apart)

    def log_odds_above(self, theta: float) -> Floats:
        """Of θ > `theta`. Unlike `cdf`, it keeps its digits in a far tail."""
        below = self.cdf(theta)
        log_above = self._log_tail(theta, above=True) if (below > 1 - _TAIL).any() else np.log1p(-below)
        log_below = self._log_tail(theta, above=False) if (below < _TAIL).any() else np.log(below)
        return floats(log_above - log_below)

    def quantile(self, levels: ArrayLike, residual: float = _SCORE_RESIDUAL) -> Floats:
        """The least θ with P(θ or less) ≥ each level, to a `residual` in the level's normal score.

        The levels run along new first axes.
        """
        levels, rows = np.broadcast_arrays(np.multiply.outer(levels, np.ones(self.data.shape)), self.rows)
        return self.quantile_at(levels, rows, residual)

    def interval(self, level: float) -> Floats:
        """The lower end, the median and the upper end of the central interval, along a new first axis."""
        return self.quantile(central_levels(level))

    def density(self, thetas: ArrayLike, log_fits: Floats | None = None) -> Floats:
        """Of the laws. Points have none: see `weights`. Learners that saw the same data can share `log_fits_at`."""
        log_prior = np.logaddexp.reduce(self._log_priors(floats(thetas)), axis=-1)
        return self._posterior(log_prior, self.log_fits_at(thetas) if log_fits is None else log_fits)

    def part_densities(self, thetas: ArrayLike) -> Floats:
        """Each part's density times its weight, and 0 for a point."""
        log_fits, log_priors = self.log_fits_at(thetas), np.moveaxis(self._log_priors(floats(thetas)), -1, 0)
        return np.stack([self._posterior(each, log_fits) for each in log_priors], axis=-1)

    def log_fits_at(self, thetas: ArrayLike) -> Floats:
        """The log of the likelihood over its peak."""
        assert isinstance(self.data, Sums)
        with np.errstate(invalid="ignore", over="ignore"):
            return self.data.log_fit(just_inside(floats(thetas), self.data.coordinate))

    # For laws derived from this one, which ask many questions of each history.

    @cached_property
    def rows(self) -> Integers:
        """The number of each history."""
        return np.arange(math.prod(self.data.shape)).reshape(self.data.shape)

    def cdf_at(self, thetas: Thetas, rows: Integers, *, strict: bool = False) -> Floats:
        """P(θ ≤ each), or P(θ < each), in the history that `rows` names."""
        return self._quick_cdf(thetas, rows, self._together, strict=strict)

    def quantile_at(self, levels: Floats, rows: Integers, residual: float = _SCORE_RESIDUAL) -> Floats:
        """Each in the history that `rows` names."""
        if len(self.prior.parts) > 1:
            levels = levels - _TIE
        (low, high), is_defined = self._bracket(levels, rows), self.is_defined.ravel()[rows]
        unsettled = (low < high) & is_defined
        if unsettled.any():
            low[unsettled] = self._solved(low[unsettled], high[unsettled], levels[unsettled], rows[unsettled], residual)
        return np.where(is_defined, low, np.nan)

    def expect(self, function: Function, rows: Integers, marks: Floats) -> Floats:
        """For each job j, the mean of function(θ, j) in the history rows[j]. `Piece.expect` explains the marks."""
        at_points = np.empty((len(rows), 0))
        if self.prior.points.size:
            at_points = function(Thetas(np.outer(self.prior.points, np.ones(len(rows)))), np.arange(len(rows))).T
        return self._mixed(at_points, lambda piece: piece.expect(function, rows, marks), rows, self._together)

    @cached_property
    def marks(self) -> Floats:
        """A line for each history, of the θ where its distribution function changes fast, as `expect` takes them."""
        jumps = np.tile(np.outer(self.prior.points, [1, 1, np.nan]).ravel(), (self.rows.size, 1))
        return np.hstack([jumps, *(piece.marks for piece in self._pieces)])

    @property
    def gamma_numbers(self) -> tuple[Floats, Floats] | None:
        """Each history's shape and rate, if the posterior is one Gamma law."""
        is_one_law = len(self.prior.parts) == len(self.prior.laws) == 1
        return piece.numbers if is_one_law and isinstance(piece := self._pieces[0], GammaPiece) else None

    @cached_property
    def spread_quantiles(self) -> Floats:
        """Rough ones, from which a search can start."""
        return self.quantile(_SPREAD_LEVELS, _ROUGH_RESIDUAL)

    def _log_tail(self, theta: float, *, above: bool) -> Floats:
        of_points = np.where((self.prior.points > theta) == above, 0, -np.inf)
        logs = self._by_part(of_points, lambda piece: piece.log_tail(theta, above=above))
        with np.errstate(invalid="ignore"):
            return floats(np.logaddexp.reduce(self.log_weights + logs, axis=-1))

    def _log_priors(self, thetas: Floats) -> Floats:
        """Each part's density times its weight, before any data."""
        logs = np.full((*thetas.shape, len(self.prior.parts)), -np.inf)
        for index, piece in self._places:
            logs[..., index] = self.prior.log_weights[index] + piece.log_prior(thetas)
        return logs

    def _posterior(self, log_prior: Floats, log_fits: Floats) -> Floats:
        with np.errstate(invalid="ignore", over="ignore"):
            logs = log_fits - np.where(self.is_defined, self.log_fit, np.nan) + log_prior
            return floats(np.exp(logs, out=np.zeros(logs.shape), where=~(logs < _LEAST_LOG_WEIGHT)))

    def _bracket(self, levels: Floats, rows: Integers) -> tuple[Floats, Floats]:
        """A quantile lies between those of the parts. Each point then either is it, or lies to one side of it."""
        points = np.unique(self.prior.points)
        low = np.full(levels.shape, points.min(initial=np.inf))
        high = np.full(levels.shape, points.max(initial=-np.inf))
        for weights, piece in self._apart:
            matters = ~(weights[rows] < _NEGLIGIBLE)
            least, most = piece.bracket(levels, rows)
            low, high = np.where(matters, np.minimum(low, least), low), np.where(matters, np.maximum(high, most), high)
        for point in points:
            through = self._quick_cdf(Thetas(point), rows, self._apart)
            before = through - self._flat_weights[:, self.prior.is_point][rows] @ (self.prior.points == point)
            low = np.where(before < levels, np.maximum(low, point), low)
            high = np.where(through >= levels, np.minimum(high, point), high)
        return low, high

    def _solved(self, low: Floats, high: Floats, levels: Floats, rows: Integers, residual: float) -> Floats:
        coordinate = self._pieces[0].data.coordinate

        def normal_score(u: Floats, rows: Integers) -> Floats:
            return clipped_normal_score(self._quick_cdf(coordinate.to_thetas(u), rows, self._apart))

        ends = (coordinate.of(Thetas(end)) for end in (low, high))
        start, stop = (end if coordinate is LINE else np.clip(end, -LOG_OF_ZERO, LOG_OF_ZERO) for end in ends)
        # One call at many places costs little more than at two, and spares the search its slowest rounds.
        places, targets, jobs = start + (stop - start) * _FIRST_TRIALS, ndtri(levels), np.arange(len(rows))
        scores = normal_score(places, rows)
        above = 1 + (scores[1:-1] < targets).sum(axis=0)
        around = np.array([above - 1, above]), jobs
        (start, stop), (at_start, at_stop) = places[around], scores[around]
        roots = find_root(normal_score, start, stop, targets, residual=residual, ends=(at_start, at_stop), args=[rows])
        return floats(np.clip(coordinate.to_thetas(roots).values, low, high))

    def _quick_cdf(self, thetas: Thetas, rows: Integers, laws: _Laws, *, strict: bool = False) -> Floats:
        below = (np.less if strict else np.less_equal)(self.prior.points, thetas.values[..., None])
        return self._mixed(below, lambda piece: piece.quick_cdf(thetas, rows), rows, laws)

    def _mixed(
        self, of_points: Floats | Flags, of_piece: Callable[[Piece[Any]], Floats], rows: Integers, laws: _Laws
    ) -> Floats:
        """The weighted sum, over the parts, of some figure in the histories `rows`."""
        if len(self.prior.parts) == len(self._pieces) == 1:
            return of_piece(self._pieces[0])
        total = (self._flat_weights[:, self.prior.is_point][rows] * of_points).sum(axis=-1)
        return floats(total + sum(weights[rows] * of_piece(piece) for weights, piece in laws))

    @property
    def _flat_weights(self) -> Floats:
        return self.weights.reshape(-1, len(self.prior.parts))

    @cached_property
    def _apart(self) -> _Laws:
        return [(self._flat_weights[:, index], piece) for index, piece in self._places]

    @cached_property
    def _together(self) -> _Laws:
        """Merging the laws takes an integral, which only many questions repay."""
        is_law = ~self.prior.is_point
        piece = merged(self._pieces, self.prior.log_weights[is_law])
        return [(self._flat_weights[:, is_law].sum(axis=1), piece)] if piece else self._apart

    @cached_property
    def _pieces(self) -> list[Piece[Any]]:
        return [piece_of(law, self.data) for law in self.prior.laws]

    @property
    def _places(self) -> Iterator[tuple[int, Piece[Any]]]:
        return zip(np.flatnonzero(~self.prior.is_point).tolist(), self._pieces, strict=True)

    @cached_property
    def _log_shares(self) -> Floats:
        """Prior times likelihood, for each part."""
        of_points = self.data.log_fit_of_points(self.prior.points)
        return self.prior.log_weights + self._by_part(of_points, lambda piece: piece.log_fit)

    @cached_property
    def _scaled_shares(self) -> tuple[Floats, Floats]:
        """The log of the greatest share, and each share over that."""
        top = np.maximum(self._log_shares.max(axis=-1), np.finfo(float).min)
        logs = self._log_shares - top[..., None]
        return top, np.exp(logs, out=np.zeros_like(logs), where=~(logs < _LEAST_LOG_WEIGHT))

    def _by_part(self, of_points: Floats, of_piece: Callable[[Piece[Any]], Floats]) -> Floats:
        shape = (*self.data.shape, len(self.prior.parts))
        if not self.prior.laws:
            return np.broadcast_to(of_points, shape)
        values = np.empty(shape)
        values[..., self.prior.is_point] = of_points
        for index, piece in self._places:
            values[..., index] = of_piece(piece).reshape(self.data.shape)
        return values

    def _average(self, of_parts: Floats) -> Floats:
        return floats(np.vecdot(self.weights, of_parts))
