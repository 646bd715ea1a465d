"""The fraction of red draws across many urns, against its exact law and its limit."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from finetti.core.settings import Settings
from finetti.core.wording import counted, number, probability
from finetti.engine.cache import cached
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats, Integers
from finetti.maths.shares import ratio
from finetti.maths.spread import CentralMoments
from finetti.maths.urns.fit import ChiSquare, CountBins, bar_count, bulk, chi_square
from finetti.maths.urns.limit import beta_profile, ks_distance, ks_error, limit_cdf
from finetti.maths.urns.simulation import Drawing
from finetti.maths.urns.urn import Urn
from finetti.studies.common import DETAILS, SEED, shows_details
from finetti.studies.law_parameter import spell
from finetti.studies.simulated import Simulated
from finetti.studies.study import Result, Study, Table, Values
from finetti.studies.urns.common import DRAWS, URN_EXAMPLES, URN_PARAMETERS, URNS, limit_name, urn_of
from finetti.studies.urns.simulation import tallies

# The transport stops at every draw at first, and then whenever the draws have grown by this share.
_GROWTH = 0.06
_LANDMARKS = tuple(digit * 10**power for power in range(6) for digit in (1, 2, 5))
# The exact laws of shorter runs take too little time to be worth working out ahead of the frame that shows them.
_QUICK_DRAWS = 4000
_MAX_BARS = 80
_FEW_URNS = 5000


@dataclass(frozen=True, eq=False)
class ExactCounts:
    """The laws after one number of draws."""

    urn: Urn
    draws: int

    @cached_property
    def law(self) -> Floats:
        return self.urn.count_law(self.draws)

    @cached_property
    def limit(self) -> Floats | None:
        return limit_cdf(shapes, self.draws) if (shapes := self.urn.limit_shapes) else None

    @cached_property
    def ks_distance(self) -> float:
        return math.nan if self.limit is None else ks_distance(self.law, self.limit)

    @property
    def sd(self) -> float:
        return float(self.urn.fraction_sd(self.draws))

    @property
    def fractions(self) -> Floats:
        return np.arange(self.draws + 1) / self.draws

    @cached_property
    def spreads(self) -> tuple[CentralMoments, CentralMoments]:
        """Of an urn's fraction of red, and of that fraction's squared distance from its mean."""
        gaps = self.fractions - self.urn.red / self.urn.balls
        return CentralMoments.of(gaps, self.law), CentralMoments.of(gaps**2, self.law)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The simulated urns after one number of draws. Count k has the cell from k/(n + 1), which holds k/n."""

    exact: ExactCounts
    # How many of the urns have drawn 0, 1, … reds.
    counts: Integers
    urns: int
    # How many there will be in the end. They settle the bars, which so keep still while the urns come in.
    planned: int

    @property
    def draws(self) -> int:
        return self.exact.draws

    @cached_property
    def shares(self) -> Floats:
        return ratio(self.counts, self.urns)

    @cached_property
    def bars(self) -> CountBins:
        return CountBins.even(self.exact.law, self.counts, bar_count(self.planned, _MAX_BARS))

    @cached_property
    def densities(self) -> tuple[Floats, Floats, Floats]:
        """The bars' edges as fractions, and their exact and simulated heights."""
        edges = self.bars.edges / (self.draws + 1)
        widths = np.diff(edges)
        return edges, self.bars.chance / widths, self.bars.urns / max(self.urns, 1) / widths

    @property
    def peak(self) -> float:
        """The height to make room for. Many urns keep close to their exact law, so then it alone decides."""
        _, exact, simulated = self.densities
        return float(exact.max() if self.planned > _FEW_URNS else max(exact.max(), simulated.max()))

    @cached_property
    def test(self) -> ChiSquare | None:
        return chi_square(self.bars)

    @property
    def why_untested(self) -> str:
        if np.count_nonzero(self.exact.law) == 1:
            return "only one count can occur"
        return "one count is all but certain" if self.exact.law.max() > 0.99 else "too few urns to fill two bars"

    @cached_property
    def ks_distance(self) -> Simulated:
        if self.exact.limit is None:
            return Simulated.of(0, 0, 1).withheld_where(True, "the urn has no Beta limit")
        return Simulated.of(ks_distance(self.shares, self.exact.limit), ks_error(self.urns), self.urns)

    @cached_property
    def mean(self) -> Simulated:
        return Simulated.of(self.shares @ self.exact.fractions, self.exact.spreads[0].error(self.urns), self.urns)

    @cached_property
    def sd(self) -> Simulated:
        sd = math.sqrt(self.shares @ (self.exact.fractions - self.mean.value) ** 2)
        # The variance is taken about the simulated mean, which may itself be three errors out.
        variance_error = self.exact.spreads[1].error(self.urns) + 3 * self.mean.error**2
        # s − σ = (s² − σ²) / (s + σ).
        error = variance_error / (sd + self.exact.sd) if self.exact.sd else 0
        return Simulated.of(sd, error, self.urns).withheld_where(self.urns == 1, "one urn has no spread")

    @property
    def progress_to_limit(self) -> tuple[float, Simulated]:
        """Exact and simulated: the KS distance to a Beta limit, and where there is none the standard deviation."""
        return (self.exact.ks_distance, self.ks_distance) if self.exact.urn.add > 0 else (self.exact.sd, self.sd)


