"""When nature picks once, one draw says something about the next. When it picks afresh, it says nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from finetti.maths.arrays import Floats
from finetti.maths.exchangeability.pairs import Cells, Nature, chance_above, gap_above
from finetti.studies.common import PAIR_EXAMPLES, SEED, check_pair
from finetti.studies.exchangeability.pairs_settings import CUT, FIRST, PAIRS, PARAMETERS, STORY, cells_for, nature_of
from finetti.studies.exchangeability.pairs_simulation import (
    RUN_LENGTHS,
    RUNS,
    Covariances,
    Runs,
    covariances,
    long_runs,
)
from finetti.studies.settings import Settings
from finetti.studies.study import Result, Study, Table, Values, Workers
from finetti.studies.wording import belief, counted, estimate, number, probability


@dataclass(frozen=True, kw_only=True, eq=False)
class Pairs(Result):
    nature: Nature
    cells: Cells
    # Row 0 is for f and row 1 for g: the mean density in each cell, the distribution function at each edge, and
    # the chance of a draw above the cut.
    densities: Floats
    cdfs: Floats
    above: tuple[float, float]
    # For φ(w) = w, and for the indicator.
    exact: tuple[float, float]
    simulated: Covariances
    runs: Runs | None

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
        typical = [
            density[np.searchsorted(np.cumsum(density), density.sum() / 2)] for density in np.sort(self.densities)
        ]
        return 4 * float(min(typical))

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
        """With the digits that tell the cells apart."""
        return number(w, int(np.clip(np.log10(max(abs(w) / self.cells.width, 1)) + 1.5, 3, 15)))

    @property
    def steps(self) -> int:
        return len(RUN_LENGTHS) - 1 if self.runs else 0

    def step_label(self, step: int) -> str:
        return counted(RUN_LENGTHS[step], "draw")

    def distances(self, runs: Runs, step: int) -> Floats:
        """Each run's largest gap, at the cells' edges, from the distribution function that it tends to."""
        own = np.where(runs.from_f[:, None], *self.cdfs) if self.nature.once else self.nature.blend(*self.cdfs)
        return np.asarray(abs(runs.cdfs[step] - own).max(axis=1))

    def values(self) -> Values:
        values: Values = {}
        for row, name in enumerate(("covariance", "indicator_covariance")):
            values[name] = self.exact[row]
            values[f"{name}_simulated"] = self.simulated.estimates[row, -1]
            values[f"{name}_se"] = self.simulated.errors[row, -1]
        values |= {
            "mean": self.mean,
            "mean_after_w0": float(self.mean_after(self.settings[FIRST])),
            "chance_of_f_after_w0": float(expit(self.log_odds)),
        }
        if self.runs:
            values["mean_distance_to_limit"] = self.distances(self.runs, -1).mean()
        return values

    def table(self) -> Table:
        if self.runs:
            runs = {f"run_{index + 1}": cdf for index, cdf in enumerate(self.runs.cdfs[-1])}
            return {"w": self.cells.edges, "cdf_f": self.cdfs[0], "cdf_g": self.cdfs[1], **runs}
        if self.settings[STORY] == "covariance":
            table: Table = {"pairs": self.simulated.pairs}
            for row, name in enumerate(("covariance", "indicator_covariance")):
                table |= {name: self.simulated.estimates[row], f"{name}_se": self.simulated.errors[row]}
            return table
        f, g = self.densities
        return {"w": self.cells.centres, "f": f, "g": g, "marginal": self.marginal, "forecast": self.forecast}

    def sentence(self, step: int) -> str:
        if self.runs:
            return self._about_runs(self.runs, step)
        if self.settings[STORY] == "covariance":
            return self._about_covariances()
        first, mean = self.draw_text(self.settings[FIRST]), self.draw_text(self.mean)
        if not self.nature.dependence:
            unmoved = f"seeing w₀ = {first} leaves the forecast of W₁ where it was, with mean {mean}"
            return f"{self._why_independent}, so the draws are independent: {unmoved}."
        moved = f"from {probability(self.nature.chance_of_f)} to {belief(self.log_odds, 3)}"
        after = self.draw_text(float(self.mean_after(self.settings[FIRST])))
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

    def _about_covariances(self) -> str:
        plain, indicator = map(estimate, self.simulated.estimates[:, -1], self.simulated.errors[:, -1])
        if not self.nature.dependence:
            simulated = f"Simulation gives {plain} for the draws, and {indicator} for the indicator."
            return f"{self._why_independent}, so every covariance is 0. {simulated}"
        return (
            f"Sharing one pick gives the draws covariance {number(self.exact[0])} (simulated: {plain}), and their "
            f"indicators {number(self.exact[1])} ({indicator}). It is never negative."
        )

    def _about_runs(self, runs: Runs, step: int) -> str:
        gap = f"After {self.step_label(step)}, a run is on average {number(self.distances(runs, step).mean(), 2)} from"
        if not self.nature.dependence:
            return f"{self._why_independent}, so all {RUNS} runs head for one distribution. {gap} it at the widest gap."
        picks = int(runs.from_f.sum())
        split = f"F for {picks} of these, G for {RUNS - picks}"
        return f"Each run comes to show the law that nature picked for it: {split}. {gap} its limit at the widest gap."


def run(settings: Settings, workers: Workers) -> Iterator[Pairs]:
    nature, cells, cut, seed = nature_of(settings), cells_for(settings), settings[CUT], settings[SEED]
    f, g = nature.pair.f, nature.pair.g
    densities, cdfs = np.array([cells.density(f), cells.density(g)]), np.array([cells.cdf(f), cells.cdf(g)])
    runs = long_runs(nature, cells, cut, seed) if settings[STORY] == "long-runs" else None
    for simulated in covariances(nature, cut, settings[PAIRS], seed, workers):
        yield Pairs(
            settings=settings,
            progress=simulated.pairs[-1] / settings[PAIRS],
            nature=nature,
            cells=cells,
            densities=densities,
            cdfs=cdfs,
            above=(chance_above(f, cut), chance_above(g, cut)),
            exact=(nature.covariance(f.mean - g.mean), nature.covariance(gap_above(nature.pair, cut))),
            simulated=simulated,
            runs=runs,
        )


STUDY = Study(
    parameters=PARAMETERS,
    run=run,
    check=check_pair,
    help=(
        "Let nature pick f with probability π, or else g, and use its pick for every draw. The joint law of two draws "
        "is then the same either way round, so they are exchangeable. But it is not the product of its marginals: it "
        "exceeds that by π(1 − π)(f − g)(w₀)(f − g)(w₁). The first draw is evidence about the pick, and so about the "
        "second draw.\n\n"
        "Now let nature pick afresh for each draw. One draw has the same law as before, yet the difference vanishes, "
        "and the forecast no longer moves.\n\n"
        "Picked once, any function φ of the two draws has covariance π(1 − π) times the square of the gap between its "
        "means under f and under g. That can be 0, as for two laws with one mean, but never negative.\n\n"
        "In a long run the share of draws up to each w settles on F or on G, the distribution functions of f and g. "
        "That limit is what the draws are IID conditional on."
    ),
    examples={title: {name: chosen[name] for name in ("f", "g", "prior")} for title, chosen in PAIR_EXAMPLES.items()}
    | {
        title: {"f": f, "g": g, "prior": 0.5}
        for title, f, g in (
            ("Two humps, well apart", "beta(3,7)", "beta(7,3)"),
            ("Uncorrelated, yet dependent", "normal(0,1)", "normal(0,2)"),
            ("One of two coins", "bernoulli(0.3)", "bernoulli(0.8)"),
        )
    },
)
