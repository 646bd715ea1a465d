"""Many draws at once, for a walk on whole numbers between thresholds that stay put meanwhile."""

import math
from dataclasses import dataclass

import numpy as np

from finetti.maths.arrays import Floats
from finetti.maths.log_odds.sums import Checkpoint

_POLYNOMIALS = 48
# A jump's effect on the states next to a threshold dies away within about this many of its standard deviations.
_LAYER_WIDTHS = 4
# Across the states, the tilt may span this many powers of e before rounding shows.
_STEEPEST_TILT = 25


@dataclass(frozen=True, eq=False)
class Jumps:
    """One draw moves the walk by `least` + i with chance `masses[i]`. Its moves differ by multiples of `period`."""

    least: int
    masses: Floats
    period: int

    @property
    def moves(self) -> Floats:
        return self.least + np.arange(self.masses.size, dtype=float)

    @property
    def tilt(self) -> float:
        """The θ for which weighting each move by exp(−θ × move) all but cancels the drift."""
        return float(self.masses @ self.moves / (self.masses @ self.moves**2))

    @property
    def layer(self) -> int:
        """How many states next to each threshold feel the atoms. Further in, every answer is smooth."""
        sd = math.sqrt(self.masses @ self.moves**2)
        return math.ceil(_LAYER_WIDTHS * sd * math.sqrt(self.period)) + 2 * self.period + 8

    def coordinates(self, states: float) -> float:
        """How many numbers a `Leaper` needs for so many states."""
        fewer = 2 * self.layer + _POLYNOMIALS
        return fewer if 1.5 * fewer < states and abs(self.tilt) * states < _STEEPEST_TILT else states


class Leaper:
    """Leaps by powers of one draw's matrix.

    Among many states it keeps each one near a threshold, and the rest as tilted polynomials (Galerkin's method).
    """

    def __init__(self, jumps: Jumps, states: int) -> None:
        if jumps.coordinates(states) == states:
            basis, tilts = np.eye(states), np.ones((states, 1))
        else:
            basis = _layers_and_polynomials(states, jumps.layer)
            tilts = np.exp(jumps.tilt * (np.arange(states)[:, None] - states / 2))
        self._packing, self._unpacking = basis / tilts, (basis * tilts).T
        size, below = basis.shape[1], max(0, -jumps.least)
        # Where each coordinate's weight lands, with room below the first state and above the last.
        landed = np.zeros((size, below + states + max(0, jumps.least) + jumps.masses.size))
        first = below + jumps.least
        for row, weights in zip(landed, self._unpacking, strict=True):
            row[first : first + states + jumps.masses.size - 1] = np.convolve(weights, jumps.masses)
        down, inside, up = np.split(landed, [below, below + states], axis=1)
        self._totals = self._unpacking.sum(axis=1)
        # Three more coordinates add up the stops at each side, and the draws.
        matrix = np.eye(size + 3)
        matrix[:size] = np.column_stack([inside @ self._packing, down.sum(axis=1), up.sum(axis=1), self._totals])
        self._powers = [matrix]

    def pack(self, waiting: Floats) -> Floats:
        return waiting @ self._packing

    def unpack(self, packed: Floats) -> Floats:
        return packed @ self._unpacking

    def total(self, packed: Floats) -> float:
        return float(packed @ self._totals)

    def leap(self, packed: Floats, draws: int, checkpoint: Checkpoint) -> tuple[Floats, Floats]:
        """Who still waits after `draws`, then the chances of stopping low and high and the mean draws meanwhile."""
        state = np.concatenate([packed, np.zeros(3)])
        for bit in range(draws.bit_length()):
            if bit == len(self._powers):
                checkpoint()
                self._powers.append(self._powers[-1] @ self._powers[-1])
            if draws >> bit & 1:
                state = state @ self._powers[bit]
        return state[:-3], state[-3:]


def _layers_and_polynomials(states: int, layer: int) -> Floats:
    """Orthonormal columns."""
    basis = np.zeros((states, 2 * layer + _POLYNOMIALS))
    basis[:layer, :layer] = basis[-layer:, -layer:] = np.eye(layer)
    polynomials = np.polynomial.legendre.legvander(np.linspace(-1, 1, states - 2 * layer), _POLYNOMIALS - 1)
    basis[layer:-layer, layer:-layer] = np.linalg.qr(polynomials)[0]
    return basis
