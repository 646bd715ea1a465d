from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar, cast

from finetti.studies.parameters import BadInput, Parameter

T = TypeVar("T")


class Settings:
    """The checked value of every parameter of one study: `settings[PRIOR]`."""

    def __init__(
        self, parameters: Iterable[Parameter[Any]], chosen: Mapping[str, object], insist: Collection[str] | None = None
    ) -> None:
        """Read `chosen`, and fill in defaults.

        A choice that does not fit is refused if `insist` names it, or is None. Otherwise it gives way, since the
        window carries choices from one view to the next.
        """
        self._parameters: dict[str, Parameter[Any]] = {}
        self._values: dict[str, Any] = {}
        for parameter in parameters:
            name = parameter.name
            firm = name in chosen and (insist is None or name in insist)
            self._values[name] = parameter.fitted(self._read(parameter, chosen, firm), self, insist=firm)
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

    def same_run(self, other: "Settings") -> bool:
        """Whether a study would compute the same numbers for both."""
        return self._parameters == other._parameters and all(
            parameter.redraw_only or self[parameter] == other[parameter] for parameter in self
        )

    def shows(self, parameter: Parameter[Any]) -> bool:
        return parameter.shown_when is None or parameter.shown_when(self)

    def at_default(self, parameter: Parameter[Any]) -> bool:
        return bool(self[parameter] == parameter.fitted(self._default(parameter), self, insist=False))

    def agree_with(self, chosen: Mapping[str, object]) -> bool:
        """Whether choosing these too would change nothing."""
        mine = {name: given for name, given in chosen.items() if name in self._values and given is not None}
        return all(self._parameters[name].read(given) == self._values[name] for name, given in mine.items())

    def to_json(self) -> dict[str, object]:
        return {parameter.name: parameter.to_json(self[parameter]) for parameter in self}
