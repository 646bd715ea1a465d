"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from xml.etree.ElementTree import ParseError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from finetti.core.errors import BadInput
from finetti.core.wording import quoted
from finetti.files.data.grid import Grid, cell_text, duration_columns
from finetti.files.data.options import ImportOptions
from finetti.files.data.workbook_survey import Unseen, survey

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


class Workbook:
    def __init__(self, name: str, content: bytes, *, zipped: bool) -> None:
        self.name = name
        self._loaded: tuple[str, Grid] | None = None
        with self._errors():
            if not zipped and _ENCRYPTED in content:
                raise PasswordError
            self._unseen = survey(name, content) if zipped else None
            try:
                self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
            except CalamineError:
                if not zipped:
                    raise
                self._book = CalamineWorkbook.from_filelike(_zipped_again(content))
        grids = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [sheet.name for sheet in grids if sheet.visible == SheetVisibleEnum.Visible]
        if not self.sheets:
            raise BadInput(f"{quoted(self.name)} has no visible sheet.", "file")

    def grid(self, options: ImportOptions) -> Grid:
        if not self._loaded or self._loaded[0] != options.sheet:
            self._loaded = None
            with self._errors():
                self._loaded = options.sheet, self._load(options.sheet)
        return self._loaded[1]

    def _load(self, name: str) -> Grid:
        merged: dict[int, list[int]] = {}
        try:
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
            for (top, left), (bottom, _) in sheet.merged_cell_ranges:
                if len(merged.setdefault(left, [])) <= sheet.total_height:
                    merged[left] += range(top + 2, min(bottom, sheet.total_height + 1) + 2)
        except MergedCellsNotSupported:
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        note = "Any hidden rows are used, since an .xls file does not show them." if self._unseen is None else ""
        unseen = self._unseen[self._book.sheet_names.index(name)] if self._unseen else Unseen()
        return Grid(
            partial(_rows, sheet),
            sheet.total_height + 1,
            hidden=unseen.hidden,
            merged=merged,
            uncalculated=unseen.uncalculated,
            durations={sheet.start[1] + index for index in duration_columns(sheet.iter_rows())} if sheet.start else (),
            note=note,
        )

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except PasswordError:
            raise BadInput(f"{quoted(self.name)} has a password. Save a copy without one.", "file") from None
        except BadInput:
            raise
        except (
            CalamineError,
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            OSError,
            RuntimeError,
            ParseError,
            LookupError,
            ValueError,
        ):
            raise BadInput(f"{quoted(self.name)} is damaged, or is not a workbook.", "file") from None


def _zipped_again(content: bytes) -> io.BytesIO:
    """The loader rejects a zip whose two lists of parts differ in a trifle, such as a time. Spreadsheets do not."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, True, 1) as new:
        for name in set(old.namelist()):
            new.writestr(name, old.read(name))
    return io.BytesIO(copy.getvalue())


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    if sheet.start is not None:
        margin = [""] * sheet.start[1]
        for row in sheet.iter_rows(preserve_errors=True):
            yield margin + [each.value if type(each) is CellError else cell_text(each) for each in row]
