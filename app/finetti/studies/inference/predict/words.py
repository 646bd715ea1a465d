"""A forecast, in the user's own terms."""

from finetti.core.wording import number, probability, quoted
from finetti.studies.data.examples import COIN_LABELS
from finetti.studies.inference import words
from finetti.studies.inference.predict.outlook import Interval, Outlook
from finetti.studies.inference.predict.record import FEWEST_TO_JUDGE, Record, Score
from finetti.studies.inference.sample import Sample
from finetti.studies.inference.words import amount_name, interval_text, is_name, level_text, to_width

# A forecast whose ends are within this much of its width from the posterior's has become it.
_MERGED = 0.02
# A mean that is this much of the interval's width from the median is given too.
_SKEWED = 0.025
# A plug-in interval is too narrow once it misses this many times as often as it claims.
_TOO_MANY_MISSES = 1.12
# From here up, counts are rounded to the digits that their interval deserves.
_LONG_COUNT = 10_000
_SINGULAR = {"heads": "head", "successes": "success", "events": "event"}
_LIMITS = {"bernoulli": "m × θ", "poisson": "m × θ", "exponential": "1/θ", "normal": "θ"}


def is_count(sample: Sample) -> bool:
    return sample.model in ("bernoulli", "poisson")


def is_yes_or_no(sample: Sample) -> bool:
    """Whether each row is one trial, whose interval is nearly always 0 to 1."""
    return sample.model == "bernoulli" and not sample.dataset.trials


def limit_name(sample: Sample) -> str:
    """The result's mean given θ."""
    return _LIMITS[sample.model]


def _column(sample: Sample) -> str:
    column = sample.dataset.column
    return quoted(column) if is_name(column) and not sample.is_simulated else ""


def counted_name(sample: Sample) -> str:
    """Such as: heads; “orders”; events."""
    dataset = sample.dataset
    if dataset.labels:
        return "heads" if dataset.labels == COIN_LABELS else quoted(dataset.labels[1])
    return ("" if dataset.per else _column(sample)) or ("successes" if sample.model == "bernoulli" else "events")


def next_name(sample: Sample, ahead: float) -> str:
    """Such as: the next flip; the next 20 years; the next 100 units of “hours”."""
    exposure = sample.dataset.own_exposure
    things, of = ("units", quoted(exposure.column)) if exposure else (amount_name(sample), "")
    if sample.model == "normal" and _column(sample):
        things, of = "values", _column(sample)
    amount = things.removesuffix("s") if ahead == 1 else f"{number(ahead, 13)} {things}"
    return f"the next {amount} of {of}" if of else f"the next {amount}"


def result_name(sample: Sample, ahead: float) -> str:
    """What is forecast."""
    coming = next_name(sample, ahead)
    if is_count(sample):
        return f"{counted_name(sample)} in {coming}"
    return coming if ahead == 1 else f"the mean of {coming}"


def span_text(interval: Interval, *, whole: bool = False) -> str:
    """Counts in full while they are short enough to read."""
    lower, _, upper = interval
    if whole and upper < _LONG_COUNT:
        return f"{lower:,.0f}" if lower == upper else f"{lower:,.0f} to {upper:,.0f}"
    return number(lower, 15 if whole else 4) if lower == upper else interval_text(lower, upper)


def chance_text(chance: float) -> str:
    """An interval that takes in every possible count is certain."""
    return "100%" if chance >= 1 else words.chance_text(chance)


def holds_text(sample: Sample, holds: float, level: float) -> str:
    """A count's interval holds a little more than the level."""
    return chance_text(holds) if is_count(sample) and holds > level + (1 - level) / 10 else level_text(level)


def has_merged(outlook: Outlook) -> bool:
    forecast, limit = outlook.forecast.interval, outlook.limit
    gap = max(abs(forecast.lower - limit.lower), abs(forecast.upper - limit.upper))
    return limit.width > 0 and gap <= _MERGED * forecast.width


def answer(sample: Sample, ahead: float, level: float, outlook: Outlook) -> str:
    coming, interval, whole = next_name(sample, ahead), outlook.forecast.interval, is_count(sample)
    counted = counted_name(sample)
    if sample.model == "bernoulli" and ahead == 1:
        name = "a success" if counted == "successes" else counted
        return (
            f"The chance of {name} in {coming} is {probability(outlook.mean, 2)}. Plugging in an estimate of θ gives "
            "the same: doubt about θ shows only further ahead."
        )
    is_short = whole and interval.upper < _LONG_COUNT
    median = f"{interval.median:,.0f}" if is_short else to_width(interval.median, interval.width)
    if whole:
        said = f"Expect about {median} {_SINGULAR.get(counted, counted) if median == '1' else counted} in {coming}"
    else:
        said = f"Expect {result_name(sample, ahead)} to be about {median}"
    chance = holds_text(sample, outlook.forecast.holds, level)
    spread = f"{span_text(interval, whole=whole)}, with a chance of {chance}"
    if abs(outlook.mean - interval.median) > max(_SKEWED * interval.width, whole):
        spread += f"; this is its median, and its mean is {to_width(outlook.mean, interval.width)}"
    return f"{said} ({spread}). {_comparison(sample, level, outlook)}"


def _comparison(sample: Sample, level: float, outlook: Outlook) -> str:
    if has_merged(outlook):
        return f"This far ahead luck averages out, and the forecast is the posterior: θ is {span_text(outlook.theta)}."
    plug_in = outlook.plug_in
    theirs = span_text(plug_in.interval, whole=is_count(sample))
    if 1 - plug_in.holds > _TOO_MANY_MISSES * (1 - level):
        return f"Plugging in an estimate of θ gives {theirs}, whose chance is only {chance_text(plug_in.holds)}."
    if theirs == span_text(outlook.forecast.interval, whole=is_count(sample)):
        return "Plugging in an estimate of θ gives the same interval at this m."
    return f"Plugging in an estimate of θ gives {theirs}, which will do at this m."


def record_text(sample: Sample, score: Score) -> str:
    if score.forecasts < FEWEST_TO_JUDGE:
        return ""
    rows = f"{score.forecasts}{' sampled rows' * (len(sample.stops) <= sample.size)}"
    if is_yes_or_no(sample):
        expected = f"{score.expected_total:.1f} {counted_name(sample)}"
        return f"Past forecasts expected {expected} in {rows}, and {score.total:.0f} came."
    return f"Past intervals held {score.inside} of {rows}."


def past_forecast_text(sample: Sample, record: Record, index: int) -> str:
    if is_yes_or_no(sample):
        return f"a chance of {probability(record.means[index], 2)}"
    return span_text(Interval(record.lower[index], record.median[index], record.upper[index]), whole=is_count(sample))
