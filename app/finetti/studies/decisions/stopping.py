"""Stopping: when to stop paying for draws and choose between f and g."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from finetti.core.parameters import Real
from finetti.core.settings import Settings
from finetti.core.wording import belief, counted, number, percent, probability
from finetti.engine.cache import cached_run
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.maths.decisions.fixed_sample import FixedSample, best_fixed_sample
from finetti.maths.decisions.stopping import Rule, Stakes, finer_rules
from finetti.maths.log_odds.operator import MESH_SIZES
from finetti.maths.log_odds.passage import Corridor
from finetti.maths.pair import Pair
from finetti.studies.common import PRIOR, SEED, F, G, check_pair, pair_of
from finetti.studies.decisions.waiting import Sampling, side_by_side, slow_to_learn
from finetti.studies.stories import NO_STORY, STORY_PARAMETERS, retold, story_examples, told
from finetti.studies.study import Result, Study, Table, Values

COST = Real(
    "cost",
    "Cost",
    default=1.25,
    low=1e-6,
    high=1e6,
    scale="log",
    slider=(0.01, 25),
    group="Each draw",
    help="What each draw costs.",
)
LOSS_F = Real(
    "loss_f",
    "f",
    default=100,
    low=1e-3,
    high=1e6,
    scale="log",
    slider=(1, 1000),
    group="Loss from wrongly choosing",
    help="The loss from choosing f when g holds.",
)
LOSS_G = replace(LOSS_F, name="loss_g", label="g", help="The loss from choosing g when f holds.")
_RULE_SHARE = 0.7
# A rule that needs more meshes than this is sketched first.
_QUICK_MESHES = 4


class Cutoff(NamedTuple):
    log_odds: float
    belief: float
    # Of stopping there.
    loss: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Stopping(Result):
    rule: Rule
    # J over beliefs, and at the prior. Until the rule is accurate they are only a sketch.
    beliefs: Floats
    losses: Floats
    loss_at_prior: float
    # The cost from which no draw is worthwhile, whatever the belief. NaN in a first picture that does not need it.
    dearest_draw: float
    # None until they are done.
    fixed: FixedSample | None = None
    runs: Sampling | None = None

    @property
    def sequential_loss(self) -> float:
        return self.loss_at_prior if self.rule.accurate else math.nan

    @property
    def cutoffs(self) -> list[Cutoff]:
        """The lower, then the upper."""
        rule = self.rule
        return [Cutoff(x, float(expit(x)), float(rule.stakes.stopping_loss(x))) for x in (rule.lower, rule.upper)]

    @property
    def ever_draws(self) -> bool:
        return self.rule.drawing is not None

    @property
    def draws_at_prior(self) -> bool:
        return self.rule.lower < float(logit(self.settings[PRIOR])) < self.rule.upper

    @property
    def saving(self) -> float:
        """A fixed sample is itself a sequential rule, so anything below zero is rounding."""
        return float(np.maximum(self.fixed.loss - self.sequential_loss, 0)) if self.fixed else math.nan

    @property
    def steps(self) -> int:
        return self.runs.dates.size - 1 if self.runs and self.draws_at_prior else 0

    def step_label(self, step: int) -> str:
        return self.runs.label(step) if self.runs else ""

    def values(self) -> Values:
        rule, prior = self.rule, self.settings[PRIOR]
        means, errors = (self.runs.waits.means, self.runs.errors) if self.runs else ([math.nan] * 2,) * 2
        return {
            "accurate": rule.accurate,
            "choose_g_below": expit(rule.lower) if rule.accurate else None,
            "choose_f_above": expit(rule.upper) if rule.accurate else None,
            "sequential_loss": self.sequential_loss,
            "fixed_loss": self.fixed.loss if self.fixed else None,
            "fixed_draws": int(self.fixed.draws) if self.fixed and math.isfinite(self.fixed.draws) else None,
            "saving": self.saving,
            "dearest_draw": self.dearest_draw,
            "mean_draws": prior * means[0] + (1 - prior) * means[1],
            "draws_under_f": means[0],
            "draws_under_g": means[1],
            "error_under_f": errors[0],
            "error_under_g": errors[1],
        }

    def table(self) -> Table:
        curves: Table = {
            "belief": self.beliefs,
            "least_loss": self.losses * (1 if self.rule.accurate else np.nan),
            "loss_choosing_f": (1 - self.beliefs) * self.settings[LOSS_F],
            "loss_choosing_g": self.beliefs * self.settings[LOSS_G],
        }
        fixed: Table = {"fixed_size": self.fixed.sizes, "fixed_size_loss": self.fixed.losses} if self.fixed else {}
        return side_by_side(curves, fixed, self.runs.waits.columns("draws") if self.runs else {})

    @retold
    def sentence(self, step: int) -> str:
        rule, prior = self.rule, self.settings[PRIOR]
        choice = "f" if logit(prior) >= rule.upper else "g"
        at_once = f"Choose {choice} at once, for an expected loss of {number(self.loss_at_prior, 4)}."
        if self.settings[F] == self.settings[G]:
            return f"f and g are the same law, so no draw is worth its cost. {at_once}"
        if not self.ever_draws:
            dearest = number(self.dearest_draw)
            return f"No draw is worth its cost, whatever the belief, once the cost is over {dearest}. {at_once}"
        if not rule.accurate:
            if self.progress < 1:
                return "Still refining the rule. The picture is a sketch, and its numbers will follow."
            return "The method cannot fix the cutoffs to 0.1% here, so the picture is only a sketch. Try a dearer draw."
        between = f"between {self.cutoff_text(rule.lower)} and {self.cutoff_text(rule.upper)}"
        if not self.draws_at_prior:
            here = f"At a belief of {probability(prior)} no draw is worth its cost"
            return f"{here}: going on pays only {between}. {at_once}"
        plan = f"Go on while belief in f is {between}. The expected loss is {number(self.loss_at_prior, 4)}"
        if self.fixed is None or math.isnan(self.saving):
            return f"{plan}."
        fixed, share = f"the best fixed sample, of {counted(self.fixed.draws, 'draw')}", self.saving / self.fixed.loss
        if not self.fixed.draws:
            fixed = "choosing at once, which beats any fixed sample"
        if share < 1e-3:
            return f"{plan}, and {fixed}, does all but as well."
        return f"{plan}, against {number(self.fixed.loss, 4)} for {fixed}: a saving of {percent(share)}."

    def cutoff_text(self, log_odds: float) -> str:
        """With enough digits to tell the two cutoffs apart."""
        gap = max(self.rule.upper - self.rule.lower, 1e-5)
        return belief(log_odds, max(3, 1 - math.floor(math.log10(gap / 2))))


def run(settings: Settings, workers: Workers) -> Iterator[Stopping]:
    pair, stakes = pair_of(settings), Stakes(settings[COST], settings[LOSS_F], settings[LOSS_G])
    result = yield from cached_run("Stopping", (pair, stakes, settings[PRIOR]), _exact(pair, stakes, settings, workers))
    runs = result.runs and result.runs.with_trails(pair, settings[SEED], workers)
    yield replace(result, settings=settings, runs=runs, progress=1)


def _exact(pair: Pair, stakes: Stakes, settings: Settings, workers: Workers) -> Generator[Stopping, None, Stopping]:
    start, slow = float(logit(settings[PRIOR])), slow_to_learn(pair)
    for level, rule in enumerate(finer_rules(pair, stakes, start, workers.checkpoint), start=1):
        if not rule.accurate and (workers.due() or level == (2 if slow else _QUICK_MESHES)):
            yield _snapshot(pair, rule, settings, _RULE_SHARE * level / len(MESH_SIZES))
    yield _snapshot(pair, rule, settings, _RULE_SHARE)
    workers.await_pause()
    result = _snapshot(pair, rule, settings, _RULE_SHARE, in_full=True)
    if rule.accurate:
        runs = Sampling.of(pair, Corridor(start, rule.lower, rule.upper), settings[SEED], workers)
        result = replace(result, runs=runs)
    return replace(result, fixed=best_fixed_sample(pair, stakes, start, workers.checkpoint))


def _snapshot(pair: Pair, rule: Rule, settings: Settings, progress: float, *, in_full: bool = False) -> Stopping:
    cutoffs = expit(np.linspace(rule.lower, rule.upper, 41))
    # J is straight beyond the cutoffs, so a picture needs little but the points between them.
    intervals = 100 if in_full else 10
    beliefs = np.union1d(np.arange(intervals + 1) / intervals, np.append(cutoffs, expit(rule.stakes.indifference)))
    losses = rule.loss(logit(np.append(beliefs, settings[PRIOR])))
    return Stopping(
        settings=settings,
        progress=progress,
        rule=rule,
        beliefs=beliefs,
        losses=losses[:-1],
        loss_at_prior=float(losses[-1]),
        dearest_draw=rule.stakes.dearest_draw(pair) if in_full or rule.drawing is None else math.nan,
    )


STUDY = Study(
    parameters=(F, G, PRIOR, COST, LOSS_F, LOSS_G, SEED, *STORY_PARAMETERS),
    run=run,
    check=check_pair,
    examples=story_examples(cost=1.25, loss_f=100, loss_g=100)
    | {
        title: told(NO_STORY, f=f, g="beta(3,1.2)", prior=0.5, cost=cost, loss_f=loss_f, loss_g=loss_g)
        for title, f, cost, loss_f, loss_g in (
            ("Equal losses", "beta(1,1)", 1.25, 100, 100),
            ("Low stakes: stop early", "beta(1,1)", 1.25, 25, 25),
            ("One mistake is far worse", "beta(1,1)", 0.5, 10, 60),
            ("Close laws, cheap draws", "beta(2,1)", 0.05, 100, 100),
            ("No draw is worth its cost", "beta(1,1)", 20, 100, 100),
        )
    },
)
