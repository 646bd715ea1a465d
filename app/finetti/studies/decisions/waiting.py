"""What the three sequential decisions share: the law of a wait under f and under g, and a few walks to animate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from finetti.core.wording import number
from finetti.engine.cache import cached, holds
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats, Integers
from finetti.maths.log_odds.passage import Corridor, FirstPassage, first_passages
from finetti.maths.pair import Pair
from finetti.maths.seeds import generator
from finetti.maths.walks.steps import Steps, steps_of
from finetti.maths.walks.stopped import Trails, trails
from finetti.studies.study import Table

TRUTHS = ("f", "g")
_SLOW_DIVERGENCE = 1e-3
_FEWEST_BARS, _MAX_BARS = 4, 60
_DATES_A_BAR = 5
_TRAILS = 12
_LONGEST_QUICK_TRAIL, _LONGEST_TRAIL = 5000, 2_000_000
_TRAIL_STREAM = 2**31 + 1


@dataclass(frozen=True, eq=False)
class StoppingTimes:
    """The law of a number of draws, under f and then under g."""

    laws: Sequence[FirstPassage]
    # Bar i holds the waits above edges[i] and up to edges[i + 1].
    edges: Integers

    @classmethod
    def of(cls, laws: Sequence[FirstPassage], level: float = 0.99) -> "StoppingTimes":
        """With bars out to this quantile of the longer wait."""
        longest = max((law.quantile(level) for law in laws if math.isfinite(law.mean) and law.accurate), default=0)
        width = 1 if longest <= _MAX_BARS else _round_up(longest / _MAX_BARS)
        return cls(laws, width * np.arange(max(_FEWEST_BARS, math.ceil(longest / width)) + 1))

    @property
    def accurate(self) -> bool:
        return all(law.accurate for law in self.laws)

    @property
    def means(self) -> list[float]:
        return [law.mean if law.accurate else math.nan for law in self.laws]

    @property
    def bars(self) -> list[Floats]:
        return [np.diff(law.stopped_by(self.edges)) * (1 if law.accurate else np.nan) for law in self.laws]

    def columns(self, wait: str) -> Table:
        chances = {f"chance_under_{truth}": bars for truth, bars in zip(TRUTHS, self.bars, strict=True)}
        return {f"{wait}_from": self.edges[:-1] + 1, f"{wait}_to": self.edges[1:], **chances}


@dataclass(frozen=True, eq=False)
class Sampling:
    """Sampling until the log odds leave a corridor."""

    corridor: Corridor
    waits: StoppingTimes
    # The number of draws at each step of the transport.
    dates: Integers
    # Under f and under g. None until they are simulated, and empty where a walk would be too long for that.
    trails: Sequence[Trails] | None = None

    @classmethod
    def of(cls, pair: Pair, corridor: Corridor, seed: int, workers: Workers) -> "Sampling":
        """With its trails only if they cost next to nothing, as they do while f and g stay the same."""
        ends = corridor.start, corridor.lower, corridor.upper
        waits = StoppingTimes.of(first_passages(pair, (1, 0), *ends, workers.checkpoint))
        width, horizon = int(waits.edges[1]), int(waits.edges[-1])
        runs = cls(corridor, waits, np.union1d(np.arange(0, horizon, max(1, width // _DATES_A_BAR)), horizon))
        quick = horizon <= _LONGEST_QUICK_TRAIL and holds(_tables, pair)
        return runs.with_trails(pair, seed, workers) if quick else runs

    def with_trails(self, pair: Pair, seed: int, workers: Workers) -> "Sampling":
        corridor, horizon = self.corridor, int(self.dates[-1])
        if not self.waits.accurate or horizon > _LONGEST_TRAIL:
            return replace(self, trails=[])
        tables = _tables(pair)

        def job(truth: int) -> Trails:
            blocks = tables[truth].walk(generator(seed, _TRAIL_STREAM, truth), _TRAILS, horizon, corridor.start)
            return trails(blocks, corridor, _TRAILS, self.dates, workers.checkpoint)

        return replace(self, trails=list((map if horizon <= _LONGEST_QUICK_TRAIL else workers.map)(job, (0, 1))))

    @property
    def errors(self) -> list[float]:
        """The chance of stopping at the wrong side, under f and under g."""
        under_f, under_g = self.waits.laws
        return [under_f.p_lower if under_f.accurate else math.nan, under_g.p_upper if under_g.accurate else math.nan]

    def label(self, step: int) -> str:
        return f"draw {self.dates[step]:,}"


def slow_to_learn(pair: Pair) -> bool:
    """If so, an answer may take a while, and partial results go ahead of it."""
    return 0 < min(pair.kl_fg, pair.kl_gf) < _SLOW_DIVERGENCE


@cached(1)
def _tables(pair: Pair) -> list[Steps]:
    return [steps_of(pair, law) for law in (pair.f, pair.g)]


def mean_text(draws: float) -> str:
    """To the three digits that the method vouches for."""
    return number(float(f"{draws:.3g}"))


def side_by_side(*tables: Table) -> Table:
    """Tables of different lengths as one, with the shorter columns left empty at the foot."""
    columns = {name: np.asarray(column).tolist() for table in tables for name, column in table.items()}
    length = max(map(len, columns.values()))
    return {name: column + [None] * (length - len(column)) for name, column in columns.items()}


def _round_up(width: float) -> int:
    decade = 10 ** math.floor(math.log10(width))
    return int(next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= width))
