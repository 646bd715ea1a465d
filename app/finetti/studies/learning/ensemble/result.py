"""An ensemble of learners, and its numbers as they are exported."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.special import expit, logit

from finetti.core.wording import counted
from finetti.maths.arrays import Flags, Floats
from finetti.maths.log_odds.law import LEVELS
from finetti.maths.mean_error import MeanBelief
from finetti.maths.pair import Pair
from finetti.maths.walks.bins import Bins
from finetti.maths.walks.density import Pictures
from finetti.maths.walks.sample import SamplePaths
from finetti.maths.walks.tally import Tally
from finetti.studies.simulated import TOO_FEW, TOO_RARE, Simulated
from finetti.studies.study import Table, Values

# What rounding can add to a mean of beliefs, as a share of it.
_ROUNDING = 1e-15


@dataclass(frozen=True, kw_only=True, eq=False)
class Crowd:
    """The paths that have one truth. Arrays have an entry for each step: 0 is the prior, and s is after s draws."""

    # The chance that a path has this truth, and that each of its draws then comes from f.
    share: float
    chance_of_f: float
    # Which of the sample paths belong here.
    sampled: Flags
    # None until the other paths are under way.
    bins: Bins | None = None
    # The exact 5, 25, 50, 75 and 95% quantiles of the log odds. NaN where out of reach, and None until they are done.
    bands: Floats | None = None
    # The rest are None while no path has this truth, and the tally also while there are no bins.
    tally: Tally | None = None
    median: Floats | None = None
    # Also None where every path is a sample path.
    pictures: Pictures | None = None

    @property
    def truth(self) -> Literal["f", "g", "mix"]:
        return "f" if self.chance_of_f == 1 else "g" if self.chance_of_f == 0 else "mix"

    @property
    def paths(self) -> int:
        return self.tally.moments.paths if self.tally else int(self.sampled.sum())

    def median_estimate(self, horizon: int) -> Simulated:
        if self.tally is None or self.median is None:
            return Simulated.of(np.zeros(horizon + 1), 0, trials=0)
        error = np.append(0.0, self.tally.median_error(self.median[1:]))
        return Simulated.of(self.median, error, self.paths, if_unknown=TOO_FEW)


def mean_log_odds(pair: Pair, start: float, chance_of_f: float, horizon: int) -> Floats:
    """Exact, at each step. It is the same whether nature picks once or afresh."""
    gain, loss = chance_of_f * pair.kl_fg, (1 - chance_of_f) * pair.kl_gf
    drift = 0.0 if math.isclose(gain, loss, rel_tol=1e-12) else gain - loss
    return start + drift * np.arange(horizon + 1.0)


@dataclass(frozen=True, kw_only=True, eq=False)
class Ensemble:
    pair: Pair
    prior: float
    horizon: int
    paths_wanted: int
    progress: float
    # Members of the ensemble, drawn as lines.
    sample: SamplePaths
    # Two under `once`, f first, and otherwise one.
    crowds: tuple[Crowd, ...]
    # Holds nearly every path, and the mean.
    log_odds_range: tuple[float, float]
    mean_log_odds: Floats
    # The average belief of the paths simulated so far, and its standard error by their own spread.
    average_belief: Floats
    sample_error: Floats
    # How far the simulation has got in its list of jobs.
    jobs_done: int = 0
    # These follow the first picture. The bars are by step, and by whether they are in log odds.
    exact_mean: MeanBelief | None = None
    exact_bars: Mapping[tuple[int, bool], Floats] = field(default_factory=dict)

    @property
    def start(self) -> float:
        return float(logit(self.prior))

    @property
    def paths(self) -> int:
        return sum(crowd.paths for crowd in self.crowds)

    @property
    def sample_only(self) -> bool:
        """Whether the work has got no further than the paths that are drawn as lines."""
        return self.crowds[0].bins is None

    @property
    def learners_text(self) -> str:
        """A partial ensemble says that it is one: 48 of 1,000 learners."""
        return f"{self.paths:,} of " * (self.paths < self.paths_wanted) + counted(self.paths_wanted, "learner")

    @property
    def dates(self) -> Floats:
        return np.arange(-1.0, self.horizon)

    @cached_property
    def mean_belief(self) -> Floats:
        """Exact. NaN until it is done, and where it is out of reach."""
        if len(self.crowds) > 1:
            return np.full(self.horizon + 1, self.prior)
        return np.append(self.prior, self.exact_mean.value[1:] if self.exact_mean else np.full(self.horizon, np.nan))

    @cached_property
    def simulated_mean(self) -> Simulated:
        """Withheld where its error would be larger than its distance from 0 or 1."""
        average, paths = self.average_belief, self.paths
        error = Simulated.bounded_mean(average, self.sample_error, paths).error
        distance = np.minimum(average, 1 - average)
        too_rare = error > distance
        if exact := self.exact_mean:
            known, sd = ~np.isnan(exact.logit), exact.spread * expit(-np.abs(exact.logit))
            error = np.where(known, Simulated.mean(average, self.sample_error, paths, exact_sd=sd).error, error)
            too_rare = np.where(known, exact.spread > np.sqrt(paths), too_rare)
        moved = self.dates >= 0
        return Simulated.of(average, (error + _ROUNDING * average) * moved, paths).withheld_where(
            too_rare & moved, TOO_RARE
        )

    def final_values(self) -> Values:
        simulated = self.simulated_mean[-1].exported("final_simulated_mean_belief", "final_standard_error")
        return {"final_mean_belief": self.mean_belief[-1], **simulated}

    def mean_columns(self) -> Table:
        return {
            "t": np.arange(-1, self.horizon),
            "mean_belief": self.mean_belief,
            **self.simulated_mean.exported("simulated_mean_belief", "standard_error"),
            "mean_log_odds": self.mean_log_odds,
        }

    def table(self) -> Table:
        table = self.mean_columns()
        unknown = np.full((len(LEVELS), self.horizon + 1), np.nan)
        for crowd in self.crowds:
            truth, median = f"_{crowd.truth}" if len(self.crowds) > 1 else "", crowd.median_estimate(self.horizon)
            table |= {f"median_belief{truth}": expit(median.value), **median.exported(f"median_log_odds{truth}")}
            for level, band in zip(LEVELS, unknown if crowd.bands is None else crowd.bands, strict=True):
                table[f"log_odds_q{round(100 * level):02}{truth}"] = band
        return table
