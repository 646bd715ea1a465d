"""A column of observations, and the parameter that holds one."""

import csv
import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.resources import resource
from finetti.core.settings import Parameter, Settings
from finetti.core.typed_numbers import write_real
from finetti.core.wording import counted, either, quoted
from finetti.maths.arrays import Floats, Integers
from finetti.maths.data.rounding import are_whole, recording_step
from finetti.studies.common import F
from finetti.studies.data.examples import EXAMPLES, SYNTHETIC_COLUMNS

MAX_ROWS = 10_000_000
MAX_GROUPS = 10_000
LARGEST_VALUE = 1e100
SECONDS_A_DAY = 86_400
# The source of what was typed or pasted.
TYPED = "the entered values"
# The columns of numbers that can stand beside the observations. Each is a field of `Dataset` and an import option.
COMPANIONS = ("trials", "exposure", "se", "count")
# What events can be counted by, each with NumPy's unit.
PERIODS = {"day": "D", "month": "M", "year": "Y"}


@dataclass(frozen=True, eq=False)
class Order:
    """The column that the observations were sorted by. Dates are seconds since 1970."""

    column: str
    values: Floats
    dates: bool = False

    def text(self, index: int) -> str:
        return self.texts(slice(index, index + 1 or None))[0]

    def texts(self, which: slice) -> list[str]:
        values = self.values[which]
        if not self.dates:
            return [write_real(value) for value in values.tolist()]
        moments = np.round(values * 1000).astype("datetime64[ms]")
        if not (values % SECONDS_A_DAY).any():
            return moments.astype("datetime64[D]").astype(str).tolist()  # type: ignore[no-any-return]
        return [text.replace("T", " ").removesuffix(".000") for text in moments.astype(str).tolist()]

    def tick(self, index: int, shown: slice) -> str:
        """The day alone, where what is shown spans many."""
        values = self.values[shown]
        return self.text(index).split(" ")[0] if values[-1] - values[0] > 14 * SECONDS_A_DAY else self.text(index)


@dataclass(frozen=True, eq=False)
class Groups:
    """Observation i belongs to `names[codes[i]]`."""

    column: str
    codes: Integers
    names: tuple[str, ...]

    @classmethod
    def in_use(cls, column: str, codes: Integers, names: Sequence[str]) -> "Groups":
        """Without the names that no observation has."""
        used = np.bincount(codes, minlength=len(names)) > 0
        return cls(column, (np.cumsum(used) - 1)[codes], tuple(compress(names, used)))

    @cached_property
    def row_counts(self) -> Integers:
        return np.bincount(self.codes, minlength=len(self.names))


@dataclass(frozen=True, eq=False)
class Companion:
    """A column that holds one more number for each observation."""

    column: str
    values: Floats


