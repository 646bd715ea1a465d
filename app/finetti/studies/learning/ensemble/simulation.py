"""Simulates an ensemble chunk by chunk, with its exact bands."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from functools import cached_property, partial, reduce
from itertools import chain
from operator import add, call

import numpy as np
from scipy.special import expit, logit

from finetti.core.settings import Settings
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.maths.log_odds.law import LogOddsLaw
from finetti.maths.seeds import generator
from finetti.maths.walks.bins import Bins
from finetti.maths.walks.density import Fan
from finetti.maths.walks.sample import sample_paths
from finetti.maths.walks.steps import Blend, Chunk, Steps, blocks_of, chunks, steps_of
from finetti.maths.walks.tally import Moments, Tally, tally
from finetti.studies.common import HORIZON, NATURE, PATHS, PRIOR, SEED, chance_of_f, pair_of
from finetti.studies.learning.ensemble.result import Crowd, Ensemble, mean_log_odds

# What one job found, by the index of the crowd: a tally of more paths, or the exact bands.
_News = dict[int, Tally | Floats]
# How far the log odds are shown each side of the median, in the bins' scale: 3.3 standard deviations of a Normal law.
_REACH = 1.3
_PILOT_STREAM = (2**31, 1)
# Up to these sizes the whole takes so little time that a partial result would only flicker.
_QUICK_DRAWS, _QUICK_HORIZON = 1_000_000, 500


def simulated(settings: Settings, workers: Workers) -> Generator[Ensemble, None, Ensemble]:
    """Yields any partial ensembles, and returns the final one."""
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
        self.mean_log_odds = mean_log_odds(self.pair, self.start, chance, self.horizon)
        self.steps: list[Steps] = []
        self.crowds: list[Crowd] = []
        for share, mix, sampled in kinds if once else [(1.0, chance, np.ones_like(from_f))]:
            workers.checkpoint()
            self.steps.append(steps_of(self.pair, Blend(self.pair.f, self.pair.g, mix)))
            pilot = generator(self.seed, *_PILOT_STREAM)
            bins = Bins.fitted(self.steps[-1], pilot, self.start, self.horizon, workers.checkpoint)
            self.crowds.append(Crowd(share=share, chance_of_f=mix, bins=bins, sampled=sampled))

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
            index: tally(blocks_of(self.sample.log_odds[crowd.sampled, 1:]), crowd.bins)
            for index, crowd in enumerate(self.crowds)
            if crowd.sampled.any()
        }

    def _tally_chunk(self, chunk: Chunk) -> _News:
        rng = generator(self.seed, chunk.index)
        first = int(rng.binomial(chunk.paths, self.crowds[0].share))
        return {
            index: tally(self._walk(self.steps[index], rng, paths), self.crowds[index].bins)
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
        fitted = [] if self.pair.equal else [crowd.bins for crowd in self.crowds]
        reach = [bins.centre + np.outer([-_REACH, _REACH], bins.scale) for bins in fitted]
        extremes = np.concatenate([self.sample.log_odds.ravel(), np.ravel(reach), self.mean_log_odds])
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
            mean_log_odds=self.mean_log_odds,
            average_belief=np.append(self.prior, moments.mean_belief),
            sample_error=np.append(0.0, moments.standard_error),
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
