"""A dataset as JSON, for scene files. They pass between strangers, so nothing in one is trusted."""

import base64
import zlib
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from finetti.core.errors import BadInput
from finetti.files.data.companions import broken_rules
from finetti.files.data.options import IMPORT_OPTIONS, tidy
from finetti.maths.arrays import Floats, Integers
from finetti.studies.data.dataset import (
    COMPANIONS,
    DATA,
    LARGEST_VALUE,
    MAX_GROUPS,
    MAX_ROWS,
    PERIODS,
    Companion,
    Dataset,
    Groups,
    Order,
    Origin,
)

T = TypeVar("T")

_MAX_READABLE = 2000
_PIECE = 65_536
_LONGEST_TEXT = 2000
# Seconds from 1970 to the year 10,000, rounded up.
_LATEST_DATE = 2.6e11

_packed: WeakKeyDictionary[Dataset, dict[str, object]] = WeakKeyDictionary()


def pack(dataset: Dataset) -> dict[str, object]:
    """Plain lists for a short column, and compressed pieces for a long one. Do not change what this returns."""
    if dataset.example:
        return {"example": dataset.example}
    if dataset not in _packed:
        order, groups = dataset.order, dataset.groups
        _packed[dataset] = {
            "source": dataset.source,
            "column": dataset.column,
            "size": dataset.size,
            "left_out": dataset.left_out,
            "note": dataset.note,
            "labels": dataset.labels and list(dataset.labels),
            "values": _pack_array(dataset.values),
            "rows": _pack_array(dataset.rows),
            "order": order and {"column": order.column, "dates": order.dates, "values": _pack_array(order.values)},
            "groups": groups
            and {"column": groups.column, "names": list(groups.names), "codes": _pack_array(groups.codes)},
            "per": dataset.per,
        } | {
            role: {"column": each.column, "values": _pack_array(each.values)}
            for role, each in dataset.companions.items()
        }
    origin = dataset.origin
    if not (origin.path or origin.text):
        return _packed[dataset]
    path = str(origin.path or "")
    anchors = {"anchors": [[row, *anchor] for row, anchor in origin.anchors.items()]} if origin.anchors else {}
    return _packed[dataset] | {"origin": {"path": path, "text": origin.text, "options": dict(origin.options)} | anchors}


def unpack(stored: object) -> Dataset:
    if isinstance(stored, dict) and "example" in stored:
        return DATA.parse(_text(stored, "example"))
    size, left_out = _field(stored, "size", int), _field(stored, "left_out", int)
    if not 1 <= size <= MAX_ROWS or not 0 <= left_out <= MAX_ROWS:
        raise BadInput(f"The saved data must have from 1 to {MAX_ROWS:,} rows.", DATA.name)
    assert isinstance(stored, dict)
    values = _array(stored, "values", size, LARGEST_VALUE)
    labels = None
    if stored.get("labels") is not None:
        names = _texts(stored, "labels", 2)
        if len(names) != 2 or not np.isin(values, (0, 1)).all():
            raise _damaged("labels")
        labels = names[0], names[1]
    companions: dict[str, Any] = {role: _companion(stored, role, size) for role in COMPANIONS if role in stored}
    dataset = Dataset(
        source=_text(stored, "source"),
        column=_text(stored, "column"),
        values=values,
        rows=_counts(stored, "rows", size, MAX_ROWS),
        left_out=left_out,
        labels=labels,
        order=None if stored.get("order") is None else _order(stored["order"], size),
        groups=None if stored.get("groups") is None else _groups(stored["groups"], size),
        note=_text(stored, "note"),
        per=_text(stored, "per") if "per" in stored else "",
        origin=_origin(stored["origin"]) if "origin" in stored else Origin(),
        **companions,
    )
    if dataset.per and not (dataset.per in PERIODS and dataset.order and dataset.order.dates):
        raise _damaged("per")
    if dataset.count and not dataset.count.values.all():
        raise _damaged("count")
    for role, _, broken, _ in broken_rules(values, {role: each.values for role, each in companions.items()}):
        if broken.any():
            raise _damaged(role)
    return dataset


