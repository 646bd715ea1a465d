"""Evidence's own settings, and the refusal of data that f and g cannot weigh."""

from dataclasses import replace

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.parameters import Real
from finetti.core.settings import Settings
from finetti.core.wording import quoted
from finetti.maths.arrays import Flags
from finetti.maths.data.rounding import ENOUGH_FOR_A_STEP, recording_step
from finetti.maths.law import Law
from finetti.studies.common import F, check_pair
from finetti.studies.data.dataset import DATA, Dataset
from finetti.studies.data.new_data import awaits_laws
from finetti.studies.learning import paths

SCALE = replace(paths.SCALE, default="log-odds")
_FINEST_END_STEP = 1e-12
_POSSIBLE = {
    "beta": "a Beta law gives values from 0 to 1",
    "gamma": "a Gamma law gives no negative values",
    "bernoulli": "a Bernoulli law gives 0 or 1",
    "poisson": "a Poisson law gives whole numbers from 0 up",
}


def found_step(dataset: Dataset) -> float:
    """What the values seem to be rounded to. A short table of counts can stand for enough values to tell."""
    if dataset.count and dataset.size < ENOUGH_FOR_A_STEP:
        return recording_step(dataset.values.repeat(dataset.count.values.clip(1, ENOUGH_FOR_A_STEP).astype(int)))
    return dataset.step


ROUNDING = Real(
    "rounding",
    "Rounded to",
    default=lambda settings: min(found_step(settings[DATA]), 1e9),
    low=0,
    high=1e9,
    slider=(0, 1),
    group=DATA.group,
    shown_when=lambda settings: not settings[F].discrete,
    help="The step that values were rounded to, or 0 if they are exact. Where it matters, each value is weighed by "
    "the chance of rounding to it.",
)


def check(settings: Settings) -> None:
    """Laws that are not yet confirmed may be anything on their way to being stated."""
    check_pair(settings)
    if not awaits_laws(settings):
        check_data(settings)


def check_data(settings: Settings) -> None:
    dataset, law, step = settings[DATA], settings[F], settings[ROUNDING]
    _check_columns(dataset, law)
    if dataset.trials:
        return
    values, (least, most), (low, high) = dataset.values, dataset.extent, law.support
    if least < low or high < most or (law.discrete and not dataset.whole):
        impossible = (values < low) | (values > high) | (law.discrete & (values != np.floor(values)))
        message = f"{_first(dataset, impossible)}, which is impossible under both f and g: {_POSSIBLE[law.family]}."
        raise BadInput(message, DATA.name)
    if not law.discrete and (least == low or most == high) and not _FINEST_END_STEP <= step < high - low:
        where = f"{_first(dataset, at_ends(dataset, law))}, an end of the support, which f and g never draw exactly."
        if step >= high - low:
            raise BadInput(f"{where} Use Bernoulli laws for 0 and 1, or set rounding below 1.", ROUNDING.name)
        raise BadInput(f"{where} Set rounding to the step that it was rounded to, such as 0.001.", ROUNDING.name)


def _check_columns(dataset: Dataset, law: Law) -> None:
    for role, unused in (("an exposure", dataset.exposure), ("a standard error", dataset.se)):
        if unused:
            message = f"Evidence cannot use {quoted(unused.column)} as {role}: f and g give every row the same law."
            raise BadInput(f"{message} If the rows are alike, read the data without that column.", DATA.name)
    if law.family != "bernoulli" and (dataset.labels or dataset.trials):
        held = "successes out of trials" if dataset.trials else f"labels, such as {dataset.value_text(0)}"
        message = f"Column {quoted(dataset.column)} holds {held}, so f and g must be Bernoulli laws"
        raise BadInput(f"{message}, not {law.family.title()}.", DATA.name)


def at_ends(dataset: Dataset, law: Law) -> Flags:
    return np.isin(dataset.values, () if law.discrete else law.support)


def _first(dataset: Dataset, flagged: Flags) -> str:
    index = int(np.flatnonzero(flagged)[dataset.rows[flagged].argmin()])
    place = dataset.place(index) if dataset.per else f"Row {dataset.rows[index]:,}"
    return f"{place} of column {quoted(dataset.column)} holds {dataset.value_text(index)}"
