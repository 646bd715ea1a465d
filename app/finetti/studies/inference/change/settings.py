"""Change's own settings, which say what nature does to θ."""

from dataclasses import replace

import numpy as np

from finetti.core.parameters import Choice, Real
from finetti.core.settings import Settings
from finetti.maths.arrays import Floats
from finetti.maths.seeds import generator
from finetti.studies.inference import settings as shared
from finetti.studies.inference.sample import Sample, natures_draws
from finetti.studies.inference.settings import MODEL, SEED, SIGMA, TRUTH, Truth, is_simulated, sample_of

_USUAL_TRUTHS_AFTER = {"bernoulli": 0.2, "poisson": 6.0, "exponential": 1.5, "normal": 3.0}
_WILD_DEGREES = 1.5


def _is_shown(settings: Settings) -> bool:
    return settings.shows(TRUTH)


def has_second_truth(settings: Settings) -> bool:
    return _is_shown(settings) and settings[PATTERN] in ("step", "spell", "trend")


def has_true_step(settings: Settings) -> bool:
    return _is_shown(settings) and settings[PATTERN] in ("step", "spell")


OBSERVATIONS = replace(shared.OBSERVATIONS, slider=(10, 2000))
PATTERN = Choice(
    "pattern",
    "",
    default="step",
    options={
        "step": "θ changes once",
        "spell": "θ changes, and changes back",
        "trend": "θ drifts steadily",
        "steady": "θ never changes",
        "wild": "No change, but wild draws",
    },
    group=TRUTH.group,
    shown_when=_is_shown,
    help="What nature does to θ. Wild draws have heavy tails, or are overdispersed. A yes or no cannot be wild.",
)
TRUTH_AFTER = Truth(
    "truth_after",
    "Then θ",
    default=lambda settings: _USUAL_TRUTHS_AFTER[settings[MODEL]],
    low=TRUTH.low,
    high=TRUTH.high,
    group=TRUTH.group,
    shown_when=has_second_truth,
    help="The θ that nature changes or drifts to.",
)
CHANGE_AT = Real(
    "change_at",
    "When",
    default=0.4,
    low=0,
    high=1,
    group=TRUTH.group,
    shown_when=has_true_step,
    help="The share of the draws that come before nature’s change. A change back comes halfway through the rest.",
)


def true_thetas(settings: Settings) -> Floats:
    count, pattern = settings[OBSERVATIONS], settings[PATTERN]
    if pattern == "trend":
        return np.linspace(settings[TRUTH], settings[TRUTH_AFTER], count)
    thetas, first = np.full(count, settings[TRUTH]), round(settings[CHANGE_AT] * count)
    if pattern in ("step", "spell"):
        thetas[first : count if pattern == "step" else (first + count) // 2] = settings[TRUTH_AFTER]
    return thetas


def series_of(settings: Settings) -> Sample:
    if not is_simulated(settings):
        return sample_of(settings)
    model, thetas, random = settings[MODEL], true_thetas(settings), generator(settings[SEED], 1)
    if settings[PATTERN] == "wild" and model == "normal":
        thetas += settings[SIGMA] * random.standard_t(_WILD_DEGREES, len(thetas))
    elif settings[PATTERN] == "wild" and model != "bernoulli":
        factors = random.standard_exponential(len(thetas))
        thetas *= factors if model == "poisson" else 1 / factors
    return Sample(natures_draws(model, thetas, settings[SIGMA], settings[SEED]), model)
