"""Evidence: which of f and g a column of real observations supports, since when, and whether to believe it."""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import logit

from finetti.core.errors import BadInput
from finetti.core.settings import Settings
from finetti.engine.cache import cached, cached_run, has_run
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats, floats
from finetti.maths.data.belief_path import crossings, most_influential
from finetti.maths.data.goodness_of_fit import fit_p_value
from finetti.maths.data.rounded_pair import RoundedPair
from finetti.maths.data.rounding import grid_origin
from finetti.maths.law import Law
from finetti.maths.pair import Pair
from finetti.maths.seeds import generator
from finetti.studies.common import PRIOR, SEED, F, G, pair_of
from finetti.studies.data.dataset import DATA, PRESETS, Dataset
from finetti.studies.data.evidence.cumulative import Cumulative, cumulative
from finetti.studies.data.evidence.outlook import Walk
from finetti.studies.data.evidence.settings import ROUNDING, SCALE, at_ends, check, check_data, found_step
from finetti.studies.data.evidence.unweighed import Unweighed
from finetti.studies.data.evidence.verdict import Evidence
from finetti.studies.data.evidence.weighing import weigh
from finetti.studies.data.new_data import LAWS, awaits_laws
from finetti.studies.data.order_check import CHECK_PARAMETERS, SHUFFLES, check_order, order_is_checked, order_obstacle
from finetti.studies.learning.paths import THRESHOLD
from finetti.studies.stories import NAMES, UNNAMED
from finetti.studies.study import Study

_INFLUENTIAL = 5
_BANDS = "evidence's bands"
# The streams of random numbers below this are the order check's.
_FIT_STREAM = 2
# A step of this many standard deviations shows in the picture of the fit.
_VISIBLE_STEP = 0.4


def run(settings: Settings, workers: Workers) -> Iterator[Evidence | Unweighed]:
    if awaits_laws(settings):
        yield Unweighed(settings=settings, obstacle=_obstacle(settings))
    else:
        yield from _weighed(settings, workers)


def _obstacle(settings: Settings) -> str:
    try:
        check_data(settings)
    except BadInput as error:
        return str(error)
    return ""


def _weighed(settings: Settings, workers: Workers) -> Iterator[Evidence]:
    dataset, pair, seed = settings[DATA], pair_of(settings), settings[SEED]
    start, threshold = float(logit(settings[PRIOR])), float(logit(settings[THRESHOLD]))
    rising = _rising(dataset)
    rounded = _rounded(pair, rising, settings[ROUNDING])
    ratios, rounding_shift = weigh(dataset, rising, pair, rounded, workers)
    log_odds = np.cumsum(np.append(start, ratios))
    walk = Walk(rounded if rounded and rounding_shift else pair, workers.checkpoint)
    dates = walk.band_dates(dataset.size)
    draws = _draws_by(dataset, dates)
    # Whatever `rounding` says, ties must not pass for a misfit.
    grid = _rounded(pair, rising, max(settings[ROUNDING], found_step(dataset)))
    step, origin = (grid.step, grid.origin) if grid else (0.0, 0.0)
    coarse = bool(rounding_shift) or step > _VISIBLE_STEP * math.sqrt(min(pair.f.variance, pair.g.variance))
    workers.checkpoint()
    in_view = [*(start + walk.reach(draws[-1])), log_odds.min(), log_odds.max(), -threshold, threshold]
    result = Evidence(
        settings=settings,
        progress=0,
        draws=len(rising),
        log_ratios=ratios,
        log_odds=log_odds,
        log_bayes_factor=float(ratios.sum()),
        rounding_shift=rounding_shift,
        crossings=crossings(log_odds, threshold),
        influential=most_influential(ratios, _INFLUENTIAL),
        at_ends=int(at_ends(dataset.one_by_one, pair.f).sum()),
        band_dates=dates,
        log_odds_range=(float(min(in_view)), float(max(in_view))),
        push_range=(float(ratios.min(initial=0)), float(ratios.max(initial=0))),
        cumulative=_cumulative(dataset, pair, grid if coarse else None),
    )
    testable, end = not order_obstacle(dataset), float(log_odds[-1])
    # A new step means new checks of fit, and may change the bands, which should not come and go during its drag.
    bands_key = walk.laws, draws.tobytes(), step
    has_bands = has_run(_BANDS, bands_key)
    has_order = not testable or order_is_checked(dataset, settings[SHUFFLES], seed)
    bands = yield from cached_run(_BANDS, bands_key, _bands(result, walk, draws, workers))
    result = _with_bands(result, start + bands)
    # With the shuffles in hand the checks are quick, and another picture would only make their findings flicker.
    if not has_order:
        yield result
        workers.await_pause()
    fit_f, fit_g = workers.map(
        lambda index: _fit(dataset, (pair.f, pair.g)[index], step, origin, seed, _FIT_STREAM + index), range(2)
    )
    fitted = replace(result, fit_p=(fit_f, fit_g))
    order = None
    if testable:
        order = yield from check_order(
            dataset, settings[SHUFFLES], seed, workers, lambda done: replace(fitted, progress=0.1 + 0.89 * done)
        )
    checked = replace(fitted, order=order, progress=0.99)
    # With all else in hand, it is the prior or the threshold that is being dragged, and no picture has gone out yet.
    if abs(end) < threshold and ((has_bands and has_order) or not walk.wait_is_quick):
        yield checked
        workers.await_pause()
    yield replace(checked, wait=walk.wait(end, threshold), progress=1)


