"""Where each group stands in the league, by drawing whole leagues from the joint posterior."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from finetti.maths.arrays import Floats, Integers, floats
from finetti.maths.seeds import generator
from finetti.models.groups.pooling import Posterior, central

# A row of θs for each league, and an order of the groups, so that θs which round alike share their places fairly.
Batch = tuple[Floats, Integers]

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


def draw_batches(posterior: Posterior, seed: int) -> Iterator[Batch]:
    size, random = posterior.hierarchy.size, generator(seed, 1)
    leagues, at_once = _leagues_of(size), _THETAS_AT_ONCE // size
    for done in range(0, leagues, at_once):
        yield posterior.mixture.draw(random, min(at_once, leagues - done)), random.permutation(size)


def rank_batches(batches: Iterable[Batch], size: int, *, highest_first: bool) -> Iterator[Leagues]:
    """Ever more leagues."""
    leagues, done, shown = _leagues_of(size), 0, 0
    ranks = np.empty((leagues, size), dtype=np.int16)
    for thetas, shuffled in batches:
        order = shuffled.take(np.argsort((-thetas if highest_first else thetas).take(shuffled, axis=1), axis=1))
        np.put_along_axis(ranks[done : done + len(order)], order, np.arange(1, size + 1, dtype=np.int16), axis=1)
        done += len(order)
        if done >= min(max(4 * shown, EXAMPLE_LEAGUES), leagues):
            shown, in_order = done, ranks[:done].T.copy()
            in_order.sort(axis=1, kind="stable")
            yield Leagues(done / leagues, in_order, (ranks[:done] == 1).sum(axis=0), floats(ranks[:EXAMPLE_LEAGUES]))


def _leagues_of(size: int) -> int:
    return min(max(_THETAS_IN_ALL // size, _FEWEST_LEAGUES), _MOST_LEAGUES)
