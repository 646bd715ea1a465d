"""The covariance of two draws, simulated beside its formula."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from finetti.core.wording import number
from finetti.engine.workers import Workers
from finetti.maths.arrays import Flags, Floats, Integers
from finetti.maths.exchangeability.pairs import (
    Nature,
    chance_above,
    gap_above,
    moments,
    sample_covariance,
    variance_above,
)
from finetti.maths.seeds import generator
from finetti.studies.exchangeability.common import worth_showing
from finetti.studies.exchangeability.pairs.joint import Pairs
from finetti.studies.simulated import Simulated
from finetti.studies.stories import retold
from finetti.studies.study import Table, Values

_STREAM = 1
_CHUNK = 10_000
_SCATTERED = 1200
_JITTER = 0.35
_FEWEST_PAIRS = 30


@dataclass(frozen=True, eq=False)
class Covariances:
    """Row 0 is for φ(w) = w and row 1 for the indicator. There is a column for each count in `pairs`."""

    pairs: Integers
    estimates: Simulated
    # The first few pairs, as w with whole numbers jittered, and whether f made each draw.
    scatter: Floats
    from_f: Flags


def covariances(nature: Nature, cut: float, pairs: int, seed: int, workers: Workers) -> Iterator[Covariances]:
    f, g = nature.pair.f, nature.pair.g
    mean, share = nature.blend(f.mean, g.mean), nature.blend(chance_above(f, cut), chance_above(g, cut))
    counts = np.unique(np.geomspace(_FEWEST_PAIRS, pairs, 120).round().astype(np.int64))
    plain_sd = nature.covariance_sd(f.mean - g.mean, (f.variance, g.variance), counts)
    variances_above = variance_above(f, cut), variance_above(g, cut)
    indicator_sd = nature.covariance_sd(gap_above(nature.pair, cut), variances_above, counts)
    exact_sds = np.array([plain_sd, indicator_sd])

    def job(first: int) -> tuple[Floats, Floats, Floats, Flags]:
        size = min(_CHUNK, pairs - first)
        coordinates, from_f = nature.sample(generator(seed, _STREAM, first // _CHUNK), size)
        draws, above = f.to_draw(coordinates), coordinates > f.to_coordinate(cut)
        sums = np.stack([moments(draws - mean), moments(above - share)], axis=1).cumsum(axis=-1)
        within = counts[(counts > first) & (counts <= first + size)]
        return sums[..., within - first - 1], sums[..., -1:], draws[:, :_SCATTERED], from_f[:, :_SCATTERED]

    total, sums = np.zeros((4, 2, 1)), np.zeros((4, 2, 0))
    for index, (within, whole, draws, by_f) in enumerate(workers.map(job, range(0, pairs, _CHUNK))):
        if not index:
            scatter = draws + generator(0).uniform(-_JITTER, _JITTER, draws.shape) if f.discrete else draws
            from_f = by_f
        sums, total = np.concatenate([sums, total + within], axis=-1), total + whole
        reached = counts[: sums.shape[-1]]
        if len(reached) == len(counts) or worth_showing(index, pairs / _CHUNK, workers):
            estimates = Simulated.mean(
                *sample_covariance(sums, reached), reached, exact_sd=exact_sds[:, : len(reached)]
            )
            yield Covariances(reached, estimates, scatter, from_f)


@dataclass(frozen=True, kw_only=True, eq=False)
class SimulatedPairs(Pairs):
    simulated: Covariances

    def values(self) -> Values:
        return super().values() | self._exported(-1)

    def table(self) -> Table:
        return {"pairs": self.simulated.pairs, **self._exported(slice(None))}

    def _exported(self, counts: int | slice) -> dict[str, Any]:
        plain, indicator = (self.simulated.estimates[row, counts] for row in (0, 1))
        return plain.exported("simulated_covariance") | indicator.exported("simulated_indicator_covariance")

    @retold
    def sentence(self, step: int) -> str:
        plain, indicator = (self.simulated.estimates[row, -1].text() for row in (0, 1))
        if not self.nature.dependence:
            simulated = f"Simulation gives {plain} for the draws, and {indicator} for the indicator."
            return f"{self._why_independent}, so every covariance is 0. {simulated}"
        moral = "The exact values cannot be negative." if self.exact[0] else "Uncorrelated is not independent."
        return (
            f"Sharing one pick gives the draws covariance {number(self.exact[0])} (simulated: {plain}), and their "
            f"indicators {number(self.exact[1])} ({indicator}). {moral}"
        )