@dataclass(frozen=True, kw_only=True, eq=False)
class UrnHistogram(Result):
    urn: Urn
    snapshots: tuple[Snapshot, ...]
    # The limit's density, where there is one.
    limit: tuple[Floats, Floats] | None

    @property
    def steps(self) -> int:
        return len(self.snapshots) - 1

    def step_label(self, step: int) -> str:
        return f"draw {self.snapshots[step].draws:,}"

    @property
    def landmarks(self) -> list[Snapshot]:
        """After 1, 2, 5, 10, … draws, and at the end."""
        return [each for each in self.snapshots[:-1] if each.draws in _LANDMARKS] + [self.snapshots[-1]]

    @property
    def window(self) -> tuple[float, float]:
        """All of 0 to 1, unless the later laws would be a mere spike there."""
        later = [each.exact for each in self.landmarks[-2:]]
        ends = np.array([np.array(bulk(exact.law)) / (exact.draws + 1) for exact in later])
        low, high = ends.min(), ends.max()
        return (0, 1) if high - low > 0.08 else (max(0, 1.5 * low - 0.5 * high), min(1, 1.5 * high - 0.5 * low))

    def values(self) -> Values:
        last, shapes = self.snapshots[-1], self.urn.limit_shapes
        return {
            "limit": shapes and spell("beta", shapes),
            **last.ks_distance.exported("ks_distance"),
            "exact_ks_distance": last.exact.ks_distance,
            "chi_square": last.test and last.test.statistic,
            "degrees_of_freedom": last.test and last.test.degrees,
            "p_value": last.test and last.test.p_value,
            **last.mean.exported("mean"),
            "exact_mean": self.urn.red / self.urn.balls,
            **last.sd.exported("sd"),
            "exact_sd": last.exact.sd,
            "limit_sd": math.sqrt(self.urn.covariance) if self.urn.add >= 0 else None,
        }

    def table(self) -> Table:
        last = self.snapshots[-1]
        return {
            "reds": np.arange(last.draws + 1),
            "fraction": last.exact.fractions,
            "exact": last.exact.law,
            **Simulated.share(last.counts, last.urns).exported("simulated", "standard_error"),
            "limit_cdf": np.full(last.draws + 1, np.nan) if last.exact.limit is None else last.exact.limit,
        }

    def sentence(self, step: int) -> str:
        now, urn = self.snapshots[step], self.urn
        if now.urns == 0:
            return f"This is the exact law after {counted(now.draws, 'draw')}. The first urns are on their way."
        after = f"After {counted(now.draws, 'draw')}"
        start, sd = probability(urn.red / urn.balls), number(now.exact.sd, 2)
        detailed = shows_details(self.settings)
        if urn.add > 0 and not detailed:
            story = (
                f"the urns’ fractions of red are spread about {start}, with a standard deviation of {sd}. "
                f"They never close in on one value: their law tends to {limit_name(urn)}"
            )
        elif urn.add > 0:
            distance = f"{probability(now.exact.ks_distance, 2)} (simulated: {now.ks_distance.text()})"
            story = f"the KS distance from the fraction of red to its limit, {limit_name(urn)}, is {distance}"
        elif urn.add == 0:
            story = f"the fraction of red has a standard deviation of {sd}, and is closing in on {start} in every urn"
        elif now.draws < urn.balls:
            story = f"the fraction of red has a standard deviation of {sd}, and must end at {start} as the urns empty"
        else:
            return f"{after} every urn is empty, and has given exactly {counted(urn.red, 'red')}."
        return f"{after}, {story}. {_verdict(now)}" if detailed else f"{after}, {story}."


def _verdict(now: Snapshot) -> str:
    test = now.test
    if test is None:
        return f"There is no test against the exact law: {now.why_untested}."
    p_value = f"p = {number(test.p_value, 2)}"
    if test.p_value >= 0.01:
        return f"The simulation is consistent with the exact law ({p_value})."
    return f"The simulation strays from the exact law ({p_value}): fewer than 1 sound run in 100 strays so far."


@cached(1)
def _stops(draws: int) -> Integers:
    stops = [1]
    for landmark in [*(each for each in _LANDMARKS if 1 < each < draws), draws]:
        count = math.ceil(math.log(landmark / stops[-1]) / _GROWTH)
        stops += [round(stops[-1] * (landmark / stops[-1]) ** (index / count)) for index in range(1, count + 1)]
    return np.unique(stops)


def run(settings: Settings, workers: Workers) -> Iterator[UrnHistogram]:
    urn, stops = urn_of(settings), _stops(settings[DRAWS])
    laws = [ExactCounts(urn, draws) for draws in stops.tolist()]
    limit = beta_profile(*urn.limit_shapes) if urn.limit_shapes else None

    def tally(drawing: Drawing, urns: int) -> Iterator[Integers]:
        return drawing.red_counts(urn, urns, stops)

    for progress, counts in tallies(settings, workers, laws[-1].law, tally):
        done = int(counts[0].sum())
        for exact in laws:
            if exact.draws > _QUICK_DRAWS and (done or exact is laws[-1]):
                workers.checkpoint()
                _ = exact.law, exact.ks_distance, exact.spreads
        snapshots = tuple(Snapshot(exact, each, done, settings[URNS]) for exact, each in zip(laws, counts, strict=True))
        yield UrnHistogram(settings=settings, progress=progress, urn=urn, snapshots=snapshots, limit=limit)


STUDY = Study(
    parameters=(*URN_PARAMETERS, DRAWS, URNS, SEED, DETAILS),
    run=run,
    examples=URN_EXAMPLES,
)
