"""The law that the Finite view asks about."""

from fractions import Fraction

from finetti.core.settings import Parameter
from finetti.core.typed_numbers import read_real, write_real
from finetti.maths.exchangeability.finite import nearest_counts
from finetti.studies.exchangeability.common import check_total

MAX_DRAWS = 10


class CountsParameter(Parameter[tuple[float, ...]]):
    def parse(self, text: str) -> tuple[float, ...]:
        items = text.strip().strip("()[]").split(",")
        if not 3 <= len(items) <= MAX_DRAWS + 1:
            allowed = (
                f"3 to {MAX_DRAWS + 1} probabilities with commas between, for 0 to n reds in 2 to {MAX_DRAWS} draws"
            )
            raise self.refusal(allowed, text)
        counts = tuple(self._probability(item) for item in items)
        check_total(counts, "probabilities", self.name)
        return counts

    def text(self, value: tuple[float, ...]) -> str:
        return ", ".join(map(_shortest, value))

    def _probability(self, item: str) -> float:
        value = read_real(item)
        if value is None or not 0 <= value <= 1:
            raise self.refusal("a list of probabilities, each from 0 to 1", item.strip())
        return value + 0.0


def _shortest(value: float) -> str:
    decimal, fraction = write_real(value), Fraction(value).limit_denominator(10**6)
    return str(fraction) if float(fraction) == value and len(decimal) > max(6, len(str(fraction))) else decimal


COUNTS = CountsParameter(
    "counts",
    "",
    default=(0.2, 0.6, 0.2),
    group="Chances of 0, 1, … n reds",
    help=(
        f"The law of the number of reds in n draws, for n from 2 to {MAX_DRAWS}. "
        "All orders of the same reds and blacks are equally likely."
    ),
)


def law_near(red: float, one_of_each: float) -> dict[str, object]:
    """The change that sets the law on two draws nearest to a point."""
    return {COUNTS.name: COUNTS.text(nearest_counts(red, one_of_each))}
