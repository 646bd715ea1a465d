"""Each group's own checks, and whether measurements have the one σ that the Bayes factor assumes."""

from dataclasses import replace

from scipy.special import fdtr

from finetti.core.wording import number
from finetti.engine.workers import Workers
from finetti.models.data import Measurements
from finetti.models.prior import Prior
from finetti.studies.inference.checks import (
    ORDER_ALARMS,
    PRIOR_ALARMS,
    SPREAD_ALARMS,
    Check,
    Checks,
    check_prior,
    check_range,
    check_sample,
    is_checked,
)
from finetti.studies.inference.compare.groups import TwoGroups

# The check's name. Measurements have no other check of spread.
ONE_SIGMA = "spread"
_SLOTS = ("a", "b")
_ALARMS = {"order": ORDER_ALARMS, "spread": SPREAD_ALARMS, "tails": SPREAD_ALARMS, "prior": PRIOR_ALARMS}
_UNEQUAL_SIGMA_ALARMS = 0.005
# Long columns show up a ratio of σs that is too small to matter. This is the least that does.
_LEAST_SIGMA_RATIO = 1.5


def are_checked(groups: TwoGroups) -> bool:
    return all(is_checked(group.sample, slot) for group, slot in zip(groups.both, _SLOTS, strict=True))


def check_both(groups: TwoGroups, prior: Prior, level: float, workers: Workers) -> Checks:
    """Gravest first. Of each kind, only the group with the lower p is kept."""
    found = [
        _of_either_group(check, name)
        for group, name, slot in zip(groups.both, groups.spoken, _SLOTS, strict=True)
        for check in (*check_sample(group.sample, workers, slot), *check_prior(group.sample, prior))
    ]
    found.sort(key=lambda check: (not check.warning, check.p))
    worst = (next((check for check in found if check.name == name), None) for name in _ALARMS)
    below_zero = [check for group in groups.both for check in check_range(group.sample, prior, level)]
    return (*filter(None, worst), *below_zero[:1], *_check_one_sigma(groups))


def _of_either_group(check: Check, name: str) -> Check:
    """Two groups give a check two chances to raise a false alarm, so its p is doubled."""
    p = min(1.0, 2 * check.p)
    is_alarm = check.warning and p <= _ALARMS[check.name]
    warning = f"In {name}, {check.warning[0].lower()}{check.warning[1:]}" if is_alarm else ""
    return replace(check, p=p, warning=warning)


def _check_one_sigma(groups: TwoGroups) -> Checks:
    a, b = (group.running[-1] for group in groups.both)
    if not (isinstance(a, Measurements) and isinstance(b, Measurements)) or groups.whole.is_simulated:
        return ()
    if not (a.is_informative and b.is_informative):
        return ()
    ratio = float(b.scatter / (b.count - 1) / (a.scatter / (a.count - 1)))
    p = 2 * float(min(fdtr(b.count - 1, a.count - 1, ratio), fdtr(a.count - 1, b.count - 1, 1 / ratio)))
    wider, times = groups.spoken[ratio > 1], max(ratio, 1 / ratio) ** 0.5
    warning = (
        f"{wider} has {number(times, 2)} times the other’s spread, and the Bayes factor assumes one σ: "
        "go by the probability, which does not."
    )
    return (Check(ONE_SIGMA, p, warning * (p <= _UNEQUAL_SIGMA_ALARMS and times >= _LEAST_SIGMA_RATIO)),)
