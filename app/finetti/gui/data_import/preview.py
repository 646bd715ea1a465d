"""The table's rows, each with whether it is used or why it is left out, and the chosen columns marked."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPaintEvent, QPalette
from PySide6.QtWidgets import QTableView

from finetti.files.data.layout import column_letters
from finetti.files.data.ledger import NAMES
from finetti.files.data.options import ROLES, Ambiguity, tidy
from finetti.gui.data_import.overruling import overruled
from finetti.gui.data_import.reading import ImportProgress

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_SHORT_CELL, _LONGEST_CELL = 12, 200
_FATE_WIDTH, _COLUMN_WIDTH, _LINE_WIDTH, _ROW_HEIGHT = 160, 100, 440, 24
_Role = Qt.ItemDataRole
_USES = {"column": "observations", "se": "standard error"}


class _Rows(QAbstractTableModel):
    """The first column tells each row's fate."""

    # A click on the box of the row with this number.
    toggled = Signal(int)

    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self._view = view
        self.take(ImportProgress())

    def take(self, reading: ImportProgress) -> None:
        self.beginResetModel()
        self.reading, self.numbers, layout = reading, list(reading.rows), reading.layout
        self.asked = reading.problem.row if isinstance(reading.problem, Ambiguity) else 0
        self.names = {column.index: column.name for column in layout.columns} if layout else {}
        uses = {getattr(layout.options, role): _USES.get(role, role) for role in ROLES} if layout else {}
        self.uses = {index: uses[name] for index, name in self.names.items() if name in uses}
        self._width = max([*map(len, reading.rows.values()), layout.width if layout else 0])
        self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.numbers)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return self._width + 1 if self.numbers else 0

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def setData(self, index: _Index, value: object, role: int = _Role.EditRole) -> bool:
        self.toggled.emit(self.numbers[index.row()])
        return True

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        number, place, ledger = self.numbers[index.row()], index.column() - 1, self.reading.ledger
        known = ledger is not None and number <= ledger.height
        reason = ledger.reason(number) if ledger and known else ""
        if role in (_Role.DisplayRole, _Role.AccessibleTextRole):
            fate = "in doubt" if number == self.asked else reason or ("used" if self.reading.dataset else "")
            return fate if place < 0 else tidy("".join(self._cells(number)[place : place + 1])[:_LONGEST_CELL])
        if role == _Role.CheckStateRole and place < 0 and known and (not reason or overruled(self.reading, number)):
            ticked = Qt.CheckState.PartiallyChecked if number == self.asked else Qt.CheckState.Checked
            return Qt.CheckState.Unchecked if reason else ticked
        if role == _Role.DecorationRole and place < 0 and index.data(_Role.CheckStateRole) is None:
            # Keeps the words in line with those beside a box.
            return QColor(Qt.GlobalColor.transparent)
        if role == _Role.FontRole and (reason or number == self.asked):
            font = QFont(self._view.font())
            font.setBold(reason == NAMES or number == self.asked)
            font.setStrikeOut(place in self.uses and reason not in ("", NAMES))
            return font
        if role == _Role.ForegroundRole and (reason or (place >= 0 and self.uses and place not in self.uses)):
            return self._view.palette().brush(QPalette.ColorRole.PlaceholderText)
        if role == _Role.BackgroundRole and place in self.uses and not reason:
            return self._view.palette().brush(QPalette.ColorRole.AlternateBase)
        return None

    def _cells(self, number: int) -> list[str]:
        """Names that are one short stand over their own columns."""
        layout = self.reading.layout
        if layout and number == layout.header and len(self.reading.rows[number]) != layout.width:
            return [self.names.get(index, "") for index in range(layout.width)]
        return self.reading.rows[number]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return f" {self.numbers[section]:,} "
        if not section:
            return "Used, or why not\n"
        name = self.names.get(section - 1, column_letters(section - 1))
        shown = self._view.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _COLUMN_WIDTH - 12)
        return f"{shown}\n{self.uses.get(section - 1, '')}"


class Preview(QTableView):
    # Import options and their new values.
    changed = Signal(dict)
    # Painting calls Python for every cell, and each call would queue behind the reading, so that must wait.
    painting = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The rows of the table. Space uses a row or leaves it out")
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setIconSize(QSize(14, 14))
        self.setStyleSheet("::indicator:unchecked { border: 1px solid palette(placeholder-text); margin: 1px; }")
        self._rows = _Rows(self)
        self.setModel(self._rows)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.verticalHeader().setHighlightSections(False)
        self.horizontalHeader().sectionClicked.connect(self._pick)
        self._rows.toggled.connect(self._overrule)

    @property
    def row(self) -> int:
        """The number of the row that is picked, or 0."""
        return self._rows.numbers[self.currentIndex().row()] if self.selectedIndexes() else 0

    def display(self, reading: ImportProgress) -> None:
        rows, before = self._rows, self._rows.reading
        if (reading.rows is before.rows) and (reading.dataset, reading.problem) == (before.dataset, before.problem):
            return
        picked, scrolled, uses = self.row, self.verticalScrollBar().value(), rows.uses
        rows.take(reading)
        self.setColumnHidden(0, reading.layout is None)
        self.horizontalHeader().setDefaultSectionSize(_COLUMN_WIDTH if reading.layout else _LINE_WIDTH)
        self.setColumnWidth(0, _FATE_WIDTH)
        self.clearSpans()
        for index, cells in enumerate(reading.rows.values()):
            if rows.columnCount() > 2 and len(cells) == 1 and len(cells[0]) > _SHORT_CELL:
                self.setSpan(index, 1, 1, rows.columnCount() - 1)
        if (picked := rows.asked or picked) in reading.rows:
            self.selectRow(rows.numbers.index(picked))
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)
        if rows.asked in reading.rows:
            self.scrollTo(rows.index(rows.numbers.index(rows.asked), 0), QTableView.ScrollHint.PositionAtCenter)
        for index, use in rows.uses.items():
            if use == _USES["column"] and uses.get(index) != use:
                self.scrollTo(rows.index(max(self.rowAt(0), 0), index + 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.row:
            self._overrule(self.row)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.painting.emit(True)
        super().paintEvent(event)
        self.painting.emit(False)

    def _overrule(self, row: int) -> None:
        self.selectRow(self._rows.numbers.index(row))
        if changes := overruled(self._rows.reading, row):
            self.changed.emit(changes)

    def _pick(self, section: int) -> None:
        if section - 1 in self._rows.names:
            self.changed.emit({"column": self._rows.names[section - 1]})
