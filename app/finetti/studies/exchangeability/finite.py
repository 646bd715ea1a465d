"""An exchangeable law on a few draws need not be a mixture of IID draws, and may extend only so far."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from finetti.maths.arrays import Floats
from finetti.maths.exchangeability.extension import LONGEST_SOUGHT, Extension, Mixture, coin_laws, longest_extension
from finetti.maths.exchangeability.finite import TwoDraws, any_two, least_correlation
from finetti.studies.exchangeability.common import check_total
from finetti.studies.parameters import Parameter
from finetti.studies.settings import Settings
from finetti.studies.study import Result, Study, Table, Values, Workers
from finetti.studies.typed_numbers import read_real, write_real
from finetti.studies.wording import number

MOST_DRAWS = 10
# The N of the polygon at each step. By the last, the eye can no longer tell it from its limit.
LENGTHS = (*range(2, 31), 35, 40, 50, 60, 80, 100)


class Counts(Parameter[tuple[float, ...]]):
    def parse(self, text: str) -> tuple[float, ...]:
        items = text.strip().strip("()[]").split(",")
        if not 3 <= len(items) <= MOST_DRAWS + 1:
            allowed = (
                f"3 to {MOST_DRAWS + 1} probabilities with commas between, for 0 to n reds in 2 to {MOST_DRAWS} draws"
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


COUNTS = Counts(
    "counts",
    "",
    default=(0.2, 0.6, 0.2),
    group="Chances of 0, 1, … n reds",
    help=f"The law of the number of reds in n draws, for n from 2 to {MOST_DRAWS}. Their order does not matter.",
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Finite(Result):
    counts: Floats
    two: TwoDraws
    extension: Extension

    @property
    def draws(self) -> int:
        return len(self.counts) - 1

    @property
    def iid(self) -> Floats:
        """The counts of IID draws with the same chance of red."""
        return coin_laws(self.draws, np.array([float(self.two.red)]))[:, 0]

    @property
    def reach(self) -> str:
        length = self.extension.length
        if math.isinf(length):
            return "any number of draws"
        return f"at least {length:,} draws" if length == LONGEST_SOUGHT else f"{length:,} draws"

    @property
    def sources(self) -> Mixture:
        """The mixture as a picture can show it: neighbours merged, and specks left out."""
        mixture = self.extension.mixture
        fractions, weights = (values[mixture.weights > 1e-5] for values in (mixture.fractions, mixture.weights))
        starts = np.flatnonzero(np.diff(fractions, prepend=-1) > 0.003)
        totals = np.add.reduceat(weights, starts)
        return Mixture(np.add.reduceat(fractions * weights, starts) / totals, totals)

    @property
    def steps(self) -> int:
        return len(LENGTHS) - 1

    def step_label(self, step: int) -> str:
        return f"N = {LENGTHS[step]}"

    def values(self) -> Values:
        length = self.extension.length
        return {
            "draws": self.draws,
            "chance_of_red": float(self.two.red),
            "covariance": self.two.covariance,
            "correlation": self.two.correlation,
            "correlation_bound": least_correlation(self.draws),
            "longest_extension": f"at least {length}" if length == LONGEST_SOUGHT else length,
            "mixture_fractions": self.extension.mixture.fractions,
            "mixture_weights": self.extension.mixture.weights,
        }

    def table(self) -> Table:
        return {"reds": np.arange(self.draws + 1), "probability": self.counts, "iid_probability": self.iid}

    def sentence(self, step: int) -> str:
        length, correlation = self.extension.length, self.two.correlation
        if math.isnan(correlation):
            return "Every draw has the same, known colour. That is IID, so the law extends to any number of draws."
        start = f"Two draws have correlation {number(correlation)}; the bound for {self.draws} draws is "
        start += f"{number(least_correlation(self.draws))}. This law"
        if math.isinf(length):
            return f"{start} is a mixture of IID draws, so it extends to any number of draws."
        if length == LONGEST_SOUGHT:
            return f"{start} extends to {self.reach}, but not for ever: it is no mixture of IID draws."
        start += " extends no further" if length == self.draws else f" extends to {self.reach} and no further"
        start += ", so it is no mixture of IID draws."
        if self.draws > 2:
            return f"{start} The dot shows only two of its draws."
        return (
            f"{start} It is {'inside' if LENGTHS[step] <= length else 'outside'} the polygon for N = {LENGTHS[step]}."
        )


def run(settings: Settings, workers: Workers) -> Iterator[Finite]:
    counts = np.divide(settings[COUNTS], math.fsum(settings[COUNTS]))
    extension = longest_extension(counts.tolist(), workers.checkpoint)
    yield Finite(settings=settings, counts=counts, two=any_two(settings[COUNTS]), extension=extension)


STUDY = Study(
    parameters=(COUNTS,),
    run=run,
    help=(
        "Each point of the triangle is an exchangeable law on two draws: one that gives red-black and black-red the "
        "same chance. IID laws lie on the curve. Below it are their mixtures, where draws are positively correlated. "
        "Above it the correlation is negative, and no mixture of IID draws gets there.\n\n"
        "A law extends to N draws if it is the start of an exchangeable sequence that long. That happens exactly when "
        "it is a mixture of urns of N balls, drawn without replacement. Those urns are the corners of the polygon, "
        "which shrinks onto the mixtures of IID draws as N grows. This is de Finetti’s theorem, and shows why it "
        "needs a sequence with no end.\n\n"
        f"Drag the dot or a bar, or type a law for up to {MOST_DRAWS} draws. A law within 10⁻⁹ of a boundary counts "
        f"as inside, and the search for the longest extension stops at {LONGEST_SOUGHT:,} draws."
    ),
    examples={
        title: {"counts": counts}
        for title, counts in (
            ("Three red balls and three black", "0.2,0.6,0.2"),
            ("One red ball and one black", "0,1,0"),
            ("All but independent", "0.24,0.52,0.24"),
            ("A fair coin: IID", "0.25,0.5,0.25"),
            ("A coin of unknown bias", "1/3,1/3,1/3"),
            ("Three draws", "0.1,0.4,0.4,0.1"),
            ("Correlated, and still it stops", "0.3,0,0.4,0,0.3"),
            ("Ten draws, every count alike", ",".join(["1/11"] * 11)),
        )
    },
)
