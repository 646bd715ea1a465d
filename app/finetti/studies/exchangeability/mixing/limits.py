"""The frequencies of many simulated sequences, which come to have the law μ."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats, Integers
from finetti.maths.seeds import generator
from finetti.maths.shares import share_error
from finetti.models.data import Trials
from finetti.models.families import Beta
from finetti.models.learner import Learner
from finetti.models.prior import Prior
from finetti.studies.exchangeability.common import round_lengths, worth_showing

LENGTHS = round_lengths(1_000_000)
_CHUNK = 1250
_PATHS = 60
# Six standard deviations of a frequency at the last length.
_CLEARANCE = 0.003


@dataclass(frozen=True, eq=False)
class Limits:
    """Arrays have a row for each of `LENGTHS`."""

    sequences: int
    edges: Floats
    # μ's probability for each bin, and the number of frequencies in it.
    exact: Floats
    tallies: Integers
    # The sums of d² and d⁴, where d is a frequency's distance from μ's mean.
    powers: Floats
    # A column for each of the first few sequences.
    paths: Floats

    @property
    def shares(self) -> Floats:
        return self.tallies / self.sequences

    def share_error(self, step: int) -> Floats:
        return share_error(self.shares[step], self.sequences)

    def variance(self, step: int) -> tuple[float, float]:
        """Of the frequencies, with its standard error."""
        second, fourth = self.powers[step] / self.sequences
        return float(second), float(np.sqrt(max(fourth - second**2, 0) / (self.sequences - 1)))

    def bin_of(self, theta: float) -> int:
        return int(np.searchsorted(self.edges[1:-1], theta))


def _edges(mixing: Prior) -> Floats:
    """Bins 0.02 wide. An edge gives way to a point mass, whose frequencies would fall on both sides for ever."""
    inner = np.arange(1, 100, 2) / 100
    for theta in mixing.points:
        inner = inner[abs(inner - theta) > _CLEARANCE]
    return np.array([0, *inner, 1], dtype=float)


def sample_frequencies(mixing: Prior, rng: np.random.Generator, sequences: int, lengths: Integers) -> Floats:
    """Each sequence takes its θ from μ, then draws IID. Row i has their fractions of red after lengths[i] draws."""
    picks = rng.choice(len(mixing.parts), sequences, p=np.divide(mixing.weights, sum(mixing.weights)))
    thetas = np.empty(sequences)
    for index, part in enumerate(mixing.parts):
        own = picks == index
        if part.is_point:
            thetas[own] = part.numbers[0]
        else:
            law = Beta(*part.numbers)
            thetas[own] = law.to_draw(law.sample_coordinates(rng, int(own.sum())))
    reds = rng.binomial(np.diff(lengths, prepend=0)[:, None], thetas).cumsum(axis=0)
    return np.asarray(reds / lengths[:, None])


def simulate(learner: Learner[Trials], sequences: int, seed: int, workers: Workers) -> Iterator[Limits]:
    mixing = learner.prior
    edges, mean = _edges(mixing), float(learner.mean)
    bins = len(edges) - 1
    exact = np.diff(learner.cdf(edges[1:]), prepend=0)

    def job(first: int) -> tuple[Integers, Floats, Floats]:
        rng = generator(seed, first // _CHUNK)
        frequencies = sample_frequencies(mixing, rng, min(_CHUNK, sequences - first), LENGTHS)
        cells = np.searchsorted(edges[1:-1], frequencies) + bins * np.arange(len(LENGTHS))[:, None]
        squares = (frequencies - mean) ** 2
        powers = np.column_stack([squares.sum(axis=1), (squares**2).sum(axis=1)])
        return (
            np.bincount(cells.ravel(), minlength=bins * len(LENGTHS)).reshape(-1, bins),
            powers,
            frequencies[:, :_PATHS],
        )

    limits: Limits | None = None
    for index, (tallies, powers, paths) in enumerate(workers.map(job, range(0, sequences, _CHUNK))):
        if limits:
            tallies, powers, paths = limits.tallies + tallies, limits.powers + powers, limits.paths
        limits = Limits(int(tallies[0].sum()), edges, exact, tallies, powers, paths)
        if limits.sequences == sequences or worth_showing(index, sequences / _CHUNK, workers):
            yield limits
