"""Where each group stands in the league, by drawing whole leagues from the joint posterior."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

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


def simulate_ranks(posterior: Posterior, level: float, *, highest_first: bool, seed: int) -> Iterator[Ranks]:
    """From ever more leagues."""
    size = posterior.hierarchy.size
    leagues = min(max(_THETAS_IN_ALL // size, _FEWEST_LEAGUES), _MOST_LEAGUES)
    ranks = np.empty((size, leagues), dtype=np.int16)
    random, done, shown = generator(seed, 1), 0, 0
    while done < leagues:
        more = min(_THETAS_AT_ONCE // size, leagues - done)
        thetas = posterior.mixture.draw(random, more)
        # Shuffled first, so that θs which round to the same float share their places fairly.
        shuffled = random.permutation(size)
        order = shuffled[np.argsort((-thetas if highest_first else thetas)[:, shuffled], axis=1)]
        ranks[order, np.arange(done, done + more)[:, None]] = np.arange(1, size + 1)
        done += more
        if done >= min(max(4 * shown, EXAMPLE_LEAGUES), leagues):
            shown, so_far = done, np.sort(ranks[:, :done], axis=1, kind="stable")
            places = np.maximum(np.ceil(central(level) * done - 1e-9).astype(np.int64) - 1, 0)
            quantiles, examples = floats(so_far[:, places].T), floats(ranks[:, :EXAMPLE_LEAGUES].T)
            yield Ranks(done, done / leagues, (so_far == 1).sum(axis=1), quantiles, examples)
