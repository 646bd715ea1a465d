"""The edits that build a prior part by part, and keep its weights summing to 1."""

import math
from dataclasses import replace

import numpy as np

from finetti.core.parameters import Real
from finetti.models.data import Events, Sums, Trials
from finetti.models.learner import Learner
from finetti.models.prior import Part, Prior, Range
from finetti.studies.exchangeability.common import scaled_to, with_share
from finetti.studies.prior_parameter import CUT, FIELDS

# Where a new part may go, as shares of the span, in order of preference.
_PLACES = (0.5, 0.2, 0.8, 0.3, 0.7, 0.4, 0.6)
# A new law is worth about this many trials, or has this share of the span as its standard deviation.
_NEW_TRIALS, _NEW_SPREAD = 20, 0.1


def fields_of(part: Part) -> tuple[Real, ...]:
    """The law's own, and then one for each end that is cut."""
    return (*FIELDS[part.kind], *(field for field, end in zip(CUT, part.cut, strict=True) if math.isfinite(end)))


def numbers_of(part: Part) -> tuple[float, ...]:
    return (*part.numbers, *filter(math.isfinite, part.cut))


def slider_of(field: Real, span: Range) -> Range | None:
    """For a number in θ's own units, a range that suits the span."""
    width = span[1] - span[0]
    if field.name in ("sd", "scale"):
        return width / 100, width
    if field.name == "rate":
        return 0.2 / span[1], 100 / span[1]
    if field.name == "mu":
        return (math.log(span[1]) - 6, math.log(span[1])) if span[1] > 0 else None
    return span if field.scale == "linear" else None


def usual_kind(model: type[Sums]) -> str:
    return "beta" if issubclass(model, Trials) else "gamma" if issubclass(model, Events) else "normal"


def with_number(prior: Prior, index: int, field: int, value: float) -> Prior:
    """`field` counts through `fields_of` the part."""
    parts, numbers = list(prior.parts), list(numbers_of(prior.parts[index]))
    numbers[field], own = value, len(parts[index].numbers)
    ends = iter(numbers[own:])
    low, high = (next(ends) if math.isfinite(end) else end for end in parts[index].cut)
    parts[index] = replace(parts[index], numbers=tuple(numbers[:own]), cut=(low, high))
    return Prior(prior.weights, tuple(parts))


def with_weight(prior: Prior, index: int, weight: float) -> Prior:
    if len(prior.parts) == 1:
        return prior
    return Prior(with_share(prior.weights, index, weight), prior.parts)


def with_part(prior: Prior, kind: str, model: type[Sums] = Trials, span: Range = (0, 1)) -> Prior:
    """One more point, or law of the `usual_kind`, with an even share of the weight, as far from the others as can be.

    An improper prior cannot share its weight, and is replaced.
    """
    low, width = span[0], span[1] - span[0]
    if not prior.is_proper:
        return Prior.only(_new_part(kind, low + width / 2, width))
    taken = (Learner(prior, model()).part_means - low) / width
    place = max(_PLACES, key=lambda place: round(np.abs(place - taken).min(), 2))
    longer, count = Prior((*prior.weights, 0), (*prior.parts, _new_part(kind, low + place * width, width))), len(taken)
    return with_weight(longer, count, round(1 / (count + 1), 2))


def without_part(prior: Prior, index: int) -> Prior:
    weights = scaled_to(1, prior.weights[:index] + prior.weights[index + 1 :])
    return Prior(weights, prior.parts[:index] + prior.parts[index + 1 :])


def _new_part(kind: str, mean: float, width: float) -> Part:
    mean, sd = round(mean, 2 - math.floor(math.log10(width))), _NEW_SPREAD * width
    numbers = {
        "point": (mean,),
        "beta": (_NEW_TRIALS * mean / width, _NEW_TRIALS * (1 - mean) / width),
        "gamma": ((mean / sd) ** 2, mean / sd**2),
        "normal": (mean, sd),
    }[kind]
    return Part(kind, tuple(each if each == mean else float(f"{each:.4g}") for each in numbers))
