"""Simulates an ensemble chunk by chunk, with its exact bands."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import chain, islice
from operator import add, call

import numpy as np

from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.maths.seeds import generator
from finetti.maths.walks.bins import Bins
from finetti.maths.walks.density import Pictures
from finetti.maths.walks.lattice import Lattice
from finetti.maths.walks.moments import Moments
from finetti.maths.walks.steps import Blend, Block, Chunk, Steps, blocks_of, chunks, steps_of
from finetti.maths.walks.tally import Tally, tally, tally_of_counts
from finetti.studies.learning.ensemble.bands import exact_bands
from finetti.studies.learning.ensemble.result import Crowd, Ensemble

# What one job found, by the index of the crowd: a tally of more paths, or the exact bands.
_News = dict[int, Tally | Floats]
_PILOT_STREAM = (2**31, 1)
# Up to this many dates, the exact answers take little time.
QUICK_HORIZON = 500
# If the draws are also this few in all, a partial result would only flicker.
_QUICK_DRAWS = 1_000_000
# Each chunk also works through every bin of every date, so its paths should well outnumber the bins.
_DRAWS_IN_A_CHUNK, _WIDEST_CHUNK = 20_000_000, 2**16
_PATHS_AHEAD_OF_A_LATTICE = 2000


def simulated(begun: Ensemble, seed: int, workers: Workers) -> Iterator[Ensemble]:
    """Adds the paths that an ensemble still lacks. Yields any partial ensembles, then the final one."""
    return _Simulation(begun, seed, workers).run()


class _Simulation:
    def __init__(self, begun: Ensemble, seed: int, workers: Workers) -> None:
        self.begun, self.seed, self.workers = begun, seed, workers
        self.pair, self.start, self.sample = begun.pair, begun.start, begun.sample
        self.paths, self.horizon, self.jobs_done = begun.paths_wanted, begun.horizon, begun.jobs_done
        self.crowds = [crowd if crowd.bins else replace(crowd, bins=self._fitted_bins(crowd)) for crowd in begun.crowds]
        self.lattices = [Lattice.of(self.pair, crowd.chance_of_f) for crowd in self.crowds if self.pair.f.discrete]

    def run(self) -> Iterator[Ensemble]:
        slow = self.paths * self.horizon > _QUICK_DRAWS or self.horizon > QUICK_HORIZON
        jobs: Iterator[Callable[[], _News]] = chain(
            [self._tally_sample],
            (partial(self._exact_bands, index) for index in range(len(self.crowds))),
            (partial(self._tally_chunk, chunk) for chunk in self._chunks(self.paths - len(self.sample.draws))),
        )
        for news in self.workers.map(call, islice(jobs, self.jobs_done, None)):
            self._take_in(news)
            self.jobs_done += 1
            bands_just_done = self.jobs_done == 1 + len(self.crowds)
            if slow and (bands_just_done or self.workers.due()):
                yield self._snapshot(done=False)
        yield self._snapshot(done=True)

    def _steps(self, crowd: Crowd) -> Steps:
        return steps_of(self.pair, Blend(self.pair.f, self.pair.g, crowd.chance_of_f))

    def _fitted_bins(self, crowd: Crowd) -> Bins:
        self.workers.checkpoint()
        pilot = generator(self.seed, *_PILOT_STREAM)
        return Bins.fitted(self._steps(crowd), pilot, self.start, self.horizon, self.workers.checkpoint)

    def _take_in(self, news: _News) -> None:
        for index, item in news.items():
            crowd = self.crowds[index]
            if isinstance(item, Tally):
                self.crowds[index] = replace(crowd, tally=crowd.tally + item if crowd.tally else item)
            else:
                self.crowds[index] = replace(crowd, bands=item)

    def _exact_bands(self, index: int) -> _News:
        return {index: exact_bands(self.begun, self.crowds[index], self.workers.checkpoint)}

    def _tally_sample(self) -> _News:
        return {
            index: tally(blocks_of(self.sample.log_odds[crowd.sampled, 1:]), crowd.bins)
            for index, crowd in enumerate(self.crowds)
            if crowd.bins and crowd.sampled.any()
        }

    def _chunks(self, paths: int) -> Iterable[Chunk]:
        # On a lattice they all go at once, so a long run has a few to show meanwhile.
        ahead = _PATHS_AHEAD_OF_A_LATTICE * (self.horizon > QUICK_HORIZON)
        if self._on_lattice(paths - ahead):
            return Chunk(0, ahead), Chunk(1, paths - ahead)
        return chunks(paths, self.horizon, _DRAWS_IN_A_CHUNK, _WIDEST_CHUNK)

    def _on_lattice(self, paths: int) -> bool:
        return bool(self.lattices) and all(each.is_quicker(paths, self.horizon) for each in self.lattices)

    def _tally_chunk(self, chunk: Chunk) -> _News:
        rng = generator(self.seed, chunk.index)
        first = int(rng.binomial(chunk.paths, self.crowds[0].share))
        sizes = enumerate((first, chunk.paths - first))
        together = self._on_lattice(chunk.paths)
        return {index: self._tally(index, rng, paths, together=together) for index, paths in sizes if paths}

    def _tally(self, index: int, rng: np.random.Generator, paths: int, *, together: bool) -> Tally:
        crowd = self.crowds[index]
        assert crowd.bins
        if together:
            blocks = self.lattices[index].walk(rng, paths, self.horizon, self.start, self.workers.checkpoint)
            return tally_of_counts(blocks, crowd.bins)
        return tally(self._walk(self._steps(crowd), rng, paths), crowd.bins)

    def _walk(self, steps: Steps, rng: np.random.Generator, paths: int) -> Iterator[tuple[slice, Block]]:
        for block in steps.quick_walk(rng, paths, self.horizon, self.start):
            self.workers.checkpoint()
            yield block

    def _snapshot(self, *, done: bool) -> Ensemble:
        moments: Moments = reduce(add, (crowd.tally.moments for crowd in self.crowds if crowd.tally))
        return replace(
            self.begun,
            progress=1.0 if done else min(moments.paths / self.paths, 0.99),
            jobs_done=self.jobs_done,
            crowds=tuple(map(self._summed_up, self.crowds)),
            average_belief=np.append(self.begun.prior, moments.mean_belief),
            sample_error=np.append(0.0, moments.standard_error),
        )

    def _summed_up(self, crowd: Crowd) -> Crowd:
        self.workers.checkpoint()
        if crowd.tally is None or crowd.paths == crowd.sampled.sum():
            return crowd
        pictures = Pictures(crowd.tally, self.start, self.begun.log_odds_range)
        if self.workers.in_window:
            _ = pictures.over_beliefs, pictures.over_log_odds
        return replace(crowd, median=np.append(self.start, crowd.tally.quantiles(np.array([0.5]))), pictures=pictures)
