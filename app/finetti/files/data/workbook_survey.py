"""Looks through a zipped workbook before it is loaded, for its hidden rows, and lest it unpack to something huge."""

import copy
import io
import re
import struct
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree

import numpy as np
from python_calamine import PasswordError

from finetti.core.errors import BadInput
from finetti.core.wording import quoted
from finetti.maths.arrays import Integers

MAX_UNPACKED_BYTES = 600_000_000
# The loader keeps a slot for every cell in the rectangle that a sheet's values span.
MAX_CELLS = 30_000_000
_BLOCK = 1 << 18
_LONG_TEXT = 64
_CELL_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>/]*>(?!\s*</)""")
_SHARED_TEXT_END = re.compile(rb"(?:</(?:\w+:)?si>|<(?:\w+:)?si/>)")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})""")
_DECLARED_COUNT = re.compile(rb"""uniqueCount\s*=\s*["'](\d{1,30})""")

_ROW_NUMBER = re.compile(rb"""row\s(?:[^<>]*?\s)?r\s*=\s*["'](\d+)""")
_UNNUMBERED_ROW = re.compile(rb"[<:]row(?=[\s>/])(?![^<>]*\sr\s*=)")
_UNADDRESSED_CELL = re.compile(rb"<(?:\w+:)?c(?=[\s>/])(?![^<>]*\sr\s*=)")
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_HIDDEN_ROW = re.compile(rb"""row\s(?=[^<>]*\bhidden\s*=\s*["'](?:1|true))(?:[^<>]*?\s)?r\s*=\s*["'](\d{1,9})""")
# A formula whose result is text may rightly have an empty one.
_UNCALCULATED = re.compile(
    rb"""<c r="([A-Z]{1,3})(\d{1,9})"(?![^<>]*t="str")[^<>]*><f\b[^<>]*(?:/>|>[^<>]*</f>)(?:<v ?/>|<v></v>)?</c>"""
)
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# Kinds of record in an .xlsb file.
_ROW_RECORD, _VALUE_RECORDS, _SHEET_RECORD = 0, range(2, 12), 156


@dataclass
class Unseen:
    """What the loader does not tell of a sheet. Both are as in `Grid`."""

    hidden: list[int] = field(default_factory=list)
    uncalculated: dict[int, list[int]] = field(default_factory=dict)


