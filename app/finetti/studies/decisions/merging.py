"""Two learners watch one coin, and come to agree unless a prior rules out what the other thinks possible."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import logit

from finetti.core.parameters import Choice, Count, Real
from finetti.core.settings import Settings
from finetti.core.wording import counted, number, probability
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats, Integers
from finetti.maths.seeds import generator
from finetti.models.data import Trials
from finetti.models.families import Beta
from finetti.models.learner import Learner
from finetti.models.merging import LEAST_DISTANCE, total_variation
from finetti.models.pieces.beta import log_beta_cdf
from finetti.models.prior import WHOLE_LINE, Prior, beta, point
from finetti.studies.common import SEED
from finetti.studies.study import Result, Study, Table, Values

_BLOCK = 2000
# Spread evenly along the log axis of flips, they lie about two pixels apart.
_FIRST_PICTURE_FLIPS = 250
# A setting is quoted in full, since the story may turn on its last digit.
_TYPED_DIGITS = 12
_WHOLE_RANGE = np.linspace(0.001, 0.999, 201)
_AROUND_PEAK = np.linspace(-6, 6, 97)
_BELOW_CEILING = np.append(-1e-9, np.geomspace(1e-6, 0.1, 40))


def _shape(learner: str, shape: str, default: float, side: str) -> Real:
    return Real(
        f"{learner.lower()}_{side}",
        shape,
        default=default,
        low=0.1,
        high=1000,
        scale="log",
        slider=(0.5, 100),
        group=f"{learner}’s prior · Beta",
        shown_when=lambda settings: learner == "A" or settings[STORY] != "point",
        help=f"Adding 10 to it is like having already seen 10 more {side}.",
    )


STORY = Choice(
    "story",
    "Story",
    default="merge",
    options={"merge": "Open minds", "cut-off": "A prior cut off", "point": "A point prior"},
    place="switch",
    help="What kind of prior B has.",
)
BIAS = Real("bias", "θ", default=0.7, low=0.001, high=0.999, group="The coin", help="The true chance of heads.")
FLIPS = Count(
    "flips",
    "Flips",
    default=1000,
    low=1,
    high=100_000,
    scale="log",
    slider=(10, 10_000),
    group=BIAS.group,
    help="How many flips both learners see.",
)
A_HEADS, A_TAILS = _shape("A", "a", 2, "heads"), _shape("A", "b", 2, "tails")
B_HEADS, B_TAILS = _shape("B", "a", 3, "heads"), _shape("B", "b", 9, "tails")
CEILING = Real(
    "ceiling",
    "Ceiling",
    default=0.5,
    low=0.01,
    high=0.99,
    group=B_HEADS.group,
    shown_when=lambda settings: settings[STORY] == "cut-off",
    help="B gives no probability to any bias above this.",
)
POINT = Real(
    "point",
    "θ",
    default=lambda settings: settings[BIAS],
    low=BIAS.low,
    high=BIAS.high,
    group="B is certain of",
    shown_when=lambda settings: settings[STORY] == "point",
    help="The one bias that B thinks possible. It follows the truth until you set it.",
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Merging(Result):
    """Arrays have an entry for each of `flips`, which is every number from 0 once the result is finished."""

    prior_a: Prior
    prior_b: Prior
    flips: Integers
    heads: Floats
    forecast_a: Floats
    forecast_b: Floats
    # The total variation distance between their forecasts of the whole future. NaN where too small to compute.
    distance: Floats

    @property
    def steps(self) -> int:
        return self.settings[FLIPS]

    def row(self, step: int) -> int:
        """The entry for this many flips, or else the last one before it."""
        return int(np.searchsorted(self.flips, step, side="right")) - 1

    @cached_property
    def spread_rows(self) -> Integers:
        """The entries that a first picture has too. Whatever is placed by them keeps still when the rest come."""
        return np.searchsorted(self.flips, _spread_flips(self.steps))

    @property
    def late_gap(self) -> float:
        """The usual size of `gap` over the later half of the flips."""
        rows = self.spread_rows
        return float(np.median(self.gap[rows[self.flips[rows] > self.steps // 2]]))

    @property
    def gap(self) -> Floats:
        """The same distance for the next flip alone."""
        return np.abs(self.forecast_a - self.forecast_b)

    def step_label(self, step: int) -> str:
        return f"flip {step:,}"

    @property
    def b_is_certain(self) -> bool:
        return self.settings[STORY] == "point"

    @property
    def ceiling(self) -> float:
        """B rules out every bias above this."""
        return min(self.prior_b.parts[0].cut[1], 1)

    def posteriors(self, row: int) -> dict[str, tuple[Floats, Floats]]:
        """For each learner who has a density: biases, set closer where it is sharp, and the density at them."""
        priors = {"A": self.prior_a} if self.b_is_certain else {"A": self.prior_a, "B": self.prior_b}
        return {name: _curve(prior, float(self.heads[row]), int(self.flips[row])) for name, prior in priors.items()}

    def values(self) -> Values:
        return {name: column[-1] for name, column in self.table().items()}

    def table(self) -> Table:
        return {
            "flips": self.flips,
            "heads": self.heads.astype(int),
            "forecast_a": self.forecast_a,
            "forecast_b": self.forecast_b,
            "next_flip_gap": self.gap,
            "whole_future_gap": self.distance,
        }

    def sentence(self, step: int) -> str:
        row, bias = self.row(step), self.settings[BIAS]
        step = int(self.flips[row])
        when = f"After {counted(step, 'flip')}" if step else "Before any flip"
        gap = _distance_text(abs(self.forecast_a[row] - self.forecast_b[row]))
        if self.prior_b == self.prior_a:
            return "Learners A and B have the same prior and see the same flips, so they never disagree."
        if self.b_is_certain:
            share = number(self.settings[POINT], _TYPED_DIGITS)
            return (
                f"{when} they differ by {gap} on the next flip, but always by 1 on the whole future: B is sure "
                f"that the share of heads tends to exactly {share}, and A that it won’t."
            )
        distance = _distance_text(self.distance[row])
        gaps = f"{when} they differ by {gap} on the next flip, and by {distance} on the whole future."
        ceiling = self.ceiling
        if ceiling < bias:
            above = number(ceiling, _TYPED_DIGITS)
            return f"{gaps} They never merge: B ruled out every bias above {above}, and the truth with them."
        if ceiling == bias:
            return f"{gaps} The truth is on B’s ceiling, so A keeps coming back to biases that B ruled out."
        reason = "the truth lies below B’s ceiling" if ceiling < 1 else "neither rules out any range of biases"
        return f"{gaps} Both gaps tend to 0, because {reason}."


def _curve(prior: Prior, heads: float, flips: int) -> tuple[Floats, Floats]:
    """Each frame asks for it, so it comes straight from the Beta law, at a tenth of a `Learner`'s cost."""
    (law,) = prior.parts
    uncut = Beta(law.numbers[0] + heads, law.numbers[1] + (flips - heads))
    ceiling, near_peak = min(law.cut[1], 1), uncut.mean + math.sqrt(uncut.variance) * _AROUND_PEAK
    biases = np.concatenate([_WHOLE_RANGE, near_peak, ceiling - _BELOW_CEILING, [ceiling]])
    biases = np.unique(biases[(biases > 0) & (biases < 1)])
    log_kept = log_beta_cdf(uncut.a, uncut.b, logit(ceiling)) if ceiling < 1 else 0
    logs = uncut.log_density_at_coordinate(logit(biases)) - log_kept
    return biases, np.exp(np.where(biases <= ceiling, logs, -np.inf))


