"""The third story: rare paths make up the mean error, so it falls at the Chernoff rate and plain simulation fails."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from finetti.core.settings import Settings
from finetti.core.wording import date_label, exponential
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.maths.walks.error import LogMean, mean_error
from finetti.studies.common import pair_of
from finetti.studies.learning.convergence.shared import (
    NOTHING_TO_LEARN,
    Convergence,
    error_text,
    estimate_text,
    is_near,
    is_slow,
    late_slope,
    simulate,
    start_of,
)
from finetti.studies.study import Table, Values

# A log error that moves by less than this has no slope that its accuracy can vouch for.
_RESOLUTION = 1e-9


@dataclass(frozen=True, kw_only=True, eq=False)
class RarePaths(Convergence):
    tilts: Floats
    log_affinities: Floats
    # Both estimate E_f[1 − π].
    plain: LogMean | None = None
    tilted: LogMean | None = None

    @property
    def slope(self) -> float:
        return late_slope(self.log_error_f, 0 if self.pair.equal else _RESOLUTION)

    @property
    def corrected_slope(self) -> float:
        """Of log(error × √n), after n draws."""
        if self.pair.equal or self.steps < 2 or math.isnan(self.slope):
            return math.nan
        return late_slope(self.log_error_f + np.log(np.maximum(self.dates + 1, 1)) / 2)

    @property
    def too_early(self) -> bool:
        return not is_near(self.corrected_slope, -self.pair.chernoff)

    def values(self) -> Values:
        return super().values() | {"error_slope": self.slope, "corrected_error_slope": self.corrected_slope}

    def table(self) -> Table:
        table = super().table()
        for name, estimate in (("plain", self.plain), ("importance", self.tilted)):
            if estimate:
                table |= {f"{name}_log_error_f": estimate.log, f"{name}_relative_error": estimate.relative_error}
        return table

    def sentence(self, step: int) -> str:
        if self.pair.equal:
            return NOTHING_TO_LEARN
        exact, spread = self.log_error_f[step], self.tilted.relative_error[step] if self.tilted else math.nan
        opening = f"At {date_label(step)} the exact mean error under f is {error_text(exact, spread)}."
        if not (self.plain and self.tilted and step):
            return opening
        tilted = f"{opening} Importance sampling gives {estimate_text(self.tilted, step)}"
        if not self.plain.log[step] < exact - math.log(2):
            return f"{tilted}, and plain simulation {estimate_text(self.plain, step)}."
        if self.tilted.log[step] < exact - math.log(2):
            return f"{opening} Both simulations fall short of it: these paths are too few to meet the ones that matter."
        return f"{tilted}; plain simulation misses the rare paths, and gives {exponential(self.plain.log[step], 2)}."


def run(settings: Settings, workers: Workers) -> Iterator[RarePaths]:
    pair = pair_of(settings)
    s, ends = pair.chernoff_s, np.geomspace(1e-6, 0.01, 12)
    tilts = np.unique(np.concatenate([np.linspace(0, 1, 101), ends, 1 - ends, [s]]))
    result = RarePaths.exact(settings, workers, pair, tilts=tilts, log_affinities=pair.log_affinity(tilts))
    if is_slow(settings):
        yield result
    error = partial(mean_error, start=start_of(settings), horizon=result.steps, truth_is_f=True)
    runs = [(pair.f, error), (pair.tilted(s), partial(error, tilt=1 - s))]
    for (plain, tilted), progress in simulate(result, workers, runs):
        # E_f[φ] = A(s)ⁿ E_m[φ · L^(1−s)].
        tilted = replace(tilted, log=tilted.log - pair.chernoff * (result.dates + 1))
        yield replace(result, plain=plain, tilted=tilted, progress=progress)
