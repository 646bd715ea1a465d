"""The import dialog's choices: which columns to use, and how to read them."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QFormLayout, QLabel, QSpinBox, QWidget

from finetti.files.data.options import ENCODINGS, FIXED_ANSWERS, Question
from finetti.gui.controls.choice import DropDown
from finetti.gui.data_import.reading import Reading
from finetti.studies.data.dataset import MAX_ROWS

_WIDTH = 300
_AUTOMATIC = {"": "Automatic"}
_COLUMNS = {
    "sheet": ("&Sheet", {}),
    "column": ("O&bservations", {}),
    "success": ("S&uccess is", {}),
    "others": ("Other &labels", {"": "Are mistakes", "failure": "Are failures"}),
    "order": ("O&rder by", {}),
    "group": ("&Group by", {}),
}
_READING = {
    "separator": ("Se&parator", _AUTOMATIC | FIXED_ANSWERS["separator"]),
    "decimal": ("Decimal &mark", _AUTOMATIC | FIXED_ANSWERS["decimal"]),
    "dates": ("&Dates", _AUTOMATIC | FIXED_ANSWERS["dates"]),
    "encoding": ("&Encoding", _AUTOMATIC | ENCODINGS),
}


class Form(QWidget):
    # An option's name and its new value.
    changed = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.setFixedWidth(_WIDTH)
        self.menus: dict[str, DropDown] = {}
        self.header = QSpinBox(minimum=0, maximum=MAX_ROWS)
        self.header.setSpecialValueText("None")
        self.header.setKeyboardTracking(False)
        self.header.setAccessibleName("The row of column names")
        self.header.valueChanged.connect(partial(self.changed.emit, "header"))
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._add_heading("Columns", 0)
        self._add_menus(_COLUMNS)
        self._add_heading("How to read them", 12)
        self._rows.addRow("&Names in row", self.header)
        self._add_menus(_READING)
        self.display(None, None)

    def _add_heading(self, text: str, gap: int) -> None:
        heading = QLabel(text)
        heading.setObjectName("heading")
        heading.setContentsMargins(0, gap, 0, 0)
        self._rows.addRow(heading)

    def _add_menus(self, menus: Mapping[str, tuple[str, Mapping[str, str]]]) -> None:
        for name, (label, options) in menus.items():
            self.menus[name] = menu = DropDown(label.replace("&", ""), options)
            menu.setPlaceholderText("Choose…")
            menu.activated.connect(partial(self._picked, name))
            self._rows.addRow(label, menu)

    def _picked(self, name: str, index: int) -> None:
        self.changed.emit(name, self.menus[name].itemData(index))

    def display(self, reading: Reading | None, question: Question | None) -> None:
        """Shows just the choices that bear on this table."""
        self.setEnabled(reading is not None)
        shown = {"column", "order", "group", "separator", "decimal"}
        if reading:
            shown = self._fill(reading, question)
        for name, menu in self.menus.items():
            self._rows.setRowVisible(menu, name in shown)

    def _fill(self, reading: Reading, question: Question | None) -> set[str]:
        options, layout, sheets = reading.options, reading.layout, reading.source.sheets
        columns = layout.columns if layout else ()
        others = {column.name: column.name for column in columns if column.name != options.column}
        labels = layout.labels(options.column) if layout else []
        if question and question.option == "success":
            labels = list(question.answers)
        success = options.success or (reading.dataset.labels[1] if reading.dataset and reading.dataset.labels else "")
        plain = any(column.name == options.column and column.kind == "number" for column in columns)
        outcomes = {"": "Read as numbers"} if plain else {}
        offers = {
            "sheet": {sheet: sheet for sheet in sheets},
            "column": {column.name: column.name for column in columns},
            "success": outcomes | {label: label for label in (*labels, success) if label},
            "order": {"": "The rows as they stand"} | others,
            "group": {"": "No groups"} | others,
        }
        for name, menu in self.menus.items():
            if name in offers and list(offers[name]) != [menu.itemData(index) for index in range(menu.count())]:
                menu.clear()
                for value, text in offers[name].items():
                    menu.addItem(text, value)
            menu.select(success if name == "success" else getattr(options, name))
        with QSignalBlocker(self.header):
            self.header.setValue(layout.header if layout else options.header or 0)
        relevant = {
            "sheet": len(sheets) > 1,
            "success": bool(labels or success),
            "others": bool(options.others),
            "separator": not sheets,
            "dates": any(column.name == options.order and column.kind != "number" for column in columns),
            "encoding": reading.source.encoded,
        }
        return {name for name in self.menus if relevant.get(name, True) or (question and question.option == name)}
