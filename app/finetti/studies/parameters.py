"""The kinds of parameter. A parameter's control, validation, `--set` and place in a scene follow from these."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

from finetti.studies.typed_numbers import read_count, read_real, write_real
from finetti.studies.wording import either, quoted

if TYPE_CHECKING:
    from finetti.studies.settings import Settings

T = TypeVar("T")
N = TypeVar("N", int, float)


class BadInput(ValueError):
    """Something the user gave cannot be used. The message names the cause and says what is allowed."""

    def __init__(self, message: str, setting: str | None = None) -> None:
        super().__init__(message)
        self.setting = setting


@dataclass(frozen=True, eq=False)
class Parameter(ABC, Generic[T]):
    name: str
    label: str
    _: KW_ONLY
    # A function here sees the settings that the study lists before this one.
    default: T | Callable[[Settings], T]
    help: str
    group: str = ""
    # "switch" sits above the figure; "figure" has no control, and is set by clicking or dragging in the figure.
    place: Literal["panel", "switch", "figure"] = "panel"
    # True where `Study.run` never reads it: a change then redraws the result in hand, with no new run.
    redraw_only: bool = False
    shown_when: Callable[[Settings], bool] | None = None

    @abstractmethod
    def parse(self, text: str) -> T:
        """The value that `text` spells, or `BadInput`."""

    @property
    def allowed(self) -> str:
        """What `parse` accepts, in words."""
        return ""

    def text(self, value: T) -> str:
        """What `parse` reads back to `value`."""
        return str(value)

    def to_json(self, value: T) -> object:
        return self.text(value)

    def read(self, given: object) -> T:
        """From typed text, a JSON value, or a value of this parameter's own type whose `str` parses."""
        return self.parse(str(given))

    def fitted(self, value: T, earlier: Settings, *, insist: bool) -> T:
        """The nearest value that the earlier settings allow. With `insist`, any other than `value` is refused."""
        return value

    def refusal(self, allowed: str, text: str) -> BadInput:
        return BadInput(f"{self.name} must be {allowed}, not {quoted(text)}.", self.name)


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Parameter[N]):
    low: N
    high: N
    scale: Literal["linear", "log", "logit"] = "linear"
    # The part of the range that the slider covers, where the whole would make it too coarse.
    slider: tuple[float, float] | None = None
    # A lower maximum set by earlier settings, with its reason: (5, "the urn holds 5 balls").
    most: Callable[[Settings], tuple[N, str] | None] | None = None

    def to_json(self, value: N) -> object:
        return value

    def fitted(self, value: N, earlier: Settings, *, insist: bool) -> N:
        ceiling = self.most(earlier) if self.most else None
        if ceiling is None or value <= ceiling[0]:
            return value
        most, reason = ceiling
        if insist:
            message = f"{self.name} can be at most {self.text(most)} here, not {self.text(value)}: {reason}."
            raise BadInput(message, self.name)
        return most

    def span(self, earlier: Settings) -> tuple[float, float]:
        """What the slider covers."""
        low, high = self.slider or (self.low, self.high)
        ceiling = self.most(earlier) if self.most else None
        high = min(high, ceiling[0]) if ceiling else high
        return min(low, high), high

    def whole(self, earlier: Settings) -> bool:
        """Whether only whole numbers will do."""
        return isinstance(self, Count)

    def nearest(self, value: float, earlier: Settings) -> N:
        """The allowed value closest to any number."""
        within = min(max(value, self.low), self.high)
        return self.fitted(self.read(round(within) if self.whole(earlier) else within), earlier, insist=False)

    @property
    def allowed(self) -> str:
        kind = "a whole number" if isinstance(self, Count) else "a number"
        return f"{kind} from {self.text(self.low)} to {self.text(self.high)}"

    def _within_range(self, value: N | None, text: str) -> N:
        if value is None or not self.low <= value <= self.high:
            raise self.refusal(self.allowed, text)
        return value


class Real(Number[float]):
    def parse(self, text: str) -> float:
        return self._within_range(read_real(text), text)

    def text(self, value: float) -> str:
        return write_real(value)

    def to_json(self, value: float) -> object:
        return float(value)


class Count(Number[int]):
    def parse(self, text: str) -> int:
        return self._within_range(read_count(text), text)

    def text(self, value: int) -> str:
        return f"{value:,}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Parameter[str]):
    # Each value, with the words that its control shows.
    options: Mapping[str, str]

    @property
    def allowed(self) -> str:
        return either(list(self.options))

    def parse(self, text: str) -> str:
        value = text.strip().lower()
        if value not in self.options:
            raise self.refusal(self.allowed, text)
        return value


@dataclass(frozen=True, eq=False, kw_only=True)
class Unset(Parameter[T | None]):
    """Another parameter's value, or "none"."""

    of: Parameter[T]

    def parse(self, text: str) -> T | None:
        return None if text.strip().lower() == "none" else self._renamed.parse(text)

    def text(self, value: T | None) -> str:
        return "none" if value is None else self.of.text(value)

    def to_json(self, value: T | None) -> object:
        return None if value is None else self.of.to_json(value)

    def fitted(self, value: T | None, earlier: Settings, *, insist: bool) -> T | None:
        return None if value is None else self._renamed.fitted(value, earlier, insist=insist)

    @property
    def _renamed(self) -> Parameter[T]:
        return replace(self.of, name=self.name)
