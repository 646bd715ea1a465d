"""The first story: the two mean errors, and the one curve that they make once weighted by the prior."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from finetti.core.settings import Settings
from finetti.core.wording import date_label, exponential, number
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.maths.walks.error import LogMean, mean_error
from finetti.studies.common import PRIOR
from finetti.studies.learning.convergence.shared import (
    NOTHING_TO_LEARN,
    OUT_OF_REACH,
    Convergence,
    error_text,
    estimate_text,
    is_slow,
    simulate,
    start_of,
)
from finetti.studies.study import Table


@dataclass(frozen=True, eq=False)
class Error:
    """The mean error under one truth, whose prior probability is `weight`."""

    truth: str
    weight: float
    log_exact: Floats
    estimate: LogMean | None

    @property
    def exact(self) -> Floats:
        return np.exp(self.log_exact)

    @property
    def simulated(self) -> Floats:
        return np.exp(self.estimate.log) if self.estimate else np.full_like(self.log_exact, np.nan)

    @property
    def standard_error(self) -> Floats:
        return self.simulated * (self.estimate.relative_error if self.estimate else np.nan)

    def falls_short(self, step: int) -> bool:
        """Whether the simulated mean is under half the exact one."""
        return bool(self.estimate and self.estimate.log[step] < self.log_exact[step] - math.log(2))

    def reading(self, step: int) -> str:
        if not (self.estimate and step):
            return f"exact {error_text(self.log_exact[step])}"
        exact = error_text(self.log_exact[step], self.estimate.relative_error[step])
        return f"exact {exact}, simulated {estimate_text(self.estimate, step)}"


@dataclass(frozen=True, kw_only=True, eq=False)
class MeanErrors(Convergence):
    estimates: tuple[LogMean | None, ...] = (None, None)

    @property
    def errors(self) -> tuple[Error, Error]:
        prior, (under_f, under_g) = self.settings[PRIOR], self.estimates
        return Error("f", prior, self.log_error_f, under_f), Error("g", 1 - prior, self.log_error_g, under_g)

    def table(self) -> Table:
        table = super().table()
        for error in self.errors:
            table[f"error_{error.truth}"] = error.exact
            table[f"simulated_error_{error.truth}"] = error.simulated
            table[f"standard_error_{error.truth}"] = error.standard_error
        return table | {"weighted_error": self.settings[PRIOR] * np.exp(self.log_error_f)}

    def sentence(self, step: int) -> str:
        if self.pair.equal:
            return NOTHING_TO_LEARN
        prior, under_f, under_g = self.settings[PRIOR], self.log_error_f[step], self.log_error_g[step]
        opening = f"At {date_label(step)} the mean error is"
        if math.isnan(under_f):
            return f"{opening} {OUT_OF_REACH}."
        weighted = exponential(under_f + math.log(prior))
        if prior == 0.5:
            return f"{opening} {error_text(under_f)} under either truth. An uneven prior would part the two curves."
        odds = f"{number((1 - prior) / prior)} to 1" if prior < 0.5 else f"1 to {number(prior / (1 - prior))}"
        return (
            f"{opening} {error_text(under_f)} under f and {error_text(under_g)} under g: always "
            f"{odds}, the prior odds on g. Weighted by the prior, both are {weighted}."
        )


def run(settings: Settings, workers: Workers) -> Iterator[MeanErrors]:
    result = MeanErrors.exact(settings, workers)
    if is_slow(settings):
        yield result
    error = partial(mean_error, start=start_of(settings), horizon=result.steps)
    runs = [(result.pair.f, partial(error, truth_is_f=True)), (result.pair.g, partial(error, truth_is_f=False))]
    for estimates, progress in simulate(result, workers, runs):
        yield replace(result, estimates=tuple(estimates), progress=progress)
