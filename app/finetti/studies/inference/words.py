"""θ and the data, in the user's own terms."""

import math
import re
import string

from finetti.core.wording import counted, number, probability, quoted
from finetti.models.data import Sums
from finetti.studies.data.dataset import Dataset
from finetti.studies.data.examples import COIN_LABELS, EXAMPLES
from finetti.studies.inference.sample import NATURE, NO_DATA, Sample, default_model

_UNNAMED = {
    "bernoulli": "the chance of a success",
    "poisson": "the rate of events",
    "exponential": "the rate at which waits end",
    "normal": "the mean",
}
_ONE = {"bernoulli": "trial", "poisson": "count", "exponential": "wait", "normal": "measurement"}


def theta_name(sample: Sample) -> str:
    """Such as: the chance of “yes”; the rate of “faults” per unit of “hours”; the mean of “flow”."""
    dataset, model = sample.dataset, sample.model
    if dataset.example and model == default_model(dataset) and EXAMPLES[dataset.example].theta:
        return EXAMPLES[dataset.example].theta
    if dataset.labels:
        return "the chance of " + ("heads" if dataset.labels == COIN_LABELS else quoted(dataset.labels[1]))
    if dataset.per and model == "poisson":
        return f"the rate of events per {dataset.per}"
    if sample.is_simulated or not is_name(dataset.column):
        return _UNNAMED[model]
    column, per = quoted(dataset.column), dataset.trials or dataset.exposure
    if model == "bernoulli":
        return f"the chance of {column} per trial" if per else f"the chance that {column} is 1"
    if model == "poisson":
        return f"the rate of {column} per {f'unit of {quoted(per.column)}' if per else _period(dataset)}"
    return f"the rate per unit of {column}" if model == "exponential" else f"the mean of {column}"


def is_name(column: str) -> bool:
    """A column with no heading goes by its letter."""
    return column not in ("", "value", *string.ascii_uppercase)


def tally(sample: Sample, seen: Sums) -> str:
    """What some of the rows add up to: 20 of 60; 66 events in 112 rows; 10 measurements from 1899 on."""
    if not sample.is_latest_part:
        return _totals(sample, seen)
    dataset = sample.dataset
    start = dataset.order.text(0) if dataset.order and not dataset.per else dataset.place(0)
    return f"{_totals(sample, seen)} from {start} on"


def _totals(sample: Sample, seen: Sums) -> str:
    first, second = (float(each) for each in seen.sums[:2])
    if sample.model == "bernoulli":
        if sample.dataset.labels == COIN_LABELS:
            return f"{counted(first, 'head')} in {counted(second, 'flip')}"
        return f"{counted(first, 'success', 'successes')} in {counted(second, 'trial')}"
    if sample.model == "poisson":
        dataset = sample.dataset
        exposure = f"an exposure of {number(second, 4)}" if dataset.exposure else counted(second, _period(dataset))
        return f"{counted(first, 'event')} in {exposure}"
    return counted(first, _ONE[sample.model])


def amount_name(sample: Sample) -> str:
    """What `Sample.amounts` counts, for an axis."""
    if sample.model == "poisson":
        exposure = sample.dataset.exposure
        return f"exposure ({quoted(exposure.column)})" if exposure else f"{_period(sample.dataset)}s"
    return "flips" if sample.dataset.labels == COIN_LABELS else f"{_ONE[sample.model]}s"


def _period(dataset: Dataset) -> str:
    if dataset.source in (NATURE, NO_DATA.source):
        return "period"
    return dataset.per or ("year" if dataset.order and dataset.order.column.lower() == "year" else "row")


def to_width(value: float, width: float) -> str:
    """With the digits that an interval of that width deserves."""
    if not (value and math.isfinite(value) and 0 < width < math.inf):
        return number(value, 4)
    digits = min(max(math.floor(math.log10(abs(value))) - math.floor(math.log10(width)) + 2, 1), 15)
    # Whole numbers keep two digits at least, and lose the rest that the width does not deserve.
    text = number(float(f"{value:.{max(digits, 2)}g}") if abs(value) >= 100 else value, digits)
    # A chance that is nearly 1 must not read as certain.
    return probability(value, digits) if text == "1" and value < 1 and width < 0.1 else text


def interval_text(low: float, high: float) -> str:
    """A trailing zero stays where the other end has a digit there: 0.14 to 0.30."""
    ends = [to_width(end, high - low) for end in (low, high)]
    if all(re.fullmatch(r"−?[\d,]+\.\d+", end) for end in ends) and low < high:
        deserved = 1 - math.floor(math.log10(high - low))
        decimals = min(deserved, max(len(end.partition(".")[2]) for end in ends))
        ends = [end.ljust(end.index(".") + 1 + decimals, "0") for end in ends]
    return " to ".join(ends)
