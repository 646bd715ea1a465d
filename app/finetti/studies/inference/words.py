"""θ and the data, in the user's own terms."""

import math
import re
import string

from finetti.core.wording import counted, number, percent, probability, quoted
from finetti.maths.arrays import Floats
from finetti.models.data import Sums
from finetti.studies.data.dataset import Dataset
from finetti.studies.data.examples import COIN_LABELS, EXAMPLES
from finetti.studies.inference.sample import NATURE, NO_DATA, Sample, default_model, mean_waits

LEAST_CHANCE = 1e-4
# A value that is a smaller share than this of its interval's width is 0 but for rounding.
_ROUNDING = 1e-7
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
        if per and is_name(per.column):
            return f"the chance of {column} out of {quoted(per.column)}"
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
        is_coin = sample.dataset.labels == COIN_LABELS
        successes = counted(first, "head") if is_coin else counted(first, "success", "successes")
        return f"{successes} in {amount_text(sample, second)}"
    if sample.model == "poisson":
        return f"{counted(first, 'event')} in {amount_text(sample, second)}"
    return amount_text(sample, first)


def amount_text(sample: Sample, amount: float) -> str:
    """Such as: 60 flips; 1.01 years; an exposure of 12.5."""
    if sample.dataset.own_exposure:
        return f"an exposure of {number(amount, 4)}"
    return counted(amount, amount_name(sample).removesuffix("s"))


def amount_name(sample: Sample) -> str:
    """What `Sample.amounts` counts, for an axis."""
    if sample.model == "poisson":
        exposure = sample.dataset.own_exposure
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
    if abs(value) < _ROUNDING * width:
        return "0"
    digits = min(max(math.floor(math.log10(abs(value))) - math.floor(math.log10(width)) + 2, 1), 15)
    # Whole numbers keep two digits at least, and lose the rest that the width does not deserve.
    text = number(float(f"{value:.{max(digits, 2)}g}") if abs(value) >= 100 else value, digits)
    # A chance that is nearly 1 must not read as certain.
    return probability(value, digits) if text == "1" and value < 1 and width < 0.1 else text


def interval_texts(*rising: float) -> list[str]:
    """An interval's ends, and any values between. A trailing zero stays where another has a digit: 0.14, 0.30."""
    width = rising[-1] - rising[0]
    texts = [to_width(value, width) for value in rising]
    if all(re.fullmatch(r"−?[\d,.]+", text) for text in texts) and width > 0:
        deserved = 1 - math.floor(math.log10(width))
        decimals = min(deserved, max(len(text.partition(".")[2]) for text in texts))
        parts = [text.partition(".") for text in texts]
        padded = [f"{whole}.{fraction.ljust(decimals, '0')}".removesuffix(".") for whole, _, fraction in parts]
        texts = [text if text == "0" else longer for text, longer in zip(texts, padded, strict=True)]
    return texts


def interval_text(low: float, high: float) -> str:
    return number(low, 4) if low == high else " to ".join(interval_texts(low, high))


def mean_wait_text(rates: Floats) -> str:
    """From the lower end, median and upper end of a rate."""
    lower, median, upper = interval_texts(*map(float, mean_waits(rates)))
    return f"{median} ({lower} to {upper})"


def level_text(level: float) -> str:
    return percent(level, 6)


def chance_text(chance: float, least: float = LEAST_CHANCE) -> str:
    """Never rounded to certainty: 34%, 98.8%, over 99.99%. Nothing finer than `least` is shown."""
    if chance > 1 - least:
        return f"over {percent(1 - least, 4)}"
    if chance < least:
        return f"under {percent(least)}"
    lesser = min(chance, 1 - chance)
    decimals = 0 if lesser >= 0.095 or least >= 0.01 else 1 if lesser >= 0.00095 else 2
    return f"{100 * chance:.{decimals}f}%"
