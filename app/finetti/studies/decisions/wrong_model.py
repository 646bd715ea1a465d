"""Wrong model: nature blends f and g, and the learner's two hypotheses are both false."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from finetti.core.settings import Settings
from finetti.core.wording import belief, counted, date_label, probability
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.models.blends import BlendHistory, log_odds_drift, tipping_mix
from finetti.studies.common import HORIZON, MIX, PATHS, PRIOR, SEED, F, G, check_pair
from finetti.studies.learning.ensemble import FOLLOW, Ensemble, simulate
from finetti.studies.stories import STORY_PARAMETERS, retold, told
from finetti.studies.study import Result, Study, Table, Values

BLEND = replace(MIX, group="Nature’s blend")
_ROUNDING = 1e-12


@dataclass(frozen=True, kw_only=True, eq=False)
class WrongModel(Result):
    ensemble: Ensemble
    # Of a learner with a flat prior over blends, who sees the draws of the followed path.
    posterior: BlendHistory

    @property
    def mix(self) -> float:
        return self.settings[BLEND]

    @property
    def followed(self) -> Floats:
        """The followed path's log odds at each step."""
        return np.asarray(self.ensemble.sample.log_odds[self.settings[FOLLOW] - 1])

    @property
    def followed_beliefs(self) -> Floats:
        return np.asarray(expit(self.followed))

    @property
    def tipping_mix(self) -> float:
        return tipping_mix(self.ensemble.pair)

    @property
    def tipping_text(self) -> str:
        """Never rounded to 0 or 1."""
        pair = self.ensemble.pair
        return belief(math.log(pair.kl_gf / pair.kl_fg), 4)

    @property
    def drift(self) -> float:
        return log_odds_drift(self.ensemble.pair, self.mix)

    @property
    def winner(self) -> str | None:
        """The hypothesis that belief settles on. At the tipping point, to within rounding, there is none."""
        if not abs(self.drift) > _ROUNDING * self.mix * self.ensemble.pair.kl_fg:
            return None
        return "f" if self.drift > 0 else "g"

    @property
    def steps(self) -> int:
        return self.ensemble.horizon

    def step_label(self, step: int) -> str:
        return date_label(step)

    def values(self) -> Values:
        return {
            "tipping_mix": self.tipping_mix,
            "log_odds_drift": self.drift,
            "grows_certain_of": self.winner,
            **self.ensemble.final_values(),
            "final_blend_mean": self.posterior.mean[-1],
            "final_blend_q05": self.posterior.low[-1],
            "final_blend_q95": self.posterior.high[-1],
        }

    def table(self) -> Table:
        ensemble = self.ensemble
        return {
            **ensemble.mean_columns(),
            "exact_mean_log_odds": ensemble.mean_log_odds,
            "followed_log_odds": self.followed,
            "blend_mean": self.posterior.mean,
            "blend_q05": self.posterior.low,
            "blend_q95": self.posterior.high,
        }

    @retold
    def sentence(self, step: int) -> str:
        if math.isnan(self.tipping_mix):
            return "f and g are the same law, so every blend is too, and neither learner can learn anything."
        if step == 0:
            return f"{self._fate()} A learner who allows every blend starts with a flat prior over them."
        low, high = self.posterior.low[step], self.posterior.high[step]
        decimals = max(2, 1 - math.floor(math.log10(2 * (high - low))))
        return (
            f"{self._fate()} After {counted(step, 'draw')}, "
            f"the flat-prior learner is 90% sure of a blend from {low:.{decimals}f} to {high:.{decimals}f}."
        )

    def _fate(self) -> str:
        blend, tipping = f"The blend {probability(self.mix, 4)}", self.tipping_text
        if self.mix in (0, 1):
            return f"Every draw comes from {self.winner}, so the model is right and learners find that out."
        if self.winner is None:
            return f"{blend} is the tipping point, so belief swings between f and g for ever."
        if probability(self.mix, 4) == tipping:
            return f"{blend} is all but the tipping point, so belief swings between f and g for a very long time."
        side = "above" if self.winner == "f" else "below"
        fate = f"in the end learners grow certain of {self.winner}, wrongly"
        return f"{blend} is {side} the tipping point {tipping}, so {fate}."


def run(settings: Settings, workers: Workers) -> Iterator[WrongModel]:
    posterior = None
    for ensemble in simulate(settings, workers):
        if posterior is None:
            draws = ensemble.sample.draws[settings[FOLLOW] - 1]
            posterior = BlendHistory(ensemble.pair.log_ratio(draws), workers.checkpoint)
        yield WrongModel(settings=settings, progress=ensemble.progress, ensemble=ensemble, posterior=posterior)


STUDY = Study(
    parameters=(F, G, PRIOR, BLEND, PATHS, replace(HORIZON, default=400), SEED, FOLLOW, *STORY_PARAMETERS),
    run=run,
    check=check_pair,
    examples={
        title: told("wages", prior=0.5, mix=mix, paths=1000, horizon=horizon)
        for title, mix, horizon in (
            ("Half and half: sure it is poor", 0.5, 400),
            ("Mostly good, yet sure it is poor", 0.4, 500),
            ("Near the tipping point", 0.3116, 1000),
            ("Below it: sure it is good", 0.2, 400),
        )
    },
)
