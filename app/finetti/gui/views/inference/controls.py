"""The panel's controls that the views of an unknown θ share."""

from collections.abc import Callable
from functools import partial
from typing import Any

from finetti.core.settings import Parameter
from finetti.gui.controls.control import Control
from finetti.gui.controls.optional_number import OptionalNumber
from finetti.gui.controls.prior_editor import PriorEditor
from finetti.gui.views.data.control import DataControl
from finetti.studies.data.dataset import DATA
from finetti.studies.inference.settings import NULL, THETA_PRIOR, null_span, usual_null

# For `View.controls`.
CONTROLS: dict[str, Callable[[Parameter[Any]], Control]] = {
    DATA.name: DataControl,
    THETA_PRIOR.name: PriorEditor,
    NULL.name: partial(OptionalNumber, span=null_span, start=usual_null),
}
