"""The permutation tests that every view of the user's data reports."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from finetti.core.parameters import Count, Real
from finetti.core.wording import counted, number, quoted
from finetti.engine.cache import cached_run, has_run
from finetti.engine.task import outcome
from finetti.engine.workers import Workers
from finetti.maths.arrays import Flags, Floats
from finetti.maths.data.monte_carlo_tests import p_values, sidak
from finetti.maths.data.order_statistics import Between, Ranked, Runs, runs_of
from finetti.maths.seeds import generator
from finetti.studies.common import SEED
from finetti.studies.data.dataset import Dataset
from finetti.studies.study import Values

Partial = TypeVar("Partial")

FALSE_ALARMS = Real(
    "false_alarms",
    "False alarms",
    default=0.05,
    low=0.01,
    high=0.2,
    group="Checks",
    redraw_only=True,
    help="The most often that a check may raise an alarm on data that have nothing wrong with them.",
)
SHUFFLES = Count(
    "shuffles",
    "Shuffles",
    default=10_000,
    low=200,
    high=100_000,
    scale="log",
    group=FALSE_ALARMS.group,
    help="How many random orders the real one is compared with. A long column gets fewer, or the large-sample law.",
)
CHECK_PARAMETERS = (FALSE_ALARMS, SHUFFLES, replace(SEED, group=FALSE_ALARMS.group))

TITLES = {
    "runs": "Runs",
    "serial": "Serial correlation",
    "trend": "Trend",
    "shift": "Shift in level",
    "spread": "Shift in spread",
    "clustering": "Clusters of spread",
    "groups": "Between groups",
}
SPREAD_TESTS = ("spread", "clustering")
_TWO_SIDED = (True, True, True, False, False, False)
# Values shuffled in all: a second or two of work.
_BUDGET = 100_000_000
_QUICK = 2_000_000
_GLIMPSE, _MOST_GLIMPSED = 100_000, 1000
_CHUNK = 1 << 17
_LIMIT_FROM = 50_000
_LIMIT_DRAWS = 10_000


@dataclass(frozen=True, eq=False)
class Test:
    name: str
    observed: float
    shuffled: Floats
    # Those of `shuffled` that lie at least as far out.
    extreme: Floats
    # For this test alone. NaN where no shuffle changes the statistic.
    p: float

    @property
    def z(self) -> float:
        """How many of the shuffles' standard deviations the real order lies above their mean."""
        return float((self.observed - self.shuffled.mean()) / (self.shuffled.std() or 1))


@dataclass(frozen=True, eq=False)
class OrderCheck:
    tests: tuple[Test, ...]
    runs: Runs
    # The index of the last observation before the largest shift in level, and in spread where that is tested.
    shift_index: int
    spread_index: int | None
    large_sample: bool
    fewer_than_asked: bool
    # Each allows for every test that was run. NaN where there are no groups.
    order_p: float
    groups_p_adjusted: float
    # The smallest `order_p` that any order of these values could have.
    floor: float

    @property
    def draws(self) -> int:
        return len(self.tests[0].shuffled)

    @property
    def p(self) -> float:
        return float(np.fmin(self.order_p, self.groups_p_adjusted))

    @property
    def grouped(self) -> bool:
        return self.tests[-1].name == "groups"

    @property
    def order_tests(self) -> tuple[Test, ...]:
        return self.tests[:-1] if self.grouped else self.tests

    def alarms(self, test: Test, level: float) -> bool:
        """Whether a test stands behind an alarm of the combined verdict."""
        if test.name == "groups":
            return self.groups_p_adjusted <= level
        least = np.nanmin([1, *(each.p for each in self.order_tests)])
        return self.order_p <= level and bool(test.p <= max(least, level / len(self.tests)))

    @property
    def method(self) -> str:
        if self.large_sample:
            return "the large-sample law, as the column is long"
        return counted(self.draws, "shuffle") + (", fewer as the column is long" if self.fewer_than_asked else "")


def order_values(check: OrderCheck | None, level: float) -> Values:
    """The same in every view. A test's name with `_p` is always its p alone, as its picture shows it."""
    names = ("runs_z", "p_value", "order_p", "order_matters", "groups_p", "groups_p_adjusted", "groups_differ")
    values: Values = dict.fromkeys(names)
    if check:
        values |= {"runs_z": check.runs.z, "p_value": check.p, "order_p": check.order_p}
        values["order_matters"] = check.order_p <= level
    if check and check.grouped:
        values |= {"groups_p": check.tests[-1].p, "groups_p_adjusted": check.groups_p_adjusted}
        values["groups_differ"] = check.groups_p_adjusted <= level
    return values


