"""The exact mean error, the law of one log ratio, and the studies built on them."""

import time
from functools import partial

import numpy as np
from scipy.special import logit

from benchmarks.baselines import tilted_log_error
from benchmarks.measure import best_time, duration, speed_up
from finetti.engine.cache import clear_cache
from finetti.engine.workers import Workers
from finetti.maths.log_odds.law import LogOddsLaw
from finetti.maths.mean_error import exact_errors
from finetti.maths.pair import Pair
from finetti.models.families import Beta, Normal, Poisson
from finetti.studies.catalogue import CATALOGUE

F, G, PRIOR = (1, 1), (3, 1.2), 0.3


def _pair():
    """A new one each time, since a pair keeps what it has worked out."""
    return Pair(Beta(*F), Beta(*G))


def _bands(pair, mix, horizon):
    return LogOddsLaw(pair, mix, 0.0).bands(horizon)


def _result_times(view, chosen):
    """Seconds to the first result and to the last, with nothing kept from an earlier run."""
    study = CATALOGUE[view].study
    settings = study.settings(chosen)
    clear_cache()
    start = time.perf_counter()
    with Workers(in_window=True) as workers:
        times = [time.perf_counter() - start for _ in study.run(settings, workers)]
    return times[0], times[-1]


def rows():
    s = _pair().chernoff_s
    yield speed_up(
        "Exact log mean error, 200 dates, against importance sampling on 100,000 paths",
        lambda: exact_errors(_pair(), logit(PRIOR), 200),
        lambda: tilted_log_error(F, G, s, PRIOR, 100_000, 200),
        50,
    )
    longest = best_time(lambda: exact_errors(_pair(), logit(PRIOR), 20_000))
    yield duration("Exact log mean error, 20,000 dates", longest, 50)
    for what, pair, mix, horizon in (
        ("a Poisson blend, 20,000 dates", Pair(Poisson(3), Poisson(4)), 0.5, 20_000),
        ("a blend of the narrowest laws on the sliders, 2,000 dates", Pair(Normal(-5, 0.1), Normal(5, 0.1)), 0.5, 2000),
    ):
        yield duration(f"Exact bands of {what}", best_time(partial(_bands, pair, mix, horizon), 2), 1000)
    for g, mix in (("normal(5,0.1)", 0.5), ("normal(5,0.8)", 0.99)):
        chosen = {"f": "normal(-5,0.1)", "g": g, "nature": "mix", "mix": mix, "horizon": 2000, "details": "on"}
        finished = min(_result_times("paths", chosen)[1] for _ in range(2))
        yield duration(f"Paths with Details, 2,000 dates of {mix:g} normal(-5,0.1) and the rest {g}", finished, 1000)
    for view, chosen in (
        *((view, {}) for view in ("overview", "paths", "wrong-model", "data", "drift")),
        *(("convergence", {"story": story}) for story in ("errors", "typical", "rare")),
        *(("merging", {"story": story}) for story in ("merge", "cut-off", "point")),
    ):
        what = f"The {view} study" + "".join(f", story {story}" for story in chosen.values())
        first, finished = np.min([_result_times(view, chosen) for _ in range(3)], axis=0)
        yield duration(f"{what}: first result", first, 25)
        yield duration("… finished", finished, 150)
