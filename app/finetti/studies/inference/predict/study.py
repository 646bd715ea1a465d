"""Predict: the law of the next m results, which becomes the posterior as m grows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from finetti.core.settings import Settings
from finetti.core.wording import number
from finetti.engine.workers import Workers
from finetti.studies.inference.checks import is_checked
from finetti.studies.inference.predict import words
from finetti.studies.inference.predict.outlook import Outlooks
from finetti.studies.inference.predict.record import Record, record_of
from finetti.studies.inference.predict.settings import AHEAD
from finetti.studies.inference.result import InferenceResult, checks_of
from finetti.studies.inference.settings import (
    FIRST,
    LEVEL,
    MODEL,
    NATURE_PARAMETERS,
    SOURCE,
    THETA_PRIOR,
    TRUTH,
    data_parameter,
    preset,
    refuse_standard_errors,
    sample_of,
)
from finetti.studies.inference.words import level_text, tally
from finetti.studies.study import Study, Table, Values


@dataclass(frozen=True, kw_only=True, eq=False)
class Prediction(InferenceResult):
    outlooks: Outlooks
    # None until it is done.
    record: Record | None = None

    @property
    def true_mean(self) -> float | None:
        """Of the result, where nature's θ is on show."""
        return self.outlooks.given(self.settings[TRUTH]) if self.shows_truth else None

    def shown_step(self, step: int) -> int:
        """While the window's worker is still preparing steps, the nearest that is ready stands in."""
        return step if self.progress >= 1 else self.outlooks.nearest_prepared(step)

    def obstacle(self, step: int) -> str:
        """Why there is no forecast at this step."""
        seen = self.sample.running[step]
        if seen.is_informative:
            return "The prior rules out these data, so there is no forecast. Give it a law as well as points."
        if self.sample.model == "normal":
            return f"A forecast needs at least {seen.needs}, to learn how far they scatter."
        return f"A forecast needs {seen.needs}{', or a prior of your own' if seen.is_usable else ''}."

    def sentence(self, step: int) -> str:
        if self.shown_step(step) != step:
            return "Working out the forecast at this step…"
        outlook = self.outlooks[step]
        if not outlook.is_defined:
            return self.obstacle(step)
        said = [words.answer(self.sample, self.settings[AHEAD], self.settings[LEVEL], outlook)]
        if self.record and not self.caution(step):
            said.append(words.record_text(self.sample, self.record.score(step)))
        return self.cautioned(step, " ".join(said).strip())

    def values(self) -> Values:
        last, values = self.outlooks[self.steps], self.counts()
        values["ahead_mean"] = last.mean if last.is_defined else None
        for name, interval in (
            ("ahead", last.forecast.interval),
            ("plug_in", last.plug_in.interval),
            ("limit", last.limit),
        ):
            values |= {f"{name}_{end}": value for end, value in interval._asdict().items()}
        values |= {"ahead_chance": last.forecast.holds, "plug_in_chance": last.plug_in.holds}
        values["plug_in_theta"] = last.estimate
        if self.record:
            values |= {f"past_{name}": value for name, value in vars(self.record.score(self.steps)).items()}
        values["forecasts_check_p"] = next((each.p for each in self.checks or () if each.name == "forecasts"), None)
        return values | self.check_values()

    def table(self) -> Table:
        outlooks, last = self.outlooks, self.outlooks[self.steps]
        inset = 0.5 * outlooks.discrete
        return {
            "low": outlooks.edges[:-1] + inset,
            "high": np.minimum(outlooks.edges[1:] - inset, outlooks.most),
            "forecast": last.forecast.chances,
            "plug_in": last.plug_in.chances,
            "limit": outlooks.limit_chances(),
        }

    def findings_paragraph(self) -> str:
        sample, last, whole = self.sample, self.outlooks[self.steps], self.outlooks.discrete
        if not last.is_defined:
            return self.obstacle(self.steps)
        mean = f"a mean of {number(last.mean, 4)}" if math.isfinite(last.mean) else "no finite mean"
        text = (
            f"After {tally(sample, sample.total)}, the forecast for {words.result_name(sample, self.settings[AHEAD])} "
            f"has {mean}, and the {level_text(self.settings[LEVEL])} interval "
            f"{words.span_text(last.forecast.interval, whole=whole)}. Taking θ to be {number(last.estimate, 4)} gives "
            f"{words.span_text(last.plug_in.interval, whole=whole)}, to which the forecast gives a chance of "
            f"{words.chance_text(last.plug_in.holds)}. Doubt about θ alone puts {words.limit_name(sample)} at "
            f"{words.span_text(last.limit)}."
        )
        score = self.record.score(self.steps) if self.record else None
        if score is None or not score.forecasts or words.is_yes_or_no(sample):
            return f"{text} {words.record_text(sample, score) if score else ''}".strip()
        return (
            f"{text} Of {score.forecasts} rows forecast from those before them, {score.inside} fell in their interval, "
            f"where {number(score.expected_inside)} were expected to, and {score.plug_in_inside} in the plug-in one."
        )


def _run(settings: Settings, workers: Workers) -> Iterator[Prediction]:
    sample, prior, level = sample_of(settings), settings[THETA_PRIOR], settings[LEVEL]
    outlooks = Outlooks(prior, sample, settings[AHEAD], level, also=workers.resting_step)
    result = Prediction(settings=settings, sample=sample, outlooks=outlooks, progress=0.2)
    record = yield from record_of(sample, prior, level, workers, meanwhile=result)
    result = replace(result, record=record)
    if not is_checked(sample):
        yield result
    own_checks = () if sample.is_simulated else record.check(level)
    result = replace(result, checks=checks_of(result, workers, settings[AHEAD]) + own_checks, progress=0.5)
    if workers.in_window:
        yield result
        workers.await_pause()
        for share in outlooks.preparing(workers):
            if share < 1 and workers.due():
                yield replace(result, progress=0.5 + share / 2)
    yield replace(result, progress=1)


def _example(data: str, ahead: int) -> dict[str, object]:
    return preset(data) | {AHEAD.name: ahead}


STUDY = Study(
    parameters=(SOURCE, data_parameter("synthetic-coin"), FIRST, MODEL, AHEAD, *NATURE_PARAMETERS, THETA_PRIOR, LEVEL),
    run=_run,
    check=refuse_standard_errors,
    examples={
        "A coin: the next 20 flips": _example("synthetic-coin", 20),
        "A coin: the next 100,000": _example("synthetic-coin", 100_000),
        "Sleep: the next patient": _example("sleep", 1),
        "Faults: the next 100 rows": _example("synthetic-faults", 100),
        "Coal: a rate that changed": _example("coal", 10),
    },
)
