"""The comparison at every step: first what one story shows, and then all of it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from finetti.engine.cache import cached
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats, Integers
from finetti.models.comparison import Comparison
from finetti.models.defaults import default_prior
from finetti.models.learner import Learner, central_levels
from finetti.models.outlines import BULK, Outliner, rough_difference
from finetti.models.prior import Prior
from finetti.studies.inference.compare.groups import TwoGroups

# Of steps, times the prior's laws. Each round of a search then takes a few hundredths of a second.
_BATCH = 140
# A sketch under one law takes this many steps, and the earliest ones, where a posterior may not yet exist.
_SKETCHED_STEPS, _EARLY_STEPS = 32, 5
# Under several laws, a still picture takes only the step on show, and these shares of the steps to set its axes.
_AXIS_SHARES = np.array([0.32, 0.5, 0.75, 1])


@dataclass(frozen=True, eq=False)
class Posteriors:
    """Of both groups, at every step. They do not depend on the level."""

    groups: TwoGroups
    prior: Prior

    @cached_property
    def comparison(self) -> Comparison[Any]:
        return self.at(slice(None))

    @property
    def has_ratio(self) -> bool:
        """A mean may have either sign, and two θs that can both be 0 have no ratio."""
        return self.groups.whole.model != "normal" and 0 not in self.prior.points

    def at(self, steps: slice | Integers) -> Comparison[Any]:
        a, b = (Learner(self.prior, group.running[steps]) for group in self.groups.both)
        return Comparison(a, b)


@dataclass(frozen=True, eq=False, kw_only=True)
class Answers:
    """The steps run along each last axis. An interval is its lower end, median and upper end. NaN is unknown."""

    # Of a and of b.
    outliners: tuple[Outliner, Outliner]
    intervals: Floats
    # That a is higher, that they are equal, and that b is higher.
    chances: Floats
    difference: Floats
    ratio: Floats
    # Of choosing a and of choosing b, where a higher θ is better.
    losses: Floats
    log_bayes_factor: Floats
    # Whether the intervals of the difference and the ratio are still rough.
    is_rough: bool = True
    # In a sketch, the only steps that were worked out, and that the outliners hold. The rest are filled in between.
    sketched: Integers | None = None
    # Whether those are enough to draw paths through.
    has_paths: bool = True

    def outlined(self, step: int) -> int:
        """The outliners' row for a step."""
        return step if self.sketched is None else int(np.searchsorted(self.sketched, step))


@cached(1)
def posteriors_of(groups: TwoGroups, prior: Prior) -> Posteriors:
    return Posteriors(groups, prior)


def is_slow(posteriors: Posteriors) -> bool:
    """Whether even the first answers would lag behind a slider."""
    laws = len(posteriors.prior.laws)
    return laws > 1 or laws * len(posteriors.groups.latest) > 2 * _SKETCHED_STEPS


def sketched_answers(posteriors: Posteriors, level: float, story: str, resting_step: int | None) -> Answers:
    last = len(posteriors.groups.latest)
    has_paths = len(posteriors.prior.laws) == 1 or resting_step is None
    spread = np.linspace(0, 1, _SKETCHED_STEPS // len(posteriors.prior.laws) + 2) if has_paths else _AXIS_SHARES
    early = range(2 if posteriors.prior.is_proper else _EARLY_STEPS) if has_paths else ()
    steps = np.union1d((last * spread).astype(np.int64), [*early, min(resting_step or 0, last)])
    few = first_answers(posteriors, level, story, steps)
    filled = {
        name: np.apply_along_axis(lambda known: np.interp(np.arange(last + 1), steps, known), -1, getattr(few, name))
        for name in ("intervals", "chances", "difference", "ratio", "losses", "log_bayes_factor")
    }
    return replace(few, **filled, sketched=steps, has_paths=has_paths)  # type: ignore[arg-type]


def first_answers(posteriors: Posteriors, level: float, story: str, steps: Integers | None = None) -> Answers:
    both = posteriors.comparison if steps is None else posteriors.at(steps)
    # One search for all the levels is far quicker than two.
    a, b = (each.quantile([central_levels(level), central_levels(BULK)]) for each in (both.a, both.b))
    intervals = np.array([a[0], b[0]])
    unknown = np.full(intervals.shape[1:], np.nan)
    difference, ratio = unknown, unknown
    if story == "size":
        difference = rough_difference(*intervals)
    if story == "size" and posteriors.has_ratio:
        with np.errstate(over="ignore"):
            ratio = np.exp(rough_difference(*intervals, logs=True))
    kept = None if steps is None else tuple(steps.tolist())
    return Answers(
        outliners=(Outliner(both.a, a[1]), Outliner(both.b, b[1])),
        intervals=intervals,
        chances=_chances(both) if story == "higher" else unknown,
        difference=difference,
        ratio=ratio,
        losses=both.expected_losses if story == "choice" else unknown[:2],
        log_bayes_factor=_log_factors(posteriors.groups, kept) if story == "higher" else unknown[0],
    )


def all_answers(posteriors: Posteriors, level: float, first: Answers, workers: Workers) -> Answers:
    def worked_out(steps: Integers) -> dict[str, Floats]:
        some = replace(posteriors.at(steps), checkpoint=workers.checkpoint)
        return {
            "difference": some.difference.interval(level),
            "ratio": some.ratio.interval(level) if posteriors.has_ratio else first.ratio[:, steps],
            "losses": some.expected_losses,
            "chances": _chances(some),
            "log_bayes_factor": some.log_bayes_factor,
        }

    steps = np.arange(first.difference.shape[1])
    batches = math.ceil(len(steps) * max(1, len(posteriors.prior.laws)) / _BATCH)
    parts = list(workers.map(worked_out, np.array_split(steps, min(batches, len(steps)))))
    joined = {name: np.concatenate([part[name] for part in parts], axis=-1) for name in parts[0]}
    return replace(first, **joined, is_rough=False)  # type: ignore[arg-type]


@cached(2)
def _log_factors(groups: TwoGroups, steps: tuple[int, ...] | None) -> Floats:
    """They have priors of their own, and so hold while the user's moves."""
    posteriors = Posteriors(groups, default_prior(type(groups.a.running)))
    return posteriors.at(slice(None) if steps is None else np.array(steps)).log_bayes_factor


def _chances(both: Comparison[Any]) -> Floats:
    equal, for_b = both.chance_equal, both.chance_b_above_a
    return np.array([np.maximum(1 - equal - for_b, 0), equal, for_b])
