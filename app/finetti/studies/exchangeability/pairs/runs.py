"""Long runs, whose empirical distributions show what nature picked."""

from dataclasses import dataclass

import numpy as np

from finetti.core.wording import counted, number
from finetti.maths.arrays import Flags, Floats
from finetti.maths.exchangeability.pairs import JointGrid, Nature
from finetti.maths.walks.sample import sample_paths
from finetti.studies.exchangeability.common import round_lengths
from finetti.studies.exchangeability.pairs.joint import Pairs
from finetti.studies.stories import retold
from finetti.studies.study import Table, Values

RUN_LENGTHS = round_lengths(2000)
RUNS = 30


@dataclass(frozen=True, eq=False)
class EmpiricalLaws:
    from_f: Flags
    # Each run's empirical distribution function, indexed by length, run and edge of the cells.
    cdfs: Floats
    # Each run's share of draws above the cut, after 1, 2, 3, … draws.
    above: Floats


def long_runs(nature: Nature, cells: JointGrid, cut: float, seed: int) -> EmpiricalLaws:
    law, longest = nature.pair.f, int(RUN_LENGTHS[-1])
    sample = sample_paths(
        nature.pair, 0.5, nature.chance_of_f, once=nature.once, seed=seed, paths=RUNS, horizon=longest
    )
    shape = len(RUN_LENGTHS), RUNS, len(cells.edges) + 1
    first_edge_above = np.searchsorted(law.to_coordinate(cells.edges), sample.draws)
    first_length = np.searchsorted(RUN_LENGTHS, np.arange(longest), side="right")
    places = np.ravel_multi_index((first_length, np.arange(RUNS)[:, None], first_edge_above), shape)
    tallies = np.bincount(places.ravel(), minlength=np.prod(shape)).reshape(shape)
    cdfs = tallies.cumsum(axis=0).cumsum(axis=2)[..., :-1] / RUN_LENGTHS[:, None, None]
    above = (sample.draws > law.to_coordinate(cut)).cumsum(axis=1) / np.arange(1, longest + 1)
    return EmpiricalLaws(sample.from_f[:, 0], cdfs, above)


@dataclass(frozen=True, kw_only=True, eq=False)
class LongRuns(Pairs):
    runs: EmpiricalLaws

    @property
    def steps(self) -> int:
        return len(RUN_LENGTHS) - 1

    def step_label(self, step: int) -> str:
        return counted(RUN_LENGTHS[step], "draw")

    @property
    def blend_cdf(self) -> Floats:
        return self.nature.blend(*self.cdfs)

    @property
    def blend_above(self) -> float:
        return float(self.nature.blend(*self.above))

    def distance(self, step: int) -> float:
        """The mean of each run's widest gap, at the cells' edges, from the distribution function that it tends to."""
        own = np.where(self.runs.from_f[:, None], *self.cdfs) if self.nature.once else self.blend_cdf
        return float(abs(self.runs.cdfs[step] - own).max(axis=1).mean())

    def values(self) -> Values:
        return super().values() | {"mean_distance_to_limit": self.distance(-1)}

    def table(self) -> Table:
        runs = {f"run_{index + 1}": cdf for index, cdf in enumerate(self.runs.cdfs[-1])}
        return {"w": self.cells.edges, "cdf_f": self.cdfs[0], "cdf_g": self.cdfs[1], **runs}

    @retold
    def sentence(self, step: int) -> str:
        distance = number(self.distance(step), 2)
        gap = f"After {self.step_label(step)}, their widest gaps from the limit, as drawn, average {distance}."
        if not self.nature.dependence:
            return f"{self._why_independent}, so all {RUNS} runs head for one distribution. {gap}"
        picks = int(self.runs.from_f.sum())
        split = f"f in {counted(picks, 'run')}, g in {RUNS - picks}"
        return f"Each run comes to show the law that nature picked for it: {split}. {gap}"
