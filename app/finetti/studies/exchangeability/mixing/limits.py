"""The frequencies of many simulated sequences, which come to have the law μ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats, Integers, floats
from finetti.maths.seeds import generator
from finetti.models.data import Trials
from finetti.models.families import Beta
from finetti.models.forecast import forecast_of
from finetti.models.learner import Learner
from finetti.models.prior import WHOLE_LINE, Prior
from finetti.models.thetas import Thetas
from finetti.studies.exchangeability.common import round_lengths
from finetti.studies.simulated import Simulated

LENGTHS = round_lengths(1_000_000)
_CHUNK = 1250
_PATHS = 60
# Further digits of a bin's chance would be the quadrature's error.
_EXACT_DECIMALS = 9
# Six standard deviations of a frequency at the last length.
_CLEARANCE = 0.003
_ROUNDING = 1e-9


class FrequencyLaw:
    """The exact law of a sequence's frequency of red, at each of `LENGTHS`. It is worked out as it is asked for."""

    def __init__(self, learner: Learner[Trials]) -> None:
        self._learner, self.edges = learner, _edges(learner.prior)
        # μ's probability for each bin, which the frequency's tends to.
        self.limit: Floats = np.diff(learner.cdf(self.edges[1:]), prepend=0)
        mean, variance = float(learner.mean), float(learner.variance)
        # Var θ + E[θ(1 − θ)] / n.
        self.variances: Floats = variance + max(mean * (1 - mean) - variance, 0) / LENGTHS
        self._known: dict[tuple[int, tuple[int, ...]], Floats] = {}

    def chances(self, step: int, bins: Sequence[int]) -> Floats:
        key, draws = (step, tuple(bins)), int(LENGTHS[step])
        if key not in self._known:
            edges, places = np.unique(np.add.outer([0, 1], key[1]).astype(int), return_inverse=True)
            most_reds = np.where(edges, np.round(100 * self.edges[edges]) * draws // 100, -1)
            below, through = forecast_of(self._learner, draws).cdf(most_reds)[places]
            self._known[key] = np.maximum(through - below, 0).round(_EXACT_DECIMALS)
        return self._known[key]

    @cached_property
    def square_sds(self) -> Floats:
        """The standard deviation of d², where d is a frequency's distance from μ's mean."""
        units, jobs = np.maximum(self.variances, 1e-150) ** 2, len(LENGTHS)

        def fourth_moment(thetas: Thetas, steps: Integers) -> Floats:
            theta, n = thetas.values, floats(LENGTHS[steps])
            gap, spread = theta - self._learner.mean, theta * (1 - theta) / n
            of_binomial = 4 * gap * spread * (1 - 2 * theta) / n + spread / n**2 + 3 * (1 - 2 / n) * spread**2
            return floats((gap**4 + 6 * gap**2 * spread + of_binomial) / units[steps])

        kurtosis = self._learner.expect(fourth_moment, np.zeros(jobs, dtype=np.int64), np.empty((jobs, 0)))
        return self.variances * np.sqrt(np.maximum(kurtosis - 1, 0))


@dataclass(frozen=True, eq=False)
class Limits:
    """Arrays have a row for each of `LENGTHS`."""

    sequences: int
    law: FrequencyLaw
    # The number of frequencies in each bin.
    tallies: Integers
    # The sums of d² and d⁴, where d is a frequency's distance from μ's mean.
    powers: Floats
    # A column for each of the first few sequences.
    paths: Floats

    @property
    def edges(self) -> Floats:
        return self.law.edges

    def shares(self, step: int) -> Simulated:
        return Simulated.share(self.tallies[step], self.sequences)

    def variance(self, step: int) -> Simulated:
        """Of the frequencies."""
        second, fourth = self.powers[step] / self.sequences
        error = np.sqrt(max(fourth - second**2, 0) / (self.sequences - 1))
        return Simulated.mean(second, error, self.sequences, exact_sd=self.law.square_sds[step])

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
        elif part.kind == "beta" and part.cut == WHOLE_LINE:
            law = Beta(*part.numbers)
            thetas[own] = law.to_draw(law.sample_coordinates(rng, int(own.sum())))
        else:
            thetas[own] = Learner(Prior.only(part), Trials()).quantile(rng.random(own.sum()))
    reds = rng.binomial(np.diff(lengths, prepend=0)[:, None], thetas).cumsum(axis=0)
    return np.asarray(reds / lengths[:, None])


def simulate(learner: Learner[Trials], sequences: int, seed: int, workers: Workers) -> Iterator[Limits]:
    """The first chunk of sequences, then any more that are due, and then all of them."""
    mixing, law = learner.prior, FrequencyLaw(learner)
    edges, mean = law.edges, float(learner.mean)
    bins = len(edges) - 1
    # Edges are whole percents, so a table finds a frequency's bin, several times as fast as a search.
    bin_of_percent = np.searchsorted(edges[1:-1], np.arange(101) / 100)

    def job(first: int) -> tuple[Integers, Floats, Floats]:
        rng = generator(seed, first // _CHUNK)
        frequencies = sample_frequencies(mixing, rng, min(_CHUNK, sequences - first), LENGTHS)
        percents = np.ceil(100 * frequencies - _ROUNDING).astype(np.int64)
        cells = bin_of_percent[percents] + bins * np.arange(len(LENGTHS))[:, None]
        squares = (frequencies - mean) ** 2
        powers = np.column_stack([squares.sum(axis=1), (squares**2).sum(axis=1)])
        return (
            np.bincount(cells.ravel(), minlength=bins * len(LENGTHS)).reshape(-1, bins),
            powers,
            frequencies[:, :_PATHS],
        )

    tallies, powers, paths = job(0)
    limits = Limits(int(tallies[0].sum()), law, tallies, powers, paths)
    yield limits
    for tallies, powers, _ in workers.map(job, range(_CHUNK, sequences, _CHUNK)):
        tallies, powers = limits.tallies + tallies, limits.powers + powers
        limits = Limits(int(tallies[0].sum()), law, tallies, powers, paths)
        if limits.sequences < sequences and workers.due():
            yield limits
    yield limits
