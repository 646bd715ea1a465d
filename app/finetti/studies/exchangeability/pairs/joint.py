"""The exact law of two draws, and the forecast of the second from the first."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from finetti.core.wording import number, probability, rounded_belief
from finetti.maths.arrays import Floats
from finetti.maths.exchangeability.pairs import JointGrid, Nature, typical
from finetti.studies.exchangeability.pairs.settings import FIRST
from finetti.studies.learning.ruler import Ruler, draw_text
from finetti.studies.stories import retold
from finetti.studies.study import Result, Table, Values

# The darkest shade goes to at most this many times a typical density, so that a pole does not wash out the rest.
_CONTRAST = 3


@dataclass(frozen=True, kw_only=True, eq=False)
class Pairs(Result):
    """What is exact. Each story adds what it draws."""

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
    def log_odds(self) -> float:
        """That f makes W₁, given the first draw. Dragging that draw changes only the settings."""
        return float(self.nature.log_odds_after(self.settings[FIRST]))

    @property
    def mean_after(self) -> float:
        return float(self.nature.mean_after(self.settings[FIRST]))

    @property
    def forecast(self) -> Floats:
        """The density of W₁, given the first draw."""
        return np.asarray(expit([self.log_odds, -self.log_odds]) @ self.densities)

    @property
    def mean(self) -> float:
        return float(self.nature.blend(self.nature.pair.f.mean, self.nature.pair.g.mean))

    def draw_text(self, w: float) -> str:
        pair = self.nature.pair
        return draw_text((pair.f, pair.g), float(pair.f.to_coordinate(w)))

    @property
    def first_text(self) -> str:
        first = self.draw_text(self.settings[FIRST])
        return self.words.value(first) if self.words.outcome(first) else f"w₀ = {self.words.reading(first)}"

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
            "mean_after_w0": self.mean_after,
            "chance_of_f_after_w0": float(expit(self.log_odds)),
        }

    def table(self) -> Table:
        f, g = self.densities
        return {"w": self.cells.centres, "f": f, "g": g, "marginal": self.marginal, "forecast": self.forecast}

    @retold
    def sentence(self, step: int) -> str:
        first, mean = self.first_text, self._mean_text(self.mean)
        if not self.nature.dependence:
            unmoved = f"seeing {first} leaves the forecast of W₁ where it was, with mean {mean}"
            return f"{self._why_independent}, so the draws are independent: {unmoved}."
        prior, posterior = probability(self.nature.chance_of_f), rounded_belief(self.log_odds, 3)
        given = "The draws are IID only conditional on nature’s pick."
        if prior == posterior:
            return f"Seeing {first} says next to nothing of the pick: belief in f stays near {prior}. {given}"
        after = self._mean_text(self.mean_after)
        effect = f"and the mean of W₁ from {mean} to {after}" if after != mean else f"while W₁’s mean stays at {mean}"
        return f"Seeing {first} moves belief in f from {prior} to {posterior}, {effect}. {given}"

    @property
    def _why_independent(self) -> str:
        if self.nature.pair.equal:
            return "The two laws are the same"
        if self.nature.chance_of_f in (0, 1):
            return f"Nature always uses {'f' if self.nature.chance_of_f else 'g'}"
        return "Nature picks afresh for each draw"


@dataclass(frozen=True, kw_only=True, eq=False)
class JointPairs(Pairs):
    # First draws, close enough together to look smooth even across a spike, and the mean of W₁ after each.
    mean_curve: tuple[Floats, Floats]
    # The sizes that get the darkest shade.
    darkest_joint: float
    darkest_difference: float


def joint_pairs(exact: Pairs) -> JointPairs:
    f, g = exact.nature.pair.f, exact.nature.pair.g
    firsts = Ruler(f, g, by_mass=False).places
    if not f.discrete:
        firsts = firsts[(firsts > f.support[0]) & (firsts < f.support[1])]
    joint, sizes, ceiling = exact.joint, abs(exact.difference), exact.ceiling**2
    return JointPairs(
        **vars(exact),
        mean_curve=(firsts, exact.nature.mean_after(firsts)),
        darkest_joint=min(max(joint.max(), exact.product.max()), ceiling, _CONTRAST * typical(joint)),
        darkest_difference=min(sizes.max(), exact.nature.dependence * ceiling, _CONTRAST * typical(sizes)),
    )
