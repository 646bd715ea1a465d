"""The first rows of a table, with the chosen columns marked."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QTableView

from finetti.files.data.layout import Layout
from finetti.files.data.options import Options

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_LONGEST_CELL = 200
_COLUMN_WIDTH, _ROW_HEIGHT = 120, 24
_Role = Qt.ItemDataRole


class _Rows(QAbstractTableModel):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self._view = view
        self.table: Layout | None = None
        self.uses: dict[str, str] = {}

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.table.sample) if self.table else 0

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.table.columns) if self.table else 0

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        assert self.table
        column, row = self.table.columns[index.column()], self.table.sample[index.row()]
        use = self.uses.get(column.name)
        if role == _Role.DisplayRole:
            return row[column.index][:_LONGEST_CELL] if column.index < len(row) else ""
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == _Role.ForegroundRole and not use:
            return self._view.palette().brush(QPalette.ColorRole.PlaceholderText)
        if role == _Role.BackgroundRole and use:
            shade = QPalette.ColorRole.Highlight if use == "observations" else QPalette.ColorRole.AlternateBase
            return self._view.palette().brush(shade)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if role != _Role.DisplayRole or not self.table:
            return None
        if orientation == Qt.Orientation.Vertical:
            return f" {self.table.first_row + section:,} "
        name = self.table.columns[section].name
        shown = self._view.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _COLUMN_WIDTH - 12)
        return f"{shown}\n{self.uses.get(name, '')}"


class Preview(QTableView):
    # A column's name.
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The first rows of the table")
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self._rows = _Rows(self)
        self.setModel(self._rows)
        self.horizontalHeader().setDefaultSectionSize(_COLUMN_WIDTH)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.horizontalHeader().sectionClicked.connect(self._pick)
        self.clicked.connect(lambda index: self._pick(index.column()))

    def display(self, table: Layout | None, options: Options) -> None:
        uses = {options.order: "order", options.group: "group", options.column: "observations"}
        if (table, uses) != (self._rows.table, self._rows.uses):
            self._rows.beginResetModel()
            self._rows.table, self._rows.uses = table, uses
            self._rows.endResetModel()
            names = [column.name for column in table.columns] if table else []
            if options.column in names:
                self.scrollTo(self._rows.index(0, names.index(options.column)))

    def _pick(self, section: int) -> None:
        assert self._rows.table
        self.picked.emit(self._rows.table.columns[section].name)
