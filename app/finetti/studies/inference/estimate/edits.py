"""What dragging the prior or the null, or entering a flip, changes."""

import numpy as np

from finetti.core.settings import Settings
from finetti.models.prior import Prior, Range, point
from finetti.models.stated import law_between
from finetti.studies.data.dataset import DATA, TYPED, Dataset, Origin
from finetti.studies.data.examples import COIN_LABELS
from finetti.studies.data.new_data import LAWS
from finetti.studies.inference.estimate.beliefs import STATED_CHANCE
from finetti.studies.inference.sample import MAX_STOPS
from finetti.studies.inference.settings import FIRST, MODEL, NULL, SOURCE, THETA_PRIOR, given_data, model_of

# A dragged value keeps this share of the axis from an end of θ's range, and from the other end of its law.
_LEAST_GAP = 0.002


def with_null(settings: Settings, theta: float, span: Range) -> dict[str, object]:
    return {NULL.name: _inside(settings, theta, span)}


def with_point(settings: Settings, index: int, theta: float) -> dict[str, object]:
    prior = settings[THETA_PRIOR]
    parts = (*prior.parts[:index], point(theta), *prior.parts[index + 1 :])
    return {THETA_PRIOR.name: THETA_PRIOR.text(Prior(prior.weights, parts))}


def with_bulk(settings: Settings, index: int, ends: Range, span: Range) -> dict[str, object] | None:
    """That part of the prior becomes the law that a statement of those ends gives."""
    low, high = sorted(_inside(settings, end, span) for end in ends)
    if high - low < _LEAST_GAP * (span[1] - span[0]):
        return None
    prior = settings[THETA_PRIOR]
    parts = (*prior.parts[:index], law_between(model_of(settings), low, high, STATED_CHANCE), *prior.parts[index + 1 :])
    return {THETA_PRIOR.name: THETA_PRIOR.text(Prior(prior.weights, parts))}


def _inside(settings: Settings, theta: float, span: Range) -> float:
    (least, most), gap = model_of(settings).coordinate.support, _LEAST_GAP * (span[1] - span[0])
    return float(f"{least + gap if theta <= least else most - gap if theta >= most else theta:.15g}")


def flips_so_far(settings: Settings) -> str | None:
    """What a key would add to. With no data, or the example coin, it starts afresh. None where no key applies."""
    data = given_data(settings)
    if settings[SOURCE] == "nature" or settings[MODEL] != "bernoulli":
        return None
    if not data.size or (data.example and data.labels == COIN_LABELS):
        return ""
    is_plain = not (data.order or data.groups or data.companions)
    if data.source == TYPED and data.labels == COIN_LABELS and is_plain:
        return "".join(np.array(COIN_LABELS)[data.values.astype(int)].tolist())
    return None


def with_flips(flips: str) -> tuple[int, dict[str, object]]:
    """A step at or past the last, and the changes that make these the data."""
    data = Dataset(
        source=TYPED,
        column="A",
        values=(np.array(list(flips)) == COIN_LABELS[1]).astype(float),
        rows=np.arange(1, len(flips) + 1),
        labels=COIN_LABELS,
        origin=Origin(text=flips),
    )
    changes = {SOURCE.name: "data", DATA.name: data, FIRST.name: None, LAWS.name: "unconfirmed"}
    return min(len(flips), MAX_STOPS), changes
