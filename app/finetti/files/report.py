"""A result as strict JSON."""

import json
import math
from collections.abc import Callable, Mapping

import numpy as np

from finetti.studies.study import Result


def plain(value: object, infinity: Callable[[float], object] = float) -> object:
    """Plain Python values, with NaN as None."""
    if isinstance(value, np.ndarray | np.generic):
        all_plain = value.dtype.kind in "biuU" or (value.dtype.kind == "f" and np.isfinite(value).all())
        return value.tolist() if all_plain else plain(value.tolist(), infinity)
    if isinstance(value, Mapping):
        return {name: plain(item, infinity) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, infinity) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else infinity(value)
    return value


def strict(value: object) -> object:
    """The same, with infinity as "inf" or "-inf"."""
    return plain(value, infinity=str)


def report_json(view: str, result: Result) -> str:
    report = {"view": view, "settings": result.settings.to_json(), "values": result.values(), "table": result.table()}
    partial = {"partial": result.progress} if result.progress < 1 else {}
    return json.dumps(strict(report | partial), allow_nan=False)
