"""Walks whose draws are whole numbers, simulated as the number of paths at each total.

The log odds depend only on the date and the total of the draws, so paths with one total are alike. At each date they
are split multinomially by what they draw next. That has the law of drawing for each in turn, at any number of paths.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from finetti.maths.arrays import Floats, Integers
from finetti.maths.log_odds.step import Atoms, sources
from finetti.maths.log_odds.sums import Checkpoint
from finetti.maths.pair import Pair

# No rarer draw could be told from none by a uniform number in double precision.
_RAREST = 1e-18
# The totals that some path has span about this many of their standard deviations.
_SPAN = 8
# Of one date, in the time that one path's draw takes.
_COST_OF_A_DATE = 3500
_MAX_SPLITS = 2**20
_DATES_IN_A_BLOCK = 64


@dataclass(frozen=True, eq=False)
class Lattice:
    # Each draw less the likeliest one, the likeliest first, so that a split is mostly over after a few.
    moves: Integers
    chances: Floats
    # Z at the likeliest draw, and its rise with each unit more.
    usual_step: float
    slope: float

    @classmethod
    def of(cls, pair: Pair, chance_of_f: float) -> Lattice:
        """For discrete laws."""
        shares = sources(pair, chance_of_f)
        draws = np.unique(np.concatenate([law.atoms(_RAREST)[0] for law, _ in shares]))
        chances = np.sum([share * np.exp(law.log_density_at_coordinate(draws)) for law, share in shares], axis=0)
        order = np.argsort(-chances, kind="stable")
        likeliest = draws[order[0]]
        moves, atoms = (draws[order] - likeliest).astype(np.int64), Atoms.of(pair)
        return cls(moves, chances[order] / chances.sum(), float(pair.log_ratio(likeliest)), atoms.sign * atoms.spacing)

    def is_quicker(self, paths: int, horizon: int) -> bool:
        """Than drawing for each path."""
        variance = self.chances @ (self.moves - self.chances @ self.moves) ** 2
        splits = len(self.moves) * (_SPAN * math.sqrt(variance * horizon) + len(self.moves))
        return bool(splits <= _MAX_SPLITS and _COST_OF_A_DATE + splits + np.ptp(self.moves) < paths)

    def walk(
        self, rng: np.random.Generator, paths: int, horizon: int, start: float, checkpoint: Checkpoint
    ) -> Iterator[tuple[slice, Floats, Integers]]:
        """Blocks with a row for each date: their dates t, values of `start` + Z₀ + … + Z_t, and the paths at each."""
        dates = self._totals(rng, paths, checkpoint)
        for first in range(0, horizon, _DATES_IN_A_BLOCK):
            rows = list(islice(dates, min(_DATES_IN_A_BLOCK, horizon - first)))
            totals, counts = np.zeros((2, len(rows), max(len(reached) for reached, _ in rows)), np.int64)
            for row, (reached, there) in enumerate(rows):
                totals[row, : len(reached)], counts[row, : len(reached)] = reached, there
            draws = first + 1 + np.arange(len(rows))[:, None]
            yield slice(first, first + len(rows)), start + draws * self.usual_step + totals * self.slope, counts

    def _totals(
        self, rng: np.random.Generator, paths: int, checkpoint: Checkpoint
    ) -> Iterator[tuple[Integers, Integers]]:
        """After each draw, the rising totals of the moves that some path has, and how many paths have each."""
        totals, counts = np.zeros(1, np.int64), np.array([paths])
        least = self.moves.min()
        while True:
            checkpoint()
            lowest = totals[0] + least
            reached = (totals - lowest)[:, None] + self.moves
            arrivals = np.bincount(reached.ravel(), rng.multinomial(counts, self.chances).ravel()).astype(np.int64)
            (occupied,) = arrivals.nonzero()
            totals, counts = lowest + occupied, arrivals[occupied]
            yield totals, counts
