"""Where belief would run if f or g were true, and how long it has yet to go. Rounded draws are followed as rounded."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from finetti.maths.arrays import Floats, floats
from finetti.maths.data.outcome_walk import sum_quantiles, wait_quantiles
from finetti.maths.data.rounded_pair import RoundedPair
from finetti.maths.log_odds.law import LEVELS, LogOddsLaw
from finetti.maths.log_odds.passage import first_passages
from finetti.maths.pair import Pair
from finetti.studies.learning.paths import QUICK_TO_LEARN

_SMOOTH_DATES, _JAGGED_DATES = 20, 100
# A skewed sum's 95% point can be this many standard deviations from its mean, where a Normal one's is 1.64.
_BAND_SDS = 2
_WAIT_LEVELS = np.array([0.5, 0.9])


class Wait(NamedTuple):
    """How many more observations take belief past the threshold, with a chance of one half and of 90%."""

    median: float
    ninety: float


@dataclass(frozen=True)
class Walk:
    laws: Pair | RoundedPair
    checkpoint: Callable[[], None]

    def band_dates(self, size: int) -> Floats:
        """Dates that are dense early, where the bands bend. Discrete laws' bands are jagged, and get more."""
        count = _JAGGED_DATES if isinstance(self.laws, Pair) and self.laws.f.discrete else _SMOOTH_DATES
        if size <= 2 * count:
            return np.arange(size + 1.0)
        return np.union1d(np.linspace(0, size, count).round(), np.geomspace(1, size, count).round())

    def band(self, mix: float, draws: Floats) -> Floats:
        """Quantiles of the log odds from even odds, by level and number of draws."""
        levels = np.array(LEVELS)
        if isinstance(self.laws, RoundedPair):
            outcomes = self.laws.outcomes
            return sum_quantiles(outcomes.log_ratio, outcomes.chances(mix), draws, levels)
        return LogOddsLaw(self.laws, mix, 0, self.checkpoint).quantile(draws, levels[:, None])

    def reach(self, draws: float) -> Floats:
        """Two log odds, from even odds, that as a rule hold both bands. They take next to no time."""
        laws = self.laws
        if isinstance(laws, RoundedPair):
            steps, chances = laws.outcomes.log_ratio, np.array([laws.outcomes.under_g, laws.outcomes.under_f])
            means = chances @ steps
            sds = np.sqrt((chances * (steps - means[:, None]) ** 2).sum(axis=1))
        else:
            means, sds = np.array([-laws.kl_gf, laws.kl_fg]), np.array([laws.sd_under_g, laws.turned.sd_under_g])
        return floats(draws * means + np.array([-1, 1]) * _BAND_SDS * sds * np.sqrt(draws))

    @property
    def wait_is_quick(self) -> bool:
        return isinstance(self.laws, Pair) and self.laws.kl_fg > QUICK_TO_LEARN

    def wait(self, log_odds: float, threshold: float) -> Wait:
        """Under the learner's own forecast: f is true with the probability that it now has."""
        if isinstance(self.laws, RoundedPair):
            waits = wait_quantiles(self.laws.outcomes, log_odds, threshold, _WAIT_LEVELS, self.checkpoint)
            return Wait(*waits.tolist())
        under_f, under_g = first_passages(self.laws, (1, 0), log_odds, -threshold, threshold, self.checkpoint)
        passage = under_f.blend(under_g, float(expit(log_odds)))
        return Wait(*map(passage.quantile, _WAIT_LEVELS)) if passage.accurate else Wait(np.nan, np.nan)
