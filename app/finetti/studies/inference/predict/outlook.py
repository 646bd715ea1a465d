"""The forecast of the next results at each step of the transport, beside the plug-in one and the posterior."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats, Integers
from finetti.models.data import Trials
from finetti.models.forecast import Forecast, forecast_of, plug_in_forecast
from finetti.models.learner import Learner, central_levels
from finetti.models.prior import Prior
from finetti.studies.inference.sample import Sample

_BINS, _FINE_BINS = 64, 256
# A batch takes a few hundredths of a second, which is how long a new edit may wait for it.
_STEPS_AT_ONCE, _INTEGRATED_AT_ONCE = 24, 6
# The picture spans the central 96% of the forecast and of the posterior, each widened by this much of itself both ways.
_BULK, _FORECAST_MARGIN, _POSTERIOR_MARGIN = 0.96, 0.55, 1.2
_FEWEST_COUNTS = 4
# The forecasts from these shares of the rows are kept in sight too.
_EARLIER = (0.15, 0.4)


class Interval(NamedTuple):
    lower: float
    median: float
    upper: float

    @property
    def width(self) -> float:
        return self.upper - self.lower


@dataclass(frozen=True, eq=False)
class Law:
    interval: Interval
    # Of each bin.
    chances: Floats
    # The forecast's chance that the result falls in the interval.
    holds: float


@dataclass(frozen=True, eq=False)
class Outlook:
    """At one step. Its numbers are NaN where there is too little to forecast from."""

    forecast: Law
    plug_in: Law
    mean: float
    # The θ that is plugged in.
    estimate: float
    theta: Interval
    # The posterior of the result's mean given θ, and its chance in each fine bin.
    limit: Interval
    limit_chances: Floats

    @property
    def is_defined(self) -> bool:
        return not math.isnan(self.forecast.interval.median)


class Outlooks:
    """All on the same bins, which suit the last step. A step that was not prepared is worked out when it is wanted."""

    def __init__(self, prior: Prior, sample: Sample, ahead: float, level: float, also: int | None = None) -> None:
        """The last step is prepared at once, and `also` with it."""
        running = sample.running
        self._prior, self._running, self._ahead, self._level = prior, running, ahead, level
        self._earlier_steps = np.searchsorted(sample.stops, sample.size * np.array(_EARLIER))
        last = running.shape[0] - 1
        steps = [last] if also is None or also >= last else [also, last]
        first = self._forecast(np.array(steps))
        self.discrete = first.discrete
        quantiles = first.quantile([*central_levels(level), *central_levels(_BULK)[::2]])
        self.most = ahead if isinstance(running, Trials) else math.inf
        thetas = first.theta_quantiles([central_levels(level), central_levels(_BULK)])
        low, high = self._span(quantiles[:, -1], first.given(thetas[1])[::2, -1])
        self.edges = first.edges(low, high, _BINS)
        self.fine_edges = np.linspace(low, high, _FINE_BINS + 1)
        self._known: list[Outlook | None] = [None] * running.shape[0]
        self._keep(steps, self._worked_out(first, quantiles[:3], thetas[0]))

    def __getitem__(self, step: int) -> Outlook:
        return self._known[step] or self.prepare([step])[0]

    def nearest_prepared(self, step: int) -> int:
        prepared = (each for each, outlook in enumerate(self._known) if outlook)
        return step if self._known[step] else min(prepared, key=lambda each: abs(each - step))

    def given(self, theta: float) -> float:
        """The result's mean if θ is known."""
        return float(self._forecast(slice(1)).given(np.array([theta]))[0])

    def limit_chances(self) -> Floats:
        """The last step's posterior, in the forecast's own bins."""
        return np.maximum(np.diff(self._forecast(slice(-1, None)).limit_cdf(self.edges[:, None])[:, 0]), 0)

    def preparing(self, workers: Workers) -> Iterator[float]:
        """Yields the share done. Each batch spans the whole run, so that any step soon has a near one."""
        wanted = [step for step, outlook in enumerate(self._known) if not outlook]
        at_once = _STEPS_AT_ONCE if self._prior.is_default else _INTEGRATED_AT_ONCE // max(len(self._prior.laws), 1)
        batches = math.ceil(len(wanted) / max(at_once, 1))
        for done, _ in enumerate(workers.map(self.prepare, (wanted[batch::batches] for batch in range(batches))), 1):
            yield done / batches

    def prepare(self, steps: list[int]) -> list[Outlook]:
        forecast = self._forecast(np.array(steps))
        intervals, thetas = forecast.interval(self._level), forecast.theta_quantiles(central_levels(self._level))
        return self._keep(steps, self._worked_out(forecast, intervals, thetas))

    def _keep(self, steps: list[int], outlooks: list[Outlook]) -> list[Outlook]:
        for step, outlook in zip(steps, outlooks, strict=True):
            self._known[step] = outlook
        return outlooks

    def _forecast(self, steps: slice | Integers) -> Forecast[Any]:
        return forecast_of(Learner(self._prior, self._running[steps]), self._ahead)

    def _worked_out(self, forecast: Forecast[Any], intervals: Floats, thetas: Floats) -> list[Outlook]:
        plug_in = plug_in_forecast(forecast.learner, self._ahead)
        plugged, edges = plug_in.interval(self._level), self.edges[:, None]
        # One call serves the bins and both intervals, since each call costs more than its points do.
        below = [intervals[0] - self.discrete, plugged[0] - self.discrete]
        cdf = forecast.cdf(np.vstack([*below, intervals[2], plugged[2], edges.repeat(forecast.shape[0], axis=1)]))
        holds = cdf[2:4] - cdf[:2]
        means = forecast.mean
        limits = np.sort(forecast.given(thetas), axis=0)
        chances, plugged_chances, limit_chances = (
            np.maximum(np.diff(each, axis=0), 0).T
            for each in (cdf[4:], plug_in.cdf(edges), forecast.limit_cdf(self.fine_edges[:, None]))
        )
        return [
            Outlook(
                forecast=Law(_interval(intervals[:, step]), chances[step], float(holds[0, step])),
                plug_in=Law(_interval(plugged[:, step]), plugged_chances[step], float(holds[1, step])),
                mean=float(means[step]),
                estimate=float(plug_in.learner.mean[step]),
                theta=_interval(thetas[:, step]),
                limit=_interval(limits[:, step]),
                limit_chances=limit_chances[step],
            )
            for step in range(len(means))
        ]

    def _span(self, quantiles: Floats, limits: Floats) -> tuple[float, float]:
        """Far ahead the posterior sets it, and so stands still while the forecast closes in on it."""
        ends = [*quantiles[:3], *_widened(quantiles[3:], _FORECAST_MARGIN)]
        ends += _widened(np.sort(limits), _POSTERIOR_MARGIN)
        ends = [end for end in ends if math.isfinite(end)] or [0.0, 1.0]
        low, high = self._with_earlier_steps(min(ends), max(ends))
        low = max(low, self._running.coordinate.support[0])
        if not self.discrete:
            return (low, high) if high > low else (low, low + (abs(low) or 1))
        high = min(max(high, low + _FEWEST_COUNTS), self.most)
        low = max(min(low, high - _FEWEST_COUNTS), 0)
        return (0, self.most) if high - low > 0.6 * self.most else (low, high)

    def _with_earlier_steps(self, low: float, high: float) -> tuple[float, float]:
        """Where the forecast has moved far, the span follows it back, by at most its own width."""
        earlier = self._forecast(self._earlier_steps)
        centres, width = earlier.given(earlier.learner.mean), high - low
        centres = np.clip(centres[np.isfinite(centres)], low - 0.75 * width, high + 0.75 * width)
        return float((centres - width / 4).min(initial=low)), float((centres + width / 4).max(initial=high))


def _interval(quantiles: Floats) -> Interval:
    # Adding 0 turns −0 into 0.
    return Interval(*(quantiles + 0.0).tolist())


def _widened(ends: Floats, margin: float) -> list[float]:
    low, high = ends.tolist()
    return [low - margin * (high - low), high + margin * (high - low)]
