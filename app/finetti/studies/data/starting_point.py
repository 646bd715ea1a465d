"""The settings that newly imported data start from, where the current ones cannot weigh them."""

import math
from dataclasses import dataclass, field

import numpy as np

from finetti.core.wording import either, number
from finetti.maths.law import Law
from finetti.studies.common import F, G
from finetti.studies.data.dataset import Dataset
from finetti.studies.data.weighing import ROUNDING, is_possible, touches_an_end
from finetti.studies.law_parameter import FAMILY_SETTINGS, spell

# Counts whose variance is within this factor of their mean could be Poisson.
_DISPERSION = 2.5
_USUAL_ROUNDING = 0.001


@dataclass(frozen=True)
class Start:
    settings: dict[str, object] = field(default_factory=dict)
    explanation: str = ""


def starting_point(dataset: Dataset, current: Law) -> Start:
    laws = _laws(dataset, current)
    sentences = []
    if laws:
        new = either([f"{name} = {law.replace(',', ', ')}" for name, law in laws.items()], "and")
        sentences.append(f"The current f and g cannot describe them, so {new} stand in until you set your own.")
    rounding = None if 0 < dataset.step <= ROUNDING.high else _USUAL_ROUNDING
    if touches_an_end(dataset, F.parse(laws[F.name]) if laws else current):
        step = number(rounding or dataset.step)
        sentences.append(f"Values at an end of the support count as rounded to {step}, which the panel can change.")
    else:
        rounding = None
    return Start({**laws, ROUNDING.name: rounding}, " ".join(sentences))


def _laws(dataset: Dataset, current: Law) -> dict[str, str]:
    """New settings for f and g, or none where `current` will do.

    Where a family has no natural scale they lie either side of the data's mean, so that neither starts as favourite.
    """
    least, most = dataset.extent
    in_unit = least >= 0 and most <= 1
    binary = in_unit and dataset.whole
    suits = current.family == "bernoulli" or (current.family == "poisson" and not dataset.labels) or not binary
    if suits and is_possible(dataset, current):
        return {}
    if in_unit:
        return dict(zip((F.name, G.name), FAMILY_SETTINGS["bernoulli" if binary else "beta"].pair, strict=True))
    mean, sd = float(dataset.values.mean()), float(dataset.values.std())
    counts = least >= 0 and dataset.whole and mean / _DISPERSION <= sd**2 <= mean * _DISPERSION
    family = "poisson" if counts and mean < FAMILY_SETTINGS["poisson"].fields[0].high / 2 else "normal"
    sd = max(sd or abs(mean) / 10, abs(mean) / 1e6, 1e-6)
    gap = min(sd / 4, mean / 2) if family == "poisson" else sd / 4
    digits = 1 - math.floor(math.log10(gap))
    fields = FAMILY_SETTINGS[family].fields

    def law(centre: float) -> str:
        numbers = zip((centre, sd), fields, strict=False)
        return spell(family, tuple(float(np.clip(round(each, digits), kind.low, kind.high)) for each, kind in numbers))

    return {F.name: law(mean - gap), G.name: law(mean + gap)}
