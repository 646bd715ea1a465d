"""How pooling checks itself: for a group that does not belong, and for order and spread within the groups."""

import math

from finetti.core.wording import number
from finetti.engine.cache import cached
from finetti.maths.seeds import generator
from finetti.models.defaults import MODELS
from finetti.models.groups.misfit import FALSE_ALARMS, worst_fit
from finetti.models.groups.within import Within
from finetti.models.misfit import Spread
from finetti.studies.inference.checks import Check, Checks
from finetti.studies.inference.groups.answer import posterior_of
from finetti.studies.inference.groups.grouped import Grouped

# Of each check within the groups. With the misfit's, they stay under 5%.
_WITHIN_ALARMS = 0.01
# The least ratio to the model's own variance, or kurtosis, that matters.
_LEAST_EXCESS = 1.2


@cached(2)
def check_groups(groups: Grouped) -> tuple[Checks, int | None]:
    """The checks, gravest first, and the group that does not belong. Nature's groups follow the model, and get none."""
    if groups.sample.is_simulated:
        return (), None
    within = _check_within(groups)
    misfit = worst_fit(posterior_of(groups))
    if misfit is None:
        return within, None
    if misfit.chance > FALSE_ALARMS:
        return (*within, Check("groups", min(misfit.chance, 1))), None
    side = "high" if misfit.high else "low"
    warning = f"The θ of {groups.called(misfit.group)} is too {side} to belong with the others: trust its raw estimate."
    return (*within, Check("groups", misfit.chance, warning)), misfit.group


def _check_within(groups: Grouped) -> Checks:
    sample = groups.sample
    dataset, values, sizes = sample.dataset, sample.dataset.values, sample.sizes
    if dataset.count:
        return ()
    if dataset.se:
        sizes = dataset.se.values**-2
        values = values * sizes
    within = Within(MODELS[sample.model], values, sizes, groups.codes)
    if not within.freedom:
        return ()
    p = within.order_p()
    warning = "Order matters within the groups, so their θs may be moving: see Order and Change."
    checks = [Check("order", p, warning * (p <= _WITHIN_ALARMS))]
    narrow = "so the intervals are too narrow"
    if dataset.se:
        warning = f"Rows of one group differ by more than their standard errors allow, {narrow}: make each a group."
        checks.append(_check("spread", within.known_errors(), warning))
    elif sample.model == "normal":
        tails, unequal = within.spread_tests(generator(0, 5))
        advice = "give each group’s mean and standard error instead"
        checks.append(_check("spread", unequal, f"Some groups scatter far more than others: {advice}."))
        checks.append(_check("tails", tails, "The tails are heavy, so a few values may sway a group: see Change."))
    elif sample.model != "bernoulli" or sizes.max() > 1:
        (spread,) = within.spread_tests(generator(0, 5))
        times = f"{number(spread.ratio, 2)} times the variance"
        warning = f"The groups are overdispersed within ({times}), {narrow}: the Normal model allows for that."
        checks.append(_check("spread", spread, warning))
    return tuple(check for check in checks if not math.isnan(check.p))


def _check(name: str, found: Spread, warning: str) -> Check:
    p = math.nan if math.isnan(found.ratio) else found.p_high
    return Check(name, p, warning * (p <= _WITHIN_ALARMS and found.ratio > _LEAST_EXCESS))
