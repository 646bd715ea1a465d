"""Dates as events, counted by day, month or year."""

from dataclasses import replace

import numpy as np

from finetti.core.errors import BadInput
from finetti.studies.data.dataset import MAX_ROWS, PERIODS, Dataset, Order


def counted_by(period: str, events: Dataset) -> Dataset:
    """From values that are seconds since 1970. Every period from the first event to the last counts, in each group."""
    unit = f"datetime64[{PERIODS[period]}]"
    periods = np.floor(events.values).astype("datetime64[s]").astype(unit).astype(np.int64)
    first, groups = int(periods.min()), events.groups
    span, width = int(periods.max()) - first + 1, len(groups.names) if groups else 1
    if span * width > MAX_ROWS:
        raise BadInput(f"By {period}, these dates make more counts than the limit of {MAX_ROWS:,}.", "per")
    places = (periods - first) * width + (groups.codes if groups else 0)
    rows = np.zeros(span * width, np.int64)
    rows[places[::-1]] = events.rows[::-1]
    starts = np.arange(first, first + span).astype(unit).astype("datetime64[s]").astype(float)
    return replace(
        events,
        values=np.bincount(places, events.count.values if events.count else None, span * width).astype(float),
        rows=rows,
        order=Order(period, starts.repeat(width), dates=True),
        groups=groups and replace(groups, codes=np.tile(np.arange(width), span)),
        count=None,
        per=period,
    )
