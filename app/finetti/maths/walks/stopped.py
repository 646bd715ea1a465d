"""Simulated walks that stop once their log odds leave a corridor."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from finetti.maths.arrays import Flags, Floats, Integers
from finetti.maths.log_odds.passage import Corridor
from finetti.maths.log_odds.sums import Checkpoint
from finetti.maths.walks.steps import Steps

_DRAWS_AT_ONCE = 2**17


@dataclass(frozen=True)
class Stops:
    """Totals over simulated walks."""

    paths: int = 0
    at_upper: int = 0
    draws: float = 0

    def __add__(self, other: "Stops") -> "Stops":
        return Stops(self.paths + other.paths, self.at_upper + other.at_upper, self.draws + other.draws)


@dataclass(frozen=True, eq=False)
class Trails:
    """A few walks to draw, a row for each. From its stop onward, a row repeats the stop."""

    draws: Floats
    log_odds: Floats
    stopped: Flags


def count_stops(
    steps: Steps, corridor: Corridor, rng: np.random.Generator, paths: int, usual_draws: float, checkpoint: Checkpoint
) -> Stops:
    """Follow every walk to its stop, however long that takes."""
    log_odds, taken, stops = np.full(paths, corridor.start), 0, Stops()
    while log_odds.size:
        checkpoint()
        rows = max(1, min(_DRAWS_AT_ONCE // log_odds.size, round(usual_draws)))
        block = log_odds + steps.draw(rng, (rows, log_odds.size)).cumsum(axis=0)
        walks, row, ends = _first_exits(block, corridor)
        draws = taken + 1.0 + row
        stops += Stops(walks.size, int((ends > corridor.start).sum()), float(draws.sum()))
        log_odds, taken = np.delete(block[-1], walks), taken + rows
    return stops


def trails(
    blocks: Iterator[tuple[slice, Floats]], corridor: Corridor, paths: int, dates: Integers, checkpoint: Checkpoint
) -> Trails:
    """From the blocks of `Steps.walk`, noted after each of `dates` draws."""
    log_odds = np.full((dates.size, paths), corridor.start)
    last_draw, last = np.full(paths, np.inf if corridor.holds(corridor.start) else 0), np.full(paths, corridor.start)
    for span, block in blocks:
        checkpoint()
        noted = (span.start < dates) & (dates <= span.stop)
        log_odds[noted] = block[dates[noted] - 1 - span.start]
        walks, row, ends = _first_exits(block, corridor)
        fresh = np.isinf(last_draw[walks])
        last_draw[walks[fresh]], last[walks[fresh]] = span.start + 1 + row[fresh], ends[fresh]
    over = dates >= last_draw[:, None]
    return Trails(np.minimum(dates, last_draw[:, None]), np.where(over, last[:, None], log_odds.T), over[:, -1])


def _first_exits(block: Floats, corridor: Corridor) -> tuple[Integers, Integers, Floats]:
    """The columns that leave, and the row and value at which each first does."""
    outside = ~corridor.holds(block)
    walks = np.flatnonzero(outside.any(axis=0))
    row = outside.argmax(axis=0)[walks]
    return walks, row, block[row, walks]
