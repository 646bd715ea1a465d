"""Each observation's log likelihood ratio, and the refusal of those that have none."""

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.parameters import Real
from finetti.core.settings import Settings
from finetti.core.wording import quoted
from finetti.engine.workers import Workers
from finetti.maths.arrays import Flags, Floats
from finetti.maths.data.rounding import log_end_chance
from finetti.maths.law import Law
from finetti.maths.pair import Pair
from finetti.studies.common import F, G, check_pair
from finetti.studies.data.dataset import DATA, Dataset

_CHUNK = 1 << 16
_POSSIBLE = {
    "beta": "a Beta law gives values from 0 to 1",
    "gamma": "a Gamma law gives no negative values",
    "bernoulli": "a Bernoulli law gives 0 or 1",
    "poisson": "a Poisson law gives whole numbers from 0 up",
}


def touches_an_end(dataset: Dataset, law: Law) -> bool:
    return not law.discrete and (dataset.extent[0] == law.support[0] or dataset.extent[1] == law.support[1])


def is_possible(dataset: Dataset, law: Law) -> bool:
    (least, most), (low, high) = dataset.extent, law.support
    return low <= least and most <= high and (dataset.whole or not law.discrete)


ROUNDING = Real(
    "rounding",
    "Rounded to",
    default=lambda settings: min(settings[DATA].step, 1e9),
    low=0,
    high=1e9,
    slider=(0, 0.1),
    group=DATA.group,
    shown_when=lambda settings: touches_an_end(settings[DATA], settings[F]),
    help="The step that values were rounded to. One at an end of the support stands for all that round to it.",
)


def check_data(settings: Settings) -> None:
    check_pair(settings)
    dataset, law, step = settings[DATA], settings[F], settings[ROUNDING]
    values, (low, high) = dataset.values, law.support
    if dataset.labels and law.family != "bernoulli":
        held = f"Column {quoted(dataset.column)} holds labels, such as {dataset.value_text(0)}"
        raise BadInput(f"{held}, so f and g must be Bernoulli laws, not {law.family.title()}.", DATA.name)
    if not is_possible(dataset, law):
        impossible = (values < low) | (values > high) | (law.discrete & (values != np.floor(values)))
        message = f"{_first(dataset, impossible)}, which is impossible under both f and g: {_POSSIBLE[law.family]}."
        raise BadInput(message, DATA.name)
    if touches_an_end(dataset, law) and not 1e-12 <= step < high - low:
        where = f"{_first(dataset, at_ends(dataset, law))}, an end of the support, which f and g never draw exactly."
        if step >= high - low:
            raise BadInput(f"{where} Use Bernoulli laws for 0 and 1, or set rounding below 1.", ROUNDING.name)
        raise BadInput(f"{where} Set rounding to the step that it was rounded to, such as 0.001.", ROUNDING.name)


def at_ends(dataset: Dataset, law: Law) -> Flags:
    return np.isin(dataset.values, () if law.discrete else law.support)


def log_ratios(settings: Settings, pair: Pair, workers: Workers) -> Floats:
    """log f(w)/g(w). At an end of the support it is the log ratio of the chances of rounding to that end."""
    dataset, f, g = settings[DATA], settings[F], settings[G]
    ends = [(upper, end) for upper, end in enumerate(f.support) if not f.discrete and end in dataset.extent]
    step = settings[ROUNDING]
    at_end = {
        end: log_end_chance(f, step, upper=bool(upper)) - log_end_chance(g, step, upper=bool(upper))
        for upper, end in ends
    }

    def weigh(start: int) -> Floats:
        values = dataset.values[start : start + _CHUNK]
        ratios = pair.log_ratio(f.to_coordinate(values))
        for end, ratio in at_end.items():
            ratios[values == end] = ratio
        return ratios

    return np.concatenate(list(workers.map(weigh, range(0, dataset.size, _CHUNK))))


def _first(dataset: Dataset, flagged: Flags) -> str:
    index = int(np.flatnonzero(flagged)[dataset.rows[flagged].argmin()])
    return f"Row {dataset.rows[index]:,} of column {quoted(dataset.column)} holds {dataset.value_text(index)}"
