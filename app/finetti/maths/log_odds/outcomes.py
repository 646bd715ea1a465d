"""One draw as finitely many outcomes: a discrete family's atoms, or narrow cells of a continuous one.

A cell's log ratio is that of its two probabilities, so the cells are an experiment in their own right, in which belief
is still exactly a martingale. With J well-placed cells it loses about 3/J² of a draw's information.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from finetti.maths.arrays import Floats
from finetti.maths.law import OFFSETS, Law
from finetti.maths.pair import Pair

# A step this long ends any question, and its exponential is still a float.
_LONGEST_STEP = 300.0
_RAREST_ATOM = 1e-18


@dataclass(frozen=True, eq=False)
class Outcomes:
    # In the coordinate u, one more than there are cells.
    edges: Floats
    log_ratio: Floats
    under_f: Floats
    under_g: Floats

    def chances(self, mix: Floats | float) -> Floats:
        """When f draws with probability `mix`. A column of those gives a row of chances for each."""
        return mix * self.under_f + (1 - mix) * self.under_g


def masses(law: Law, edges: Floats) -> Floats:
    """The probability between each edge and the next, from whichever tail keeps its digits."""
    below, above = law.coordinate_tails(edges)
    return np.maximum(np.where(below[1:] < 0.5, np.diff(below), -np.diff(above)), 0)


@dataclass(frozen=True)
class Cutter:
    """Cuts a pair's draws into cells, finest where the draws are likely and Z varies."""

    pair: Pair
    # Steps longer than this are all alike to the problem in hand.
    reach: float
    # For a choice that turns on the draw itself: about what share of f's and of g's draws lie above the turn.
    upper_shares: tuple[float, ...] = ()

    def cells(self, count: int) -> Outcomes:
        """`count` cells, or every atom if there are no more than that."""
        f, g = self.pair.f, self.pair.g
        if f.discrete and (values := np.union1d(f.atoms(_RAREST_ATOM)[0], g.atoms(_RAREST_ATOM)[0])).size <= count:
            edges = np.concatenate([[-np.inf], values[:-1] + 0.5, [np.inf]])
            steps = self.pair.log_ratio(values).clip(-_LONGEST_STEP, _LONGEST_STEP)
            return Outcomes(edges, steps, masses(f, edges), masses(g, edges))
        edges = _evenly(*self._survey, count)
        edges[[0, -1]] = -np.inf, np.inf
        if f.discrete:
            edges = np.unique(np.floor(edges)) + 0.5
        under_f, under_g = masses(f, edges), masses(g, edges)
        steps = np.log(np.maximum(under_f, 1e-300) / np.maximum(under_g, 1e-300))
        return Outcomes(edges, steps.clip(-_LONGEST_STEP, _LONGEST_STEP), under_f, under_g)

    @cached_property
    def rough_cells(self) -> Outcomes:
        return self.cells(32)

    @cached_property
    def step_size(self) -> float:
        """The root mean square of Z, were it cut off at ±1: the width of the layer next to a threshold."""
        cells = self.rough_cells
        return float(np.sqrt(cells.chances(0.5) @ np.minimum(cells.log_ratio**2, 1))) + 1e-8

    @cached_property
    def _survey(self) -> tuple[Floats, Floats]:
        """Points in u, and the share of the cells that each interval between them deserves."""
        pair = self.pair
        spread = np.concatenate([-OFFSETS[176:0:-4], OFFSETS[:177:4]])
        u = np.unique([centre + width * spread for centre, width in (pair.f.bulk, pair.g.bulk)])
        need = self._need(u)
        # Far-apart laws pass through all the short steps within a sliver of u, which takes a few zooms to find.
        for _ in range(8):
            if need.max() < 0.04:
                break
            u = np.union1d(u, _evenly(u, need, 64))
            need = self._need(u)
        return u, need

    def _need(self, u: Floats) -> Floats:
        """A cell errs by about mass × span², and the total is least when cells share out its cube root."""
        pair = self.pair
        mass = masses(pair.f, u) + masses(pair.g, u)
        span = np.diff(np.arcsinh(pair.log_ratio(u).clip(-self.reach, self.reach)))
        need = np.cbrt(mass * span**2)
        need = need / (need.sum() + 1e-300) + 0.02 * mass
        for law, share in zip((pair.f, pair.g), self.upper_shares, strict=False):
            need += np.abs(np.diff(share / (share + law.coordinate_sf(u))))
        return np.asarray(need / need.sum())


def _evenly(u: Floats, need: Floats, count: int) -> Floats:
    return np.interp(np.linspace(0, 1, count + 1), np.append(0, need.cumsum()), u)
