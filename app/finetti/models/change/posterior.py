"""The posterior over every way to cut a series, by sums forward and backward (Fearnhead, 2006)."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.change.stretches import StretchPrior
from finetti.models.data import Sums

# Up to this many rows, every gap is tried.
EXACT_ROWS = 2500
# A longer series starts as even blocks. Each round then splits some of them, beside the likeliest cuts.
_BLOCKS = 1000
_SPLIT_BLOCKS, _PIECES, _ROUNDS = 40, 10, 4
_WORTH_SPLITTING = 0.02
# Stretches are worked out so many at a time, which the processor's cache holds.
_AT_ONCE = 16_000
_EDGES_AT_ONCE = 64
# Near underflow, exp and products are very slow.
_LEAST_LOG = -100.0
_NEGLIGIBLE = 1e-12
# A start with less than this chance adds nothing to a mean.
_UNFELT = 1e-18


class Cuts:
    """A cut may fall at any of `edges`, which count the rows before them, from 0 to the series' length.

    A stretch runs from one edge, its start, to a later one, its end. Both are given as indices of `edges`.
    """

    def __init__(self, prior: StretchPrior, rows: Sums, edges: Integers) -> None:
        self.prior, self.edges = prior, edges
        self.last = len(edges) - 1
        self._running = prior.running(rows, edges)
        # Each gap has the chance 1 − 2^(−1/(n−1)). An edge between blocks stands for the gaps that are nearest to it.
        gaps = (edges[2:] - edges[:-2]) / 2
        gaps *= (edges[-1] - 1) / gaps.sum()
        self._log_odds = np.pad(np.log(np.expm1(math.log(2) * gaps / (edges[-1] - 1))), 1)
        # By end and start: the chance that the latest stretch began at that start, given the rows up to that end.
        self.starts = np.zeros((len(edges), len(edges)))
        self._sum_forward()

    def sums(self, starts: Integers | int, ends: Integers | int) -> Floats:
        starts, ends = np.broadcast_arrays(starts, ends)
        return floats(self._running.take(ends, axis=1) - self._running.take(starts, axis=1))

    def log_odds_of_cut(self, start: int, end: int) -> Floats:
        """For each edge inside a stretch, the log odds of one cut there against none."""
        inner = np.arange(start + 1, end)
        before, after = self.prior.log_marginal(np.stack([self.sums(start, inner), self.sums(inner, end)], axis=1))
        return floats(
            self._log_odds[inner] + before + after - self.prior.log_marginal(self.sums(start, np.array([end])))
        )

    @cached_property
    def chances(self) -> Floats:
        """Of a cut at each edge. The two outer edges have 1."""
        return floats(self.chances_by(np.array([self.last]))[0])

    def chances_by(self, dates: Integers) -> Floats:
        """The same, with a line for each of the rising `dates`, given only the rows up to that edge."""
        chances = np.zeros((self.last + 1, len(dates)))
        chances[dates, np.arange(len(dates))] = 1
        # A cut is the start of the stretch that ends at the next cut.
        for stop in range(self.last + 1, 0, -_EDGES_AT_ONCE):
            batch = slice(max(stop - _EDGES_AT_ONCE, 0), stop)
            # Dates rise, and those before the batch know nothing of it.
            live = slice(int(np.searchsorted(dates, batch.start)), None)
            later = chances[batch, live] + self.starts[stop:, batch].T @ chances[stop:, live]
            chances[batch, live] = np.linalg.solve(np.eye(len(later)) - self.starts[batch, batch].T, later)
        return np.clip(chances.T, 0, 1)

    @property
    def p_no_change(self) -> float:
        return float(self.starts[-1, 0])

    @property
    def mean_changes(self) -> float:
        return float(self.chances[1:-1].sum())

    @property
    def level(self) -> Floats:
        """The mean of θ in each block."""
        return self._levels[0]

    @property
    def running_level(self) -> Floats:
        """The mean of the latest θ, given the rows up to each edge."""
        return self._levels[1]

    @cached_property
    def _levels(self) -> tuple[Floats, Floats]:
        """With hindsight, a stretch's mean comes in at its start, and goes out at its end."""
        base = float(self.prior.mean(self.sums(0, np.array([self.last])))[0])
        entering, latest = np.zeros((2, self.last + 1))
        for first, stop in self._batches():
            felt = slice(self._earliest_start(first, stop), stop)
            weighted = self.prior.mean(self._batch_sums(first, stop, felt.start))
            weighted -= base
            weighted *= self.starts[first:stop, felt]
            entering[felt] += self.chances[first:stop] @ weighted
            latest[first:stop] = weighted.sum(axis=1)
        return floats(base + np.cumsum(entering - self.chances * latest)[:-1]), np.append(np.nan, base + latest[1:])

    def count_laws(self) -> Floats:
        """By edge and number: the chance of that many cuts, given the rows up to that edge."""
        laws = [self.starts[:, 0]]
        while (live := np.flatnonzero(laws[-1][:-1] > _NEGLIGIBLE)).size:
            first, stop = live[0], live[-1] + 1
            laws.append(np.pad(self.starts[first:, first:stop] @ laws[-1][first:stop], (first, 0)))
        by_edge = np.column_stack(laws)
        by_edge[0, 0] = 1
        return by_edge

    def _batches(self) -> Iterator[tuple[int, int]]:
        """Ranges of ends."""
        first = 1
        while first <= self.last:
            stop = min(first + max(4, _AT_ONCE // (first + 100)), self.last + 1)
            yield first, stop
            first = stop

    def _earliest_start(self, first: int, stop: int) -> int:
        """That matters to any of these ends."""
        return min(int((self.starts[first:stop, :stop].max(axis=0) > _UNFELT).argmax()), first)

    def _batch_sums(self, first: int, stop: int, earliest: int = 0) -> Floats:
        """By end and start. A stretch that would run backward is empty."""
        sums = self._running[:, first:stop, None] - self._running[:, None, earliest:stop]
        sums[:, :, first - earliest :] *= np.tri(stop - first)
        return floats(sums)

    def _sum_forward(self) -> None:
        # The log weight of all ways to cut the rows before an edge, and then to cut there.
        arriving, ones = np.zeros(self.last + 1), np.ones(self.last + 1)
        for first, stop in self._batches():
            sums = self._batch_sums(first, stop)
            for end, marginals in enumerate(self.prior.log_marginal(sums), first):
                logs = marginals[:end]
                logs += arriving[:end]
                top = logs[logs.argmax()]
                logs -= top
                weights = np.exp(np.maximum(logs, _LEAST_LOG, out=logs), out=logs)
                total = weights @ ones[:end]
                np.multiply(weights, 1 / total, out=self.starts[end, :end])
                arriving[end] = top + math.log(total) + self._log_odds[end]


def find_cuts(prior: StretchPrior, rows: Sums) -> Cuts:
    """Exact for a short series. A long one may be cut only between blocks, which are finest where cuts are likely."""
    size = rows.shape[0]
    if size <= EXACT_ROWS:
        return Cuts(prior, rows, np.arange(size + 1))
    cuts = Cuts(prior, rows, np.linspace(0, size, _BLOCKS + 1).round().astype(np.int64))
    for _ in range(_ROUNDS):
        edges = _finer_edges(cuts)
        if len(edges) == len(cuts.edges):
            break
        del cuts
        cuts = Cuts(prior, rows, edges)
    return cuts


def _finer_edges(cuts: Cuts) -> Integers:
    edges, inner = cuts.edges, np.pad(cuts.chances[1:-1], 1)
    promise = np.where(np.diff(edges) > 1, inner[:-1] + inner[1:], 0)
    chosen = np.argsort(-promise, kind="stable")[:_SPLIT_BLOCKS]
    chosen = chosen[promise[chosen] > _WORTH_SPLITTING]
    return np.union1d(edges, np.linspace(edges[chosen], edges[chosen + 1], _PIECES + 1).round().astype(np.int64))
