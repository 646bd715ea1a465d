"""How an answer checks itself: for order, groups, spread or tails, and conflict with the prior."""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from finetti.core.wording import number, quoted
from finetti.engine.cache import cached, cached_run, has_run
from finetti.engine.task import outcome
from finetti.engine.workers import Workers
from finetti.maths.seeds import generator
from finetti.models.defaults import MODELS
from finetti.models.forecast import forecast_of
from finetti.models.learner import Learner
from finetti.models.misfit import SIMULATIONS, count_ranks, prior_conflict, spread_test
from finetti.models.prior import Prior
from finetti.studies.data.dataset import Dataset
from finetti.studies.data.order_check import check_order, order_obstacle, p_text
from finetti.studies.inference.sample import Sample, model_obstacle

# The most often that each check raises a false alarm. Order and groups share theirs. Together they stay under 5%.
ORDER_ALARMS, SPREAD_ALARMS, PRIOR_ALARMS = 0.025, 0.01, 0.01
_SHUFFLES = 1999
_SEED = 0
# A long column shows up departures too small to matter. These ratios are the least that do.
_LEAST_EXCESS = {"bernoulli": 1.1, "poisson": 1.1, "exponential": 1.2, "normal": 4 / 3}


@dataclass(frozen=True)
class Check:
    # One of order, groups, spread, tails, range and prior.
    name: str
    p: float
    # What is wrong, and what fits instead. Empty where there is no alarm.
    warning: str = ""

    @property
    def p_text(self) -> str:
        return p_text(self.p, SIMULATIONS)


Checks = tuple[Check, ...]


def is_checked(sample: Sample, slot: str = "") -> bool:
    """Whether `check_sample` would answer at once."""
    return not _needs_checks(sample) or has_run(f"checks {slot}", (sample.dataset.key, sample.model))


def check_sample(sample: Sample, workers: Workers, slot: str = "") -> Checks:
    """Of the model, gravest first. Each slot keeps its last answer. Nature's draws follow the model, and get none."""
    if not _needs_checks(sample):
        return ()
    return outcome(cached_run(f"checks {slot}", (sample.dataset.key, sample.model), _run(sample, workers)))


def check_prior(sample: Sample, prior: Prior, log_fit: float | None = None) -> Checks:
    p = prior_conflict(prior, sample.total, log_fit)
    warning = "The data are far from what the prior expected: compare with the default prior."
    return () if math.isnan(p) else (Check("prior", p, warning * (p <= PRIOR_ALARMS)),)


def check_range(sample: Sample, prior: Prior, level: float, ahead: float | None = None) -> Checks:
    """Whether a Normal interval for θ, or for what is `ahead`, runs below 0 and no value does. p is that chance."""
    dataset = sample.dataset
    if sample.model != "normal" or not _needs_checks(sample) or dataset.extent[0] < 0:
        return ()
    # Differences may all happen to be 0 or more, as the example's are.
    if dataset.example and not (dataset.whole or dataset.extent[0] > 0):
        return ()
    learner = Learner(prior, sample.total)
    below = float((learner if ahead is None else forecast_of(learner, ahead)).cdf(0))
    if not below > (1 - level) / 2:
        return ()
    held = "the data are all counts" if dataset.whole else "no value is"
    fits = _other_model(sample) or "the model does not suit data so near 0"
    return (Check("range", below, f"The Normal model runs below 0, though {held}: {fits}."),)


def _needs_checks(sample: Sample) -> bool:
    return sample.size > 1 and not sample.is_simulated


