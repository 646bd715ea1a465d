"""Excel workbooks. They are measured before they are loaded, since a small file can unpack to something huge."""

import copy
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from finetti.files.data.options import Options
from finetti.maths.arrays import Integers
from finetti.studies.parameters import BadInput
from finetti.studies.wording import quoted

MOST_UNPACKED_BYTES = 600_000_000
# The loader keeps a slot for every cell in the rectangle that a sheet's values span.
MOST_CELLS = 30_000_000
_BLOCK = 1 << 18
_LONG_TEXT = 64
_CELL_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>/]*>""")
_SHARED_TEXT_END = re.compile(rb"(?:</(?:\w+:)?si>|<(?:\w+:)?si/>)")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})""")
_DECLARED_COUNT = re.compile(rb"""uniqueCount\s*=\s*["'](\d{1,30})""")


class Workbook:
    encoded = False

    def __init__(self, path: Path, *, zipped: bool) -> None:
        self.name = path.name
        self._loaded: tuple[str, CalamineSheet] | None = None
        with self._errors():
            if zipped:
                _measure(path)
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


def _measure(path: Path) -> None:
    def refusal(excess: str) -> BadInput:
        return BadInput(f"{quoted(path.name)} {excess}. Save the columns that you need as CSV.", "file")

    too_large = refusal(f"unpacks to more than the limit of {MOST_UNPACKED_BYTES / 1e6:g} MB")
    with zipfile.ZipFile(path) as archive:
        parts = sorted(archive.infolist(), key=lambda part: not _is_shared_text(part))
        if "xl/workbook.xml" not in archive.namelist():
            raise refusal("is not an .xlsx workbook")
        room = MOST_UNPACKED_BYTES - sum(part.file_size for part in parts)
        text_lengths = np.zeros(1, np.int64)
        for part in parts:
            if room < 0:
                raise too_large
            if _is_shared_text(part):
                text_lengths = _shared_text_lengths(_blocks(archive, part))
                continue
            width = height = 0
            repeats_long_text = text_lengths.max() > _LONG_TEXT
            for block in _blocks(archive, part):
                if addresses := _CELL_ADDRESS.findall(block):
                    letters, numbers = map(set, zip(*addresses, strict=True))
                    width = max(width, *(_column_number(each[:8]) for each in letters))
                    height = max(height, *(int(each.lstrip(b"0")[:12] or 0) for each in numbers))
                if width * height > MOST_CELLS:
                    raise refusal(f"has a sheet that spans more than the limit of {MOST_CELLS:,} cells")
                if repeats_long_text:
                    uses = np.array(_SHARED_TEXT_USE.findall(block), dtype=bytes).astype(np.int64)
                    room -= int(text_lengths.take(uses, mode="clip").sum())
                if room < 0:
                    raise too_large


def _is_shared_text(part: zipfile.ZipInfo) -> bool:
    return part.filename.lower().endswith("sharedstrings.xml")


def _blocks(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """A part's bytes, cut between tags. One that runs past its declared size is damaged."""
    roomier = copy.copy(part)
    roomier.file_size += 2 * _BLOCK
    with archive.open(roomier) as file:
        rest = b""
        while block := file.read(_BLOCK):
            if file.tell() > part.file_size:
                raise zipfile.BadZipFile
            cut = block.rfind(b"><") + 1 or len(block)
            yield rest + block[:cut]
            rest = block[cut:]
        yield rest


def _shared_text_lengths(blocks: Iterator[bytes]) -> Integers:
    """The bytes of each shared text, which the loader copies into every cell that uses it."""
    ends, offset = [np.zeros(1, np.int64)], 0
    for block in blocks:
        if (declared := _DECLARED_COUNT.search(block)) and int(declared[1]) > MOST_CELLS:
            raise zipfile.BadZipFile
        ends.append(np.fromiter((offset + end.end() for end in _SHARED_TEXT_END.finditer(block)), np.int64))
        offset += len(block)
    return np.diff(np.concatenate([*ends, [offset]]))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))
