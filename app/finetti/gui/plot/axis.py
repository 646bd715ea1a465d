"""An axis: its range, its ticks, and how a value on it reads."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from finetti.core.wording import exponential, number, power_of_ten

Ticks = list[tuple[float, str]]
# From the visible range and the most ticks that fit.
Ticker = Callable[[float, float, int], Ticks]
_LOG_10 = math.log(10)


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20, … (at any scale) that is at least `least`."""
    decade = 10.0 ** math.floor(math.log10(least))
    return next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= least * (1 - 1e-9))


def _multiples(low: float, high: float, step: float) -> list[float]:
    return [index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


@lru_cache(maxsize=256)
def _spaced_by(low: float, high: float, step: float) -> Ticks:
    digits = math.floor(math.log10(max(abs(low), abs(high), step))) - math.floor(math.log10(step)) + 1
    return [(value, number(value, min(digits, 16))) for value in _multiples(low, high, step)]


def linear_ticks(low: float, high: float, max_ticks: int) -> Ticks:
    return _spaced_by(low, high, round_step((high - low) / max_ticks))


def whole_ticks(low: float, high: float, max_ticks: int) -> Ticks:
    return _spaced_by(low, high, max(1, round_step((high - low) / max_ticks)))


def _near_one(log: float) -> str:
    return f"1 {'+' if log > 0 else '−'} {number(abs(log))}" if log else "1"


def log_ticks(low: float, high: float, max_ticks: int) -> Ticks:
    """Ticks at round values, for an axis that holds natural logs."""
    first, last = low / _LOG_10, high / _LOG_10
    if max(abs(low), abs(high)) < 1e-5:
        return [(log, _near_one(log)) for log, _ in linear_ticks(low, high, max_ticks)]
    if last - first < 1e-6 * max(1, abs(first)) or (last - first < 1 and abs(first) >= 300):
        return [(log, f"exp({text})") for log, text in linear_ticks(low, high, max_ticks)]
    if last - first < 1:
        return [(math.log(value), text) for value, text in linear_ticks(10**first, 10**last, max_ticks) if value > 0]
    if 3 * (last - first) <= max_ticks:
        logs = [(d + math.log10(m)) * _LOG_10 for d in range(math.floor(first), math.ceil(last)) for m in (2, 5, 10)]
        return [(log, exponential(log)) for log in [math.floor(first) * _LOG_10, *logs] if low <= log <= high]
    decades = [round(d) for d in _multiples(first, last, max(1, round_step((last - first) / max_ticks)))]
    spelled_out = all(abs(decade) <= 4 for decade in decades)
    return [(d * _LOG_10, number(10.0**d) if spelled_out or d in (0, 1) else power_of_ten(d)) for d in decades]


def fixed_ticks(labels: Mapping[float, str]) -> Ticker:
    return lambda low, high, _: [(value, text) for value, text in labels.items() if low <= value <= high]


def ticks_within(ticks: Ticker, highest: float) -> Ticker:
    """For an axis that runs a little past the values that can occur."""
    return lambda low, high, max_ticks: [tick for tick in ticks(low, high, max_ticks) if 0 <= tick[0] <= highest]


@dataclass(frozen=True, eq=False)
class Axis:
    """Plots that are given the same Axis object zoom together, and only the outermost shows its numbers."""

    label: str
    low: float
    high: float
    ticks: Ticker = linear_ticks
    # How hovering reads off a value. None gives the digits that a pixel resolves.
    read: Callable[[float], str] | None = None

    def __post_init__(self) -> None:
        if not (math.isfinite(self.low) and math.isfinite(self.high)):
            raise ValueError(f"The axis {self.label!r} runs from {self.low} to {self.high}.")

    @classmethod
    def whole(cls, label: str, low: float, high: float) -> Self:
        return cls(label, low, high, whole_ticks, lambda value: number(round(value), 15))

    @classmethod
    def log(cls, label: str, low: float, high: float) -> Self:
        """For natural logs: `low`, `high` and the plotted values are all logs."""
        return cls(label, low, high, log_ticks, exponential)

    def between(self, start: float, end: float) -> tuple[float, float]:
        """The values at two fractions of the way along. An empty range opens up around its one value."""
        low, high = self.low, self.high
        if abs(high - low) <= 1e-13 * abs(low) + 1e-300:
            margin = abs(low) / 10 if abs(low) > 1e-280 else 1
            low, high = low - margin, high + margin
        return low + start * (high - low), low + end * (high - low)

    def fraction(self, value: float) -> float:
        low, high = self.between(0, 1)
        return (value - low) / (high - low)


def resolved(value: float, per_pixel: float) -> float:
    """`value`, without the digits that a pixel cannot tell apart."""
    return round(value, -math.floor(math.log10(abs(per_pixel)))) + 0.0
