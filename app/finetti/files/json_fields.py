"""Takes values of a known kind out of JSON that a stranger may have written."""

from collections.abc import Mapping
from typing import Any, TypeVar

from finetti.core.errors import BadInput
from finetti.core.wording import quoted

T = TypeVar("T")
_KINDS = {str: "text", int: "a whole number", list: "a list", dict: "an object"}


def field(entry: Mapping[str, Any], name: str, kind: type[T], default: T | None = None) -> T:
    value = entry.get(name, default)
    if not isinstance(value, kind) or isinstance(value, bool):
        raise BadInput(f"{quoted(name)} must be {_KINDS[kind]}." if name in entry else f"{quoted(name)} is missing.")
    return value


def allow_only(entry: Mapping[str, Any], *names: str) -> None:
    """A mistyped name would otherwise be dropped, with its content, at the next save."""
    if unknown := entry.keys() - set(names):
        raise BadInput(f"{quoted(min(unknown))} is not one of {', '.join(names)}.")


def with_unique_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """For `object_pairs_hook`. Left to itself, `json` drops the first of two equal keys."""
    content: dict[str, object] = {}
    for key, value in pairs:
        if key in content:
            raise BadInput(f"the key {quoted(key)} is given twice in one object. Remove one of them.")
        content[key] = value
    return content
