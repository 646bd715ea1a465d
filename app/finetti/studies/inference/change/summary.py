"""A series' changes and stretches at one level of interval, in the terms that the user sees."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from finetti.core.wording import quoted
from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.change.shapes import readings
from finetti.models.learner import central_levels
from finetti.studies.inference.change.analysis import Analysis
from finetti.studies.inference.sample import Sample


class Band(NamedTuple):
    lower: Floats
    mean: Floats
    upper: Floats


class DatedChange(NamedTuple):
    """Places count the observations before the change."""

    after: int
    earliest: int
    latest: int
    chance: float
    # Whether only the spread differs, and not the level.
    of_spread: bool


@dataclass(frozen=True, eq=False)
class Summary:
    sample: Sample
    analysis: Analysis
    level: float
    changes: list[DatedChange]
    # Of θ: in each stretch between the changes; in each block, with hindsight; and after each block, with none.
    stretches: Band
    hindsight: Band
    as_known: Band

    @property
    def outliers(self) -> Integers:
        """Less those at the very end, which may yet be a change."""
        return np.setdiff1d(self.analysis.outliers, self.analysis.reading.unsettled, assume_unique=True)

    @property
    def end_is_set_aside(self) -> bool:
        return len(self.outliers) < len(self.analysis.outliers)

    @property
    def plain_means(self) -> Floats:
        """Of every row in each stretch, outliers and all, on the data's own scale."""
        (values, weights), firsts = readings(self.sample.rows), self.analysis.bounds[:-1]
        return floats(np.add.reduceat(values * weights, firsts) / np.add.reduceat(weights, firsts))

    def as_seen(self, thetas: Floats) -> Floats:
        return self.sample.as_seen(thetas)

    def band_as_seen(self, band: Band) -> Band:
        first, mean, second = map(self.as_seen, band)
        return Band(np.minimum(first, second), mean, np.maximum(first, second))

    def when(self, index: int, *, bare: bool = False, among: slice | None = None) -> str:
        return date_of(self.sample, index, bare=bare, among=among)

    def briefly(self, index: int) -> str:
        """For a label in the picture."""
        return self.when(index, among=slice(None))

    def dates_of(self, change: DatedChange) -> tuple[str, str]:
        """The likeliest date, and the interval, which names a day only once."""
        among = slice(change.earliest - 1, change.latest)
        first, last = (self.when(place - 1, bare=True, among=among) for place in (change.earliest, change.latest))
        likeliest = self.when(change.after - 1, among=among)
        if " " in first and first.split()[0] == last.split()[0] and " " in last:
            first, last = first.split()[1], last.split()[1]
        return likeliest, f"{first} to {last}"


def date_of(sample: Sample, index: int, *, bare: bool = False, among: slice | None = None) -> str:
    """An observation's date, or else its number. A `bare` one leaves out the word for what is numbered.

    The time of day goes if the observations that it is `among` span many days.
    """
    dataset = sample.dataset
    if dataset.per:
        return dataset.place(index)
    if not (order := dataset.order):
        number = f"{dataset.rows[index]:,}"
        return number if bare else f"{'draw' if sample.is_simulated else 'row'} {number}"
    text = order.tick(index, among) if among else order.text(index)
    if order.dates:
        return re.sub(r"( \d\d:\d\d):00$", r"\1", text)
    return text if bare or order.column.lower() == "year" else f"{quoted(order.column)} {text}"


def summarise(sample: Sample, analysis: Analysis, level: float) -> Summary:
    edges, draws, prior = analysis.edges, analysis.draws, analysis.prior
    low, _, high = central_levels(level)
    changes = [
        DatedChange(int(edges[each.edge]), *each.between(edges, level), each.chance, each.aspect == "spread")
        for each in analysis.reading.changes
    ]
    sums = analysis.sums
    stretches = Band(prior.quantile(sums, low), prior.mean(sums), prior.quantile(sums, high))
    hindsight = Band(draws.quantile(low), analysis.screened.level, draws.quantile(high))
    lower, upper = (np.interp(edges[1:], edges[analysis.dates], draws.latest_quantile(each)) for each in (low, high))
    means = analysis.running_level[1:]
    as_known = Band(np.minimum(lower, means), means, np.maximum(upper, means))
    return Summary(sample, analysis, level, changes, stretches, hindsight, as_known)
