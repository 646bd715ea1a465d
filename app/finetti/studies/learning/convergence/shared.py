"""What the three stories of convergence share: the divergences, the exact errors, and a way to simulate."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any, Protocol, Self, TypeVar

import numpy as np
from scipy.special import logit

from finetti.core.parameters import Choice
from finetti.core.settings import Settings
from finetti.core.wording import date_label, exponential
from finetti.engine.cache import cached_run
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.maths.law import Law
from finetti.maths.mean_error import ExactErrors, exact_errors
from finetti.maths.one_step import jensen_shannon
from finetti.maths.pair import Pair
from finetti.maths.seeds import generator
from finetti.maths.walks.error import LogMean
from finetti.maths.walks.steps import Chunk, chunks, steps_of
from finetti.studies.common import HORIZON, PATHS, PRIOR, SEED, pair_of, shows_details
from finetti.studies.study import Result, Table, Values

STORY = Choice(
    "story",
    "Story",
    default="errors",
    options={"errors": "Mean errors", "typical": "The typical path", "rare": "The rare paths"},
    place="switch",
    help="Which side of convergence to show.",
)
# Plain simulation takes a while to break down.
DRAWS = replace(HORIZON, default=lambda settings: 200 if settings[STORY] == "rare" else 50)

NOTHING_TO_LEARN = "f and g are the same law, so no draw moves belief and the error never falls."
OUT_OF_REACH = "beyond the method’s accuracy"
# Up to this size the simulation takes less time than another picture.
_QUICK_DRAWS = 250_000
_EXACT_CURVES = "convergence's exact curves"
# What rounding can add to a simulated mean, as a share of it.
_ROUNDING = 1e-15

Blocks = Iterator[tuple[slice, Floats]]


class Poolable(Protocol):
    def __add__(self, other: Self, /) -> Self: ...


Summary = TypeVar("Summary", bound=Poolable)


@dataclass(frozen=True, kw_only=True, eq=False)
class Convergence(Result):
    """Arrays have an entry for each step: 0 is the prior, and n is after n draws."""

    pair: Pair
    exact_errors: ExactErrors
    # None in a first picture that does not show it.
    jensen_shannon: float | None

    @classmethod
    def exact(cls, settings: Settings, workers: Workers, pair: Pair | None = None, **story: Any) -> Self:
        """The first, partial result."""
        pair = pair or pair_of(settings)
        return cls(
            settings=settings,
            progress=0.0,
            pair=pair,
            jensen_shannon=jensen_shannon(pair) if shows_details(settings) else None,
            exact_errors=exact_errors(pair, start_of(settings), settings[DRAWS], workers.checkpoint),
            **story,
        )

    def shown_first(self, workers: Workers) -> Generator[Self, None, Self]:
        """Yields the first picture. Once a drag pauses, returns it with what was left out."""
        yield self
        workers.await_pause()
        return replace(self, jensen_shannon=jensen_shannon(self.pair)) if self.jensen_shannon is None else self

    @property
    def steps(self) -> int:
        return self.settings[DRAWS]

    @property
    def dates(self) -> Floats:
        return np.arange(-1.0, self.steps)

    def step_label(self, step: int) -> str:
        return date_label(step)

    def values(self) -> Values:
        return {
            "kl_fg": self.pair.kl_fg,
            "kl_gf": self.pair.kl_gf,
            "jensen_shannon": self.jensen_shannon,
            "chernoff": self.pair.chernoff,
            "chernoff_s": self.pair.chernoff_s,
        }

    def table(self) -> Table:
        return {
            "t": np.arange(-1, self.steps),
            "log_error_f": self.exact_errors.log_f,
            "log_error_g": self.exact_errors.log_g,
        }


Story = TypeVar("Story", bound=Convergence)


def exact_first(
    work: Callable[[Settings, Workers], Generator[Story, None, Story]], settings: Settings, workers: Workers
) -> Generator[Story, None, Story]:
    """A story's exact curves. They outlast a new seed or number of paths, whose dots so follow a drag."""
    key = settings[STORY], pair_of(settings), settings[PRIOR], settings[DRAWS]
    result = replace((yield from cached_run(_EXACT_CURVES, key, work(settings, workers))), settings=settings)
    if settings[PATHS] * settings[DRAWS] > _QUICK_DRAWS:
        yield result
        workers.await_pause()
    return result


def start_of(settings: Settings) -> float:
    return float(logit(settings[PRIOR]))


def error_text(log_error: float, relative_error: float = math.nan) -> str:
    """With enough digits to stand beside an estimate of this `relative_error`."""
    digits = min(7, max(3, 1 - math.floor(math.log10(relative_error)))) if relative_error > 1e-9 else 3
    return OUT_OF_REACH if math.isnan(log_error) else exponential(log_error, digits)


def relative_error(mean: LogMean, log_exact: Floats, spread: Floats) -> Floats:
    """The standard error as a share of the simulated mean, by the rule of `Simulated.mean`.

    It is far above 1 once the paths miss the rare ones that matter, and infinite where a float cannot hold it.
    """
    with np.errstate(over="ignore"):
        exact_sd = spread * np.exp(log_exact - mean.log)
    return np.maximum(np.nan_to_num(mean.relative_error), exact_sd / math.sqrt(mean.paths)) + _ROUNDING


def is_near(slope: float, limit: float) -> bool:
    """Whether a fitted slope has come within a tenth of its limit, or is unknown."""
    return not abs(slope - limit) > abs(limit) / 10


def late_slope(curve: Floats, resolution: float = 0.0) -> float:
    """The least-squares slope over the later half of the dates. NaN if the curve moves by less than `resolution`."""
    late = curve[len(curve) // 2 :] if len(curve) > 2 else curve
    offsets = np.arange(late.size) - (late.size - 1) / 2
    slope = float(offsets @ (late - late[0]) / (offsets @ offsets))
    return slope if abs(slope) * late.size >= resolution else math.nan


def simulate(
    result: Convergence, workers: Workers, runs: Sequence[tuple[Law, Callable[[Blocks], Summary]]], start: float = 0.0
) -> Iterator[tuple[list[Summary], float]]:
    """For each law, the summary of walks from `start` drawn under it: so far, with the progress, and then in full."""
    paths, horizon, seed = result.settings[PATHS], result.steps, result.settings[SEED]
    sources = [steps_of(result.pair, law) for law, _ in runs]

    def walks(index: int, chunk: Chunk) -> Blocks:
        for block in sources[index].walk(generator(seed, index, chunk.index), chunk.paths, horizon, start):
            workers.checkpoint()
            yield block

    def summarise(job: tuple[Chunk, int]) -> Summary:
        chunk, index = job
        _, summary = runs[index]
        return summary(walks(index, chunk))

    # The laws go to different cores, even where there is only one chunk.
    summaries = workers.map(summarise, product(chunks(paths, horizon), range(len(runs))))
    done = 0
    pooled: list[Summary] = []
    for chunk in chunks(paths, horizon):
        news = list(islice(summaries, len(runs)))
        pooled = [old + new for old, new in zip(pooled, news, strict=True)] if done else news
        done += chunk.paths
        if done == paths or workers.due():
            yield pooled, done / paths
