"""Paths: how belief moves for many learners, and how long it takes them to be sure."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from finetti.core.parameters import Choice, Real
from finetti.core.settings import Settings
from finetti.core.wording import belief, counted, date_label, number, percent, rounded_belief
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.maths.log_odds.law import ACCURACY
from finetti.maths.log_odds.passage import first_passages
from finetti.studies.common import check_pair, shows_details
from finetti.studies.learning.dwell import dwell_on_movement
from finetti.studies.learning.ensemble import DETAILS_WITH_BARS, ENSEMBLE_PARAMETERS, Ensemble, simulate
from finetti.studies.simulated import Simulated
from finetti.studies.stories import PAIR_EXAMPLES, STORY_PARAMETERS, retold
from finetti.studies.study import Result, Study, Table, Values

SCALE = Choice(
    "scale",
    "Scale",
    default="probability",
    options={"probability": "Probability", "log-odds": "Log odds"},
    place="switch",
    redraw_only=True,
    help="In log odds each draw adds a step, so belief is a random walk.",
)
THRESHOLD = Real(
    "threshold",
    "Sure at",
    default=0.95,
    low=0.501,
    high=1 - 1e-12,
    scale="logit",
    slider=(0.55, 0.9999),
    group="Threshold",
    help="A learner is sure once it gives f, or g, at least this probability.",
)
# Above this KL divergence, the wait to be sure takes less time to work out than a picture takes to draw.
QUICK_TO_LEARN = 0.02
# Past these log odds a belief reads better as log odds.
_PAST_READING = 1000
# Past these, the error in the log odds shows in a belief’s third digit.
_FAR_FROM_EVEN = 7


@dataclass(frozen=True)
class Certainty:
    """The first time that a learner is sure. NaN where the method cannot reach its accuracy."""

    median_draws: float = math.nan
    q90_draws: float = math.nan
    p_f_first: float = math.nan
    p_g_first: float = math.nan
    # A blend makes both hypotheses wrong, and leaves this undefined.
    p_wrong_first: float = math.nan


@dataclass(frozen=True, kw_only=True, eq=False)
class Paths(Result):
    ensemble: Ensemble
    # None until it is worked out.
    certainty: Certainty | None

    @property
    def as_log_odds(self) -> bool:
        return self.settings[SCALE] == "log-odds"

    @property
    def sure_log_odds(self) -> float:
        return float(logit(self.settings[THRESHOLD]))

    @property
    def steps(self) -> int:
        return self.ensemble.horizon

    def step_label(self, step: int) -> str:
        return date_label(step)

    @cached_property
    def dwell(self) -> Floats | None:
        """In log odds, belief never stops moving."""
        beliefs = expit(self.ensemble.sample.log_odds)
        return None if self.as_log_odds else dwell_on_movement(abs(np.diff(beliefs)).mean(axis=0))

    def values(self) -> Values:
        ensemble, certainty = self.ensemble, self.certainty or Certainty()
        values: Values = {
            **ensemble.final_values(),
            "median_draws_to_threshold": certainty.median_draws,
            "q90_draws_to_threshold": certainty.q90_draws,
            "p_f_first": certainty.p_f_first,
            "p_g_first": certainty.p_g_first,
            "p_wrong_first": certainty.p_wrong_first,
        }
        if len(ensemble.crowds) > 1:
            values |= {f"paths_{crowd.truth}": crowd.paths for crowd in ensemble.crowds}
        return values

    def table(self) -> Table:
        return self.ensemble.table()

    @retold
    def sentence(self, step: int) -> str:
        ensemble = self.ensemble
        prior = belief(ensemble.start, 3)
        if ensemble.pair.equal:
            return f"f and g are the same law, so no draw is evidence and belief stays at {prior}."
        if step == 0:
            in_log_odds = f", which is log odds of {number(ensemble.start)}" * self.as_log_odds
            return f"Before any draw, every learner gives f the probability {prior}{in_log_odds}."
        after = f"After {counted(step, 'draw')}"
        if ensemble.paths == 1:
            log_odds = ensemble.sample.log_odds[0, step]
            if self.as_log_odds or abs(log_odds) > _PAST_READING:
                return f"{after} the learner’s log odds of f are {number(log_odds)}."
            return f"{after} the learner’s belief in f is {rounded_belief(log_odds, 3)}."
        return f"{after} {self._in_log_odds(step) if self.as_log_odds else self._in_beliefs(step)}".rstrip()

    def _in_log_odds(self, step: int) -> str:
        ensemble = self.ensemble
        mean = f"the mean log odds of f are {number(ensemble.mean_log_odds[step])}"
        if len(ensemble.crowds) > 1:
            prior = belief(ensemble.start, 3)
            return (
                f"{mean}, over learners who drift up under f and down under g. "
                f"Switch to Probability for the mean of belief itself, which stays at the prior, {prior}."
            )
        drift = (ensemble.mean_log_odds[-1] - ensemble.start) / ensemble.horizon
        pace = f"takes away {number(-drift)}" if drift < 0 else f"adds {number(drift) if drift else 'nothing'}"
        return f"{mean}: on average each draw {pace}. {self._median(step)}"

    def _in_beliefs(self, step: int) -> str:
        ensemble, simulated = self.ensemble, self.ensemble.simulated_mean[step]
        unchecked = "That mean turns on very rare paths, so simulation cannot check it."
        check = unchecked if simulated.withheld else f"Simulated: {simulated.text()}."
        check = f" {check}" if shows_details(self.settings) and not ensemble.sample_only else ""
        if len(ensemble.crowds) > 1:
            prior = belief(ensemble.start, 3)
            return f"the mean belief in f is still the prior, {prior}: gains under f offset losses under g.{check}"
        if ensemble.sample_only and ensemble.exact_mean is None:
            return "the mean belief in f is being worked out."
        median = self._median(step)
        if ensemble.exact_mean is None or math.isnan(mean := ensemble.exact_mean.logit[step]):
            return f"the simulated mean belief in f is {simulated.text()}. {median}"
        return f"the mean belief in f is {rounded_belief(mean, _digits_beside(simulated))}.{check} {median}"

    def _median(self, step: int) -> str:
        """The exact one, or where that is out of reach, that of the paths. Nothing until the bands are done."""
        crowd = self.ensemble.crowds[0]
        if crowd.bands is None:
            return ""
        assert crowd.median is not None
        which, median = "simulated", float(crowd.median[step])
        if not np.isnan(crowd.bands[2, step]):
            which, median = "exact", float(crowd.bands[2, step])
            # Nearer to 0 than this is within the method's error of it.
            if abs(median) < ACCURACY * min(1, np.ptp(crowd.bands[:, step])):
                median = 0.0
        if self.as_log_odds or abs(median) > _PAST_READING:
            return f"The {which} median log odds are {number(median)}."
        return f"The {which} median is {rounded_belief(median, 3 if abs(median) < _FAR_FROM_EVEN else 2)}."

    def certainty_figures(self) -> list[tuple[str, str]]:
        """The threshold's figures, each with its caption, or else the one reason that there are none."""
        certainty, sure = self.certainty, f"{belief(self.sure_log_odds, 3)} sure"
        blended = self.ensemble.crowds[0].truth == "mix"
        first = "are sure of f before g" if blended else "are sure of the wrong one first"
        captions = f"until half have been {sure}", f"until 90% have been {sure}", first
        if certainty is None:
            return [("…", caption) for caption in captions]
        if certainty.median_draws == 0:
            start = self.ensemble.start
            prior = f"the prior already gives {'f' if start > 0 else 'g'} the probability {belief(abs(start), 3)}"
            return [("0 draws", f"{prior}, and {belief(self.sure_log_odds, 3)} counts as sure")]
        if self.ensemble.pair.equal:
            return [("never", f"no number of draws makes a learner {sure}")]
        if not math.isfinite(certainty.q90_draws):
            return [("out of reach", f"for these laws, the draws to be {sure} cannot be worked out accurately")]
        chance = _chance(certainty.p_f_first if blended else certainty.p_wrong_first)
        return list(zip((_draws(certainty.median_draws), _draws(certainty.q90_draws), chance), captions, strict=True))


