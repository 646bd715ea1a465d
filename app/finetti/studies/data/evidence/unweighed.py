"""New data that wait for their two laws. Nothing here is a verdict."""

from dataclasses import dataclass

from finetti.studies.common import F, G
from finetti.studies.data.column import ColumnResult
from finetti.studies.stories import retold
from finetti.studies.study import Table, Values


@dataclass(frozen=True, kw_only=True, eq=False)
class Unweighed(ColumnResult):
    # Why the laws now in the panel cannot weigh these data, if they cannot.
    obstacle: str

    @property
    def laws(self) -> dict[str, str]:
        return {law.name: law.text(self.settings[law]).replace(",", ", ").capitalize() for law in (F, G)}

    @retold
    def sentence(self, step: int) -> str:
        return f"No verdict yet on {self.dataset.tally}: state the two laws to compare, f and g, and confirm them."

    def values(self) -> Values:
        return {"verdict": self.sentence(0), **self.counts(), "log_bayes_factor": None}

    def table(self) -> Table:
        return self.observations()
