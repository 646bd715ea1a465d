"""The exact law of two draws, and the forecast of the second from the first."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from finetti.core.wording import belief, number, probability
from finetti.maths.arrays import Floats
from finetti.maths.exchangeability.pairs import JointGrid, Nature, typical
from finetti.studies.exchangeability.pairs.settings import FIRST
from finetti.studies.learning.ruler import Ruler, draw_text
from finetti.studies.study import Result, Table, Values


@dataclass(frozen=True, kw_only=True, eq=False)
class Pairs(Result):
    """The other stories add a simulation to this."""

    nature: Nature
    cells: JointGrid
    # Row 0 is for f and row 1 for g: the mean density in each cell, the distribution function at each edge, and
    # the chance of a draw above the cut.
    densities: Floats
    cdfs: Floats
    above: tuple[float, float]
    # For φ(w) = w, and for the indicator.
    exact: tuple[float, float]

    @property
    def marginal(self) -> Floats:
        return self.nature.blend(*self.densities)

    @property
    def joint(self) -> Floats:
        return self.nature.joint(*self.densities)

    @property
    def product(self) -> Floats:
        return np.outer(self.marginal, self.marginal)

    @property
    def difference(self) -> Floats:
        gap = self.densities[0] - self.densities[1]
        return np.asarray(self.nature.dependence * np.outer(gap, gap))

    @property
    def ceiling(self) -> float:
        """A density above this may run off the picture, so that a spike does not flatten everything else."""
        return 4 * min(map(typical, self.densities))

    @property
    def possible_draws(self) -> Floats:
        """Close enough together that a curve through them looks smooth, even across a spike."""
        pair = self.nature.pair
        draws = Ruler(pair.f, pair.g, by_mass=False).places
        low, high = pair.f.support
        return draws if pair.f.discrete else draws[(draws > low) & (draws < high)]

    @property
    def log_odds(self) -> float:
        return float(self.nature.log_odds_after(self.settings[FIRST]))

    @property
    def forecast(self) -> Floats:
        """The density of W₁, given the first draw."""
        return np.asarray(expit([self.log_odds, -self.log_odds]) @ self.densities)

    @property
    def mean(self) -> float:
        return float(self.nature.blend(self.nature.pair.f.mean, self.nature.pair.g.mean))

    def mean_after(self, first: Floats | float) -> Floats:
        """E[W₁ | W₀ = first]."""
        log_odds, pair = self.nature.log_odds_after(first), self.nature.pair
        return np.asarray(expit(log_odds) * pair.f.mean + expit(-log_odds) * pair.g.mean)

    def draw_text(self, w: float) -> str:
        pair = self.nature.pair
        return draw_text((pair.f, pair.g), float(pair.f.to_coordinate(w)))

    def _mean_text(self, mean: float) -> str:
        law = self.nature.pair.f
        if not law.discrete:
            return self.draw_text(mean)
        return probability(mean) if law.family == "bernoulli" else number(mean)

    def values(self) -> Values:
        return {
            "covariance": self.exact[0],
            "indicator_covariance": self.exact[1],
            "mean": self.mean,
            "mean_after_w0": float(self.mean_after(self.settings[FIRST])),
            "chance_of_f_after_w0": float(expit(self.log_odds)),
        }

    def table(self) -> Table:
        f, g = self.densities
        return {"w": self.cells.centres, "f": f, "g": g, "marginal": self.marginal, "forecast": self.forecast}

    def sentence(self, step: int) -> str:
        first, mean = self.draw_text(self.settings[FIRST]), self._mean_text(self.mean)
        if not self.nature.dependence:
            unmoved = f"seeing w₀ = {first} leaves the forecast of W₁ where it was, with mean {mean}"
            return f"{self._why_independent}, so the draws are independent: {unmoved}."
        moved = f"from {probability(self.nature.chance_of_f)} to {belief(self.log_odds, 3)}"
        after = self._mean_text(float(self.mean_after(self.settings[FIRST])))
        effect = f"and the mean of W₁ from {mean} to {after}" if after != mean else f"while W₁’s mean stays at {mean}"
        given = "The draws are IID only conditional on nature’s pick."
        return f"Seeing w₀ = {first} moves belief in f {moved}, {effect}. {given}"

    @property
    def _why_independent(self) -> str:
        if self.nature.pair.equal:
            return "The two laws are the same"
        if self.nature.chance_of_f in (0, 1):
            return f"Nature always uses {'f' if self.nature.chance_of_f else 'g'}"
        return "Nature picks afresh for each draw"