def _digits_beside(simulated: Simulated) -> int:
    """Enough for an exact mean to be compared with the simulated one."""
    if simulated.withheld or not simulated.value > 0:
        return 2
    return min(max(math.floor(math.log10(simulated.value)) - math.floor(math.log10(simulated.error)) + 1, 2), 7)


def _draws(count: float) -> str:
    """Large counts are good to three digits."""
    return counted(count, "draw") if count < 10_000 else f"{number(float(f'{count:.3g}'))} draws"


def _chance(chance: float) -> str:
    if chance < 1e-5:
        return "under 0.001%"
    return "over 99.9%" if chance > 0.999 else percent(chance, 3 if chance > 0.1 else 2)


def _certainty(ensemble: Ensemble, sure: float, workers: Workers) -> Certainty:
    crowds = ensemble.crowds
    mixes = tuple(crowd.chance_of_f for crowd in crowds)
    passages = first_passages(ensemble.pair, mixes, ensemble.start, -sure, sure, workers.checkpoint)
    whole = passages[0] if len(crowds) == 1 else passages[0].blend(passages[1], crowds[0].share)
    if not whole.accurate:
        return Certainty()
    wrong = sum(
        crowd.share * {"f": passage.p_lower, "g": passage.p_upper, "mix": math.nan}[crowd.truth]
        for crowd, passage in zip(crowds, passages, strict=True)
    )
    return Certainty(whole.quantile(0.5), whole.quantile(0.9), whole.p_upper, whole.p_lower, wrong)


def run(settings: Settings, workers: Workers) -> Iterator[Paths]:
    certainty = None
    # The scale can be switched with no new run, so both need their bars.
    ensembles = simulate(settings, workers, bars_in_log_odds=[False, True], mean_first=workers.in_window)
    for index, ensemble in enumerate(ensembles):
        result = Paths(settings=settings, ensemble=ensemble, certainty=None, progress=ensemble.progress)
        if certainty is None:
            # With the ensemble in hand, it is the threshold that is being dragged, and its figures should follow it.
            at_once = index == 0 and not ensemble.sample_only and ensemble.pair.kl_fg > QUICK_TO_LEARN
            if not at_once:
                yield replace(result, progress=min(ensemble.progress, 0.99))
                if ensemble.sample_only:
                    continue
                workers.await_pause()
            certainty = _certainty(ensemble, result.sure_log_odds, workers)
        yield replace(result, certainty=certainty)


STUDY = Study(
    parameters=(*ENSEMBLE_PARAMETERS, THRESHOLD, SCALE, *STORY_PARAMETERS, DETAILS_WITH_BARS),
    run=run,
    check=check_pair,
    examples=PAIR_EXAMPLES,
)