def survey(name: str, content: bytes) -> list[Unseen]:
    """For each sheet, in order. Refuses a workbook that is past the limits."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {part.filename.replace("\\", "/").lower().lstrip("/"): part for part in archive.infolist()}
        limits = _Limits(name)
        limits.spend(sum(part.file_size for part in archive.infolist()))
        if "content.xml" in parts:
            if b"encryption-data" in archive.read(parts["meta-inf/manifest.xml"]):
                raise PasswordError
            return list(map(Unseen, _survey_open_document(_blocks(archive, parts["content.xml"]), limits)))
        sheets: dict[str, Unseen] = {}
        text_lengths = np.zeros(1, np.int64)
        for path, part in sorted(parts.items(), key=lambda item: not _is_shared_text(item[1])):
            if _is_shared_text(part):
                text_lengths = _shared_text_lengths(_blocks(archive, part))
            elif path.endswith(".bin") and "worksheets/" in path:
                sheets[path] = Unseen(_survey_binary_sheet(archive.read(part), limits))
            else:
                sheets[path] = _survey_sheet(_blocks(archive, part), text_lengths, limits)
        return [sheets.get(path, Unseen()) for path in _sheet_paths(archive, parts)]


class _Limits:
    def __init__(self, name: str) -> None:
        self._name, self._room = name, MAX_UNPACKED_BYTES

    def spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise self._refusal(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e6:g} MB")

    def check_span(self, cells: int) -> None:
        if cells > MAX_CELLS:
            raise self._refusal(f"has a sheet that spans more than the limit of {MAX_CELLS:,} cells")

    def _refusal(self, excess: str) -> BadInput:
        return BadInput(f"{quoted(self._name)} {excess}. Save the columns that you need as CSV.", "file")


def _sheet_paths(archive: zipfile.ZipFile, parts: dict[str, zipfile.ZipInfo]) -> list[str]:
    book = next((path for path in parts if re.fullmatch(r"([^/]+/)?workbook\d*\.(xml|bin)", path)), "")
    folder, slash, name = book.rpartition("/")
    links = ElementTree.fromstring(archive.read(parts[f"{folder}{slash}_rels/{name}.rels"]))
    targets = {link.get("Id"): link.get("Target", "").lower() for link in links}
    content = archive.read(parts[book])
    if book.endswith(".bin"):
        sheets = [body for kind, body in _records(content) if kind == _SHEET_RECORD]
        keys = [body[12 : 12 + 2 * body[8]].decode("utf-16-le") for body in sheets]
    else:
        elements = ElementTree.fromstring(content).iterfind("{*}sheets/{*}sheet")
        keys = [value for sheet in elements for key, value in sheet.items() if key.endswith("}id")]
    paths = [targets.get(key, "") for key in keys]
    return [path.lstrip("/") if path.lstrip("/") in parts else f"{folder}{slash}{path}" for path in paths]


def _survey_sheet(blocks: Iterator[bytes], text_lengths: Integers, limits: _Limits) -> Unseen:
    extent, unseen = _Extent(), Unseen()
    repeats_long_text = text_lengths.max() > _LONG_TEXT
    for block in blocks:
        extent.take(block)
        limits.check_span(extent.cells)
        if b"hidden" in block:
            unseen.hidden += map(int, _HIDDEN_ROW.findall(block))
        for letters, row in _UNCALCULATED.findall(block) if b"<f" in block else ():
            unseen.uncalculated.setdefault(_column_number(letters) - 1, []).append(int(row))
        if repeats_long_text:
            uses = np.array(_SHARED_TEXT_USE.findall(block), dtype=bytes).astype(np.int64)
            limits.spend(int(text_lengths.take(uses, mode="clip").sum()))
    return unseen


def _survey_binary_sheet(content: bytes, limits: _Limits) -> list[int]:
    hidden, row, height, width = [], 0, 0, 0
    for kind, body in _records(content):
        if kind == _ROW_RECORD and len(body) > 11:
            row = struct.unpack_from("<I", body)[0] + 1
            hidden += [row] * bool(body[11] & 0x10)
        elif kind in _VALUE_RECORDS and len(body) > 3:
            height, width = max(height, row), max(width, struct.unpack_from("<I", body)[0] + 1)
    limits.check_span(height * width)
    return hidden


def _records(content: bytes) -> Iterator[tuple[int, bytes]]:
    """Each starts with its kind and its size, which are written seven bits to a byte."""
    place = 0
    while place < len(content):
        numbers = [0, 0]
        for index in (0, 1):
            for shift in range(0, 28, 7):
                numbers[index] |= (content[place] & 0x7F) << shift
                place += 1
                if content[place - 1] < 0x80:
                    break
        yield numbers[0], content[place : place + numbers[1]]
        place += numbers[1]


def _survey_open_document(blocks: Iterator[bytes], limits: _Limits) -> list[list[int]]:
    """Here a row or a cell says how many times it is repeated."""
    sheets: list[list[int]] = [[]]
    rows = width = 0
    parser: ElementTree.XMLPullParser[ElementTree.Element] = ElementTree.XMLPullParser()
    for block in blocks:
        parser.feed(block)
        for *_, element in parser.read_events():
            assert isinstance(element, ElementTree.Element)
            if element.tag == f"{_TABLE}table":
                sheets.append([])
                rows = width = 0
            elif element.tag == f"{_TABLE}table-row":
                repeats, columns, letters = int(element.get(f"{_TABLE}number-rows-repeated", 1)), 0, 0
                for cell in element:
                    columns += (copies := int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
                    if len(cell) or any(key.endswith("value-type") for key in cell.attrib):
                        width, letters = max(width, columns), letters + copies * (1 + len("".join(cell.itertext())))
                if letters:
                    limits.check_span((rows + repeats) * width)
                    limits.spend(letters * repeats)
                    if element.get(f"{_TABLE}visibility", "visible") != "visible":
                        sheets[-1] += range(rows + 1, rows + repeats + 1)
                rows += repeats
                element.clear()
    return sheets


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
            cut = block.rfind(b"><c ") + 1 or block.rfind(b"><") + 1 or len(block)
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
