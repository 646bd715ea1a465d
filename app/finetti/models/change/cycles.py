"""A cycle, such as a week's, passes for outliers and changes. This finds one, and takes it out of the rows."""

import math
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter

import numpy as np
from scipy.special import fdtrc

from finetti.maths.arrays import Flags, Floats, Integers, floats
from finetti.models.change.shapes import readings
from finetti.models.data import Events, Measurements, Sums, Trials, Waits

# In ticks, the usual time between rows. The long ones are hours and half hours a day, weeks a year and hours a week.
_PERIODS = (*range(2, 15), 24, 48, 52, 168)
# Tried only once a cycle is found, which may be an echo of one of these.
_RARE_PERIODS = tuple(period for period in range(15, 61) if period not in _PERIODS)
_FEWEST_TURNS, _FEWEST_ROWS = 3, 16
# The period is sought in so many of the latest rows.
_SEARCHED = 4000
# For each period. A cycle must also explain this share of the scatter about the level.
_FALSE_CYCLE, _LEAST_EXPLAINED = 1e-4, 0.1
# Fitting leaves out rows that miss by so many times what nine in ten do, unless they are only a few events.
_WILD, _FEW_EVENTS = 3, 5
# A phase with less than this share of the level, such as a closed day, says nothing about the level.
_CLOSED = 0.1
# Measurements swing in proportion to their level if that leaves at most this share of what a fixed swing leaves.
_PROPORTIONAL = 0.9
_SHARE_KEPT_TO = 0.01


@dataclass(frozen=True, eq=False)
class Cycle:
    # In ticks, and in the units of the rows' times.
    period: int
    length: float
    # As they would be with no cycle, at the cycle's mean.
    rows: Sums


class _Folded:
    """Rows by their phase in one period, each against the mean of the whole turn around it."""

    def __init__(self, values: Floats, weights: Floats, ticks: Integers, period: int) -> None:
        self.values, self.weights, self.period, self.phases = values, weights, period, ticks % period
        opening = np.clip(ticks - period // 2, ticks[0], ticks[-1] + 1 - period)
        first, stop = np.searchsorted(ticks, opening), np.searchsorted(ticks, opening + period)
        totals, sizes = (np.append(0, np.cumsum(each)) for each in (weights * (values - values[0]), weights))
        self.level = values[0] + (totals[stop] - totals[first]) / (sizes[stop] - sizes[first])
        self.swings = values - self.level

    def by_phase(self, values: Floats, weights: Floats) -> Floats:
        """The weighted mean in each phase, or 0."""
        totals, sizes = (np.bincount(self.phases, each, self.period) for each in (weights * values, weights))
        return floats(totals / np.where(sizes, sizes, 1))

    @property
    def evidence(self) -> float:
        """What the phases gain by Schwarz's criterion, or 0 unless an analysis of variance is sure of them."""
        size, between = len(self.swings), np.count_nonzero(np.bincount(self.phases)) - 1
        # Outliers and steps are pulled in, but not a spike that comes at every turn.
        rising, pulled = np.sort(self.swings), max(2, size // (2 * self.period + 2))
        swings = np.clip(self.swings, rising[pulled], rising[-1 - pulled])
        left = swings - self.by_phase(swings, np.ones(size))[self.phases]
        within = size - between - size / self.period
        if not between or within < 1 or np.ptp(swings) <= 1e-9 * np.ptp(self.values):
            return 0
        unexplained = max(float(left.var() / swings.var()), 1e-12)
        # Rows that lean on each other are worth fewer.
        memory = max(float(left[1:] @ left[:-1] / (left @ left or 1)), 0)
        worth = (1 - memory**2) / (1 + memory**2)
        chance = fdtrc(max(between * worth, 1), within * worth, (1 / unexplained - 1) * within / between)
        if chance > _FALSE_CYCLE or unexplained > 1 - _LEAST_EXPLAINED:
            return 0
        return max(-size * math.log(unexplained) - between * math.log(size), 1)

    @property
    def usual(self) -> Flags:
        misses = np.abs(self.swings - self.by_phase(self.swings, self.weights)[self.phases])
        return np.asarray(misses <= _WILD * np.quantile(misses, 0.9))

    def offsets(self, kept: Flags) -> Floats:
        """For each row. Their mean is 0."""
        offsets = self.by_phase(self.swings, self.weights * kept)[self.phases]
        return floats(offsets - np.average(offsets, weights=self.weights))

    def factors(self, kept: Flags) -> Floats:
        """For each row. Their mean is 1."""
        seen, level = (self.by_phase(each, self.weights * kept) for each in (self.values, self.level))
        factors = np.divide(seen, level, out=np.ones(self.period), where=level > 0)[self.phases]
        return floats(factors / (np.average(factors, weights=self.weights) or 1))


def find_cycle(rows: Sums, times: Floats | None = None) -> Cycle | None:
    """Phases go by `times`, so a missing day does not shift them."""
    values, weights = readings(rows)
    used = np.flatnonzero(weights)
    gaps = np.diff(used if times is None else times[used])
    if len(used) < _FEWEST_ROWS or not (gaps > 0).any():
        return None
    tick = float(np.median(gaps[gaps > 0][-_SEARCHED:]))
    ticks = np.append(0, np.cumsum(np.clip(np.round(gaps / tick), 0, 1e9))).astype(np.int64)
    latest = values[used[-_SEARCHED:]], weights[used[-_SEARCHED:]], ticks[-_SEARCHED:]
    longest = min(len(latest[2]), int(np.ptp(latest[2])) + 1) / _FEWEST_TURNS
    folds = [_Folded(*latest, period) for period in _PERIODS if period <= longest]
    best = max(folds, key=attrgetter("evidence"), default=None)
    if not (best and best.evidence):
        return None
    rivals = (_Folded(*latest, period) for period in _RARE_PERIODS if period <= longest)
    best = max(chain([best], rivals), key=attrgetter("evidence"))
    evened = _evened(rows[used], _Folded(values[used], weights[used], ticks, best.period))
    sums = np.array(rows.sums)
    sums[:, used] = evened.sums
    return Cycle(best.period, best.period * tick, type(rows)(*sums))


def _evened(rows: Sums, fold: _Folded) -> Sums:
    if isinstance(rows, Measurements):
        return _evened_measurements(rows, fold)
    events, sizes = rows.sums
    if isinstance(rows, Waits):
        factors = fold.factors(fold.usual)
        return Waits(events * (factors > 0), sizes / np.where(factors, factors, np.inf))
    factors = fold.factors(fold.usual | (events <= _FEW_EVENTS))
    if isinstance(rows, Events):
        return Events(events * (factors > 0), sizes * factors)
    trials = np.maximum(sizes * factors, np.maximum(events, factors > 0))
    # Single trials cannot be evened out. They have no outliers either, so their level is true as it is.
    return Trials(events, trials) if trials.sum() < (1 + _SHARE_KEPT_TO) * sizes.sum() else rows


def _evened_measurements(rows: Measurements, fold: _Folded) -> Measurements:
    usual = fold.usual
    offsets = fold.offsets(usual)
    if rows.mean.min() >= 0:
        factors = fold.factors(usual)
        misses = (fold.values - fold.level * factors)[usual], (fold.swings - offsets)[usual]
        if misses[0].var() < _PROPORTIONAL * misses[1].var():
            return Measurements(rows.count * (factors > _CLOSED), rows.mean / np.maximum(factors, _CLOSED))
    return Measurements(rows.count, rows.mean - offsets)