def _spread_flips(last: int) -> Integers:
    return np.union1d(0, np.geomspace(1, last, _FIRST_PICTURE_FLIPS).round().astype(np.int64))


def _distance_text(distance: float) -> str:
    if distance > 1 - LEAST_DISTANCE:
        return "almost 1"
    return probability(distance) if distance >= LEAST_DISTANCE else f"less than {number(LEAST_DISTANCE)}"


def _prior_of_b(settings: Settings) -> Prior:
    if settings[STORY] == "point":
        return Prior.only(point(settings[POINT]))
    cut = (0, settings[CEILING]) if settings[STORY] == "cut-off" else WHOLE_LINE
    return Prior.only(beta(settings[B_HEADS], settings[B_TAILS], cut))


def run(settings: Settings, workers: Workers) -> Iterator[Merging]:
    flips = settings[FLIPS]
    prior_a, prior_b = Prior.only(beta(settings[A_HEADS], settings[A_TAILS])), _prior_of_b(settings)
    heads = np.append(0.0, np.cumsum(generator(settings[SEED]).random(flips) < settings[BIAS]))

    def columns(counts: Integers) -> Floats:
        workers.checkpoint()
        seen = Trials(heads[counts], counts)
        learner_a, learner_b = Learner(prior_a, seen), Learner(prior_b, seen)
        distance = total_variation(learner_a, learner_b) if prior_b.laws else np.ones(counts.size)
        return np.array([learner_a.forecast, learner_b.forecast, distance])

    def result_at(counts: Integers, progress: float) -> Merging:
        blocks = np.split(counts, range(_BLOCK, counts.size, _BLOCK))
        forecast_a, forecast_b, distance = np.hstack([columns(block) for block in blocks])
        return Merging(
            settings=settings,
            progress=progress,
            prior_a=prior_a,
            prior_b=prior_b,
            flips=counts,
            heads=heads[counts],
            forecast_a=forecast_a,
            forecast_b=forecast_b,
            distance=distance,
        )

    if workers.in_window and flips > _FIRST_PICTURE_FLIPS:
        counts = np.union1d(_spread_flips(flips), min(workers.resting_step or 0, flips))
        yield result_at(counts, counts.size / (flips + 2))
        workers.await_pause()
    yield result_at(np.arange(flips + 1), 1)


_USUAL = {"bias": 0.7, "a_heads": 2, "a_tails": 2, "b_heads": 3, "b_tails": 9, "flips": 1000}

STUDY = Study(
    parameters=(STORY, BIAS, FLIPS, A_HEADS, A_TAILS, B_HEADS, B_TAILS, CEILING, POINT, SEED),
    run=run,
    examples={
        "Two open minds": _USUAL | {"story": "merge"},
        "Two stubborn minds": _USUAL
        | {"story": "merge", "a_heads": 60, "a_tails": 6, "b_heads": 6, "b_tails": 60, "flips": 10_000},
        "B rules out the truth": _USUAL | {"story": "cut-off", "ceiling": 0.5},
        "B is certain, and right": _USUAL | {"story": "point", "point": 0.7},
    },
)
