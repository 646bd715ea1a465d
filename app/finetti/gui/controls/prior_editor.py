"""The control that builds a prior, part by part."""

from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from finetti.core.errors import BadInput
from finetti.core.settings import Parameter, Settings
from finetti.gui.controls.control import Control
from finetti.gui.controls.number import NumberRow
from finetti.gui.controls.text import TextControl
from finetti.studies import prior_parameter as edits
from finetti.studies.prior_parameter import Part, Prior

_TITLES = {"point": "Point mass", "beta": "Beta law"}


def _button(text: str, name: str) -> QPushButton:
    button = QPushButton(text)
    button.setAccessibleName(name)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


class PartEditor(QWidget):
    def __init__(self, index: int, part: Part) -> None:
        super().__init__()
        self.kind = part.kind
        self.remove = _button("Remove", f"Remove part {index + 1}")
        self.remove.setObjectName("quiet")
        self.fields = (edits.WEIGHT, *edits.fields_of(part))
        self.rows = [NumberRow(field, f"{field.label} of part {index + 1}") for field in self.fields]
        heading = QHBoxLayout()
        heading.addWidget(QLabel(f"{index + 1} · {_TITLES[self.kind]}"), stretch=1)
        heading.addWidget(self.remove)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        column.addLayout(heading)
        for row in self.rows:
            column.addWidget(row)

    def display(self, weight: float, part: Part, *, alone: bool) -> None:
        self.remove.setVisible(not alone)
        self.rows[0].setVisible(not alone)
        for row, value in zip(self.rows, (weight, *part.numbers), strict=True):
            row.display(value)


class PriorEditor(Control):
    def __init__(self, parameter: Parameter[Any]) -> None:
        super().__init__()
        self._parameter = parameter
        self._prior = Prior((), ())
        self.parts: list[PartEditor] = []
        self.formula = TextControl(parameter)
        self.formula.edited.connect(self.edited)
        self.adders = {
            kind: _button(f"Add {kind.replace('beta', 'Beta')}", f"Add: {title}") for kind, title in _TITLES.items()
        }
        self._part_column, adders, column = QVBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        for kind, button in self.adders.items():
            button.clicked.connect(partial(self._add, kind))
            adders.addWidget(button)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(5)
        column.addWidget(self.formula)
        column.addLayout(self._part_column)
        column.addLayout(adders)

    def display(self, settings: Settings) -> None:
        prior = self._prior = settings[self._parameter]
        self.formula.display(settings)
        if [editor.kind for editor in self.parts] != [part.kind for part in prior.parts]:
            self._rebuild()
        for editor, weight, part in zip(self.parts, prior.weights, prior.parts, strict=True):
            editor.display(weight, part, alone=len(self.parts) == 1)
        for button in self.adders.values():
            button.setEnabled(len(self.parts) < edits.MAX_PARTS)

    def _rebuild(self) -> None:
        for editor in self.parts:
            if editor.remove.hasFocus():
                self.formula.field.setFocus()
            editor.hide()
            editor.deleteLater()
        self.parts = [PartEditor(index, part) for index, part in enumerate(self._prior.parts)]
        chain: list[QWidget] = [self.formula.field]
        for index, editor in enumerate(self.parts):
            self._part_column.addWidget(editor)
            editor.remove.clicked.connect(partial(self._remove, index))
            chain.append(editor.remove)
            for field, row in enumerate(editor.rows):
                row.entered.connect(partial(self._entered, index, field))
                chain += [row.slider, row.field]
        for before, after in pairwise([*chain, *self.adders.values()]):
            self.setTabOrder(before, after)

    def _add(self, kind: str) -> None:
        self._offer(edits.with_part(self._prior, kind))

    def _remove(self, index: int) -> None:
        self._offer(edits.without_part(self._prior, index))

    def _entered(self, index: int, field: int, text: str, drag: object) -> None:
        try:
            value = self.parts[index].fields[field].parse(text)
        except BadInput as error:
            self.refused.emit(str(error))
            return
        prior = self._prior
        self._offer(
            edits.with_number(prior, index, field - 1, value) if field else edits.with_weight(prior, index, value),
            drag,
        )

    def _offer(self, prior: Prior, drag: object = None) -> None:
        self.edited.emit({self._parameter.name: self._parameter.text(prior)}, drag)