def _run(sample: Sample, workers: Workers) -> Generator[float, None, Checks]:
    spread = _spread(sample)
    shuffled = _shufflable(sample)
    if shuffled is None:
        return spread
    found = yield from check_order(shuffled, _SHUFFLES, _SEED, workers, float)
    warning = "Order matters, so θ may not be one fixed number: see Order, and Change for where it moves."
    order = (Check("order", found.order_p, warning * (found.order_p <= ORDER_ALARMS)),) * (found.floor <= ORDER_ALARMS)
    if not (shuffled.groups and found.grouped):
        return (*order, *spread)
    warning = f"The groups in {quoted(shuffled.groups.column)} differ: {_view_of_groups(sample)} gives each its own θ."
    p = found.groups_p_adjusted
    return (Check("groups", p, warning * (p <= ORDER_ALARMS)), *order, *spread)


def _shufflable(sample: Sample) -> Dataset | None:
    """Rows that could be swapped if the model held. Tallies have no order, nor has a list of one row a group."""
    dataset = sample.dataset
    if dataset.count or dataset.se or (dataset.groups and len(dataset.groups.names) == dataset.size):
        return None
    if not order_obstacle(dataset):
        return dataset
    ranks = count_ranks(MODELS[sample.model], dataset.values, sample.sizes, generator(_SEED, 3))
    # With no events at all, the ranks would be nothing but the noise that spreads them.
    varies = 0 < dataset.values.sum() != (sample.sizes.sum() if dataset.trials else -1)
    return replace(dataset, values=ranks, trials=None, exposure=None) if varies else None


def _spread(sample: Sample) -> Checks:
    p, ratio, is_alarm = _spread_test(sample)
    warning = _spread_warning(sample, ratio) if is_alarm else ""
    return () if math.isnan(ratio) else (Check("tails" if sample.model == "normal" else "spread", p, warning),)


def _spread_test(sample: Sample) -> tuple[float, float, bool]:
    """The p-value, the ratio, and whether they raise an alarm."""
    model = sample.model
    found = spread_test(MODELS[model], sample.dataset.values, sample.sizes, sample.repeats, generator(_SEED, 2))
    p = min(1, 2 * min(found.p_high, found.p_low)) if model == "exponential" else found.p_high
    matters = max(found.ratio, 1 / max(found.ratio, 1e-9) * (model == "exponential")) > _LEAST_EXCESS[model]
    return p, found.ratio, matters and p <= SPREAD_ALARMS


def _spread_warning(sample: Sample, ratio: float) -> str:
    dataset = sample.dataset
    if sample.model == "normal":
        return _tails_warning(sample)
    if sample.model == "exponential":
        how = "uneven" if ratio > 1 else "regular"
        return f"The waits are too {how} for one rate: the Normal model estimates their mean."
    fits = f"{_view_of_groups(sample)} gives each {'group' if dataset.groups else 'row'} its own"
    return f"The counts are overdispersed, with {number(ratio, 2)} times the variance of one θ: {fits}."


def _tails_warning(sample: Sample) -> str:
    """Another model is named only if it also suits the rows without the furthest, which may be a slip."""
    furthest = int(np.abs(sample.dataset.values - sample.total.sums[1]).argmax())
    rest, place = sample.part(np.arange(sample.size) != furthest), sample.dataset.place(furthest)
    other = _other_model(sample)
    if other and other == _other_model(rest):
        return f"The tails are heavy, and {place} lies far out: {other}."
    if _spread_test(rest)[2]:
        return f"The tails are heavy, and {place} lies far out: Change tells outliers from shifts."
    return f"The value {sample.dataset.value_text(furthest)} in {place} lies far out: check it, or leave it out."


@cached(2)
def _other_model(sample: Sample) -> str:
    """Names one whose own check would pass."""
    for model, name in (("poisson", "Poisson"), ("exponential", "exponential")):
        if not model_obstacle(sample.dataset, model):
            _, ratio, is_alarm = _spread_test(Sample(sample.dataset, model))
            if not (is_alarm or math.isnan(ratio)):
                return f"the {name} model may fit"
    return ""


def _view_of_groups(sample: Sample) -> str:
    groups = sample.dataset.groups
    return "Compare" if groups and len(groups.names) == 2 else "Groups"
