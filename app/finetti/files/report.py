"""A result as strict JSON."""

import json
import math
from collections.abc import Mapping

import numpy as np

from finetti.studies.study import Result


def strict(value: object) -> object:
    """Plain Python values, with infinity as "inf" or "-inf" and NaN as None."""
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "biuU" or (value.dtype.kind == "f" and np.isfinite(value).all()):
            return value.tolist()
        value = value.tolist()
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Mapping):
        return {name: strict(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


def report_json(view: str, result: Result) -> str:
    report = {"view": view, "settings": result.settings.to_json(), "values": result.values(), "table": result.table()}
    return json.dumps(strict(report), allow_nan=False)