@dataclass(frozen=True, kw_only=True)
class Origin:
    """What the data were read from, and how, so that they can be read again."""

    path: Path | None = None
    # What was typed or pasted, unless it is long.
    text: str = ""
    # The import options, as the command takes them.
    options: Mapping[str, str] = field(default_factory=dict)
    # By the number of a row that the options name, what finds that row again after the table has changed.
    anchors: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    # False where the path comes from a scene file. It may be a stranger's, so only the user can ask for it to be read.
    opened_here: bool = False

    def is_at(self, path: Path) -> bool:
        """Whether writing to `path` would overwrite the data's file."""
        if self.path is None:
            return False
        if self.opened_here and self.path.exists() and path.exists():
            return self.path.samefile(path)
        return os.path.normcase(self.path) == os.path.normcase(path.resolve())


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    """Finite values in the order of analysis. Two datasets are equal when their content is, whatever their origin."""

    source: str
    column: str
    values: Floats = field(repr=False)
    # Where each value stands in its source, counted as a spreadsheet does.
    rows: Integers = field(repr=False)
    left_out: int = 0
    # The labels read as 0 and as 1, where the column held labels.
    labels: tuple[str, str] | None = None
    order: Order | None = field(default=None, repr=False)
    groups: Groups | None = field(default=None, repr=False)
    # Each value is a number of successes out of these.
    trials: Companion | None = field(default=None, repr=False)
    # Each value is a count of events over this much time, or area, or the like.
    exposure: Companion | None = field(default=None, repr=False)
    # Each value is an estimate with this standard error.
    se: Companion | None = field(default=None, repr=False)
    # Each row happened this many times, which is at least once.
    count: Companion | None = field(default=None, repr=False)
    # One of `PERIODS`, where each value counts the dates in one. `order` has its start, and an empty one has row 0.
    per: str = ""
    origin: Origin = field(default_factory=Origin, repr=False)
    # Anything else that reading did, which the user should know.
    note: str = ""
    # The name of the bundled example that this is.
    example: str = ""
    key: str = field(init=False)

    def __post_init__(self) -> None:
        order, groups = self.order, self.groups
        words = (self.source, self.column, self.left_out, self.labels, self.note, self.example)
        extras = (order and (order.column, order.dates), groups and (groups.column, groups.names))
        roles = [(role, each.column) for role, each in self.companions.items()]
        digest = hashlib.sha256(ascii((words, extras, roles, self.per)).encode())
        beside = [each.values for each in (order, *self.companions.values()) if each]
        for array in (self.values, self.rows, groups.codes if groups else None, *beside):
            if array is not None:
                array.flags.writeable = False
                digest.update(np.ascontiguousarray(array).data)
        object.__setattr__(self, "key", digest.hexdigest()[:32])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dataset) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    @property
    def size(self) -> int:
        return len(self.values)

    @property
    def companions(self) -> dict[str, Companion]:
        return {role: getattr(self, role) for role in COMPANIONS if getattr(self, role)}

    @property
    def own_exposure(self) -> Companion | None:
        """Unless it is only the share of each period that dated events cover."""
        return None if self.per else self.exposure

    @cached_property
    def one_by_one(self) -> "Dataset":
        """A value for each trial and each repeat. Their order within a row is not known, and is successes first."""
        if not (self.trials or self.count):
            return self
        repeats = self.count.values if self.count else np.ones(self.size)
        outcomes, sources = self.values, np.arange(self.size)
        if self.trials:
            repeats = (np.column_stack([self.values, self.trials.values - self.values]) * repeats[:, None]).ravel()
            outcomes, sources = np.tile([1.0, 0.0], self.size), sources.repeat(2)
        if not 1 <= repeats.sum() <= MAX_ROWS:
            limit = f"this view takes from 1 to {MAX_ROWS:,}"
            raise BadInput(f"These data stand for {repeats.sum():,.0f} observations, and {limit}.", "data")
        times = repeats.astype(np.int64)
        which = sources.repeat(times)
        return replace(
            self,
            values=outcomes.repeat(times),
            rows=self.rows[which],
            order=self.order and replace(self.order, values=self.order.values[which]),
            groups=self.groups and Groups.in_use(self.groups.column, self.groups.codes[which], self.groups.names),
            exposure=self.exposure and replace(self.exposure, values=self.exposure.values[which]),
            se=self.se and replace(self.se, values=self.se.values[which]),
            trials=None,
            count=None,
        )

    @cached_property
    def extent(self) -> tuple[float, float]:
        return float(self.values.min()), float(self.values.max())

    @cached_property
    def whole(self) -> bool:
        return are_whole(self.values)

    @cached_property
    def step(self) -> float:
        """What the values seem to be rounded to, or 0."""
        return recording_step(self.values)

    @cached_property
    def is_reordered(self) -> bool:
        """Whether sorting has moved the source's rows."""
        return not self.per and bool((np.diff(self.rows) < 0).any())

    def surveyed(self) -> Self:
        """With the facts that settings ask for worked out, so that the window need not go through a long column."""
        _ = self.extent, self.whole, self.step, self.is_reordered, self.groups and self.groups.row_counts
        return self

    def place(self, index: int) -> str:
        """An observation as its owner knows it: "row 29", or "row 29 (1898)" where there is an order column."""
        if self.per and self.order:
            return str(np.datetime64(self.order.text(index), PERIODS[self.per]))  # type: ignore[call-overload]
        row = f"row {self.rows[index]:,}"
        return f"{row} ({self.order.text(index)})" if self.order else row

    def value_text(self, index: int) -> str:
        value = float(self.values[index])
        return quoted(self.labels[int(value)]) if self.labels else write_real(value)

    @property
    def title(self) -> str:
        if self.source == TYPED:
            return TYPED if self.column == "A" else f"{quoted(self.column)} in {TYPED}"
        return f"{quoted(self.column)} in {self.source if self.example else quoted(self.source)}"

    @property
    def amount(self) -> str:
        used = counted(self.size, "observation")
        repeats = self.count.values if self.count else np.ones(1)
        if self.trials:
            successes = counted(int((self.values * repeats).sum()), "success", "successes")
            used = f"{successes} in {counted(int((self.trials.values * repeats).sum()), 'trial')}"
        elif self.per:
            covered = float(self.exposure.values.sum()) if self.exposure else self.size
            periods = covered / (len(self.groups.names) if self.groups else 1)
            used = f"{counted(int(self.values.sum()), 'event')} in {counted(periods, self.per)}"
        elif self.count:
            used = f"{counted(int(repeats.sum()), 'observation')} in {counted(self.size, 'row')}"
        return used

    @property
    def tally(self) -> str:
        """How many were used, and how many were not."""
        return f"{self.amount}, {counted(self.left_out, 'row')} left out" if self.left_out else self.amount


