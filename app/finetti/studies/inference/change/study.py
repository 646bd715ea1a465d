from collections.abc import Iterator

from finetti.core.settings import Settings
from finetti.engine.cache import cached_run
from finetti.engine.workers import Workers
from finetti.studies.common import DETAILS
from finetti.studies.data.dataset import Dataset
from finetti.studies.inference.change.analysis import Outline, analysing
from finetti.studies.inference.change.result import Changes, Outlined, Series
from finetti.studies.inference.change.settings import (
    CHANGE_AT,
    OBSERVATIONS,
    PATTERN,
    TRUTH_AFTER,
    series_of,
    true_thetas,
)
from finetti.studies.inference.change.summary import summarise
from finetti.studies.inference.settings import (
    LEVEL,
    MODEL,
    SEED,
    SIGMA,
    SOURCE,
    TRUTH,
    TRUTH_SHOWN,
    data_parameter,
    preset,
    refuse_standard_errors,
)
from finetti.studies.study import Study


def run(settings: Settings, workers: Workers) -> Iterator[Series]:
    sample = series_of(settings)
    truth = true_thetas(settings) if sample.is_simulated else None

    def meanwhile(outline: Outline | None) -> Series:
        if outline is None:
            return Series(settings=settings, sample=sample, truth=truth, progress=0)
        return Outlined(settings=settings, sample=sample, truth=truth, outline=outline, progress=0.3)

    analysis = yield from cached_run("change", sample, analysing(sample, workers, meanwhile))
    summary = summarise(sample, analysis, settings[LEVEL])
    yield Changes(settings=settings, sample=sample, truth=truth, outline=analysis, summary=summary)


def _natures(model: str, pattern: str, **others: object) -> dict[str, object]:
    afresh = dict.fromkeys(each.name for each in (TRUTH, TRUTH_AFTER, CHANGE_AT, SIGMA, OBSERVATIONS))
    return afresh | {SOURCE.name: "nature", MODEL.name: model, PATTERN.name: pattern, **others}


def _is_series(data: Dataset) -> bool:
    return not (data.groups and len(data.groups.names) == data.size)


_SERIES = data_parameter("nile", suits=_is_series)
_NATURE = (TRUTH_SHOWN, TRUTH, PATTERN, TRUTH_AFTER, CHANGE_AT, SIGMA, OBSERVATIONS, SEED)
STUDY = Study(
    parameters=(SOURCE, _SERIES, MODEL, *_NATURE, LEVEL, DETAILS),
    run=run,
    check=refuse_standard_errors,
    examples={
        "The Nile, 1871–1970": preset("nile"),
        "Coal-mine explosions, 1851–1962": preset("coal"),
        "A coin is swapped": _natures("bernoulli", "step"),
        "A trend, not a step": _natures("normal", "trend", truth_after=5),
        "Heavy tails, no change": _natures("normal", "wild"),
        "Overdispersed, no change": _natures("poisson", "wild"),
    },
)
