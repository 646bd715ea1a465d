"""Evidence: which of f and g a column of real observations supports, since when, and whether to believe it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import logit

from finetti.core.errors import BadInput
from finetti.core.settings import Settings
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
from finetti.studies.data.evidence.cumulative import cumulative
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
# Below this KL divergence the wait to settle may take a while to work out.
_SLOW_TO_LEARN = 1e-3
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
    rising = np.sort(dataset.one_by_one.values)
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

    def fit(law: Law, stream: int) -> Floats:
        return np.array(fit_p_value(rising, law, step, generator(seed, stream), origin))

    jobs = (
        partial(walk.band, 1, draws),
        partial(walk.band, 0, draws),
        partial(fit, pair.f, _FIT_STREAM),
        partial(fit, pair.g, _FIT_STREAM + 1),
    )
    side_by_side = workers.map(lambda job: job(), jobs)
    bands = start + np.stack([next(side_by_side), next(side_by_side)])
    in_view = np.concatenate([bands.ravel(), [log_odds.min(), log_odds.max(), -threshold, threshold]])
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
        bands=bands,
        log_odds_range=(float(np.nanmin(in_view)), float(np.nanmax(in_view))),
        push_range=(float(ratios.min(initial=0)), float(ratios.max(initial=0))),
        cumulative=cumulative(rising, pair, grid if coarse else None),
    )
    testable = not order_obstacle(dataset)
    # With the shuffles in hand the rest is quick, and a first picture would only make the findings flicker.
    if (testable and not order_is_checked(dataset, settings[SHUFFLES], seed)) or pair.kl_fg < _SLOW_TO_LEARN:
        yield result
    fit_f, fit_g = map(float, side_by_side)
    fitted = replace(result, fit_p=(fit_f, fit_g), wait=walk.wait(float(log_odds[-1]), threshold))
    order = None
    if testable:
        order = yield from check_order(
            dataset, settings[SHUFFLES], seed, workers, lambda done: replace(fitted, progress=0.1 + 0.9 * done)
        )
    yield replace(fitted, order=order, progress=1)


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