@cache
def example(name: str) -> Dataset:
    chosen = EXAMPLES[name]
    header, *rows = csv.reader(resource(f"data/{chosen.file}").read_text("utf-8").splitlines())
    columns = dict(zip(header, np.array(rows).T, strict=True))
    groups = None
    if chosen.group:
        names = tuple(dict.fromkeys(columns[chosen.group].tolist()))
        groups = Groups(chosen.group, np.array([names.index(each) for each in columns[chosen.group]]), names)

    def beside(column: str) -> Companion | None:
        return Companion(column, columns[column].astype(float)) if column else None

    return Dataset(
        source=chosen.source,
        column=chosen.column,
        values=columns[chosen.column].astype(float),
        rows=np.arange(len(rows)) + 2,
        labels=chosen.labels,
        order=Order(chosen.order, columns[chosen.order].astype(float)) if chosen.order else None,
        groups=groups,
        trials=beside(chosen.trials),
        se=beside(chosen.se),
        example=name,
    )


def _suitable_example(settings: Settings) -> Dataset:
    f = settings[F]
    low, high = example("nile").extent
    if f.family == "normal" and low <= f.mean <= high:
        return example("nile")
    return example(f"synthetic-{SYNTHETIC_COLUMNS[f.family]}")


class DataParameter(Parameter[Dataset]):
    def parse(self, text: str) -> Dataset:
        name = text.strip().lower()
        if name not in EXAMPLES:
            raise self.refusal(f"a bundled example ({either(list(EXAMPLES))}; give your own as file=…)", text)
        return example(name)

    def read(self, given: object) -> Dataset:
        return given if isinstance(given, Dataset) else super().read(given)

    def fitted(self, value: Dataset, earlier: Settings, *, validate: bool) -> Dataset:
        """A bundled example gives way to a family that cannot weigh it. The user's own data never do."""
        if not value.example or earlier[F].family in (families := EXAMPLES[value.example].families):
            return value
        if validate:
            needs = f"needs f and g to be {either([each.title() for each in families])} laws"
            raise BadInput(f"The example {value.example} {needs if families else 'is one for Groups'}.", self.name)
        return _suitable_example(earlier)

    def text(self, value: Dataset) -> str:
        """An example's name, or else a description, which does not parse."""
        return value.example or f"{value.title}: {value.tally}"


DATA = DataParameter(
    "data",
    "",
    default=_suitable_example,
    group="Data",
    help="The observations: a file's column, pasted or typed values, or a bundled example.",
)
PRESETS = {
    "Synthetic scores": {"data": "synthetic-score", "f": "beta(1,1)", "g": "beta(3,1.2)"},
    "Synthetic pass or fail": {"data": "synthetic-passed", "f": "bernoulli(0.5)", "g": "bernoulli(0.65)"},
    "The Nile, 1871–1970": {"data": "nile", "f": "normal(1100,130)", "g": "normal(850,130)"},
}
