"""Evidence: which of f and g a column of real observations supports, since when, and whether to believe it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from scipy.special import expit, logit

from finetti.core.settings import Settings
from finetti.engine.cache import cached
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.maths.data.evidence import crossings, most_influential
from finetti.maths.data.goodness_of_fit import fit_p_value
from finetti.maths.law import Law
from finetti.maths.log_odds.law import LEVELS, LogOddsLaw
from finetti.maths.log_odds.passage import first_passages
from finetti.maths.pair import Pair
from finetti.maths.seeds import generator
from finetti.studies.common import PRIOR, SEED, F, G, pair_of
from finetti.studies.data.dataset import DATA, PRESETS
from finetti.studies.data.order_check import CHECK_PARAMETERS, SHUFFLES, check_order, order_is_checked
from finetti.studies.data.verdict import SCALE, Cumulative, Evidence, Wait
from finetti.studies.data.weighing import ROUNDING, at_ends, check_data, log_ratios
from finetti.studies.learning.paths import THRESHOLD
from finetti.studies.study import Study

_INFLUENTIAL = 5
_SMOOTH_DATES, _JAGGED_DATES = 20, 100
# Below this KL divergence the wait to settle may take a while to work out.
_SLOW_TO_LEARN = 1e-3
_CURVE_POINTS = 300
# The streams of random numbers below this are the order check's.
_FIT_STREAM = 2


@dataclass(frozen=True)
class _Walk:
    pair: Pair
    mix: float
    size: int
    checkpoint: Callable[[], None] = field(compare=False)


def run(settings: Settings, workers: Workers) -> Iterator[Evidence]:
    dataset, pair, seed = settings[DATA], pair_of(settings), settings[SEED]
    start, threshold = float(logit(settings[PRIOR])), float(logit(settings[THRESHOLD]))
    ratios = log_ratios(settings, pair, workers)
    log_odds = np.cumsum(np.append(start, ratios))
    rising = np.sort(dataset.values)
    workers.checkpoint()

    def band(mix: float) -> Floats:
        return start + _band(_Walk(pair, mix, dataset.size, workers.checkpoint))

    def fit(law: Law, stream: int) -> Floats:
        return np.array(fit_p_value(rising, law, dataset.step, generator(seed, stream)))

    jobs = (
        partial(band, 1),
        partial(band, 0),
        partial(fit, pair.f, _FIT_STREAM),
        partial(fit, pair.g, _FIT_STREAM + 1),
    )
    side_by_side = workers.map(lambda job: job(), jobs)
    bands = np.stack([next(side_by_side), next(side_by_side)])
    in_view = np.concatenate([bands.ravel(), [log_odds.min(), log_odds.max(), -threshold, threshold]])
    result = Evidence(
        settings=settings,
        progress=0,
        log_ratios=ratios,
        log_odds=log_odds,
        log_bayes_factor=float(ratios.sum()),
        crossings=crossings(log_odds, threshold),
        influential=most_influential(ratios, _INFLUENTIAL),
        at_ends=int(at_ends(dataset, pair.f).sum()),
        band_dates=_band_dates(dataset.size, discrete=pair.f.discrete),
        bands=bands,
        log_odds_range=(float(np.nanmin(in_view)), float(np.nanmax(in_view))),
        push_range=(float(ratios.min(initial=0)), float(ratios.max(initial=0))),
        cumulative=_cumulative(rising, pair),
    )
    # With the shuffles in hand the rest is quick, and a first picture would only make the findings flicker.
    if not order_is_checked(dataset, settings[SHUFFLES], seed) or pair.kl_fg < _SLOW_TO_LEARN:
        yield result
    fit_f, fit_g = map(float, side_by_side)
    fitted = replace(result, fit_p=(fit_f, fit_g), wait=_wait(pair, float(log_odds[-1]), threshold, workers))
    order = yield from check_order(
        dataset, settings[SHUFFLES], seed, workers, lambda done: replace(fitted, progress=0.1 + 0.9 * done)
    )
    yield replace(fitted, order=order, progress=1)


@cached(2)
def _band(walk: _Walk) -> Floats:
    """From even odds. Kept, since only f, g and the column's length change it."""
    dates = _band_dates(walk.size, discrete=walk.pair.f.discrete)
    return LogOddsLaw(walk.pair, walk.mix, 0, walk.checkpoint).quantile(dates, np.array(LEVELS)[:, None])


def _band_dates(size: int, *, discrete: bool) -> Floats:
    """Dates that are dense early, where the bands bend. Discrete laws' bands are jagged, and get more."""
    count = _JAGGED_DATES if discrete else _SMOOTH_DATES
    if size <= 2 * count:
        return np.arange(size + 1.0)
    return np.union1d(np.linspace(0, size, count).round(), np.geomspace(1, size, count).round())


def _wait(pair: Pair, log_odds: float, threshold: float, workers: Workers) -> Wait:
    """Under the learner's own forecast: f is true with the probability that it now has."""
    under_f, under_g = first_passages(pair, (1, 0), log_odds, -threshold, threshold, workers.checkpoint)
    passage = under_f.blend(under_g, float(expit(log_odds)))
    return Wait(passage.quantile(0.5), passage.quantile(0.9)) if passage.accurate else Wait(np.nan, np.nan)


def _cumulative(rising: Floats, pair: Pair) -> Cumulative:
    n, f = len(rising), pair.f
    seen = np.unique(rising[np.linspace(0, n - 1, min(n, _CURVE_POINTS)).round().astype(int)])
    bulk = np.concatenate([law.to_draw(law.coordinate_quantile(np.linspace(0.005, 0.995, 34))) for law in (f, pair.g)])
    # A far outlier would squeeze everything else into a line.
    lower, upper = rising[n // 10], rising[-1 - n // 10]
    low, high = min(bulk.min(), max(rising[0], 2 * lower - upper)), max(bulk.max(), min(rising[-1], 2 * upper - lower))
    grid = np.union1d(np.linspace(low, high, _CURVE_POINTS), bulk)
    grid = np.unique(grid.round()) if f.discrete else grid
    under_f, under_g = (law.coordinate_cdf(law.to_coordinate(grid)) for law in (f, pair.g))
    span = (low - 0.5, high + 0.5) if f.discrete else (low, high)
    return Cumulative(span, seen, np.searchsorted(rising, seen, side="right") / n, grid, under_f, under_g)


STUDY = Study(
    parameters=(F, G, DATA, ROUNDING, PRIOR, THRESHOLD, *CHECK_PARAMETERS, SCALE),
    run=run,
    check=check_data,
    examples=PRESETS,
)
