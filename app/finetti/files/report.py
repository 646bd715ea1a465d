"""A result as strict JSON."""

import json

from finetti.core.plain_values import plain
from finetti.studies.study import Result


def strict(value: object) -> object:
    """Plain Python values, with NaN as None and infinity as "inf" or "-inf"."""
    return plain(value, infinity=str)


def report_json(view: str, result: Result) -> str:
    report = {"view": view, "settings": result.settings.to_json(), "values": result.values(), "table": result.table()}
    partial = {"partial": result.progress} if result.progress < 1 else {}
    return json.dumps(strict(report | partial), allow_nan=False)
