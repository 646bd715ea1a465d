"""Steps, a trend or a wander: which best describes a series whose order matters, by Schwarz's criterion."""

import math
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.polynomial.legendre import legvander

from finetti.maths.arrays import Floats, Integers, floats
from finetti.models.data import Measurements, Sums, Waits

_HIGHEST_DEGREE, _LONGEST_LAG = 3, 4
_ROWS_A_DEGREE = 15
# Curves are fitted to at most so many blocks' means.
_BLOCKS = 2000
_PERFECT_FIT = 1e-12


@dataclass(frozen=True, eq=False)
class Shapes:
    """Each score is −2 log likelihood and a price for its parameters, against a constant level. Lower is better."""

    steps: float
    trend: float
    # Each row leans toward those before it.
    wander: float
    # The largest step alone, on a straight line; and the rows before that step.
    step_on_trend: float
    main_step: int
    correlation: float
    # The best smooth curve: θ, at places counted in rows.
    places: Floats
    curve: Floats


class _Fit(NamedTuple):
    score: float
    # The part of the score that pays for parameters.
    price: float
    # At each row in use.
    level: Floats


class _Series:
    """The rows that are in use, centred and brought to one scale."""

    def __init__(self, rows: Sums) -> None:
        values, weights = readings(rows)
        self.places = np.flatnonzero(weights)
        values, self.weights = values[self.places], weights[self.places] / weights[self.places].mean()
        self.size, self.centre = len(values), np.average(values, weights=self.weights)
        self.unit = np.abs(values - self.centre).max() or 1.0
        self.values = (values - self.centre) / self.unit
        self.total = float(self.weights @ self.values**2) or 1.0
        self._block_firsts = np.linspace(0, self.size, min(self.size, _BLOCKS), endpoint=False).astype(np.int64)
        self.middles = self.means(floats(self.places + 0.5), self._block_firsts)

    def means(self, values: Floats, firsts: Integers) -> Floats:
        return floats(np.add.reduceat(self.weights * values, firsts) / np.add.reduceat(self.weights, firsts))

    def _score(self, squares: float, price: float) -> float:
        return self.size * math.log(max(squares / self.total, _PERFECT_FIT)) + price

    def _fit(self, level: Floats, parameters: int, steps: int) -> _Fit:
        # Choosing a step's place gains about 2 log log n by chance alone.
        price = parameters * math.log(self.size) + steps * 2 * math.log(math.log(max(self.size, 3)))
        return _Fit(self._score(float(self.weights @ (self.values - level) ** 2), price), price, level)

    def steps(self, cuts: Integers) -> _Fit:
        firsts = np.unique(np.searchsorted(self.places, np.append(0, cuts)).clip(max=self.size - 1))
        level = self.means(self.values, firsts).repeat(np.diff(firsts, append=self.size))
        return self._fit(level, len(cuts), len(cuts))

    def curve(self, degree: int, *steps: int) -> _Fit:
        across = np.interp(self.middles, self.middles[[0, -1]], (-1, 1))
        columns = np.column_stack([legvander(across, degree), *(self.middles > step for step in steps)])
        roots = np.sqrt(np.add.reduceat(self.weights, self._block_firsts))
        slopes = np.linalg.lstsq(columns * roots[:, None], self.means(self.values, self._block_firsts) * roots)[0]
        return self._fit(np.interp(self.places + 0.5, self.middles, columns @ slopes), degree + len(steps), len(steps))

    def score_with_memory(self, level: Floats | float, price: float) -> float:
        """Where what the level leaves over is forecast from the rows before."""
        left = (self.values - level) * np.sqrt(self.weights)
        orders = [1, _LONGEST_LAG] if self.size >= _LONGEST_LAG * _ROWS_A_DEGREE else [1]
        return min(
            self._score(self.size * _forecast_error(left, lags), price + lags * math.log(self.size)) for lags in orders
        )


def compare_shapes(rows: Sums, cuts: Integers) -> Shapes:
    """`cuts` count the rows before each step."""
    series = _Series(rows)
    steps, degrees = series.steps(cuts), range(1, min(1 + series.size // _ROWS_A_DEGREE, _HIGHEST_DEGREE) + 1)
    trend = min(map(series.curve, degrees), key=attrgetter("score"))
    main_step, step_on_trend = 0, math.inf
    if len(cuts) and series.size >= 2 * _ROWS_A_DEGREE:
        main_step = int(series.places[1 + np.abs(np.diff(steps.level)).argmax()])
        step_on_trend = series.curve(1, main_step).score

    scaled = series.values * np.sqrt(series.weights)
    correlation = float(scaled[:-1] @ scaled[1:]) / series.total
    wander, best = series.score_with_memory(0, 0), min(steps, trend, key=attrgetter("score"))
    # A long series shows the slightest memory. That makes no wander if the better shape still earns its price.
    if correlation <= 0 or (wander < best.score and series.score_with_memory(best.level, best.price) < wander):
        wander = math.inf

    curve = series.centre + series.unit * np.interp(series.middles, series.places + 0.5, trend.level)
    curve = (
        1 / np.where(curve > 0, curve, np.nan) if isinstance(rows, Waits) else np.clip(curve, *rows.coordinate.support)
    )
    return Shapes(steps.score, trend.score, wander, step_on_trend, main_step, correlation, series.middles, curve)


def _forecast_error(values: Floats, lags: int) -> float:
    """The mean squared error of the best linear forecast of each value from the few before it."""
    windows = sliding_window_view(values, lags + 1)
    products = windows.T @ windows
    slopes = np.linalg.lstsq(products[:-1, :-1], products[:-1, -1])[0]
    return float(products[-1, -1] - slopes @ products[:-1, -1]) / len(windows)


def readings(rows: Sums) -> tuple[Floats, Floats]:
    """Each row's measurement, wait, share or rate, and its weight."""
    if isinstance(rows, Measurements):
        return rows.mean, rows.count
    amounts, weights = rows.sums[::-1] if isinstance(rows, Waits) else rows.sums
    return amounts / np.where(weights, weights, 1), weights
