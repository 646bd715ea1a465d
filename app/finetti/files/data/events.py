"""Dates as events, counted by day, month or year."""

from dataclasses import replace

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.wording import either, percent
from finetti.maths.arrays import Floats, Integers
from finetti.studies.data.dataset import MAX_ROWS, PERIODS, SECONDS_A_DAY, Companion, Dataset, Order

# A stretch with no events, where this many were to be expected, was not watched. By luck that is 1 time in 150.
_FEWEST_MISSED = 5
# From this many events a month, February's shortness begins to pass for a lower rate.
_BUSY_MONTH = 30
_MEAN_MONTH = 365.25 / 12 * SECONDS_A_DAY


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
    bounds = np.arange(first, first + span + 1).astype(unit).astype("datetime64[s]").astype(float)
    starts, (exposure, note) = bounds[:-1], _exposure(period, events, bounds, periods - first)
    return replace(
        events,
        values=np.bincount(places, events.count.values if events.count else None, span * width).astype(float),
        rows=rows,
        order=Order(period, starts.repeat(width), dates=True),
        groups=groups and replace(groups, codes=np.tile(np.arange(width), span)),
        count=None,
        per=period,
        exposure=None if exposure is None else Companion(f"{period}s", exposure.repeat(width)),
        note=f"{events.note} {note}".strip(),
    )


def _exposure(period: str, events: Dataset, bounds: Floats, periods: Integers) -> tuple[Floats | None, str]:
    """How much of a period each count covers, unless all are as good as whole, and a note on any partial one."""
    times, lengths, last = events.values, np.diff(bounds), len(bounds) - 2
    weights = events.count.values if events.count else np.ones(events.size)
    start, end = float(times.min()), _end_of_record(times)
    before, after = max(start - bounds[0], 0), max(bounds[-1] - end, 0)
    if last:
        # The same stretch of the other periods shows what to expect, even of events that keep office hours.
        early = (times - bounds[periods] < before) & (periods > 0)
        late = (bounds[periods + 1] - times <= after) & (periods < last)
        missed = [weights[early].sum() / last, weights[late].sum() / last]
    else:
        missed = [(weights.sum() - 2) * gap / (end - start) for gap in (before, after)]
    covered = lengths.copy()
    covered[0] -= before * (missed[0] >= _FEWEST_MISSED)
    covered[-1] -= after * (missed[1] >= _FEWEST_MISSED)
    partial = np.flatnonzero(covered < lengths)
    if not partial.size and (period != "month" or weights.sum() < _BUSY_MONTH * len(lengths)):
        return None, ""
    names = bounds[partial].astype("datetime64[s]").astype(f"datetime64[{PERIODS[period]}]")
    shares = [f"{percent(share)} of {name}" for share, name in zip((covered / lengths)[partial], names, strict=True)]
    note = f"The dates cover only {either(shares, 'and')}, which the rate allows for." if shares else ""
    return covered / (_MEAN_MONTH if period == "month" else lengths), note


def _end_of_record(times: Floats) -> float:
    """A date with no time stands for its whole day, and a year or a month alone for all of it."""
    moments = np.floor(times).astype("datetime64[s]")
    unit = next(unit for unit in "YMDs" if (moments.astype(f"datetime64[{unit}]") == moments).all())
    return float((moments.max().astype(f"datetime64[{unit}]") + 1).astype("datetime64[s]").astype(float))
