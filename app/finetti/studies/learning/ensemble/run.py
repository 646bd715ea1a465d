"""The order of the work: a first picture, then the costlier exact answers, then any more paths."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from finetti.core.settings import Settings
from finetti.engine.cache import cached_run
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.maths.mean_error import mean_belief, mean_belief_picked_once
from finetti.studies.learning.ensemble.bars import exact_bars, steps_with_bars
from finetti.studies.learning.ensemble.result import Ensemble
from finetti.studies.learning.ensemble.settings import ENSEMBLE_PARAMETERS
from finetti.studies.learning.ensemble.simulation import simulated


def simulate(settings: Settings, workers: Workers, bars_in_log_odds: Sequence[bool] = ()) -> Iterator[Ensemble]:
    """Any partial ensembles, then the final one.

    The settings hold `ENSEMBLE_PARAMETERS`. Without `NATURE`, the draws come from the blend. `bars_in_log_odds` has an
    entry for each scale that needs exact bars, with the one on show first.
    """
    key = tuple(settings[parameter] for parameter in ENSEMBLE_PARAMETERS if parameter in settings)
    exact = None
    for ensemble in _simulated_once(key, settings, workers):
        if exact is None:
            work = _with_exact_answers(ensemble, bars_in_log_odds, workers)
            exact = yield from cached_run("ensemble's exact answers", (key, frozenset(bars_in_log_odds)), work)
        yield replace(ensemble, exact_mean=exact.exact_mean, exact_bars=exact.exact_bars)


def _simulated_once(key: tuple[object, ...], settings: Settings, workers: Workers) -> Iterator[Ensemble]:
    """Another view of it, or a new threshold, does not simulate it again."""
    ensemble = yield from cached_run("ensemble", key, simulated(settings, workers))
    yield ensemble


def _with_exact_answers(
    ensemble: Ensemble, bars_in_log_odds: Sequence[bool], workers: Workers
) -> Generator[Ensemble, None, Ensemble]:
    pair, start, horizon, crowds = ensemble.pair, ensemble.start, ensemble.horizon, ensemble.crowds
    # The transport is most often at its end, so those bars are in the first picture.
    last_bars = exact_bars(ensemble, [horizon], bars_in_log_odds[0], workers.checkpoint) if bars_in_log_odds else {}
    yield replace(ensemble, exact_bars=last_bars, progress=min(ensemble.progress, 0.99))

    if len(crowds) > 1:
        mean = mean_belief_picked_once(pair, start, horizon, workers.checkpoint)
    else:
        mean = mean_belief(pair, crowds[0].chance_of_f, start, horizon, workers.checkpoint)
    # These are many small calls that hold the GIL, so a second thread would only slow them.
    bars: dict[tuple[int, bool], Floats] = {}
    for as_log_odds in bars_in_log_odds:
        bars |= exact_bars(ensemble, steps_with_bars(horizon), as_log_odds, workers.checkpoint)
    return replace(ensemble, exact_mean=mean, exact_bars=bars)
