"""Measures an .xlsx file before it is loaded, since a small one can unpack to something huge."""

import copy
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from finetti.core.errors import BadInput
from finetti.core.wording import quoted
from finetti.maths.arrays import Integers

MAX_UNPACKED_BYTES = 600_000_000
# The loader keeps a slot for every cell in the rectangle that a sheet's values span.
MAX_CELLS = 30_000_000
_BLOCK = 1 << 18
_LONG_TEXT = 64
_CELL_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>/]*>""")
_SHARED_TEXT_END = re.compile(rb"(?:</(?:\w+:)?si>|<(?:\w+:)?si/>)")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})""")
_DECLARED_COUNT = re.compile(rb"""uniqueCount\s*=\s*["'](\d{1,30})""")

_ROW_NUMBER = re.compile(rb"""row\s(?:[^<>]*?\s)?r\s*=\s*["'](\d+)""")
_UNNUMBERED_ROW = re.compile(rb"[<:]row(?=[\s>/])(?![^<>]*\sr\s*=)")
_UNADDRESSED_CELL = re.compile(rb"<(?:\w+:)?c(?=[\s>/])(?![^<>]*\sr\s*=)")
_ROW_END = re.compile(rb"</(?:\w+:)?row>")


def check_size(path: Path) -> None:
    def refusal(excess: str) -> BadInput:
        return BadInput(f"{quoted(path.name)} {excess}. Save the columns that you need as CSV.", "file")

    too_large = refusal(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e6:g} MB")
    with zipfile.ZipFile(path) as archive:
        parts = sorted(archive.infolist(), key=lambda part: not _is_shared_text(part))
        if "xl/workbook.xml" not in archive.namelist():
            raise refusal("is not an .xlsx workbook")
        room = MAX_UNPACKED_BYTES - sum(part.file_size for part in parts)
        text_lengths = np.zeros(1, np.int64)
        for part in parts:
            if room < 0:
                raise too_large
            if _is_shared_text(part):
                text_lengths = _shared_text_lengths(_blocks(archive, part))
                continue
            extent = _Extent()
            repeats_long_text = text_lengths.max() > _LONG_TEXT
            for block in _blocks(archive, part):
                extent.take(block)
                if extent.cells > MAX_CELLS:
                    raise refusal(f"has a sheet that spans more than the limit of {MAX_CELLS:,} cells")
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
        if (declared := _DECLARED_COUNT.search(block)) and int(declared[1]) > MAX_CELLS:
            raise zipfile.BadZipFile
        ends.append(np.fromiter((offset + end.end() for end in _SHARED_TEXT_END.finditer(block)), np.int64))
        offset += len(block)
    return np.diff(np.concatenate([*ends, [offset]]))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


class _Extent:
    """An upper bound on the rectangle that a sheet's values span. A cell with no address follows the one before."""

    def __init__(self) -> None:
        self._width = self._height = self._last_row = 0
        self._run = self._longest_run = 0

    @property
    def cells(self) -> int:
        if not self._longest_run:
            return self._width * self._height
        return (self._width + self._longest_run) * max(self._height, self._last_row)

    def take(self, block: bytes) -> None:
        if addresses := _CELL_ADDRESS.findall(block):
            letters, numbers = map(set, zip(*addresses, strict=True))
            self._width = max(self._width, *(_column_number(each[:8]) for each in letters))
            self._height = max(self._height, _largest(numbers))
        numbered = _ROW_NUMBER.findall(block)
        self._last_row = max(self._last_row, _largest(numbered))
        # Counting is far quicker than searching, and rules out the unusual forms in nearly every file.
        if block.count(b"<row") > len(numbered) or b":row" in block:
            self._last_row += len(_UNNUMBERED_ROW.findall(block))
        if block.count(b"<c") > block.count(b"<c r=") or b":c" in block:
            first, *rest = (len(_UNADDRESSED_CELL.findall(row)) for row in _ROW_END.split(block))
            self._longest_run = max(self._longest_run, self._run + first, *rest)
            self._run = rest[-1] if rest else self._run + first


def _largest(numbers: Iterable[bytes]) -> int:
    return max((int(each.lstrip(b"0")[:12] or 0) for each in numbers), default=0)
