"""The kinds of parameter. A parameter's control, validation, `--set` and place in a scene follow from these."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from finetti.core.errors import BadInput
from finetti.core.settings import Parameter, Settings
from finetti.core.typed_numbers import read_count, read_real, write_real
from finetti.core.wording import either

T = TypeVar("T")
N = TypeVar("N", int, float)


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Parameter[N]):
    low: N
    high: N
    scale: Literal["linear", "log", "logit"] = "linear"
    # The part of the range that the slider covers, where the whole would make it too coarse.
    slider: tuple[float, float] | None = None
    # A lower maximum set by earlier settings, with its reason: (5, "the urn holds 5 balls").
    ceiling: Callable[[Settings], tuple[N, str] | None] | None = None

    def to_json(self, value: N) -> object:
        return value

    def fitted(self, value: N, earlier: Settings, *, validate: bool) -> N:
        ceiling = self.ceiling(earlier) if self.ceiling else None
        if ceiling is None or value <= ceiling[0]:
            return value
        highest, reason = ceiling
        if validate:
            message = f"{self.name} can be at most {self.text(highest)} here, not {self.text(value)}: {reason}."
            raise BadInput(message, self.name)
        return highest

    def span(self, earlier: Settings) -> tuple[float, float]:
        """What the slider covers."""
        low, high = self.slider or (self.low, self.high)
        ceiling = self.ceiling(earlier) if self.ceiling else None
        high = min(high, ceiling[0]) if ceiling else high
        return min(low, high), high

    def whole(self, earlier: Settings) -> bool:
        """Whether only whole numbers will do."""
        return isinstance(self, Count)

    def nearest(self, value: float, earlier: Settings) -> N:
        """The allowed value closest to any number."""
        within = min(max(value, self.low), self.high)
        return self.fitted(self.read(round(within) if self.whole(earlier) else within), earlier, validate=False)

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

    def fitted(self, value: T | None, earlier: Settings, *, validate: bool) -> T | None:
        return None if value is None else self._renamed.fitted(value, earlier, validate=validate)

    @property
    def _renamed(self) -> Parameter[T]:
        return replace(self.of, name=self.name)
