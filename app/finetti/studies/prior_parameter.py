"""A prior as text, such as `0.5*point(0.5)+0.5*beta(1,1)`, and the edits that keep its weights summing to 1."""

import re
from dataclasses import replace

from finetti.core.errors import BadInput
from finetti.core.parameters import Real
from finetti.core.settings import Parameter
from finetti.core.typed_numbers import write_real
from finetti.core.wording import number, quoted
from finetti.models.data import Trials
from finetti.models.learner import Learner
from finetti.models.prior import Part, Prior, beta, point
from finetti.studies.exchangeability.common import check_total, scaled_to, with_share
from finetti.studies.law_parameter import FAMILY_SETTINGS, spell

__all__ = ["Part", "Prior", "PriorParameter"]

MAX_PARTS = 12
WEIGHT = Real("weight", "weight", default=1, low=0, high=1, help="This part’s share of μ. The others make room.")
THETA = Real("θ", "θ", default=0.5, low=0, high=1, help="The chance of red that this part is certain of.")
_TERM = re.compile(r"(?:([^*()]+)\*)?\s*(?:flat|(point|beta)\s*\(([^()]*)\))")
# A plus sign that is not in an exponent.
_PLUS = re.compile(r"(?<![\d.]e)\+")
_FIELDS = {"point": (THETA,), "beta": FAMILY_SETTINGS["beta"].fields}


def fields_of(part: Part) -> tuple[Real, ...]:
    return _FIELDS[part.kind]


def name_of(part: Part) -> str:
    if part.is_point:
        return f"point at {number(part.numbers[0], 6)}"
    a, b = (number(shape, 4).replace(",", "") for shape in part.numbers)
    return "flat" if part == beta(1, 1) else f"Beta({a}, {b})"


class PriorParameter(Parameter[Prior]):
    def parse(self, text: str) -> Prior:
        terms = _PLUS.split(text.lower())
        if len(terms) > MAX_PARTS:
            raise BadInput(f"{self.name} can have at most {MAX_PARTS} parts, not {len(terms):,}.", self.name)
        weights, parts = zip(*(self._term(term.strip()) for term in terms), strict=True)
        check_total(weights, "weights", self.name)
        return Prior(weights, parts)

    def text(self, value: Prior) -> str:
        terms = zip(value.weights, value.parts, strict=True)
        return "+".join(f"{write_real(weight)}*{spell(part.kind, part.numbers)}" for weight, part in terms)

    def _term(self, term: str) -> tuple[float, Part]:
        match = _TERM.fullmatch(term)
        kind, items = (match[2], match[3].split(",")) if match and match[2] else ("beta", ["1", "1"])
        if not match or len(items) != len(_FIELDS[kind]):
            raise self.refusal("a sum of parts, each written weight*point(θ), weight*beta(a,b) or weight*flat", term)
        try:
            numbers = [field.parse(item) for field, item in zip(_FIELDS[kind], items, strict=True)]
            return WEIGHT.parse(match[1] or "1"), Part(kind, tuple(numbers))
        except BadInput as error:
            raise BadInput(f"In {self.name}, at {quoted(term)}, {error}", self.name) from None


def with_number(prior: Prior, index: int, field: int, value: float) -> Prior:
    parts, numbers = list(prior.parts), list(prior.parts[index].numbers)
    numbers[field] = value
    parts[index] = replace(parts[index], numbers=tuple(numbers))
    return replace(prior, parts=tuple(parts))


def with_weight(prior: Prior, index: int, weight: float) -> Prior:
    if len(prior.parts) == 1:
        return prior
    return replace(prior, weights=with_share(prior.weights, index, weight))


def with_part(prior: Prior, kind: str) -> Prior:
    """One more part, with an even share of the weight, as far from the others as it can be."""
    places = [tenth / 10 for tenth in (5, 2, 8, 3, 7, 4, 6)]
    taken = Learner(prior, Trials()).part_means
    mean = max(places, key=lambda place: round(abs(place - taken).min(), 2))
    part = point(mean) if kind == "point" else beta(round(20 * mean), round(20 * (1 - mean)))
    count = len(prior.parts)
    return with_weight(Prior((*prior.weights, 0), (*prior.parts, part)), count, round(1 / (count + 1), 2))


def without_part(prior: Prior, index: int) -> Prior:
    weights = scaled_to(1, prior.weights[:index] + prior.weights[index + 1 :])
    return Prior(weights, prior.parts[:index] + prior.parts[index + 1 :])
