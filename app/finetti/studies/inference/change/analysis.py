"""All that is kept of a series' posterior. It serves any level of interval, and holds no table of stretches."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from finetti.core.errors import BadInput
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.change.bands import LevelDraws
from finetti.models.change.cycles import Cycle
from finetti.models.change.likely import alarms
from finetti.models.change.posterior import Cuts
from finetti.models.change.screening import screen
from finetti.models.change.stretches import StretchPrior, stretch_prior
from finetti.models.change.verdict import Reading, read_series, screened_cuts
from finetti.models.data import Sums
from finetti.studies.data.dataset import DATA
from finetti.studies.inference.sample import Sample

T = TypeVar("T")
# Playing redraws the chances and the band at this many dates.
_DATES = 120
_FEWEST_ROWS, _MOST_ROWS_AT_ONCE = 3, 250
_NO_UNITS = {
    "poisson": "There are no events",
    "exponential": "Every wait is 0",
    "normal": "Every measurement is the same",
}


@dataclass(frozen=True, eq=False)
class Posterior:
    p_no_change: float
    mean_changes: float
    # By block: the chance of a change after it, and the mean of θ in it.
    chances: Floats
    level: Floats

    @classmethod
    def of(cls, cuts: Cuts) -> "Posterior":
        return cls(cuts.p_no_change, cuts.mean_changes, np.append(cuts.chances[1:-1], 0), cuts.level)


@dataclass(frozen=True, eq=False, kw_only=True)
class Outline:
    """The posterior of the screened rows, which is known long before the bands and the verdict."""

    # The rows before each place where a change may fall. In all but a long series, that is every gap.
    edges: Integers
    screened: Posterior
    # Set aside, with any that are unsettled at the end.
    outliers: Integers
    # By edge, given only the rows before it: the latest θ's mean, and the law of the number of changes.
    running_level: Floats
    count_laws: Floats
    # Indices of edges, each with the chance of a change at every edge, given only the rows before it.
    dates: Integers
    chances_by_date: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Analysis(Outline):
    """All but `plain` is of the screened rows."""

    plain: Posterior
    reading: Reading
    cycle: Cycle | None
    rows: Sums
    has_heavy_tails: bool
    dispersion: float
    # The stretches between the likely changes: the rows before each and after the last, and their sums.
    bounds: Integers
    sums: Floats
    prior: StretchPrior
    draws: LevelDraws
    # Indices of edges.
    alarms: list[int]

    @property
    def resolution(self) -> int:
        """The most rows between two places where a change may fall."""
        return int(np.diff(self.edges).max())


def analysing(
    sample: Sample, workers: Workers, meanwhile: Callable[[Outline | None], T]
) -> Generator[T, None, Analysis]:
    """In the window it first yields `meanwhile`, with an outline unless even that would lag behind a slider."""
    if np.count_nonzero(sample.sizes) < _FEWEST_ROWS:
        raise BadInput(
            f"Change needs at least {_FEWEST_ROWS} observations: open some data, or let nature draw them.", DATA.name
        )
    prior = stretch_prior(sample.rows)
    if prior is None:
        raise BadInput(f"{_NO_UNITS[sample.model]}, so there is no change to find.", DATA.name)
    is_short = sample.size <= _MOST_ROWS_AT_ONCE
    if workers.in_window and not is_short:
        yield meanwhile(None)
        workers.await_pause()
    order = sample.dataset.order
    screening = screen(sample.rows, order.values if order else floats(sample.dataset.rows))
    workers.checkpoint()
    cuts = screened_cuts(screening, prior)
    workers.checkpoint()
    dates = np.unique(np.linspace(1, cuts.last, _DATES).round().astype(np.int64))
    outline = Outline(
        edges=cuts.edges,
        screened=Posterior.of(cuts),
        outliers=screening.outliers,
        running_level=cuts.running_level,
        count_laws=cuts.count_laws(),
        dates=dates,
        chances_by_date=cuts.chances_by(dates),
    )
    if workers.in_window and is_short:
        yield meanwhile(outline)
        workers.await_pause()
    reading = read_series(sample.rows, screening, cuts)
    workers.checkpoint()
    bounds = np.array([0, *(change.edge for change in reading.changes), cuts.last])
    return Analysis(
        **vars(outline),
        plain=outline.screened if screening.is_clean else Posterior.of(Cuts(prior, sample.rows, cuts.edges)),
        reading=reading,
        cycle=screening.cycle,
        rows=screening.rows,
        has_heavy_tails=screening.has_heavy_tails,
        dispersion=screening.dispersion,
        bounds=cuts.edges[bounds],
        sums=cuts.sums(bounds[:-1], bounds[1:]),
        prior=cuts.prior,
        draws=LevelDraws(cuts, dates),
        alarms=alarms(cuts, screening.rows),
    )
