"""The import dialog's choices: which columns to use, and how to read them."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QFormLayout, QLabel, QLineEdit, QScrollArea, QSpinBox, QWidget

from finetti.files.data.options import ENCODINGS, FIXED_ANSWERS, Ambiguity, ImportOptions
from finetti.gui.controls.choice import DropDown
from finetti.gui.data_import.reading import ImportProgress
from finetti.studies.data.dataset import COMPANIONS, MAX_ROWS

_WIDTH = 330
_SECTIONS = {
    "Columns": {
        "sheet": "&Sheet",
        "column": "O&bservations",
        "per": "E&vents",
        "success": "S&uccess is",
        "others": "Other &labels",
        "order": "O&rder by",
        "group": "&Group by",
        "trials": "Out of &trials",
        "exposure": "Over e&xposure",
        "se": "St&andard error",
        "count": "Repeat &count",
    },
    "Rows": {"header": "&Names in row", "first": "&First row", "last": "Last ro&w", "hidden": "Hidden rows"},
    "Cells": {
        "missing": "No value &if",
        "literal": "Real values",
        "blanks": "Blanks",
        "unnamed": "Names",
        "quotes": "Quote marks",
        "separator": "Se&parator",
        "decimal": "Decimal &mark",
        "dates": "&Dates",
        "encoding": "&Encoding",
    },
}
# What a row's number says at 0.
_UNSET_ROWS = {"header": "None", "first": "From the start", "last": "To the end"}
_FIELDS = {"missing": "empty or NA; add −999, say", "literal": ""}


class OptionsForm(QScrollArea):
    # Import options and their new values.
    changed = Signal(dict)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(_WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.menus: dict[str, DropDown] = {}
        self.numbers: dict[str, QSpinBox] = {}
        self.fields: dict[str, QLineEdit] = {}
        page = QWidget()
        self._rows = QFormLayout(page)
        self._rows.setContentsMargins(0, 0, 6, 0)
        self._rows.setVerticalSpacing(4)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for title, labels in _SECTIONS.items():
            heading = QLabel(title)
            heading.setObjectName("heading")
            heading.setContentsMargins(0, 6 * bool(self.menus), 0, 0)
            self._rows.addRow(heading)
            for name, label in labels.items():
                control = self._control(name)
                control.setAccessibleName(label.replace("&", ""))
                self._rows.addRow(label, control)
        self.setWidget(page)
        self.display(ImportProgress(), {})

    def _control(self, name: str) -> QWidget:
        if name in _UNSET_ROWS:
            self.numbers[name] = number = QSpinBox(maximum=MAX_ROWS)
            number.setSpecialValueText(_UNSET_ROWS[name])
            number.setKeyboardTracking(False)
            number.valueChanged.connect(lambda row: self._set(name, str(row) if row or name == "header" else ""))
            return number
        if name in _FIELDS:
            self.fields[name] = field = QLineEdit(placeholderText=_FIELDS[name])
            field.textEdited.connect(partial(self._set, name))
            return field
        choices = {"": "Automatic"} | ENCODINGS if name == "encoding" else {}
        if name in FIXED_ANSWERS:
            choices = ({} if name == "per" else {"": "Automatic"}) | FIXED_ANSWERS[name]
        self.menus[name] = menu = DropDown(name, choices)
        menu.setPlaceholderText("Choose…")
        menu.activated.connect(lambda index: self._set(name, menu.itemData(index)))
        return menu

    @property
    def typing(self) -> bool:
        return any(field.hasFocus() for field in (*self.fields.values(), *self.numbers.values()))

    def _set(self, name: str, value: str) -> None:
        self.changed.emit({name: value})

    def display(self, reading: ImportProgress, chosen: Mapping[str, str]) -> None:
        """Shows just the choices that bear on this table."""
        self.setEnabled(reading.source is not None)
        layout, dataset = reading.layout, reading.dataset
        values = {**chosen, **(layout.options.texts() | {"header": str(layout.header)} if layout else {})}
        if dataset and dataset.labels:
            values["success"] = dataset.labels[1]
        offers = _offers(reading, values.get("success", ""))
        for name, menu in self.menus.items():
            if name in offers and list(offers[name]) != [menu.itemData(index) for index in range(menu.count())]:
                menu.clear()
                for value, text in offers[name].items():
                    menu.addItem(text, value)
            menu.select(values.get(name, ""))
        for name, number in self.numbers.items():
            with QSignalBlocker(number):
                number.setValue(int(values.get(name, 0)))
        for name, field in self.fields.items():
            if not field.hasFocus():
                field.setText(values.get(name, ""))
        shown = _relevant(reading, offers) | {name for name, value in chosen.items() if value}
        for name, control in (*self.menus.items(), *self.fields.items()):
            self._rows.setRowVisible(control, name in shown)


def _offers(reading: ImportProgress, success: str) -> dict[str, dict[str, str]]:
    """The choices of the menus that depend on the table."""
    layout, problem = reading.layout, reading.problem
    columns, options = (layout.columns, layout.options) if layout else ((), ImportOptions())
    column = next((each for each in columns if each.name == options.column), None)
    others = {each.name: each.name for each in columns if each != column}
    numeric = {each.name: each.name for each in columns if each != column and each.kind == "number"}
    labels = layout.labels(column) if layout and column and column.kind != "date" else []
    if isinstance(problem, Ambiguity) and problem.setting == "success":
        labels = [answer.value for answer in problem.answers if answer.option == "success"]
    as_numbers = {"": "Read as numbers"} if labels and column and column.kind == "number" else {}
    return {
        "sheet": {sheet: sheet for sheet in (reading.source.sheets if reading.source else ())},
        "column": {each.name: each.name for each in columns},
        "success": as_numbers | {label: label for label in (*labels, success) if label},
        "order": {"": "The rows as they stand"} | others,
        "group": {"": "No groups"} | others,
    } | {role: {"": "None"} | numeric for role in COMPANIONS}


def _relevant(reading: ImportProgress, offers: Mapping[str, Mapping[str, str]]) -> set[str]:
    layout, source = reading.layout, reading.source
    kinds = {each.name: each.kind for each in layout.columns} if layout else {}
    options = layout.options if layout else ImportOptions()
    events, is_text = kinds.get(options.column) == "date", not (source and source.sheets)
    measured = kinds.get(options.column) == "number" and not options.success
    has_numbers = len(offers["count"]) > 1
    relevant = {
        "column": True,
        "sheet": len(offers["sheet"]) > 1,
        "per": events,
        "success": bool(offers["success"]) and not options.trials,
        "order": len(kinds) > 1 and not events,
        "group": len(kinds) > 1,
        "count": has_numbers,
        "missing": True,
        "separator": is_text,
        "decimal": "number" in kinds.values(),
        "dates": events or kinds.get(options.order) in ("date", "text"),
        "encoding": is_text and bool((layout and layout.grid.note) or (reading.problem and not layout)),
    } | dict.fromkeys(("trials", "exposure", "se"), measured and has_numbers)
    return {name for name, bears in relevant.items() if bears}
