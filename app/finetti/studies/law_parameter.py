"""Laws as text, such as `beta(3,1.2)`, and the range that each family accepts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from finetti.core.errors import BadInput
from finetti.core.parameters import Real
from finetti.core.settings import Parameter
from finetti.core.typed_numbers import write_real
from finetti.core.wording import either, quoted
from finetti.maths.law import Law
from finetti.models.families import FAMILIES

# Beyond this, rounding w to a float would show in the eighth digit of a result.
_MAX_SDS_FROM_ZERO = 1e7


@dataclass(frozen=True)
class Form:
    """A way to write the laws of a family as numbers."""

    family: str
    fields: tuple[Real, ...]
    # What choosing the family loads as f and g.
    pair: tuple[str, str]

    @property
    def title(self) -> str:
        return self.family.title()

    def numbers(self, law: Law) -> tuple[float, ...]:
        return law.parameters

    def parameters(self, numbers: Sequence[float]) -> tuple[float, ...]:
        return tuple(numbers)

    def slider(self, numbers: Sequence[float], index: int) -> tuple[float, float] | None:
        """A range for one number's slider, where its usual range does not suit this law."""
        if self.family != "normal" or index != 0 or (abs(numbers[0]) <= 5 and 0.1 <= numbers[1] <= 10):
            return None
        mean, sd = numbers
        return max(mean - 5 * sd, self.fields[0].low), min(mean + 5 * sd, self.fields[0].high)


class BetaByMean(Form):
    @property
    def title(self) -> str:
        return "Beta, by mean"

    def numbers(self, law: Law) -> tuple[float, ...]:
        return round(law.mean, 11), round(sum(law.parameters), 9)

    def parameters(self, numbers: Sequence[float]) -> tuple[float, ...]:
        mean, concentration = numbers
        return float(f"{mean * concentration:.10g}"), float(f"{(1 - mean) * concentration:.10g}")


def _positive(name: str, low: float, high: float, help: str, slider: tuple[float, float] = (0.2, 30)) -> Real:
    return Real(name, name, default=1, low=low, high=high, scale="log", slider=slider, help=help)


FAMILY_SETTINGS = {
    "beta": Form(
        "beta",
        (
            _positive("a", 0.01, 1e5, "The first shape. Raising it moves draws toward 1."),
            _positive("b", 0.01, 1e5, "The second shape. Raising it moves draws toward 0."),
        ),
        ("beta(1,1)", "beta(3,1.2)"),
    ),
    "normal": Form(
        "normal",
        (
            Real("mean", "mean", default=0, low=-1e9, high=1e9, slider=(-5, 5), help="The centre of the draws."),
            _positive("sd", 1e-6, 1e9, "The standard deviation of the draws.", (0.1, 10)),
        ),
        ("normal(0,1)", "normal(0.5,1)"),
    ),
    "gamma": Form(
        "gamma",
        (
            _positive("shape", 0.01, 1e5, "The shape. The mean is shape / rate."),
            _positive("rate", 1e-9, 1e9, "The rate. The mean is shape / rate."),
        ),
        ("gamma(2,1)", "gamma(3,2)"),
    ),
    "bernoulli": Form(
        "bernoulli",
        (Real("p", "p", default=0.5, low=1e-9, high=1 - 1e-9, slider=(0.01, 0.99), help="The chance of a 1."),),
        ("bernoulli(0.5)", "bernoulli(0.65)"),
    ),
    "poisson": Form("poisson", (_positive("rate", 1e-3, 1e5, "The mean count."),), ("poisson(3)", "poisson(4)")),
}
_BY_MEAN = BetaByMean(
    "beta",
    (
        Real("mean", "mean", default=0.5, low=1e-8, high=1 - 1e-8, slider=(0.01, 0.99), help="The mean, a / (a + b)."),
        _positive("a + b", 0.02, 2e5, "The concentration. Raising it packs draws closer to the mean.", (1, 1000)),
    ),
    FAMILY_SETTINGS["beta"].pair,
)
FORMS = {"beta": FAMILY_SETTINGS["beta"], "beta by mean": _BY_MEAN} | FAMILY_SETTINGS


def spell(family: str, numbers: tuple[float, ...]) -> str:
    return f"{family}({','.join(map(write_real, numbers))})"


def _pattern(family: str) -> str:
    return f"{family}({','.join(field.name for field in FAMILY_SETTINGS[family].fields)})"


class LawParameter(Parameter[Law]):
    @property
    def allowed(self) -> str:
        return either([_pattern(family) for family in FAMILY_SETTINGS])

    def parse(self, text: str) -> Law:
        match = re.fullmatch(r"([a-z]+)\s*\(([^()]*)\)", text.strip().lower())
        if not match or match[1] not in FAMILY_SETTINGS:
            raise self.refusal(self.allowed, text)
        family, parts = match[1], match[2].split(",")
        fields = FAMILY_SETTINGS[family].fields
        if len(parts) != len(fields):
            raise self.refusal(f"written {_pattern(family)}, with a point as the decimal mark", text)
        try:
            numbers = [field.parse(part) for field, part in zip(fields, parts, strict=True)]
        except BadInput as error:
            raise BadInput(f"In {self.name} = {quoted(text)}, {error}", self.name) from None
        if family == "normal" and abs(numbers[0]) > _MAX_SDS_FROM_ZERO * numbers[1]:
            raise self.refusal("a Normal law whose mean is within 10,000,000 standard deviations of 0", text)
        return FAMILIES[family](*numbers)

    def text(self, value: Law) -> str:
        return spell(value.family, value.parameters)
