"""μ as text, such as `0.5*point(0.5)+0.5*beta(1,1)`, and the edits that keep its weights summing to 1."""

import re
from dataclasses import replace

from finetti.core.errors import BadInput
from finetti.core.parameters import Real
from finetti.core.settings import Parameter
from finetti.core.typed_numbers import write_real
from finetti.core.wording import number, quoted
from finetti.maths.exchangeability.mixing import Mixing, Part, Point
from finetti.models.families import Beta
from finetti.studies.exchangeability.common import check_total, scaled_to, with_share
from finetti.studies.law_parameter import FAMILY_SETTINGS, spell

MAX_PARTS = 12
WEIGHT = Real("weight", "weight", default=1, low=0, high=1, help="This part’s share of μ. The others make room.")
THETA = Real("θ", "θ", default=0.5, low=0, high=1, help="The chance of red that this part is certain of.")
_TERM = re.compile(r"(?:([^*()]+)\*)?\s*(?:flat|(point|beta)\s*\(([^()]*)\))")
# A plus sign that is not in an exponent.
_PLUS = re.compile(r"(?<![\d.]e)\+")
_FIELDS = {"point": (THETA,), "beta": FAMILY_SETTINGS["beta"].fields}


def kind_of(part: Part) -> str:
    return "point" if isinstance(part, Point) else "beta"


def fields_of(part: Part) -> tuple[Real, ...]:
    return _FIELDS[kind_of(part)]


def numbers_of(part: Part) -> tuple[float, ...]:
    return (part.mean,) if isinstance(part, Point) else part.parameters


def name_of(part: Part) -> str:
    if isinstance(part, Point):
        return f"point at {number(part.mean, 6)}"
    a, b = (number(shape, 4).replace(",", "") for shape in part.parameters)
    return "flat" if part == Beta(1, 1) else f"Beta({a}, {b})"


def _part(kind: str, numbers: list[float]) -> Part:
    return Point(*numbers) if kind == "point" else Beta(*numbers)


class MixingParameter(Parameter[Mixing]):
    def parse(self, text: str) -> Mixing:
        terms = _PLUS.split(text.lower())
        if len(terms) > MAX_PARTS:
            raise BadInput(f"{self.name} can have at most {MAX_PARTS} parts, not {len(terms):,}.", self.name)
        weights, parts = zip(*(self._term(term.strip()) for term in terms), strict=True)
        check_total(weights, "weights", self.name)
        return Mixing(weights, parts)

    def text(self, value: Mixing) -> str:
        terms = zip(value.weights, value.parts, strict=True)
        return "+".join(f"{write_real(weight)}*{spell(kind_of(part), numbers_of(part))}" for weight, part in terms)

    def _term(self, term: str) -> tuple[float, Part]:
        match = _TERM.fullmatch(term)
        kind, items = (match[2], match[3].split(",")) if match and match[2] else ("beta", ["1", "1"])
        if not match or len(items) != len(_FIELDS[kind]):
            raise self.refusal("a sum of parts, each written weight*point(θ), weight*beta(a,b) or weight*flat", term)
        try:
            numbers = [field.parse(item) for field, item in zip(_FIELDS[kind], items, strict=True)]
            return WEIGHT.parse(match[1] or "1"), _part(kind, numbers)
        except BadInput as error:
            raise BadInput(f"In {self.name}, at {quoted(term)}, {error}", self.name) from None


def with_number(mixing: Mixing, index: int, field: int, value: float) -> Mixing:
    parts, numbers = list(mixing.parts), list(numbers_of(mixing.parts[index]))
    numbers[field] = value
    parts[index] = _part(kind_of(parts[index]), numbers)
    return replace(mixing, parts=tuple(parts))


def with_weight(mixing: Mixing, index: int, weight: float) -> Mixing:
    if len(mixing.parts) == 1:
        return mixing
    return replace(mixing, weights=with_share(mixing.weights, index, weight))


def with_part(mixing: Mixing, kind: str) -> Mixing:
    """One more part, with an even share of the weight, as far from the others as it can be."""
    places = [tenth / 10 for tenth in (5, 2, 8, 3, 7, 4, 6)]
    mean = max(places, key=lambda place: round(min(abs(place - part.mean) for part in mixing.parts), 2))
    part = _part(kind, [mean] if kind == "point" else [round(20 * mean), round(20 * (1 - mean))])
    count = len(mixing.parts)
    return with_weight(Mixing((*mixing.weights, 0), (*mixing.parts, part)), count, round(1 / (count + 1), 2))


def without_part(mixing: Mixing, index: int) -> Mixing:
    weights = scaled_to(1, mixing.weights[:index] + mixing.weights[index + 1 :])
    return Mixing(weights, mixing.parts[:index] + mixing.parts[index + 1 :])