def _companion(stored: dict[str, object], role: str, size: int) -> Companion:
    return Companion(_text(stored[role], "column"), _array(stored[role], "values", size, LARGEST_VALUE))


def _origin(stored: object) -> Origin:
    path, options = _field(stored, "path", str), _field(stored, "options", dict)
    if "\0" in path:
        raise _damaged("path")
    known = {name: _field(options, name, str) for name in IMPORT_OPTIONS if name in options and name != "file"}
    listed: list[Any] = _field(stored, "anchors", list) if isinstance(stored, dict) and "anchors" in stored else []
    if not all(isinstance(each, list) and list(map(type, each)) == [int] * 5 for each in listed):
        raise _damaged("anchors")
    anchors = {row: tuple(anchor) for row, *anchor in listed}
    return Origin(path=Path(path) if path else None, text=_field(stored, "text", str), options=known, anchors=anchors)


def _order(stored: object, size: int) -> Order:
    dates = _field(stored, "dates", bool)
    values = _array(stored, "values", size, _LATEST_DATE if dates else LARGEST_VALUE)
    return Order(_text(stored, "column"), values, dates)


def _groups(stored: object, size: int) -> Groups:
    names = _texts(stored, "names", MAX_GROUPS)
    codes = _counts(stored, "codes", size, len(names) - 1)
    if not np.bincount(codes, minlength=len(names)).all():
        raise _damaged("names")
    return Groups(_text(stored, "column"), codes, names)


def _pack_array(array: Floats | Integers) -> object:
    if len(array) <= _MAX_READABLE:
        return array.tolist()
    return {"packed": [_pack_piece(array[start : start + _PIECE]) for start in range(0, len(array), _PIECE)]}


def _pack_piece(piece: Floats | Integers) -> str:
    """Little-endian doubles, all first bytes and then all second bytes and so on, which compress well."""
    planes = piece.astype("<f8").view(np.uint8).reshape(-1, 8).T
    return base64.b64encode(zlib.compress(planes.tobytes(), 1)).decode()


def _unpack_piece(text: str, size: int) -> Floats:
    planes = zlib.decompressobj().decompress(base64.b64decode(text, validate=True), 8 * size + 1)
    return np.frombuffer(planes, np.uint8).reshape(8, size).T.copy().view("<f8").ravel()


def _array(stored: object, name: str, size: int, largest: float) -> Floats:
    given = _field(stored, name, object)
    try:
        if isinstance(given, list) and len(given) == size and set(map(type, given)) <= {int, float}:
            array = np.array(given, dtype=float)
        else:
            array = np.empty(size)
            pieces: list[Any] = _field(given, "packed", list)
            for start, text in zip(range(0, size, _PIECE), pieces, strict=True):
                array[start : start + _PIECE] = _unpack_piece(text, min(_PIECE, size - start))
    except (ValueError, TypeError, OverflowError, zlib.error):
        raise _damaged(name) from None
    if not np.isfinite(array).all() or np.abs(array).max() > largest:
        raise _damaged(name)
    return array


def _counts(stored: object, name: str, size: int, most: int) -> Integers:
    array = _array(stored, name, size, most)
    counts = array.astype(np.int64)
    if (counts != array).any() or counts.min() < 0:
        raise _damaged(name)
    return counts


def _field(stored: object, name: str, kind: type[T]) -> T:
    if not isinstance(stored, dict) or name not in stored or not isinstance(value := stored[name], kind):
        raise _damaged(name)
    return value


def _text(stored: object, name: str) -> str:
    return tidy(_field(stored, name, str)[:_LONGEST_TEXT])


def _texts(stored: object, name: str, most: int) -> tuple[str, ...]:
    texts: list[object] = _field(stored, name, list)
    if len(texts) > most:
        raise _damaged(name)
    return tuple(_text({name: text}, name) for text in texts)


def _damaged(name: str) -> BadInput:
    return BadInput(f"The saved data are damaged: “{name}” is missing, out of range or of the wrong size.", DATA.name)
