"""Steps, a trend or a wander: which best describes a series whose order matters, by Schwarz's criterion."""

import math
from dataclasses import dataclass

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


def compare_shapes(rows: Sums, cuts: Integers) -> Shapes:
    """`cuts` count the rows before each step."""
    values, weights = _readings(rows)
    places = np.flatnonzero(weights)
    values, weights = values[places], weights[places] / weights[places].mean()
    size, centre = len(values), np.average(values, weights=weights)
    unit = np.abs(values - centre).max() or 1.0
    values = (values - centre) / unit
    total = float(weights @ values**2)

    def score(explained: float | Floats, parameters: int) -> float:
        return size * math.log(max(1 - float(explained) / (total or 1), _PERFECT_FIT)) + parameters * math.log(size)

    def means_from(firsts: Integers, of: Floats) -> tuple[Floats, Floats]:
        sizes = np.add.reduceat(weights, firsts)
        return np.add.reduceat(weights * of, firsts) / sizes, sizes

    step_firsts = np.unique(np.searchsorted(places, np.append(0, cuts)).clip(max=size - 1))
    step_means, step_sizes = means_from(step_firsts, values)
    # Choosing a step's place gains about this much by chance alone.
    place_cost = 2 * math.log(math.log(max(size, 3)))
    steps = score(step_sizes @ step_means**2, len(cuts)) + place_cost * len(cuts)

    firsts = np.linspace(0, size, min(size, _BLOCKS), endpoint=False).astype(np.int64)
    (means, sizes), (middles, _) = means_from(firsts, values), means_from(firsts, floats(places + 0.5))
    across = 2 * middles / rows.shape[0] - 1

    def fit(columns: Floats) -> Floats:
        return floats(columns @ np.linalg.lstsq(columns * np.sqrt(sizes)[:, None], means * np.sqrt(sizes))[0])

    fits = [
        fit(floats(legvander(across, degree)))
        for degree in range(1, min(1 + size // _ROWS_A_DEGREE, _HIGHEST_DEGREE) + 1)
    ]
    curves = [(score(sizes @ fitted**2, degree), fitted) for degree, fitted in enumerate(fits, 1)]
    trend, fitted = min(curves, key=lambda curve: curve[0])
    curve = np.clip(centre + unit * fitted, *rows.coordinate.support)
    if isinstance(rows, Waits):
        curve = 1 / np.where(curve > 0, curve, np.nan)

    main_step, step_on_trend = 0, math.inf
    if len(step_means) > 1 and size >= 2 * _ROWS_A_DEGREE:
        main_step = int(places[step_firsts[1 + np.abs(np.diff(step_means)).argmax()]])
        columns = floats(np.column_stack([legvander(across, 1), middles > main_step]))
        step_on_trend = score(sizes @ fit(columns) ** 2, 2) + place_cost

    scaled = values * np.sqrt(weights)
    correlation = float(scaled[:-1] @ scaled[1:]) / (total or 1)
    lags = [1, _LONGEST_LAG] if size >= _LONGEST_LAG * _ROWS_A_DEGREE else [1]

    def with_memory(level: Floats) -> float:
        """The score of a level, where what it leaves over is forecast from the rows before."""
        left = (values - level) * np.sqrt(weights)
        return min(score(total - size * _forecast_error(left, each), each) for each in lags)

    wander = with_memory(np.zeros(size)) if correlation > 0 else math.inf
    # A long series shows the slightest memory. That makes no wander if the better shape still earns its price.
    if steps < trend:
        level, price = (
            step_means.repeat(np.diff(step_firsts, append=size)),
            steps - score(step_sizes @ step_means**2, 0),
        )
    else:
        level, price = np.interp(places + 0.5, middles, fitted), trend - score(sizes @ fitted**2, 0)
    if wander < min(steps, trend) and with_memory(floats(level)) + price < wander:
        wander = math.inf
    return Shapes(steps, trend, wander, step_on_trend, main_step, correlation, middles, curve)


def _forecast_error(values: Floats, lags: int) -> float:
    """The mean squared error of the best linear forecast of each value from the few before it."""
    windows = sliding_window_view(values, lags + 1)
    products = windows.T @ windows
    slopes = np.linalg.lstsq(products[:-1, :-1], products[:-1, -1])[0]
    return float(products[-1, -1] - slopes @ products[:-1, -1]) / len(windows)


def _readings(rows: Sums) -> tuple[Floats, Floats]:
    """Each row's measurement, wait, share or rate, and its weight."""
    if isinstance(rows, Measurements):
        return rows.mean, rows.count
    amounts, weights = rows.sums[::-1] if isinstance(rows, Waits) else rows.sums
    return amounts / np.where(weights, weights, 1), weights