def _bands(first: Evidence, walk: Walk, draws: Floats, workers: Workers) -> Generator[Evidence, None, Floats]:
    """They take several times as long as the rest of the picture, which so comes first."""
    yield first
    workers.await_pause()
    return np.stack([walk.band(mix, draws) for mix in (1, 0)])


def _with_bands(result: Evidence, bands: Floats) -> Evidence:
    in_view = np.append(bands, result.log_odds_range)
    return replace(result, bands=bands, log_odds_range=(float(np.nanmin(in_view)), float(np.nanmax(in_view))))


@cached(1)
def _rising(dataset: Dataset) -> Floats:
    return np.sort(dataset.one_by_one.values)


@cached(1)
def _cumulative(dataset: Dataset, pair: Pair, rounded: RoundedPair | None) -> Cumulative:
    return cumulative(_rising(dataset), pair, rounded)


@cached(2)
def _fit(dataset: Dataset, law: Law, step: float, origin: float, seed: int, stream: int) -> float:
    return fit_p_value(_rising(dataset), law, step, generator(seed, stream), origin)


def _rounded(pair: Pair, rising: Floats, step: float) -> RoundedPair | None:
    return RoundedPair(pair, step, grid_origin(rising, step)) if step and not pair.f.discrete else None


def _draws_by(dataset: Dataset, dates: Floats) -> Floats:
    """How many single observations the first so many rows stand for."""
    if not dataset.companions:
        return dates
    in_row = np.prod([each.values for each in dataset.companions.values()], axis=0)
    return floats(np.append(0.0, in_row.cumsum())[dates.astype(int)])


# These bear only on a verdict, and would distract from stating the laws.
_ONCE_CONFIRMED = tuple(
    replace(each, shown_when=lambda settings: not awaits_laws(settings))
    for each in (THRESHOLD, *CHECK_PARAMETERS, SCALE)
)
# The built-in stories are about simulated draws, so real data take only the names that the user gives.
STUDY = Study(
    parameters=(F, G, DATA, LAWS, ROUNDING, PRIOR, *_ONCE_CONFIRMED, *NAMES),
    run=run,
    check=check,
    examples={title: {**preset, ROUNDING.name: None, **UNNAMED} for title, preset in PRESETS.items()},
)
