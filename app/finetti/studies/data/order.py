"""Order: could the observations have come in any other order just as well?"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from finetti.core.settings import Settings
from finetti.core.wording import either, number, percent, quoted
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.studies.common import SEED, F, G
from finetti.studies.data.dataset import DATA, PRESETS, Dataset
from finetti.studies.data.order_check import (
    CHECK_PARAMETERS,
    FALSE_ALARMS,
    SHUFFLES,
    OrderCheck,
    Test,
    check_order,
    p_text,
)
from finetti.studies.study import Result, Study, Table, Values

_BARS = 36


@dataclass(frozen=True)
class Histogram:
    test: Test
    edges: Floats
    shares: Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class Ordering(Result):
    median: float
    # The mean of each group, or else of the values up to the largest shift and of those after it.
    means: Floats | None = None
    # None until the shuffles are done.
    check: OrderCheck | None = None
    histograms: tuple[Histogram, ...] = ()

    @property
    def dataset(self) -> Dataset:
        return self.settings[DATA]

    @property
    def grouped(self) -> bool:
        return self.dataset.groups is not None and len(self.dataset.groups.names) > 1

    def alarms(self, test: Test) -> bool:
        """Whether a test stands behind an alarm of the combined verdict."""
        assert self.check
        level = self.settings[FALSE_ALARMS]
        if test.name == "groups":
            return self.check.groups_p <= level
        least = np.nanmin([1, *(each.p for each in self.check.tests[:4])])
        return self.check.order_p <= level and bool(test.p <= max(least, level / 4))

    def values(self) -> Values:
        dataset = self.dataset
        values: Values = {"n": dataset.size, "left_out": dataset.left_out, "note": dataset.note or None}
        if check := self.check:
            level = self.settings[FALSE_ALARMS]
            for test in check.tests:
                values |= {test.name: test.observed, f"{test.name}_p": test.p}
            values |= {
                "runs_z": check.runs.z,
                "shift_after_row": int(dataset.rows[check.shift_index]),
                "p_value": check.p,
                "order_matters": check.order_p <= level,
                "groups_differ": check.groups_p <= level if self.grouped else None,
                "method": "large-sample" if check.large_sample else "shuffles",
                "shuffles": 0 if check.large_sample else check.draws,
                "verdict": self.sentence(0),
            }
        return values

    def table(self) -> Table:
        bars = [(each, bar) for each in self.histograms for bar in range(len(each.shares))]
        return {
            "test": [each.test.name for each, _ in bars],
            "observed": [each.test.observed for each, _ in bars],
            "p": [each.test.p for each, _ in bars],
            "from": [float(each.edges[bar]) for each, bar in bars],
            "to": [float(each.edges[bar + 1]) for each, bar in bars],
            "share_of_shuffles": [float(each.shares[bar]) for each, bar in bars],
        }

    def sentence(self, step: int) -> str:
        check, dataset, level = self.check, self.dataset, self.settings[FALSE_ALARMS]
        if not check:
            return f"Shuffling {dataset.tally}…"
        if dataset.size > 1 and dataset.extent[0] == dataset.extent[1]:
            return "Every observation is the same, so no shuffle changes anything and there is nothing to test."
        order_p, groups_p = p_text(check.order_p, check.draws), p_text(check.groups_p, check.draws)
        within = " within groups" if self.grouped else ""
        also = f" The groups differ{' too' * (check.order_p <= level)} ({groups_p})." if check.groups_p <= level else ""
        if check.floor > level:
            rare = f"no order{within} is rare enough to raise an alarm at {percent(level, 3)}"
            return f"With {dataset.tally}, {rare}: the values are too few, or too alike, to test.{also}"
        if check.order_p <= level:
            signs = either([self._sign(test) for test in check.tests[:4] if self.alarms(test)], "and")
            return f"Order matters{within} ({order_p} over all tests): the data show {signs}.{also}"
        if not self.grouped:
            return (
                f"No sign that order matters ({order_p} over all four tests): the data look exchangeable. "
                "One sequence cannot tell IID from a mixture of IID; a group column can."
            )
        if check.groups_p <= level:
            return (
                f"No sign that order matters within groups ({order_p}), but they do not share one law ({groups_p}): "
                "this looks like a mixture, not IID."
            )
        return (
            f"No sign that order matters within groups ({order_p}) or that the groups differ ({groups_p}): "
            "the data look IID."
        )

    def _sign(self, test: Test) -> str:
        assert self.check
        high = test.observed > test.shuffled.mean()
        if test.name == "shift":
            return f"a shift in level after {self.dataset.place(self.check.shift_index)}"
        if test.name == "runs":
            z = "" if self.grouped else f" (z = {number(self.check.runs.z)})"
            return f"too {'many' if high else 'few'} runs{z}"
        if test.name == "trend":
            return f"a {'rising' if high else 'falling'} trend"
        return "alike neighbours" if high else "unlike neighbours"

    def reading(self, index: int) -> str:
        """One observation, for hovering."""
        dataset = self.dataset
        group = f", in {quoted(dataset.groups.names[dataset.groups.codes[index]])}" if dataset.groups else ""
        return f"{dataset.place(index)}: {dataset.value_text(index)}{group}"


def _histogram(test: Test) -> Histogram:
    levels = np.unique(test.shuffled.round(12))
    if len(levels) == 1:
        edges = levels[0] + np.array([-0.5, 0.5])
    else:
        # A statistic on a grid gets bars a whole number of its steps wide, or they would alternate in height.
        grain, span = float(np.diff(levels).min()), float(levels[-1] - levels[0])
        grain = max(grain, span / 1e4)
        width = grain * math.ceil(span / grain / _BARS)
        edges = levels[0] - grain / 2 + width * np.arange(math.floor((span + grain / 2) / width) + 2)
    return Histogram(test, edges, np.histogram(test.shuffled, edges)[0] / len(test.shuffled))


def run(settings: Settings, workers: Workers) -> Iterator[Ordering]:
    dataset = settings[DATA]
    values = dataset.values
    waiting = Ordering(settings=settings, median=float(np.median(values)), progress=0)
    check = yield from check_order(
        dataset, settings[SHUFFLES], settings[SEED], workers, lambda done: replace(waiting, progress=done)
    )
    codes = dataset.groups.codes if dataset.groups and waiting.grouped else np.arange(dataset.size) > check.shift_index
    means = np.bincount(codes, values) / np.bincount(codes)
    yield replace(waiting, progress=1, check=check, means=means, histograms=tuple(map(_histogram, check.tests)))


STUDY = Study(
    # f and g only choose the example that opens, so that it is the one that Evidence shows.
    parameters=(*(replace(law, place="figure", redraw_only=True) for law in (F, G)), DATA, *CHECK_PARAMETERS),
    run=run,
    examples=PRESETS,
)
