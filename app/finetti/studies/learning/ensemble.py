"""Many learners who watch the same kind of draws: simulated, with the exact quantiles beside them."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from itertools import chain
from operator import add, call
from typing import Any, Literal

import numpy as np
from scipy.special import expit, logit

from finetti.core.parameters import Count
from finetti.core.settings import Parameter, Settings
from finetti.engine.cache import cached_run
from finetti.engine.workers import Workers
from finetti.maths.arrays import Flags, Floats
from finetti.maths.log_odds.law import LEVELS, LogOddsLaw
from finetti.maths.pair import Pair
from finetti.maths.seeds import generator
from finetti.maths.walks.bins import Bins
from finetti.maths.walks.density import Fan
from finetti.maths.walks.sample import MAX_SAMPLE_PATHS, SamplePaths, sample_paths
from finetti.maths.walks.steps import Blend, Chunk, Steps, blocks_of, chunks, steps_of
from finetti.maths.walks.tally import Moments, Tally, tally
from finetti.studies.common import HORIZON, MIX, NATURE, PATHS, PRIOR, SEED, F, G, chance_of_f, pair_of
from finetti.studies.study import Table

ENSEMBLE_PARAMETERS: tuple[Parameter[Any], ...] = (F, G, PRIOR, NATURE, MIX, PATHS, HORIZON, SEED)
FOLLOW = Count(
    "follow",
    "Path followed",
    default=1,
    low=1,
    high=MAX_SAMPLE_PATHS,
    ceiling=lambda settings: (settings[PATHS], "there are no more paths"),
    place="figure",
    help="Which of the paths drawn as lines is followed. Click a path to follow it.",
)
# What one job found, by the index of the crowd: a tally of more paths, or the exact bands.
_News = dict[int, Tally | Floats]
# How far the log odds are shown each side of the median, in the bins' scale: 3.3 standard deviations of a Normal law.
_REACH = 1.3
# Odd, so that a belief of one half is in the middle of a bar.
_BARS = 41
_PILOT_STREAM = (2**31, 1)
# Up to these sizes the whole takes so little time that a partial result would only flicker.
_QUICK_DRAWS, _QUICK_HORIZON = 1_000_000, 500


@dataclass(frozen=True, kw_only=True, eq=False)
class Crowd:
    """The paths that have one truth. Arrays have an entry for each step: 0 is the prior, and s is after s draws."""

    # The chance that a path has this truth, and that each of its draws then comes from f.
    share: float
    chance_of_f: float
    # It has no checkpoint, and so outlives the run.
    law: LogOddsLaw
    # Which of the sample paths belong here.
    sampled: Flags
    # The exact 5, 25, 50, 75 and 95% quantiles of the log odds. NaN where out of reach, and None until they are done.
    bands: Floats | None = None
    # The rest are None while no path has this truth.
    tally: Tally | None = None
    median: Floats | None = None
    # Pictures from `Fan.density`, over beliefs from 0 to 1 and over the ensemble's `log_odds_range`. They are also
    # None where every path is a sample path.
    belief_density: Floats | None = None
    log_odds_density: Floats | None = None

    @property
    def truth(self) -> Literal["f", "g", "mix"]:
        return "f" if self.chance_of_f == 1 else "g" if self.chance_of_f == 0 else "mix"

    @property
    def paths(self) -> int:
        return self.tally.moments.paths if self.tally else 0


@dataclass(frozen=True, eq=False)
class Bars:
    """The law of belief at one step. A row for each crowd holds the share of all paths in each bar."""

    # On the scale shown.
    edges: Floats
    exact: Floats
    simulated: Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class Ensemble:
    pair: Pair
    prior: float
    horizon: int
    progress: float
    # Members of the ensemble, drawn as lines.
    sample: SamplePaths
    # Two under `once`, f first, and otherwise one.
    crowds: tuple[Crowd, ...]
    # Holds nearly every path.
    log_odds_range: tuple[float, float]
    # At each step, over the paths simulated so far. The standard error is that of the mean belief.
    mean_belief: Floats
    standard_error: Floats
    mean_log_odds: Floats

    @property
    def start(self) -> float:
        return float(logit(self.prior))

    @property
    def paths(self) -> int:
        return sum(crowd.paths for crowd in self.crowds)

    @property
    def dates(self) -> Floats:
        return np.arange(-1.0, self.horizon)

    def table(self) -> Table:
        table: Table = {
            "t": np.arange(-1, self.horizon),
            "mean_belief": self.mean_belief,
            "standard_error": self.standard_error,
            "mean_log_odds": self.mean_log_odds,
        }
        unknown = np.full((len(LEVELS), self.horizon + 1), np.nan)
        for crowd in self.crowds:
            truth = f"_{crowd.truth}" if len(self.crowds) > 1 else ""
            median = unknown[0] if crowd.median is None else crowd.median
            table |= {f"median_belief{truth}": expit(median), f"median_log_odds{truth}": median}
            for level, band in zip(LEVELS, unknown if crowd.bands is None else crowd.bands, strict=True):
                table[f"log_odds_q{round(100 * level):02}{truth}"] = band
        return table

    def bars(self, step: int, *, as_log_odds: bool = False) -> Bars:
        low, high = self.log_odds_range if as_log_odds else (0, 1)
        edges = np.linspace(low, high, _BARS + 1)
        exact, simulated = np.empty((2, len(self.crowds), _BARS + 1))
        for row, crowd in enumerate(self.crowds):
            # Both are cut at the same places, so that an atom beside an edge falls in the same bar of each.
            cuts, simulated[row] = self._shares_below(crowd, edges if as_log_odds else logit(edges), step)
            exact[row] = crowd.share * crowd.law.cdf(step, cuts)
        return Bars(edges, np.maximum(np.diff(exact), 0), np.diff(simulated))

    def _shares_below(self, crowd: Crowd, cuts: Floats, step: int) -> tuple[Floats, Floats]:
        """Cuts of the log odds at or near those given, and the share of all paths in `crowd` and at or below each."""
        if step == 0:
            return cuts, crowd.paths * (self.start <= cuts) / self.paths
        if crowd.tally is None or crowd.paths == crowd.sampled.sum():
            return cuts, (self.sample.log_odds[crowd.sampled, step, None] <= cuts).sum(axis=0) / self.paths
        cuts = crowd.tally.bins.snapped(cuts, step - 1)
        return cuts, crowd.tally.cdf(cuts, step - 1) * crowd.paths / self.paths


def simulate(settings: Settings, workers: Workers) -> Iterator[Ensemble]:
    """Any partial ensembles, then the final one.

    The settings hold `ENSEMBLE_PARAMETERS`. Without `NATURE`, the draws come from the blend.
    """
    key = tuple(settings[parameter] for parameter in ENSEMBLE_PARAMETERS if parameter in settings)
    # Another view of it, or a new threshold, does not simulate it again.
    ensemble = yield from cached_run("ensemble", key, _simulated(settings, workers))
    yield ensemble


def _simulated(settings: Settings, workers: Workers) -> Generator[Ensemble, None, Ensemble]:
    return (yield from _Simulation(settings, workers).run())


class _Simulation:
    def __init__(self, settings: Settings, workers: Workers) -> None:
        self.workers, self.pair, self.prior = workers, pair_of(settings), settings[PRIOR]
        self.paths, self.horizon, self.seed = settings[PATHS], settings[HORIZON], settings[SEED]
        self.start = float(logit(self.prior))
        once, chance = NATURE in settings and settings[NATURE] == "once", chance_of_f(settings)
        self.sample = sample_paths(
            self.pair, self.prior, chance, once=once, seed=self.seed, paths=self.paths, horizon=self.horizon
        )
        from_f = self.sample.from_f[:, 0]
        kinds = [(self.prior, 1.0, from_f), (1 - self.prior, 0.0, ~from_f)]
        self.crowds = [
            Crowd(share=share, chance_of_f=mix, law=LogOddsLaw(self.pair, mix, self.start), sampled=sampled)
            for share, mix, sampled in (kinds if once else [(1.0, chance, np.ones_like(from_f))])
        ]
        self.steps: list[Steps] = []
        self.bins: list[Bins] = []
        for crowd in self.crowds:
            workers.checkpoint()
            self.steps.append(steps_of(self.pair, Blend(self.pair.f, self.pair.g, crowd.chance_of_f)))
            pilot = generator(self.seed, *_PILOT_STREAM)
            self.bins.append(Bins.fitted(self.steps[-1], pilot, self.start, self.horizon, workers.checkpoint))

    def run(self) -> Generator[Ensemble, None, Ensemble]:
        slow = self.paths * self.horizon > _QUICK_DRAWS or self.horizon > _QUICK_HORIZON
        others = chunks(self.paths - len(self.sample.draws), self.horizon)
        jobs: Iterator[Callable[[], _News]] = chain(
            [self._tally_sample],
            (partial(self._exact_bands, index) for index in range(len(self.crowds))),
            (partial(self._tally_chunk, chunk) for chunk in others),
        )
        for done_before, news in enumerate(self.workers.map(call, jobs)):
            self._take_in(news)
            if slow and (not done_before or self.workers.due()):
                yield self._snapshot(done=False)
        return self._snapshot(done=True)

    def _take_in(self, news: _News) -> None:
        for index, item in news.items():
            crowd = self.crowds[index]
            if isinstance(item, Tally):
                self.crowds[index] = replace(crowd, tally=crowd.tally + item if crowd.tally else item)
            else:
                self.crowds[index] = replace(crowd, bands=item)

    def _exact_bands(self, index: int) -> _News:
        law = LogOddsLaw(self.pair, self.crowds[index].chance_of_f, self.start, checkpoint=self.workers.checkpoint)
        return {index: law.bands(self.horizon)}

    def _tally_sample(self) -> _News:
        return {
            index: tally(blocks_of(self.sample.log_odds[crowd.sampled, 1:]), self.bins[index])
            for index, crowd in enumerate(self.crowds)
            if crowd.sampled.any()
        }

    def _tally_chunk(self, chunk: Chunk) -> _News:
        rng = generator(self.seed, chunk.index)
        first = int(rng.binomial(chunk.paths, self.crowds[0].share))
        return {
            index: tally(self._walk(self.steps[index], rng, paths), self.bins[index])
            for index, paths in enumerate((first, chunk.paths - first))
            if paths
        }

    def _walk(self, steps: Steps, rng: np.random.Generator, paths: int) -> Iterator[tuple[slice, Floats]]:
        for block in steps.walk(rng, paths, self.horizon, self.start):
            self.workers.checkpoint()
            yield block

    @cached_property
    def _log_odds_range(self) -> tuple[float, float]:
        """It is fixed before the paths come in, so that the axis keeps still."""
        reach = [bins.centre + np.outer([-_REACH, _REACH], bins.scale) for bins in self.bins if not self.pair.equal]
        extremes = np.concatenate([self.sample.log_odds.ravel(), np.ravel(reach)])
        low, high = float(extremes.min()), float(extremes.max())
        margin = 0.03 * (high - low) if high - low > 1e-12 * abs(low) else 1.0
        return low - margin, high + margin

    def _snapshot(self, *, done: bool) -> Ensemble:
        moments: Moments = reduce(add, (crowd.tally.moments for crowd in self.crowds if crowd.tally))
        return Ensemble(
            pair=self.pair,
            prior=self.prior,
            horizon=self.horizon,
            progress=1.0 if done else min(moments.paths / self.paths, 0.99),
            sample=self.sample,
            crowds=tuple(map(self._summed_up, self.crowds)),
            log_odds_range=self._log_odds_range,
            mean_belief=np.append(self.prior, moments.mean_belief),
            standard_error=np.append(0.0, moments.standard_error),
            mean_log_odds=np.append(self.start, moments.mean_log_odds),
        )

    def _summed_up(self, crowd: Crowd) -> Crowd:
        self.workers.checkpoint()
        if crowd.tally is None:
            return crowd
        if crowd.paths == crowd.sampled.sum():
            return replace(crowd, median=np.sort(self.sample.log_odds[crowd.sampled], axis=0)[(crowd.paths - 1) // 2])
        fan, (low, high) = Fan.of(crowd.tally, self.start), self._log_odds_range
        return replace(
            crowd,
            median=np.append(self.start, crowd.tally.quantiles(np.array([0.5]))),
            belief_density=fan.density(expit),
            log_odds_density=fan.density(lambda log_odds: (log_odds - low) / (high - low)),
        )
