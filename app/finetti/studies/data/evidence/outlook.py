"""Where belief would run if f or g were true, and how long it has yet to go. Rounded draws are followed as rounded."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from finetti.engine.cache import cached
from finetti.maths.arrays import Floats
from finetti.maths.data.outcome_walk import sum_quantiles, wait_quantiles
from finetti.maths.data.rounded_pair import RoundedPair
from finetti.maths.log_odds.law import LEVELS, LogOddsLaw
from finetti.maths.log_odds.passage import first_passages
from finetti.maths.pair import Pair

_SMOOTH_DATES, _JAGGED_DATES = 20, 100
_WAIT_LEVELS = np.array([0.5, 0.9])


class Wait(NamedTuple):
    """How many more observations take belief past the threshold, with a chance of one half and of 90%."""

    median: float
    ninety: float


@dataclass(frozen=True)
class Walk:
    laws: Pair | RoundedPair
    checkpoint: Callable[[], None] = field(compare=False)

    def band_dates(self, size: int) -> Floats:
        """Dates that are dense early, where the bands bend. Discrete laws' bands are jagged, and get more."""
        count = _JAGGED_DATES if isinstance(self.laws, Pair) and self.laws.f.discrete else _SMOOTH_DATES
        if size <= 2 * count:
            return np.arange(size + 1.0)
        return np.union1d(np.linspace(0, size, count).round(), np.geomspace(1, size, count).round())

    def band(self, mix: float, draws: Floats) -> Floats:
        """Quantiles of the log odds from even odds, by level and number of draws."""
        return _band(self, mix, tuple(draws.tolist()))

    def wait(self, log_odds: float, threshold: float) -> Wait:
        """Under the learner's own forecast: f is true with the probability that it now has."""
        if isinstance(self.laws, RoundedPair):
            waits = wait_quantiles(self.laws.outcomes(), log_odds, threshold, _WAIT_LEVELS, self.checkpoint)
            return Wait(*waits.tolist())
        under_f, under_g = first_passages(self.laws, (1, 0), log_odds, -threshold, threshold, self.checkpoint)
        passage = under_f.blend(under_g, float(expit(log_odds)))
        return Wait(*map(passage.quantile, _WAIT_LEVELS)) if passage.accurate else Wait(np.nan, np.nan)


@cached(2)
def _band(walk: Walk, mix: float, draws: tuple[float, ...]) -> Floats:
    levels = np.array(LEVELS)
    if isinstance(walk.laws, RoundedPair):
        outcomes = walk.laws.outcomes()
        return sum_quantiles(outcomes.log_ratio, outcomes.chances(mix), np.array(draws), levels)
    return LogOddsLaw(walk.laws, mix, 0, walk.checkpoint).quantile(draws, levels[:, None])
