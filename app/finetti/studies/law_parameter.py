"""Laws as text, such as `beta(3,1.2)`, and the range that each family accepts."""

import re
from dataclasses import dataclass

from finetti.maths.laws import FAMILIES, Law
from finetti.studies.parameters import BadInput, Parameter, Real
from finetti.studies.typed_numbers import write_real
from finetti.studies.wording import either, quoted

# Beyond this, rounding w to a float would show in the eighth digit of a result.
_MOST_SDS_FROM_ZERO = 1e7


@dataclass(frozen=True)
class Family:
    fields: tuple[Real, ...]
    # What choosing the family loads as f and g.
    pair: tuple[str, str]


def _positive(name: str, low: float, high: float, help: str, slider: tuple[float, float] = (0.1, 100)) -> Real:
    return Real(name, name, default=1, low=low, high=high, scale="log", slider=slider, help=help)


FAMILY_SETTINGS = {
    "beta": Family(
        (
            _positive("a", 0.01, 1e5, "The first shape. Raising it moves draws toward 1."),
            _positive("b", 0.01, 1e5, "The second shape. Raising it moves draws toward 0."),
        ),
        ("beta(1,1)", "beta(3,1.2)"),
    ),
    "normal": Family(
        (
            Real("mean", "mean", default=0, low=-1e9, high=1e9, slider=(-5, 5), help="The centre of the draws."),
            _positive("sd", 1e-6, 1e9, "The standard deviation of the draws.", (0.1, 10)),
        ),
        ("normal(0,1)", "normal(0.5,1)"),
    ),
    "gamma": Family(
        (
            _positive("shape", 0.01, 1e5, "The shape. The mean is shape / rate."),
            _positive("rate", 1e-9, 1e9, "The rate. The mean is shape / rate."),
        ),
        ("gamma(2,1)", "gamma(3,2)"),
    ),
    "bernoulli": Family(
        (Real("p", "p", default=0.5, low=1e-9, high=1 - 1e-9, slider=(0.01, 0.99), help="The chance of a 1."),),
        ("bernoulli(0.5)", "bernoulli(0.65)"),
    ),
    "poisson": Family((_positive("rate", 1e-3, 1e5, "The mean count."),), ("poisson(3)", "poisson(4)")),
}


def spell(family: str, numbers: tuple[float, ...]) -> str:
    return f"{family}({','.join(map(write_real, numbers))})"


def _pattern(family: str) -> str:
    return f"{family}({','.join(field.name for field in FAMILY_SETTINGS[family].fields)})"


class LawParameter(Parameter[Law]):
    def parse(self, text: str) -> Law:
        match = re.fullmatch(r"([a-z]+)\s*\(([^()]*)\)", text.strip().lower())
        if not match or match[1] not in FAMILY_SETTINGS:
            raise self.refusal(either([_pattern(family) for family in FAMILY_SETTINGS]), text)
        family, parts = match[1], match[2].split(",")
        fields = FAMILY_SETTINGS[family].fields
        if len(parts) != len(fields):
            raise self.refusal(f"written {_pattern(family)}, with a point as the decimal mark", text)
        try:
            numbers = [field.parse(part) for field, part in zip(fields, parts, strict=True)]
        except BadInput as error:
            raise BadInput(f"In {self.name} = {quoted(text)}, {error}", self.name) from None
        if family == "normal" and abs(numbers[0]) > _MOST_SDS_FROM_ZERO * numbers[1]:
            raise self.refusal("a Normal law whose mean is within 10,000,000 standard deviations of 0", text)
        return FAMILIES[family](*numbers)

    def text(self, value: Law) -> str:
        return spell(value.family, value.parameters)
