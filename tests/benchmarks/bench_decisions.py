"""The exact law of the log odds, and the decisions built on it."""

from collections import deque
from functools import partial

import numpy as np
from scipy.special import expit

from benchmarks.baselines import log_ratio
from benchmarks.measure import Row, best_time, duration, speed_up
from finetti.engine.cache import clear_cache
from finetti.engine.workers import Workers
from finetti.maths.decisions.stopping import Stakes, finer_rules
from finetti.maths.log_odds.law import LogOddsLaw
from finetti.maths.log_odds.passage import first_passage
from finetti.maths.pair import Pair
from finetti.models.families import Bernoulli, Beta
from finetti.studies.catalogue import CATALOGUE
from helpers import compute

F, G, COST, LOSS = (1, 1), (3, 1.2), 1.25, 100
SLOW_TESTS = {
    "Poisson(2.99) against Poisson(3.01)": {"f": "poisson(2.99)", "g": "poisson(3.01)"},
    "Bernoulli(1e-6) against Bernoulli(1.02e-6)": {"f": "bernoulli(1e-6)", "g": "bernoulli(1.02e-6)"},
}
# The two cutoffs and the loss at even odds, from the reference cases.
REFERENCE = np.array([0.05290006740510655, 0.9398568487304698, 12.267550990016495])


def plain_value_iteration(points=200, draws=1000, tolerance=1e-4, seed=0):
    """On a grid of beliefs, each with its own simulated draws from the learner's forecast."""
    rng, beliefs = np.random.default_rng(seed), np.linspace(0, 1, points)
    prior = beliefs[:, None]
    w = np.where(rng.random((points, draws)) < prior, rng.beta(*F, (points, draws)), rng.beta(*G, (points, draws)))
    ratio = np.exp(log_ratio(w, F, G))
    posterior = prior * ratio / (prior * ratio + 1 - prior)
    loss = stop = LOSS * np.minimum(beliefs, 1 - beliefs)
    change = np.inf
    while change > tolerance:
        better = np.minimum(stop, COST + np.interp(posterior, beliefs, loss).mean(axis=1))
        loss, change = better, np.abs(better - loss).max()
    drawing = beliefs[loss < stop]
    return np.array([drawing[0], drawing[-1], np.interp(0.5, beliefs, loss)])


def exact_rule():
    rule = deque(finer_rules(Pair(Beta(*F), Beta(*G)), Stakes(COST, LOSS, LOSS), 0), maxlen=1).pop()
    return np.array([expit(rule.lower), expit(rule.upper), rule.loss([0.0])[0]])


def afresh(view, **chosen):
    clear_cache()
    return compute(view, **chosen)


def first_result(view):
    study = CATALOGUE[view].study
    clear_cache()
    with Workers(in_window=True) as workers:
        return next(study.run(study.settings({}), workers))


def bands(f, g, horizon):
    return LogOddsLaw(Pair(f, g), 1, 0).bands(horizon)


def rows():
    yield speed_up("Stopping rule, against plain value iteration", exact_rule, plain_value_iteration, 10)
    ours, plain = (np.abs(solve() / REFERENCE - 1).max() for solve in (exact_rule, plain_value_iteration))
    yield Row("its worst relative error, cutoffs and loss", f"{ours:.1e} against {plain:.1e}", "smaller", ours < plain)
    for view in ("stopping", "sprt", "job-search"):
        yield duration(f"the whole {view} study, at its defaults", best_time(partial(afresh, view)), 100)
        yield duration("… its first result", best_time(partial(first_result, view)), 25)
    yield duration("exact bands, 50 dates", best_time(partial(bands, Beta(*F), Beta(*G), 50)), 50)
    for what, laws in SLOW_TESTS.items():
        yield duration(f"Wald’s test, {what}", best_time(partial(afresh, "sprt", **laws)), 1000)
    for what, job in {
        "exact bands, 20,000 dates": partial(bands, Beta(*F), Beta(*G), 20_000),
        "exact bands, 20,000 dates, atom by atom": partial(bands, Bernoulli(0.5), Bernoulli(0.65), 20_000),
        "first passage, default pair": lambda: first_passage(Pair(Beta(*F), Beta(*G)), 1, 0, -3, 3),
        "first passage, 400,000 draws on average": lambda: first_passage(Pair(Beta(3.01, 1.2), Beta(*G)), 1, 0, -3, 3),
        "Stopping, nearly equal laws and a cost of 0.0001": partial(afresh, "stopping", f="beta(3.01,1.2)", cost=1e-4),
        "Job search, a discount of 0.999": partial(afresh, "job-search", discount=0.999),
    }.items():
        yield Row(what, f"{1000 * best_time(job):,.0f} ms")
