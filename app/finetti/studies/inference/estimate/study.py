"""Estimate: what the data say about an unknown θ, from any prior, as they arrive."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from finetti.core.parameters import Choice
from finetti.core.settings import Settings
from finetti.engine.workers import Workers
from finetti.models.factors import log_bayes_factor
from finetti.studies.inference.estimate.beliefs import belief_of, bulk_of, rival_priors, safe_ends
from finetti.studies.inference.estimate.picture import axis_span, curves_of, outlook_of
from finetti.studies.inference.estimate.result import OWN, Estimate, NullTest, Sketch
from finetti.studies.inference.result import with_checks
from finetti.studies.inference.sample import Sample
from finetti.studies.inference.settings import (
    FIRST,
    LEVEL,
    MODEL,
    NATURE_PARAMETERS,
    NULL,
    SOURCE,
    THETA_PRIOR,
    data_parameter,
    model_of,
    preset,
    refuse_standard_errors,
    sample_of,
    theta_span,
    usual_null,
)
from finetti.studies.study import Study

# More would lag behind a slider, and so are first sketched.
_MOST_LAWS_TIMES_STEPS, _SKETCHED_STEPS = 190, 24
PRIORS = Choice(
    "priors",
    "Priors",
    default="one",
    options={"one": "One prior", "three": "Three priors"},
    place="switch",
    help="Overlay a sceptical, a default and a hopeful prior, to see whether the conclusion about the null survives.",
)


def run(settings: Settings, workers: Workers) -> Iterator[Estimate | Sketch]:
    # Not as the study's check, which would turn the data away before Groups could have them.
    refuse_standard_errors(settings)
    sample, prior = sample_of(settings), settings[THETA_PRIOR]
    # Squared, since each law of a mixture costs more than one alone.
    laws = len(prior.laws) ** 2 * (not prior.is_default) + 2 * (settings[PRIORS] == "three")
    if workers.resting_step is not None and laws * len(sample.stops) > _MOST_LAWS_TIMES_STEPS:
        yield _sketch(settings, sample, workers.resting_step, workers)
        workers.await_pause()
    yield from with_checks(_estimate(settings, sample, workers), workers)


def _sketch(settings: Settings, sample: Sample, step: int, workers: Workers) -> Sketch:
    last = len(sample.stops) - 1
    step = min(step, last)
    # Squared, since the paths bend most at their start.
    steps = np.union1d((last * np.linspace(0, 1, _SKETCHED_STEPS) ** 2).round().astype(np.int64), step)
    few = _estimate(settings, replace(sample, only_stops=tuple(sample.stops[steps].tolist())), workers)
    few = next(with_checks(few, workers))
    return Sketch(settings=settings, progress=0.2, of_few_steps=few, step=int(np.searchsorted(steps, step)))


def _estimate(settings: Settings, sample: Sample, workers: Workers) -> Estimate:
    model = model_of(settings)
    prior, level, null = settings[THETA_PRIOR], settings[LEVEL], settings[NULL]
    own = belief_of(sample, prior, level)
    shown = {OWN: own}
    if settings[PRIORS] == "three":
        null = usual_null(settings) if null is None else null
        rivals = {name: belief_of(sample, each, level) for name, each in rival_priors(sample, null).items()}
        shown = rivals if prior.is_default else rivals | shown
    workers.checkpoint()
    learner = own.learner
    test = None if null is None else NullTest(null, learner.log_odds_above(null), log_bayes_factor(learner, null))
    is_one_part = prior.is_proper and len(prior.parts) == 1
    bulks = (own.bulk,) if is_one_part else tuple(bulk_of(part, model) for part in prior.parts)
    span = axis_span(theta_span(settings), [own, *shown.values()], bulks, null)
    return Estimate(
        settings=settings,
        sample=sample,
        own=own,
        shown=shown,
        means=learner.mean,
        weights=learner.weights,
        safe=safe_ends(sample, prior, level),
        test=test,
        span=span,
        curves=curves_of(sample, shown, bulks, span),
        bulks=bulks,
        outlook=None if sample.size else outlook_of(prior, sample.model, model(), level),
    )


def _nature(model: str, truth: float, prior: str | None = None) -> dict[str, object]:
    return {"source": "nature", "model": model, "truth": truth, "theta_prior": prior, "null": None}


STUDY = Study(
    parameters=(
        *(SOURCE, data_parameter("synthetic-coin"), FIRST, MODEL),
        *(*NATURE_PARAMETERS, LEVEL, NULL, THETA_PRIOR, PRIORS),
    ),
    run=run,
    examples={
        "Is this coin fair?": preset("synthetic-coin"),
        "Flip a coin in class": {"source": "none", "model": "bernoulli", "theta_prior": None, "null": 0.5},
        "Does the drug add sleep?": preset("sleep"),
        "Coal-mine explosions a year": preset("coal"),
        "The Nile’s mean flow": preset("nile"),
        "Which of three coins?": _nature("bernoulli", 0.6, "0.3*point(0.4)+0.4*point(0.5)+0.3*point(0.6)"),
        "Fair, or anything else?": _nature("bernoulli", 0.5, "0.5*point(0.5)+0.5*beta(1,1)"),
        "Waits at a known rate": _nature("exponential", 0.5),
    },
)
