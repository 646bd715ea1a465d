"""Excel workbooks."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from finetti.core.errors import BadInput
from finetti.core.wording import quoted
from finetti.files.data.options import Options
from finetti.files.data.workbook_size import check_size


class Workbook:
    encoded = False

    def __init__(self, path: Path, *, zipped: bool) -> None:
        self.name = path.name
        self._loaded: tuple[str, CalamineSheet] | None = None
        with self._errors():
            if zipped:
                check_size(path)
            with path.open("rb") as file:
                self._book = CalamineWorkbook.from_filelike(file)
        grids = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [sheet.name for sheet in grids if sheet.visible == SheetVisibleEnum.Visible]
        if not self.sheets:
            raise BadInput(f"{quoted(self.name)} has no visible sheet.", "file")

    def height(self, options: Options) -> int:
        return self._sheet(options.sheet).total_height + 1

    def separator(self, options: Options) -> str:
        return ""

    def rows(self, options: Options) -> Iterator[list[str]]:
        sheet = self._sheet(options.sheet)
        if sheet.start is not None:
            margin = [""] * sheet.start[1]
            for row in sheet.iter_rows(preserve_errors=True):
                yield margin + [cell if type(cell) is str else _text(cell) for cell in row]

    def _sheet(self, name: str) -> CalamineSheet:
        if not self._loaded or self._loaded[0] != name:
            self._loaded = None
            with self._errors():
                self._loaded = name, self._book.get_sheet_by_name(name, load_merged_cells=False)
        return self._loaded[1]

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except PasswordError:
            raise BadInput(f"{quoted(self.name)} has a password. Save a copy without one.", "file") from None
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
            raise BadInput(f"{quoted(self.name)} is damaged, or is not an Excel workbook.", "file") from None


def _text(cell: object) -> str:
    if type(cell) is float:
        text = repr(cell)
        # A fourth decimal keeps a true number such as 1.234 from looking like grouped thousands.
        return text[:-2] if text.endswith(".0") else text + "0" if text[-4:-3] == "." and text[0] != "0" else text
    if isinstance(cell, timedelta):
        return repr(cell.total_seconds())
    return cell.value if isinstance(cell, CellError) else str(cell)
