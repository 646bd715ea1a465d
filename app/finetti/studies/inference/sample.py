"""A dataset, read as observations of one model."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from finetti.core.wording import quoted
from finetti.maths.arrays import Flags, Floats, Integers
from finetti.maths.seeds import generator
from finetti.models.data import Sums, prefix_lengths
from finetti.models.defaults import MODELS
from finetti.studies.data.dataset import Dataset, Groups
from finetti.studies.data.examples import EXAMPLES

NATURE = "nature’s draws"
NO_DATA = Dataset(source="no data", column="", values=np.empty(0), rows=np.arange(0))
# The transport stops at every row of a column up to this long, and at fewer rows of a longer one.
MAX_STOPS = 200
_STOPS_IF_LONG = 130


@dataclass(frozen=True)
class Sample:
    dataset: Dataset
    # A key of `MODELS`.
    model: str
    # Whether earlier rows were set aside.
    is_latest_part: bool = False
    # For a sketch, a few of the usual stops.
    only_stops: tuple[int, ...] = ()

    @property
    def size(self) -> int:
        """In rows."""
        return self.dataset.size

    @property
    def is_simulated(self) -> bool:
        return self.dataset.source == NATURE

    @cached_property
    def sizes(self) -> Floats:
        """Each row's trials or exposure."""
        beside = self.dataset.trials or self.dataset.exposure
        return beside.values if beside else np.broadcast_to(1.0, self.size)

    @cached_property
    def repeats(self) -> Floats:
        return self.dataset.count.values if self.dataset.count else np.broadcast_to(1.0, self.size)

    @cached_property
    def rows(self) -> Sums:
        """The sums of each row alone."""
        return MODELS[self.model].of_rows(self.dataset.values, self.sizes, self.repeats if self.dataset.count else 1)

    @cached_property
    def stops(self) -> Integers:
        """How many rows have been seen at each step of the transport."""
        return np.array(self.only_stops) if self.only_stops else stops_along(self.size)

    @cached_property
    def running(self) -> Sums:
        """At each step of the transport."""
        return self.rows.running(self.stops)

    @property
    def total(self) -> Sums:
        return self.running[-1]

    @property
    def amounts(self) -> Floats:
        """The trials, exposure, waits or measurements seen by each step."""
        return amounts_in(self.running, self.model)

    def as_seen(self, thetas: Floats) -> Floats:
        """On the data's own scale, where a rate of waits ending is the wait that it makes usual."""
        return 1 / thetas if self.model == "exponential" else thetas

    def part(self, kept: Flags) -> "Sample":
        """Some of the rows, such as one group's."""
        dataset, order, groups = self.dataset, self.dataset.order, self.dataset.groups
        groups = groups and Groups.in_use(groups.column, groups.codes[kept], groups.names)
        beside = {role: replace(each, values=each.values[kept]) for role, each in dataset.companions.items()}
        order = order and replace(order, values=order.values[kept])
        part = replace(dataset, values=dataset.values[kept], rows=dataset.rows[kept], order=order, groups=groups)
        return replace(self, dataset=replace(part, **beside))  # type: ignore[arg-type]


def stops_along(rows: int) -> Integers:
    return prefix_lengths(rows, MAX_STOPS + 1 if rows <= MAX_STOPS else _STOPS_IF_LONG)


def amounts_in(sums: Sums, model: str) -> Floats:
    return sums.sums[1 if model in ("bernoulli", "poisson") else 0]


def mean_waits(rates: Floats) -> Floats:
    """An interval of 1/θ from one of θ, each along its first axis."""
    with np.errstate(divide="ignore"):
        return 1 / rates[::-1]


def default_model(dataset: Dataset) -> str:
    if dataset.example and EXAMPLES[dataset.example].model:
        return EXAMPLES[dataset.example].model
    if dataset.exposure or dataset.per:
        return "poisson"
    if dataset.se:
        return "normal"
    is_binary = not dataset.size or (dataset.whole and dataset.extent[0] >= 0 and dataset.extent[1] <= 1)
    return "bernoulli" if dataset.trials or is_binary else "normal"


def model_obstacle(dataset: Dataset, model: str) -> str:
    """Why the model cannot have given these data, if it cannot."""
    if not dataset.size:
        return ""
    for present, held, needed in (
        (dataset.labels, "labels", "bernoulli"),
        (dataset.trials, "successes out of trials", "bernoulli"),
        (dataset.exposure, "counts over an exposure", "poisson"),
        (dataset.se, "estimates with standard errors", "normal"),
    ):
        if present:
            message = f"Column {quoted(dataset.column)} holds {held}, so model must be {needed}, not {model}."
            return "" if model == needed else message
    if model == "normal":
        return ""
    highest, whole, takes = {
        "bernoulli": (1, True, "0 or 1, or successes with a column of trials"),
        "poisson": (math.inf, True, "whole numbers from 0 up"),
        "exponential": (math.inf, False, "waits of 0 or more"),
    }[model]
    if dataset.extent[0] >= 0 and dataset.extent[1] <= highest and (not whole or dataset.whole):
        return ""
    values = dataset.values
    impossible = np.flatnonzero((values < 0) | (values > highest) | (whole & (values != np.floor(values))))
    index = int(impossible[dataset.rows[impossible].argmin()])
    where = f"In column {quoted(dataset.column)}, {dataset.place(index)} holds {dataset.value_text(index)}"
    return f"{where}, and the {model} model takes {takes}."


def natures_draws(model: str, thetas: Floats, sigma: float, seed: int, groups: Groups | None = None) -> Dataset:
    """One draw for each θ. Only measurements use σ."""
    rng, count = generator(seed, 0), len(thetas)
    if model == "bernoulli":
        values = (rng.random(count) < thetas).astype(float)
    elif model == "poisson":
        values = rng.poisson(thetas).astype(float)
    elif model == "exponential":
        values = rng.standard_exponential(count) / thetas
    else:
        values = thetas + sigma * rng.standard_normal(count)
    return Dataset(source=NATURE, column="draw", values=values, rows=np.arange(1, count + 1), groups=groups)