def order_obstacle(dataset: Dataset) -> str:
    """Why shuffling the rows would test nothing, if it would not."""
    if dataset.count:
        return f"Each row is a tally ({quoted(dataset.count.column)}), so the order of the observations is lost."
    for role, each in dataset.companions.items():
        if each.values.min() < each.values.max():
            differ = f"The rows differ in their {role} ({quoted(each.column)})"
            return f"{differ}, so they could not be swapped even if nothing changed from one to the next."
    return ""


def p_text(p: float, draws: int) -> str:
    """A p-value from `draws` simulations, with no digits that they cannot support."""
    if math.isnan(p):
        return "no test"
    if 0.99 < p < 1:
        return "p > 0.99"
    finest = 10.0 ** math.ceil(math.log10(9.9 / (draws + 1)))
    return f"p < {number(finest)}" if p < finest <= 0.01 else f"p = {number(p, 2)}"


def order_is_checked(dataset: Dataset, shuffles: int, seed: int) -> bool:
    return has_run("order check", (dataset.key, shuffles, seed))


def check_order(
    dataset: Dataset, shuffles: int, seed: int, workers: Workers, partial: Callable[[float], Partial]
) -> Generator[Partial, None, OrderCheck]:
    """Yields `partial` of the fraction done, at the start of a long check and whenever one is due."""
    # Moving f, g or the prior does not change it.
    key = dataset.key, shuffles, seed
    return cached_run("order check", key, _check_order(dataset, shuffles, seed, workers, partial))


def first_tests(dataset: Dataset, seed: int, workers: Workers) -> tuple[Test, ...]:
    """From so few shuffles that they keep up with a slider. A long column has none."""
    shuffles = min(_GLIMPSE // dataset.size, _MOST_GLIMPSED)
    if shuffles < SHUFFLES.low:
        return ()
    check = _check_order(dataset, shuffles, seed, workers, float)
    return outcome(cached_run("first shuffles", (dataset.key, seed), check)).tests


def _check_order(
    dataset: Dataset, shuffles: int, seed: int, workers: Workers, partial: Callable[[float], Partial]
) -> Generator[Partial, None, OrderCheck]:
    if dataset.size * shuffles > _QUICK:
        yield partial(0)
    values, groups = dataset.values, dataset.groups
    codes = groups.codes if groups and len(groups.names) > 1 else None
    runs = runs_of(values)
    workers.checkpoint()
    ranked = Ranked(values, codes)
    workers.checkpoint()
    count = min(shuffles, max(SHUFFLES.low, _BUDGET // dataset.size))
    large_sample = count < shuffles and dataset.size > _LIMIT_FROM and ranked.has_limit
    share = 1.0 if codes is None else 0.5
    if large_sample:
        drawn = ranked.limit_draws(generator(seed, 0), _LIMIT_DRAWS, runs)
    else:
        drawn = yield from _shuffle(ranked, count, (seed, 0), workers, lambda done: partial(share * done))
    observed = ranked.statistics(ranked.ranks[None].copy())[:, 0]
    means = np.full(len(observed), math.nan)
    means[:3] = (runs.mean, -1 / dataset.size, 0) if codes is None else (math.nan, math.nan, 0)
    each, order_p, floor, extreme = p_values(observed, drawn, _TWO_SIDED[: len(observed)], means)
    tests = [_test(*parts) for parts in zip(TITLES, observed, drawn, extreme, each, strict=False)]
    groups_p = math.nan
    if codes is not None:
        between = Between(values, codes)
        drawn = yield from _shuffle(between, count, (seed, 1), workers, lambda done: partial(share + share * done))
        observed = between.statistics(between.ranks[None])[:, 0]
        _, groups_p, _, extreme = p_values(observed, drawn, (False,))
        tests.append(_test("groups", observed[0], drawn[0], extreme[0], groups_p))
        # Shuffling within groups leaves the groups' statistic alone, so the two p-values are independent.
        order_p, groups_p, floor = (sidak(p, 2) for p in (order_p, groups_p, floor))
    places = ranked.shift_place(), ranked.spread_shift_place()
    return OrderCheck(tuple(tests), runs, *places, large_sample, count < shuffles, order_p, groups_p, floor)


def _test(name: str, observed: float, shuffled: Floats, extreme: Flags, p: float) -> Test:
    varies = np.ptp(np.append(shuffled, observed)) > 1e-12
    return Test(name, float(observed), shuffled, shuffled[extreme], float(p) if varies else math.nan)


def _shuffle(
    scores: Ranked | Between, count: int, stream: tuple[int, int], workers: Workers, partial: Callable[[float], Partial]
) -> Generator[Partial, None, Floats]:
    at_once = max(1, _CHUNK // len(scores.ranks))

    def statistics(start: int) -> Floats:
        return scores.statistics(scores.shuffled(generator(*stream, start), min(at_once, count - start)))

    parts = []
    for part in workers.map(statistics, range(0, count, at_once)):
        parts.append(part)
        if workers.due():
            yield partial((len(parts) - 1) * at_once / count)
    return np.concatenate(parts, axis=1)
