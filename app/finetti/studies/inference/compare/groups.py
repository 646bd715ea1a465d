"""The rows of the two groups, and how they arrive."""

from dataclasses import dataclass

import numpy as np

from finetti.core.settings import Settings
from finetti.core.wording import quoted
from finetti.engine.cache import cached
from finetti.maths.arrays import Floats, Integers
from finetti.models.data import Sums
from finetti.studies.data.dataset import Dataset, Groups
from finetti.studies.inference.compare.settings import OBSERVATIONS, TRUTH_A, TRUTH_B, A, B
from finetti.studies.inference.compare.words import short_names
from finetti.studies.inference.sample import Sample, amounts_in, natures_draws, stops_along
from finetti.studies.inference.settings import MODEL, SEED, SIGMA, given_data, is_simulated

_LETTERS = ("A", "B")


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    sample: Sample
    # At each step of the transport: how many of its rows have been seen, and their sums.
    seen: Integers
    running: Sums

    @property
    def amounts(self) -> Floats:
        """The trials, exposure, waits or measurements seen by each step."""
        return amounts_in(self.running, self.sample.model)


@dataclass(frozen=True, eq=False)
class TwoGroups:
    # With any other groups too.
    whole: Sample
    a: Group
    b: Group
    # For each step after the first, the index in `whole` of the row that it ends on.
    latest: Integers
    # Whether the data list one group and then the other, and so are taken from each in turn.
    is_dealt: bool

    @property
    def both(self) -> tuple[Group, Group]:
        return self.a, self.b

    @property
    def labels(self) -> tuple[str, str]:
        """The names, as a figure writes them."""
        return short_names(self.a.name, self.b.name)

    @property
    def spoken(self) -> tuple[str, str]:
        """The names, as a sentence writes them."""
        a, b = self.labels
        return (quoted(a), quoted(b)) if self.whole.size and not self.whole.is_simulated else (a, b)

    @property
    def amounts(self) -> Floats:
        return self.a.amounts + self.b.amounts


def groups_of(settings: Settings) -> TwoGroups:
    if is_simulated(settings):
        truths = settings[TRUTH_A], settings[TRUTH_B]
        return _drawn(settings[MODEL], truths, settings[SIGMA], settings[OBSERVATIONS], settings[SEED])
    return _given(given_data(settings), settings[MODEL], (settings[A], settings[B]))


@cached(1)
def _drawn(model: str, truths: tuple[float, float], sigma: float, each: int, seed: int) -> TwoGroups:
    draws = natures_draws(model, np.tile(truths, each), sigma, seed, Groups("group", np.tile([0, 1], each), _LETTERS))
    return split(Sample(draws, model), _LETTERS)


@cached(1)
def _given(dataset: Dataset, model: str, names: tuple[str, str]) -> TwoGroups:
    return split(Sample(dataset, model), names if dataset.groups else _LETTERS)


def split(whole: Sample, names: tuple[str, str]) -> TwoGroups:
    groups = whole.dataset.groups
    in_a, in_b = (groups.codes == groups.names.index(name) if groups else np.zeros(0, bool) for name in names)
    rows = np.flatnonzero(in_a | in_b)
    is_dealt = bool(not whole.dataset.order and len(rows) > 2 and np.diff(in_b[rows]).sum() == 1)
    if is_dealt:
        shares_done = np.where(in_a, np.cumsum(in_a) / in_a.sum(), np.cumsum(in_b) / in_b.sum())
        rows = rows[np.argsort(shares_done[rows], kind="stable")]
    stops = stops_along(len(rows))
    found = []
    for name, kept in zip(names, (in_a, in_b), strict=True):
        part, seen = whole.part(kept), np.searchsorted(np.flatnonzero(kept[rows]), stops)
        found.append(Group(name, part, seen, part.rows.running(seen)))
    return TwoGroups(whole, found[0], found[1], rows[stops[1:] - 1], is_dealt)
