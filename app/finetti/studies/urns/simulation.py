"""Simulates the urns in chunks, and keeps only running totals."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from finetti.core.settings import Settings
from finetti.engine.workers import Workers
from finetti.maths.arrays import Integers
from finetti.maths.seeds import generator
from finetti.maths.urns.simulation import BallNumbers, red_counts
from finetti.studies.common import SEED
from finetti.studies.urns.common import URNS, urn_of

# From the reds in some urns at each stop in turn, to counts of urns that add up across chunks.
Tally = Callable[[Iterator[Integers]], list[Integers]]
_DRAWS_IN_A_CHUNK = 2**28
_NARROWEST_CHUNK = 2**13
# Each draw is a few short array operations. On narrow chunks, two threads would mostly wait for each other's GIL.
_WIDEST_CHUNK = 2**17
# Past either of these even the first chunk is a wait, so the exact law goes out ahead of it.
_PROMPT_DRAWS = 5000
_PROMPT_TOTAL = 10**8


def tallies(
    settings: Settings, workers: Workers, stops: Integers, tally: Tally
) -> Iterator[tuple[int, list[Integers]]]:
    """The urns done and their totals: whenever a partial result is due, and at the end."""
    urn, urns, draws = urn_of(settings), settings[URNS], int(stops[-1])
    chunks = math.ceil(urns / min(max(_DRAWS_IN_A_CHUNK // draws, _NARROWEST_CHUNK), _WIDEST_CHUNK))

    def relay(blocks: Iterator[BallNumbers]) -> Iterator[BallNumbers]:
        # A lone chunk leaves a core free to make its picks.
        for block in workers.one_ahead(blocks) if chunks == 1 else blocks:
            workers.checkpoint()
            yield block

    def simulate(index: int) -> tuple[int, list[Integers]]:
        size = (urns + index) // chunks
        return size, tally(red_counts(urn, size, stops, generator(settings[SEED], index), relay))

    if draws > _PROMPT_DRAWS or urns * draws > _PROMPT_TOTAL:
        yield 0, tally(np.empty(0, np.int64) for _ in stops)
    done = 0
    totals: list[Integers] = []
    for size, counts in workers.map(simulate, range(chunks)) if chunks > 1 else [simulate(0)]:
        # Adding into the new arrays leaves the totals already handed out as they were.
        for count, total in zip(counts, totals, strict=False):
            count += total
        done, totals = done + size, counts
        if done == urns or workers.due():
            yield done, totals
