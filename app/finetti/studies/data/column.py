"""What every result about the user's data has in common."""

from dataclasses import dataclass

import numpy as np

from finetti.core.typed_numbers import write_real
from finetti.core.wording import counted
from finetti.studies.data.dataset import DATA, Dataset
from finetti.studies.study import Result, Table, Values

_TEXTS_AT_ONCE = 20_000


@dataclass(frozen=True, kw_only=True, eq=False)
class ColumnResult(Result):
    @property
    def dataset(self) -> Dataset:
        return self.settings[DATA]

    def counts(self) -> Values:
        dataset = self.dataset
        return {"n": dataset.size, "left_out": dataset.left_out, "note": dataset.note or None}

    def observations(self) -> Table:
        """One line for each."""
        dataset = self.dataset
        table: Table = {"observation": np.arange(1, dataset.size + 1), "row": dataset.rows}
        if order := dataset.order:
            pieces = (slice(start, start + _TEXTS_AT_ONCE) for start in range(0, dataset.size, _TEXTS_AT_ONCE))
            table["order"] = [text for piece in pieces for text in order.texts(piece)] if order.dates else order.values
        if dataset.groups:
            table["group"] = np.array(dataset.groups.names, dtype=object)[dataset.groups.codes]
        if dataset.labels:
            table["label"] = np.array(dataset.labels, dtype=object)[dataset.values.astype(int)]
        table["value"] = dataset.values
        return table | {role: each.values for role, each in dataset.companions.items()}

    def observation(self, index: int) -> str:
        """As hovering reads it: "row 7: 37 of 120"."""
        dataset = self.dataset
        forms = {"trials": " of {}", "exposure": " in {}", "se": " ± {}", "count": " × {}"}
        numbers = {role: write_real(float(each.values[index])) for role, each in dataset.companions.items()}
        beside = "".join(forms[role].format(text) for role, text in numbers.items())
        return f"{dataset.place(index)}: {dataset.value_text(index)}{beside}"

    def short_place(self, index: int) -> str:
        """The row alone, or the period where the values count events."""
        dataset = self.dataset
        return dataset.place(index) if dataset.per else f"row {dataset.rows[index]:,}"

    def place_reached(self, index: int, rows_seen: int) -> str:
        """For a timeline. Once rows are sorted, their numbers no longer say how far it has got."""
        return counted(rows_seen, "row") if self.dataset.is_reordered else self.short_place(index)
