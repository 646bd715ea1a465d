"""Bayes's rule, once."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.data import Data
from finetti.models.pieces import Piece, piece_of
from finetti.models.prior import Prior
from finetti.models.thetas import Thetas

D = TypeVar("D", bound=Data)
# A part with a smaller share than e to this power has the weight 0. Near underflow, exp is very slow.
_LEAST_LOG_WEIGHT = -700.0


@dataclass(frozen=True, eq=False)
class Learner(Generic[D]):
    """A prior on θ, and the data seen so far.

        learner = Learner(Prior.only(beta(1, 1)), Trials()).after(Trials(20, 60))
        learner.forecast, learner.log_evidence

    Data may hold an array of histories, such as every prefix of a sequence. Each answer then has that shape, and
    arguments broadcast against it. Answers for each part of the prior have the parts along one more, last axis.
    A history that the prior rules out has the evidence 0, and NaN for all else.
    """

    prior: Prior
    data: D

    def after(self, data: D) -> Self:
        return replace(self, data=self.data + data)

    @property
    def log_evidence(self) -> Floats:
        """The log of the prior's probability, or density, for the data in their order."""
        return self.data.log_peak + self.log_fit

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
            return np.ones((*self.data.shape, 1))
        shares = self._scaled_shares[1]
        with np.errstate(invalid="ignore"):
            return floats(shares / shares.sum(axis=-1, keepdims=True))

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
        """The mean of the next observation: for trials, the chance of a success."""
        return self.mean

    def cdf(self, thetas: ArrayLike | Thetas) -> Floats:
        """P(θ ≤ each of `thetas`)."""
        thetas = thetas if isinstance(thetas, Thetas) else Thetas(thetas)
        return self._cdf(thetas, self._rows)

    def part_densities(self, thetas: ArrayLike) -> Floats:
        """Each part's density times its weight, and 0 for a point. Their sum is the density of θ."""
        at = Thetas(thetas)
        densities = np.zeros((*np.broadcast_shapes(at.values.shape, self.data.shape), len(self.prior.parts)))
        for index, piece in zip(np.flatnonzero(~self.prior.is_point), self._pieces, strict=True):
            densities[..., index] = np.exp(piece.log_density(at, self._rows))
        return densities * self.weights

    def _cdf(self, thetas: Thetas, rows: Integers) -> Floats:
        weights = self.weights.reshape(-1, len(self.prior.parts))[rows]
        below = (weights[..., self.prior.is_point] * (self.prior.points <= thetas.values[..., None])).sum(axis=-1)
        for index, piece in zip(np.flatnonzero(~self.prior.is_point), self._pieces, strict=True):
            below = below + weights[..., index] * piece.cdf(thetas, rows)
        return floats(below)

    @cached_property
    def _pieces(self) -> list[Piece]:
        return [piece_of(law, self.data) for law in self.prior.laws]

    @cached_property
    def _rows(self) -> Integers:
        return np.arange(math.prod(self.data.shape)).reshape(self.data.shape)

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

    def _by_part(self, of_points: Floats, of_piece: Callable[[Piece], Floats]) -> Floats:
        shape = (*self.data.shape, len(self.prior.parts))
        if not self.prior.laws:
            return np.broadcast_to(of_points, shape)
        values = np.empty(shape)
        values[..., self.prior.is_point] = of_points
        for index, piece in zip(np.flatnonzero(~self.prior.is_point), self._pieces, strict=True):
            values[..., index] = of_piece(piece).reshape(self.data.shape)
        return values

    def _average(self, of_parts: Floats) -> Floats:
        return floats(np.vecdot(self.weights, of_parts))
