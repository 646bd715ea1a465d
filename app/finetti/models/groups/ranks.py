"""Where each group stands in the league, by drawing whole leagues from the joint posterior."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from finetti.maths.arrays import Floats, Integers, floats
from finetti.maths.seeds import generator
from finetti.models.groups.pooling import Posterior, central

_MOST_LEAGUES, _FEWEST_LEAGUES = 20_000, 1_000
EXAMPLE_LEAGUES = 30
_THETAS_IN_ALL, _THETAS_AT_ONCE = 4_000_000, 100_000


@dataclass(frozen=True, eq=False)
class Ranks:
    leagues: int
    progress: float
    # How many of the leagues each group won.
    wins: Integers
    # Rows for the lower end, the median and the upper end. The best has the rank 1.
    quantiles: Floats
    # A row of ranks for each of the first few leagues.
    examples: Floats


@dataclass(frozen=True, eq=False)
class Leagues:
    """They serve an interval of any level."""

    progress: float
    # A row for each group, of its ranks in rising order.
    in_order: NDArray[np.int16]
    wins: Integers
    examples: Floats

    def ranks(self, level: float) -> Ranks:
        done = self.in_order.shape[1]
        places = np.maximum(np.ceil(central(level) * done - 1e-9).astype(np.int64) - 1, 0)
        return Ranks(done, self.progress, self.wins, floats(self.in_order[:, places].T), self.examples)


def batch_starts(size: int) -> range:
    """The first league of each batch."""
    return range(0, _leagues_of(size), _THETAS_AT_ONCE // size)


def ranked_batch(posterior: Posterior, seed: int, start: int, *, highest_first: bool) -> NDArray[np.int16]:
    """A row of ranks for each league. A batch has its own seed, so the number of cores cannot matter."""
    size, random = posterior.hierarchy.size, generator(seed, 1, start)
    thetas = posterior.mixture.draw(random, min(_THETAS_AT_ONCE // size, _leagues_of(size) - start))
    # Shuffled first, so that θs which round to the same float share their places fairly.
    shuffled = random.permutation(size)
    order = shuffled.take(np.argsort((-thetas if highest_first else thetas).take(shuffled, axis=1), axis=1))
    ranks = np.empty(order.shape, np.int16)
    np.put_along_axis(ranks, order, np.arange(1, size + 1, dtype=np.int16), axis=1)
    return ranks


def gathered(batches: Iterable[NDArray[np.int16]], size: int) -> Iterator[Leagues]:
    """Ever more leagues."""
    leagues, done, shown = _leagues_of(size), 0, 0
    ranks = np.empty((leagues, size), dtype=np.int16)
    for batch in batches:
        ranks[done : done + len(batch)] = batch
        done += len(batch)
        if done >= min(max(4 * shown, EXAMPLE_LEAGUES), leagues):
            shown, in_order = done, ranks[:done].T.copy()
            in_order.sort(axis=1, kind="stable")
            yield Leagues(done / leagues, in_order, (ranks[:done] == 1).sum(axis=0), floats(ranks[:EXAMPLE_LEAGUES]))


def _leagues_of(size: int) -> int:
    return min(max(_THETAS_IN_ALL // size, _FEWEST_LEAGUES), _MOST_LEAGUES)
