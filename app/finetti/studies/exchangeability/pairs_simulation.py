"""Simulated pairs of draws, and simulated long runs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from finetti.maths.arrays import Flags, Floats, Integers
from finetti.maths.exchangeability.pairs import Cells, Nature, chance_above, moments, sample_covariance
from finetti.maths.seeds import generator
from finetti.maths.walks.sample import sample_paths
from finetti.studies.exchangeability.common import round_lengths
from finetti.studies.study import Workers

RUN_LENGTHS = round_lengths(2000)
RUNS = 30
_STREAM = 1
_CHUNK = 10_000
_SCATTERED = 1200
_FEWEST_PAIRS = 30


@dataclass(frozen=True, eq=False)
class Covariances:
    """Row 0 is for φ(w) = w and row 1 for the indicator. There is a column for each count in `pairs`."""

    pairs: Integers
    estimates: Floats
    errors: Floats
    # The first few pairs, as w, and whether f made each draw.
    scatter: Floats
    from_f: Flags


def covariances(nature: Nature, cut: float, pairs: int, seed: int, workers: Workers) -> Iterator[Covariances]:
    f, g = nature.pair.f, nature.pair.g
    mean, share = nature.blend(f.mean, g.mean), nature.blend(chance_above(f, cut), chance_above(g, cut))
    counts = np.unique(np.geomspace(_FEWEST_PAIRS, pairs, 120).round().astype(np.int64))

    def job(first: int) -> tuple[Floats, Floats, Floats, Flags]:
        size = min(_CHUNK, pairs - first)
        coordinates, from_f = nature.sample(generator(seed, _STREAM, first // _CHUNK), size)
        draws, above = f.to_draw(coordinates), coordinates > f.to_coordinate(cut)
        sums = np.stack([moments(draws - mean), moments(above - share)], axis=1).cumsum(axis=-1)
        within = counts[(counts > first) & (counts <= first + size)]
        return sums[..., within - first - 1], sums[..., -1:], draws[:, :_SCATTERED], from_f[:, :_SCATTERED]

    total, sums = np.zeros((4, 2, 1)), np.zeros((4, 2, 0))
    for index, (within, whole, draws, by_f) in enumerate(workers.map(job, range(0, pairs, _CHUNK))):
        if not index:
            scatter, from_f = draws, by_f
        sums, total = np.concatenate([sums, total + within], axis=-1), total + whole
        reached = counts[: sums.shape[-1]]
        if len(reached) == len(counts) or workers.due():
            yield Covariances(reached, *sample_covariance(sums, reached), scatter, from_f)


@dataclass(frozen=True, eq=False)
class Runs:
    from_f: Flags
    # Each run's empirical distribution function, indexed by length, run and edge of the cells.
    cdfs: Floats
    # Each run's share of draws above the cut, after 1, 2, 3, … draws.
    above: Floats


def long_runs(nature: Nature, cells: Cells, cut: float, seed: int) -> Runs:
    law, longest = nature.pair.f, int(RUN_LENGTHS[-1])
    sample = sample_paths(
        nature.pair, 0.5, nature.chance_of_f, once=nature.once, seed=seed, paths=RUNS, horizon=longest
    )
    shape = len(RUN_LENGTHS), RUNS, len(cells.edges) + 1
    first_edge_above = np.searchsorted(law.to_coordinate(cells.edges), sample.draws)
    first_length = np.searchsorted(RUN_LENGTHS, np.arange(longest), side="right")
    places = np.ravel_multi_index((first_length, np.arange(RUNS)[:, None], first_edge_above), shape)
    tallies = np.bincount(places.ravel(), minlength=np.prod(shape)).reshape(shape)
    cdfs = tallies.cumsum(axis=0).cumsum(axis=2)[..., :-1] / RUN_LENGTHS[:, None, None]
    above = (sample.draws > law.to_coordinate(cut)).cumsum(axis=1) / np.arange(1, longest + 1)
    return Runs(sample.from_f[:, 0], cdfs, above)
