"""A parameter, and the settings that give each of a study's parameters a value."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, Literal, TypeVar, cast

from finetti.core.errors import BadInput
from finetti.core.wording import quoted

T = TypeVar("T")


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

    def fitted(self, value: T, earlier: Settings, *, validate: bool) -> T:
        """The nearest value that the earlier settings allow. With `validate`, any other than `value` is refused."""
        return value

    def refusal(self, allowed: str, text: str) -> BadInput:
        return BadInput(f"{self.name} must be {allowed}, not {quoted(text)}.", self.name)


class Settings:
    """The checked value of every parameter of one study: `settings[PRIOR]`."""

    def __init__(
        self,
        parameters: Iterable[Parameter[Any]],
        chosen: Mapping[str, object],
        validate: Collection[str] | None = None,
    ) -> None:
        """Read `chosen`, and fill in defaults.

        A choice that does not fit is refused if `validate` names it, or is None. Otherwise it gives way, since the
        window carries choices from one view to the next.
        """
        self._parameters: dict[str, Parameter[Any]] = {}
        self._values: dict[str, Any] = {}
        for parameter in parameters:
            name = parameter.name
            firm = name in chosen and (validate is None or name in validate)
            self._values[name] = parameter.fitted(self._read(parameter, chosen, firm), self, validate=firm)
            self._parameters[name] = parameter

    def _read(self, parameter: Parameter[T], chosen: Mapping[str, object], firm: bool) -> T:
        if firm:
            return parameter.read(chosen[parameter.name])
        if parameter.name in chosen:
            with suppress(BadInput):
                return parameter.read(chosen[parameter.name])
        return self._default(parameter)

    def _default(self, parameter: Parameter[T]) -> T:
        default = parameter.default
        return default(self) if callable(default) else default

    def __getitem__(self, parameter: Parameter[T]) -> T:
        return cast(T, self._values[parameter.name])

    def __contains__(self, parameter: Parameter[Any]) -> bool:
        return parameter.name in self._values

    def __iter__(self) -> Iterator[Parameter[Any]]:
        return iter(self._parameters.values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self._values == other._values

    def same_run(self, other: Settings) -> bool:
        """Whether a study would compute the same numbers for both."""
        return self._parameters == other._parameters and all(
            parameter.redraw_only or self[parameter] == other[parameter] for parameter in self
        )

    def shows(self, parameter: Parameter[Any]) -> bool:
        return parameter.shown_when is None or parameter.shown_when(self)

    def at_default(self, parameter: Parameter[Any]) -> bool:
        return bool(self[parameter] == parameter.fitted(self._default(parameter), self, validate=False))

    def agree_with(self, chosen: Mapping[str, object]) -> bool:
        """Whether choosing these too would change nothing."""
        mine = {name: given for name, given in chosen.items() if name in self._values and given is not None}
        return all(self._parameters[name].read(given) == self._values[name] for name, given in mine.items())

    def to_json(self) -> dict[str, object]:
        return {parameter.name: parameter.to_json(self[parameter]) for parameter in self}
