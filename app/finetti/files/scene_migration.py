"""Brings a scene's entry from an older format up to the current one."""

from collections.abc import Iterator
from contextlib import suppress

from finetti.core.errors import BadInput
from finetti.document.scopes import SHARED, merged, scope_of
from finetti.files.json_fields import field
from finetti.files.scene_entry import Entry
from finetti.studies.catalogue import CATALOGUE


def migrated(entry: object, version: int) -> object:
    for step in _STEPS[version - 1 :]:
        entry = step(entry) if isinstance(entry, dict) else entry
    return entry


def _from_format_1(entry: Entry) -> Entry:
    """Its `other_views` was one flat object, and each choice applied in every view that could read it.

    It spoke of f and g, and showed every check.
    """
    flat = field(entry, "other_views", dict, {})
    filed = ({scope: {name: value}} for name, value in flat.items() for scope in _scopes(name, value) or [SHARED])
    return entry | {"other_views": merged(*filed, {SHARED: {"words": "none", "details": "on"}})}


def _scopes(name: str, value: object) -> list[str]:
    return list(dict.fromkeys(scope_of(view, name) for view in _views_that_read(name, value)))


def _views_that_read(name: str, value: object) -> Iterator[str]:
    for view, entry in CATALOGUE.items():
        for parameter in entry.study.parameters:
            if parameter.name == name:
                with suppress(BadInput):
                    parameter.read(value)
                    yield view


_STEPS = [_from_format_1]
VERSION = len(_STEPS) + 1
