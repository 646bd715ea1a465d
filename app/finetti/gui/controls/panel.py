"""The controls for just those parameters that the open view uses."""

import html
import math
from collections.abc import Mapping
from functools import partial
from itertools import groupby
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from finetti.core.parameters import Choice, Number
from finetti.core.settings import Parameter, Settings
from finetti.core.vocabulary import PLAIN, Vocabulary
from finetti.gui.controls.choice import ChoiceControl, DropDown
from finetti.gui.controls.control import Control
from finetti.gui.controls.law import LawControl
from finetti.gui.controls.names import NamesAndDetails
from finetti.gui.controls.number import NumberControl, NumberRow
from finetti.gui.controls.text import Field, TextControl
from finetti.gui.controls.widgets import configured
from finetti.gui.plot.labels import text_width
from finetti.gui.views.view import view_named
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.law_parameter import LawParameter
from finetti.studies.stories import NAMES, vocabulary

_HEADING_WIDTH, _HEADING_GAP = 230, 4


def _control_for(parameter: Parameter[Any]) -> Control:
    match parameter:
        case Number():
            return NumberControl(parameter)
        case Choice():
            return ChoiceControl(parameter)
        case LawParameter():
            return LawControl(parameter)
    return TextControl(parameter)


def _is_loaded(example: Mapping[str, object], settings: Settings) -> bool:
    """Under other names it is no longer that example."""
    dropped = (each for each in NAMES if each in settings and each.name in example)
    return settings.agree_with(example) and all(map(settings.at_default, dropped))


class Panel(QWidget):
    edited = Signal(object, object)
    example_loaded = Signal()

    def __init__(self, view: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._study = CATALOGUE[view].study
        self.controls: dict[str, Control] = {}
        self._groups: list[tuple[QWidget, QLabel, list[Parameter[Any]]]] = []
        self._editing: QWidget | None = None
        self._settings: Settings | None = None
        self._words = PLAIN
        # The words and the controls on show, which a slider seldom changes.
        self._arranged_for: object = None
        self.message = configured(
            QLabel(self, wordWrap=True, textFormat=Qt.TextFormat.PlainText), objectName="alert", visible=False
        )
        self.message.setAccessibleName("Why the entry was refused")
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(14, 2, 14, 8)
        self._column.setSpacing(4)
        self.examples = DropDown("Example", {title: title for title in self._study.examples})
        if self._study.examples:
            self.examples.setPlaceholderText("Load an example")
            self.examples.activated.connect(self._load_example)
            self._column.addWidget(self.examples)
        self.switches = NamesAndDetails({parameter.name for parameter in self._study.parameters})
        self.switches.details_edited.connect(self.edited)
        for field in self.switches.fields.values():
            field.edited.connect(partial(self._edited, self.switches))
        self._column.addWidget(self.switches)
        shown = [parameter for parameter in self._study.parameters if parameter.place == "panel"]
        order = list(dict.fromkeys(parameter.group for parameter in shown))
        shown.sort(key=lambda parameter: order.index(parameter.group))
        for title, members in groupby(shown, lambda parameter: parameter.group):
            self._add_group(view, title, list(members))
        self._column.addStretch()

    def _add_group(self, view: str, title: str, parameters: list[Parameter[Any]]) -> None:
        heading = QWidget()
        row = QHBoxLayout(heading)
        row.setContentsMargins(0, 6, 0, 0)
        label = configured(QLabel(title, textFormat=Qt.TextFormat.PlainText), objectName="heading")
        label.setProperty("law", parameters[0].name)
        row.addWidget(label, stretch=1)
        self._column.addWidget(heading)
        self._groups.append((heading, label, parameters))
        for parameter in parameters:
            control = self.controls[parameter.name] = view_named(view).controls.get(parameter.name, _control_for)(
                parameter
            )
            control.edited.connect(partial(self._edited, control))
            control.refused.connect(partial(self._say, control))
            if control.beside_heading:
                row.addWidget(control.beside_heading)
            self._column.addWidget(control)

    def display(self, settings: Settings) -> None:
        refused = [field for field in self.findChildren(Field) if field.refused and field.isVisibleTo(self)]
        # Refused text stays, with its reason, until something else is changed.
        if settings != self._settings or not refused:
            self.message.hide()
            for field in refused:
                field.give_up_typing()
        self._settings = settings
        self.switches.display(settings)
        words = vocabulary(settings)
        shown = {each.name for _, _, parameters in self._groups for each in parameters if settings.shows(each)}
        if (words, shown) != self._arranged_for:
            self._arranged_for = words, shown
            self._arrange(words, shown)
        for name, control in self.controls.items():
            if name in shown:
                control.display(settings)
        if words != self._words:
            self._words = words
            self._retell_tooltips()
        self._line_up_sliders()
        loaded = (title for title, example in self._study.examples.items() if _is_loaded(example, settings))
        self.examples.select(next(loaded, None))

    def _arrange(self, words: Vocabulary, shown: set[str]) -> None:
        for heading, label, parameters in self._groups:
            label.ensurePolished()
            beside = self.controls[parameters[0].name].beside_heading
            room = _HEADING_WIDTH - (beside.width() + _HEADING_GAP if beside else 0)
            label.setText(
                label.fontMetrics().elidedText(words.label(parameters[0].group), Qt.TextElideMode.ElideMiddle, room)
            )
            heading.setVisible(any(parameter.name in shown for parameter in parameters))
        for name, control in self.controls.items():
            control.setVisible(name in shown)

    def enter_typing(self) -> Field | None:
        """Enters whatever was typed without Enter. Returns a field whose text was refused, if there is one."""
        # Each entry may change which fields there are.
        while pending := [each for each in self._fields() if each.pending]:
            # Fresh text first: taking it puts an end to any older refusal.
            field = min(pending, key=lambda each: each.refused)
            field.enter()
            if field.refused:
                return field
        return None

    def give_up_typing(self) -> None:
        self.message.hide()
        for field in self._fields():
            field.give_up_typing()

    def _fields(self) -> list[Field]:
        return [field for field in self.findChildren(Field) if field.isVisibleTo(self)]

    def _retell_tooltips(self) -> None:
        for control in self.controls.values():
            for widget in (control, *control.findChildren(QWidget), *filter(None, [control.beside_heading])):
                if written := widget.property("writtenTip") or widget.toolTip():
                    widget.setProperty("writtenTip", written)
                    widget.setToolTip(f"<qt>{html.escape(self._words.sentence(written))}</qt>")

    def _line_up_sliders(self) -> None:
        shown = [control for control in self.controls.values() if not control.isHidden()]
        labels = [row.label for control in shown for row in control.findChildren(NumberRow)]
        widest = max([36, *(math.ceil(text_width(label.text())) + 2 for label in labels)])
        for label in labels:
            label.setFixedWidth(widest)

    def refuse(self, message: str) -> None:
        """Say, under the control just used, why its edit was not taken."""
        self._say(self._editing or self.examples, message)

    def _say(self, control: QWidget, message: str) -> None:
        self._column.removeWidget(self.message)
        self._column.insertWidget(self._column.indexOf(control) + 1, self.message)
        self.message.setText(message)
        self.message.show()

    def _edited(self, control: QWidget, changes: object, gesture: object) -> None:
        self._editing = control
        self.edited.emit(changes, gesture)

    def _load_example(self) -> None:
        self._editing = None
        self.edited.emit(self._study.examples[self.examples.currentData()], None)
        self.example_loaded.emit()
