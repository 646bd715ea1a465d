"""Simulates the urns in chunks, and keeps only running totals."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from finetti.maths.arrays import Integers
from finetti.maths.seeds import generator
from finetti.maths.urn_simulation import red_counts
from finetti.studies.common import SEED
from finetti.studies.settings import Settings
from finetti.studies.study import Workers
from finetti.studies.urns.common import URNS, urn_of

# From the reds in some urns at each stop in turn, to counts of urns that add up across chunks.
Tally = Callable[[Iterator[Integers]], list[Integers]]
_DRAWS_IN_A_CHUNK = 2**25
_NARROWEST_CHUNK = 2**12
_WIDEST_CHUNK = 2**15
# Each draw is a few calls however few the urns, so past this many even the first chunk is a wait.
_PROMPT_DRAWS = 5000


def tallies(
    settings: Settings, workers: Workers, stops: Integers, tally: Tally
) -> Iterator[tuple[int, list[Integers]]]:
    """The urns done and their totals: whenever a partial result is due, and at the end."""
    urn, urns, draws = urn_of(settings), settings[URNS], int(stops[-1])
    chunks = math.ceil(urns / min(max(_DRAWS_IN_A_CHUNK // draws, _NARROWEST_CHUNK), _WIDEST_CHUNK))

    def simulate(index: int) -> tuple[int, list[Integers]]:
        size = (urns + index) // chunks
        return size, tally(red_counts(urn, size, stops, generator(settings[SEED], index), workers.checkpoint))

    if draws > _PROMPT_DRAWS:
        yield 0, tally(np.empty(0, np.int64) for _ in stops)
    done = 0
    totals: list[Integers] = []
    for size, counts in workers.map(simulate, range(chunks)):
        # Adding into the new arrays leaves the totals already handed out as they were.
        for count, total in zip(counts, totals, strict=False):
            count += total
        done, totals = done + size, counts
        if done == urns or workers.due():
            yield done, totals
