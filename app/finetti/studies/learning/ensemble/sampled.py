"""The ensemble of the sample paths alone, which is quick enough to follow a dragged slider."""

import math
from functools import partial

import numpy as np
from scipy.special import expit, logit

from finetti.core.settings import Settings
from finetti.maths.arrays import Floats, holding
from finetti.maths.walks.sample import MAX_SAMPLE_PATHS, sample_paths
from finetti.studies.common import HORIZON, NATURE, PATHS, PRIOR, SEED, chance_of_f, pair_of
from finetti.studies.learning.ensemble.result import Crowd, Ensemble, mean_log_odds

# How far the log odds are shown each side of the median, in ranges of the middle 80% of the paths: 3.4 standard
# deviations of a Normal law.
_REACH = 1.3


def sampled(settings: Settings) -> Ensemble:
    """It has the axes of the finished ensemble."""
    pair, prior, horizon, chance = pair_of(settings), settings[PRIOR], settings[HORIZON], chance_of_f(settings)
    once = NATURE in settings and settings[NATURE] == "once"
    draw = partial(sample_paths, pair, prior, seed=settings[SEED], horizon=horizon)
    sample = draw(chance, once=once, paths=settings[PATHS])
    from_f = sample.from_f[:, 0]
    kinds = [(prior, 1.0, from_f), (1 - prior, 0.0, ~from_f)] if once else [(1.0, chance, np.ones_like(from_f))]
    mean = mean_log_odds(pair, float(logit(prior)), chance, horizon)
    crowds, in_view = [], [sample.log_odds, mean]
    for share, mix, members in kinds:
        walks = np.sort(sample.log_odds[members], axis=0)
        median = walks[(len(walks) - 1) // 2] if len(walks) else None
        crowds.append(Crowd(share=share, chance_of_f=mix, sampled=members, median=median))
        if len(walks) < MAX_SAMPLE_PATHS:
            walks = np.sort(draw(mix, once=False, paths=MAX_SAMPLE_PATHS).log_odds, axis=0)
        in_view.append(_reach(walks))
    beliefs = expit(sample.log_odds)
    spread = beliefs.std(axis=0, ddof=1) if len(beliefs) > 1 else np.full(horizon + 1, np.nan)
    return Ensemble(
        pair=pair,
        prior=prior,
        horizon=horizon,
        paths_wanted=settings[PATHS],
        progress=0.0,
        sample=sample,
        crowds=tuple(crowds),
        log_odds_range=holding(*in_view, margin=0.03),
        mean_log_odds=mean,
        average_belief=beliefs.mean(axis=0),
        sample_error=spread / math.sqrt(len(beliefs)),
    )


def _reach(rising: Floats) -> Floats:
    """Two curves that hold nearly all paths, judged from a few that are sorted at each date."""
    tenth = len(rising) // 10
    return np.asarray(rising[len(rising) // 2] + np.outer([-_REACH, _REACH], rising[-1 - tenth] - rising[tenth]))
