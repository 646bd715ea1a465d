"""The order of the work: the sample paths, then the bands and the other paths, and the costlier exact answers."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial

from finetti.core.settings import Settings
from finetti.engine.cache import cached, cached_run
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.maths.mean_error import MeanBelief, mean_belief, mean_belief_picked_once
from finetti.studies.common import SEED, shows_details
from finetti.studies.learning.ensemble.bands import kept_bands
from finetti.studies.learning.ensemble.bars import exact_bars, steps_with_bars
from finetti.studies.learning.ensemble.result import Ensemble
from finetti.studies.learning.ensemble.sampled import sampled
from finetti.studies.learning.ensemble.settings import ENSEMBLE_PARAMETERS
from finetti.studies.learning.ensemble.simulation import QUICK_HORIZON, simulated


def simulate(
    settings: Settings, workers: Workers, bars_in_log_odds: Sequence[bool] = (), *, mean_first: bool = False
) -> Iterator[Ensemble]:
    """Any partial ensembles, then the final one.

    The settings hold `ENSEMBLE_PARAMETERS`. Without `NATURE`, the draws come from the blend. `bars_in_log_odds` has an
    entry for each scale that needs exact bars when details are on show. With `mean_first`, even the first picture has
    the exact mean, if that is quick.
    """
    key = tuple(settings[parameter] for parameter in ENSEMBLE_PARAMETERS if parameter in settings)
    bars_in_log_odds = bars_in_log_odds if shows_details(settings) else ()
    exact = None
    for ensemble in _simulated_once(key, _simulated(key, settings, workers, mean_first)):
        if ensemble.sample_only:
            yield ensemble
            continue
        if exact is None:
            work = _with_exact_answers(ensemble, bars_in_log_odds, workers)
            exact = yield from cached_run("ensemble's exact answers", (key, frozenset(bars_in_log_odds)), work)
        yield replace(ensemble, exact_mean=exact.exact_mean, exact_bars=exact.exact_bars)


def _simulated_once(key: tuple[object, ...], work: Generator[Ensemble, None, Ensemble]) -> Iterator[Ensemble]:
    """Another view of it, or a new threshold, does not simulate it again."""
    ensemble = yield from cached_run("ensemble", key, work)
    yield ensemble


def _simulated(
    key: tuple[object, ...], settings: Settings, workers: Workers, mean_first: bool
) -> Generator[Ensemble, None, Ensemble]:
    latest = _latest(key)
    ensemble = latest[0] if latest else _first(settings, workers, mean_first)
    yield ensemble
    workers.await_pause()
    for further in simulated(ensemble, settings[SEED], workers):
        latest[:] = [ensemble := further]
        if ensemble.progress < 1:
            yield ensemble
    return ensemble


@cached(1)
def _latest(_: tuple[object, ...]) -> list[Ensemble]:
    """Holds how far a simulation has got, so that a run that is cut short by an edit to something else goes on."""
    return []


def _first(settings: Settings, workers: Workers, mean_first: bool) -> Ensemble:
    first = sampled(settings)
    first = replace(first, crowds=tuple(replace(crowd, bands=kept_bands(first, crowd)) for crowd in first.crowds))
    # Picked once, the mean is the prior, and only its spread is left to work out.
    if mean_first and len(first.crowds) == 1 and first.horizon <= QUICK_HORIZON:
        first = replace(first, exact_mean=_exact_mean(first, workers))
    return first


def _with_exact_answers(
    ensemble: Ensemble, bars_in_log_odds: Sequence[bool], workers: Workers
) -> Generator[Ensemble, None, Ensemble]:
    if bars_in_log_odds:
        yield replace(ensemble, progress=min(ensemble.progress, 0.99))
    bars: dict[tuple[int, bool], Floats] = {}
    on_a_scale = partial(exact_bars, ensemble, steps_with_bars(ensemble.horizon), checkpoint=workers.checkpoint)
    # Only a long run's calls are large enough to leave the GIL to a second thread.
    for found in (workers.map if ensemble.horizon > QUICK_HORIZON else map)(on_a_scale, bars_in_log_odds):
        bars |= found
    return replace(ensemble, exact_mean=ensemble.exact_mean or _exact_mean(ensemble, workers), exact_bars=bars)


def _exact_mean(ensemble: Ensemble, workers: Workers) -> MeanBelief:
    pair, start, horizon = ensemble.pair, ensemble.start, ensemble.horizon
    if len(ensemble.crowds) > 1:
        return mean_belief_picked_once(pair, start, horizon, workers.checkpoint)
    return mean_belief(pair, ensemble.crowds[0].chance_of_f, start, horizon, workers.checkpoint)
