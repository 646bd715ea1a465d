"""A law: a row for each of its numbers, and the choice of family."""

from functools import partial

from PySide6.QtWidgets import QVBoxLayout

from finetti.core.errors import BadInput
from finetti.core.settings import Settings
from finetti.gui.controls.choice import DropDown
from finetti.gui.controls.control import Control
from finetti.gui.controls.number import NumberRow
from finetti.gui.controls.widgets import retire
from finetti.studies.common import F, G
from finetti.studies.law_parameter import FORMS, Form, LawParameter, spell
from finetti.studies.stories import keeping_story


class LawControl(Control):
    def __init__(self, parameter: LawParameter) -> None:
        super().__init__()
        self._parameter = parameter
        self._form: Form | None = None
        self._settings: Settings
        self.rows: list[NumberRow] = []
        self.forms = DropDown(f"Family of {parameter.label}", {name: form.title for name, form in FORMS.items()})
        self.forms.setObjectName("quiet")
        self.forms.setToolTip("The family of laws. f and g always share one.")
        self.forms.setFixedWidth(126)
        self.beside_heading = self.forms
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(4)
        self.forms.activated.connect(self._picked_form)

    def display(self, settings: Settings) -> None:
        self._settings = settings
        self._show(self._form if self._form and self._form.family == self._family else FORMS[self._family])

    @property
    def _family(self) -> str:
        return self._settings[self._parameter].family

    def _numbers(self, form: Form) -> tuple[float, ...]:
        return form.numbers(self._settings[self._parameter])

    def _show(self, form: Form) -> None:
        if form is not self._form:
            self._form = form
            self._build_rows(form)
        self.forms.setCurrentText(form.title)
        numbers = self._numbers(form)
        for index, row in enumerate(self.rows):
            row.display(numbers[index], form.slider(numbers, index))

    def _build_rows(self, form: Form) -> None:
        for row in self.rows:
            retire(row)
        self.rows = [NumberRow(field, f"{field.name} of {self._parameter.label}") for field in form.fields]
        for index, row in enumerate(self.rows):
            self._column.addWidget(row)
            row.entered.connect(partial(self._entered, form, index))

    def _picked_form(self) -> None:
        form = FORMS[self.forms.currentData()]
        if form.family == self._family:
            self._show(form)
            # No setting changes, but the panel lines the new rows up.
            self.edited.emit({}, None)
            return
        names = (F.name, G.name) if self._parameter.name in (F.name, G.name) else (self._parameter.name,)
        self.edited.emit(dict(zip(names, form.pair, strict=False)), None)
        # The edit may have been refused.
        self._show(form if form.family == self._family else FORMS[self._family])

    def _entered(self, form: Form, index: int, text: str, drag: object) -> None:
        numbers = list(self._numbers(form))
        try:
            numbers[index] = form.fields[index].parse(text)
        except BadInput as error:
            self.refused.emit(str(error))
        else:
            law = spell(form.family, form.parameters(numbers))
            self.edited.emit(keeping_story(self._settings, self._parameter, law), drag)
