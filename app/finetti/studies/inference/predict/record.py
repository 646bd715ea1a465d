"""How well past forecasts did: each row against the forecast made from the rows before it."""

from collections.abc import Generator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TypeVar

import numpy as np
from scipy import special

from finetti.engine.cache import cached_run
from finetti.engine.workers import Workers
from finetti.maths.arrays import Flags, Floats, Integers
from finetti.maths.seeds import generator
from finetti.models.forecast import forecast_of, plug_in_forecast, ranks, row_outcomes
from finetti.models.learner import Learner
from finetti.models.prior import Prior
from finetti.studies.inference.checks import Check, Checks
from finetti.studies.inference.sample import MAX_STOPS, Sample

T = TypeVar("T")
# With the other checks' false alarms, this stays under 5%.
FORECAST_ALARMS = 0.004
FEWEST_TO_JUDGE = 5
_ROWS_AT_ONCE = 25
_ROWS_FOR_TENTHS = 50


@dataclass(frozen=True)
class Score:
    forecasts: int
    inside: int
    # What the intervals' own chances add up to.
    expected_inside: float
    plug_in_inside: int
    # The sum of the results, and of their forecasts' means.
    total: float
    expected_total: float
    rank_counts: list[int]


@dataclass(frozen=True, eq=False)
class Record:
    """An entry for each step after the first, about the row that it ends on. NaN where there was no forecast."""

    outcomes: Floats
    means: Floats
    lower: Floats
    median: Floats
    upper: Floats
    holds: Floats
    plug_in_lower: Floats
    plug_in_upper: Floats
    ranks: Floats

    @cached_property
    def made(self) -> Flags:
        return ~np.isnan(self.ranks)

    @cached_property
    def missed(self) -> Flags:
        return self.made & ((self.outcomes < self.lower) | (self.outcomes > self.upper))

    def score(self, step: int) -> Score:
        made = np.flatnonzero(self.made[:step])
        outcomes = self.outcomes[made]
        bins = 10 if self.made.sum() >= _ROWS_FOR_TENTHS else 5
        return Score(
            forecasts=len(made),
            inside=len(made) - int(self.missed[made].sum()),
            expected_inside=float(self.holds[made].sum()),
            plug_in_inside=int(((outcomes >= self.plug_in_lower[made]) & (outcomes <= self.plug_in_upper[made])).sum()),
            total=float(outcomes.sum()),
            expected_total=float(self.means[made].sum()),
            rank_counts=np.bincount(np.minimum(self.ranks[made] * bins, bins - 1).astype(int), minlength=bins).tolist(),
        )

    def check(self, level: float) -> Checks:
        """Each forecast misses with a chance of at most 1 − level, so the binomial tail is a safe p-value."""
        made, missed = int(self.made.sum()), int(self.missed.sum())
        if (self.holds[self.made] < 1).sum() < FEWEST_TO_JUDGE:
            return ()
        p = float(special.bdtrc(missed - 1, made, 1 - level))
        warning = f"Past forecasts missed too often, {missed} of {made}: Change or Groups lets θ vary."
        return (Check("forecasts", p, warning * (p <= FORECAST_ALARMS)),)


def scored_rows(sample: Sample) -> Integers:
    """Tallies have lost their order, so nothing came before anything else."""
    return sample.stops[: 0 if sample.dataset.count else None][1:] - 1


def record_of(sample: Sample, prior: Prior, level: float, workers: Workers, meanwhile: T) -> Generator[T, None, Record]:
    """If that takes a while, it yields `meanwhile` first."""
    key = sample.dataset.key, sample.model, prior, level
    return cached_run("past forecasts", key, _worked_out(sample, prior, level, workers, meanwhile))


def _worked_out(
    sample: Sample, prior: Prior, level: float, workers: Workers, meanwhile: T
) -> Generator[T, None, Record]:
    rows = scored_rows(sample)
    columns = np.empty((len(fields(Record)), len(rows)))
    rng, quick = generator(0, 4), prior.is_default and not sample.dataset.trials
    stride = MAX_STOPS if quick else _ROWS_AT_ONCE
    if not quick:
        yield meanwhile
        workers.await_pause()
    for start in range(0, len(rows), stride):
        workers.checkpoint()
        columns[:, start : start + stride] = _columns(sample, rows[start : start + stride], prior, level, rng)
    return Record(*columns)


def _columns(sample: Sample, rows: Integers, prior: Prior, level: float, rng: np.random.Generator) -> list[Floats]:
    outcomes, sizes = row_outcomes(sample.rows[rows])
    learner, ahead = Learner(prior, sample.rows.running(rows)), np.where(sizes > 0, sizes, 1)
    forecast = forecast_of(learner, ahead)
    lower, median, upper = forecast.interval(level)
    plugged = plug_in_forecast(learner, ahead).interval(level)[::2]
    below, reached = forecast.cdf([lower - forecast.discrete, upper])
    holds = reached - below
    return [outcomes, forecast.mean, lower, median, upper, holds, *plugged, ranks(prior, sample.rows, rows, rng)]
