"""A sample whose rows are sorted into groups: the user's, or nature's."""

import re
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from finetti.core.wording import number, quoted
from finetti.engine.cache import cached
from finetti.maths.arrays import Floats, Integers
from finetti.maths.seeds import generator
from finetti.models.defaults import MODELS
from finetti.models.groups.hierarchy import Hierarchy
from finetti.models.groups.rows import draw_thetas, hierarchy_of
from finetti.studies.data.dataset import MAX_GROUPS, Groups
from finetti.studies.inference.sample import Sample, natures_draws

# Nature's groups are from this many times smaller than the usual size to this many times larger.
SIZE_RANGE = 5
_LEAST_RATE = 1e-12


@dataclass(frozen=True, eq=False)
class Grouped:
    """Groups are numbered in order of first appearance."""

    sample: Sample
    codes: Integers
    names: tuple[str, ...]
    # Nature's θs.
    truths: Floats | None = None

    @property
    def size(self) -> int:
        return len(self.names)

    def after(self, rows: int) -> Hierarchy:
        se = self.sample.dataset.se
        return hierarchy_of(self.sample.rows[:rows], self.codes[:rows], self.size, se.values[:rows] if se else None)

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return self.after(self.sample.size)

    @cached_property
    def sizes(self) -> Floats:
        """Each group's trials, exposure or observations; or its standard error, where the rows have one."""
        if self.sample.dataset.se:
            return np.asarray(self.hierarchy.information**-0.5)
        return np.asarray(np.bincount(self.codes, self.sample.sizes * self.sample.repeats, self.size), dtype=float)

    def called(self, group: int) -> str:
        """In a sentence. A bare letter or number needs a noun."""
        name = self.names[group]
        return f"group {quoted(name)}" if len(name) < 3 or name.isdigit() else quoted(name)

    def size_text(self, group: int) -> str:
        size, dataset = float(self.sizes[group]), self.sample.dataset
        return f"± {number(size)}" if dataset.se else f"over {number(size)}" if dataset.exposure else f"n = {size:,.0f}"

    @cached_property
    def by_name(self) -> Integers:
        """With numbers in their own order, so that ward 2 comes before ward 10."""
        keys = [re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()) for name in self.names]
        return np.array(sorted(range(self.size), key=keys.__getitem__))


def grouping_obstacle(sample: Sample) -> str:
    """With no column of groups, each row is one, if a row alone can say how sure it is."""
    dataset = sample.dataset
    if dataset.groups:
        return ""
    if not dataset.size:
        return "There are no data yet. Choose your own, an example or nature’s groups."
    advice = "Choose the column that names each row’s group."
    if dataset.count or not (dataset.trials or dataset.se or sample.model in ("poisson", "exponential")):
        return f"These data have no groups. {advice}"
    if dataset.size > MAX_GROUPS:
        return f"Each of the {dataset.size:,} rows would be a group, and the limit is {MAX_GROUPS:,}. {advice}"
    return ""


@cached(2)
def grouped(sample: Sample) -> Grouped:
    dataset = sample.dataset
    if not dataset.groups:
        names = dataset.order.texts(slice(None)) if dataset.order else [f"row {row:,}" for row in dataset.rows.tolist()]
        return Grouped(sample, np.arange(sample.size), tuple(names))
    groups = dataset.groups
    firsts = _first_rows(groups.codes, len(groups.names))
    order = np.argsort(firsts)
    used = order[firsts[order] < sample.size]
    return Grouped(sample, np.argsort(order)[groups.codes], tuple(groups.names[code] for code in used))


def _first_rows(codes: Integers, count: int) -> Integers:
    """Of each group. One that has no rows gets the place past the last."""
    firsts = np.full(count, len(codes))
    np.minimum.at(firsts, codes, np.arange(len(codes)))
    return firsts


@cached(1)
def _numbered(count: int) -> tuple[str, ...]:
    return tuple(f"group {index:,}" for index in range(1, count + 1))


@cached(1)
def _arrivals(count: int, size: int, seed: int) -> tuple[Integers, np.random.Generator]:
    """The group of each draw, and the generator as that leaves it."""
    random = generator(seed, 4)
    sizes = np.maximum(np.round(size * SIZE_RANGE ** random.uniform(-1, 1, count)), 2).astype(np.int64)
    codes = random.permutation(np.arange(count).repeat(sizes))
    return np.argsort(np.argsort(_first_rows(codes, count)))[codes], random


@cached(2)
def natures_groups(
    model: str, centre: float, spread: float, sigma: float, *, count: int, size: int, seed: int
) -> Grouped:
    """Of very unequal sizes, with their draws arriving in a random order."""
    codes, random = _arrivals(count, size, seed)
    random = deepcopy(random)
    truths = draw_thetas(MODELS[model], centre, spread * (sigma if model == "normal" else 1), count, random)
    truths = np.maximum(truths, _LEAST_RATE) if model == "exponential" else truths
    names = _numbered(count)
    dataset = natures_draws(model, truths[codes], sigma, seed, Groups("group", codes, names))
    return Grouped(Sample(dataset, model), codes, names, truths)
