"""The panel's controls that are Groups' own."""

from typing import Any

from finetti.core.errors import BadInput
from finetti.core.settings import Parameter, Settings
from finetti.core.typed_numbers import read_real, write_real
from finetti.gui.controls.optional_number import OptionalNumber
from finetti.gui.views.data.control import DataControl
from finetti.gui.views.inference.no_groups import NoGroups
from finetti.studies.data.dataset import DATA
from finetti.studies.inference.groups.answer import Separations
from finetti.studies.inference.groups.settings import SEPARATION, groups_of
from finetti.studies.inference.groups.study import EIGHT_SCHOOLS

_UNRELATED = "∞"


class GroupedDataControl(DataControl):
    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__(parameter)
        self.no_groups = NoGroups(EIGHT_SCHOOLS)
        self.no_groups.edited.connect(self.edited)
        layout = self.layout()
        assert layout is not None
        layout.addWidget(self.no_groups)

    def display(self, settings: Settings) -> None:
        super().display(settings)
        self.no_groups.display(settings)
        self.no_groups.setVisible(not settings[DATA].groups and _scale_of(settings) is None)


class SpreadControl(OptionalNumber):
    """The slider runs as the spread's axis does. The field holds the spread itself, as the sentence does."""

    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__(parameter, span=lambda _: (0, 1))
        self._scale: Separations | None = None
        self.row.write = self._spread_text
        self.row.field.entered.disconnect()
        self.row.field.entered.connect(self._spread_typed)

    def display(self, settings: Settings) -> None:
        separation = settings[SEPARATION]
        self._scale = None if separation is None else _scale_of(settings)
        super().display(settings)
        self.row.setEnabled(self._scale is not None)

    def _spread_text(self, separation: float) -> str:
        if not self._scale:
            return ""
        return _UNRELATED if separation == 1 else write_real(self._scale.rounded_spread(separation))

    def _spread_typed(self, text: str) -> None:
        spread = read_real(text)
        if text.strip() in (_UNRELATED, "inf"):
            self.edited.emit({SEPARATION.name: 1}, None)
        elif spread is None or spread < 0 or not self._scale:
            self.refused.emit("The spread must be a number from 0 (all the same) up, or inf (unrelated).")
        else:
            self.edited.emit({SEPARATION.name: float(self._scale.of(spread))}, None)


def _scale_of(settings: Settings) -> Separations | None:
    """None where the data cannot be pooled."""
    try:
        hierarchy = groups_of(settings).hierarchy
    except BadInput:
        return None
    return None if hierarchy.lacks else Separations(hierarchy.halfway_spread)
