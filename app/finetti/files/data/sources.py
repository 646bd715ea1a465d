"""Where a table comes from: a text file, pasted text or a workbook, each read as rows of cells."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Protocol, TextIO

from finetti.core.errors import BadInput
from finetti.core.wording import quoted
from finetti.files.data.options import ENCODINGS, SEPARATORS, Options
from finetti.files.data.separator import find_separator, listed_values
from finetti.studies.data.dataset import MAX_ROWS

MAX_BYTES = 2_000_000_000
_BLOCK = 1 << 20
_PIECE = 1 << 18
_SAMPLE = 1 << 16
_ZIP, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)


class Source(Protocol):
    name: str
    # Whether it is bytes that stand for text.
    encoded: bool

    @property
    def sheets(self) -> Sequence[str]:
        """Empty for text."""

    def height(self, options: Options) -> int:
        """About how many rows there are."""

    def separator(self, options: Options) -> str:
        """The character between cells, or "" in a workbook."""

    def rows(self, options: Options) -> Iterator[list[str]]:
        """Every row from the first, empty ones included."""


def open_source(path: Path) -> Source:
    """Refuses at once a file past the limits. The file's content says what it is, not its extension."""
    with _file_errors(path):
        if not path.is_file():
            raise BadInput(f"There is no file {quoted(path.name)} in {quoted(str(path.parent))}.", "file")
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{quoted(path.name)} is larger than the limit of {MAX_BYTES / 1e9:g} GB.", "file")
        with path.open("rb") as file:
            magic = file.read(4)
        if magic in (_ZIP, _OLD_WORKBOOK):
            from finetti.files.data.workbook import Workbook

            return Workbook(path, zipped=magic == _ZIP)
        return _TextFile(path)


def too_many_rows(name: str) -> BadInput:
    return BadInput(f"{quoted(name)} has more rows than the limit of {MAX_ROWS:,}, its header included.", "file")


@contextmanager
def _file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{quoted(path.name)} cannot be read: {error.strerror or error}.", "file") from None


class Text:
    """Pasted or typed text."""

    sheets = ()
    encoded = False
    _most_listed_lines = 200

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self._text = text
        self._height = max(text.count("\n"), text.count("\r"))
        if self._height > MAX_ROWS:
            raise too_many_rows(name)

    def height(self, options: Options) -> int:
        return self._height + 1

    def separator(self, options: Options) -> str:
        if options.separator:
            return SEPARATORS[options.separator]
        with self._open(options) as stream:
            head = stream.read(_SAMPLE)
        if "\0\0\0\0" in head and "\n" not in head[:1000]:
            raise BadInput(f"{quoted(self.name)} is not a CSV, text or Excel file.", "file")
        declared = _SEPARATOR_LINE.match(head)
        return declared[1] if declared else find_separator(head)

    def rows(self, options: Options) -> Iterator[list[str]]:
        if self._height <= self._most_listed_lines and not options.separator:
            with self._open(options) as stream:
                listed = listed_values(stream.read())
            if listed:
                yield from ([value] for value in listed)
                return
        separator = self.separator(options)
        with self._open(options) as stream:
            # Line by line, the many small reads would each drop and retake the GIL, and starve the window of it.
            pieces = iter(lambda: stream.read(_PIECE) + stream.readline(), "")
            lines: Iterator[str] = chain.from_iterable(map(io.StringIO, pieces))
            lines = map(str.strip, lines) if separator == " " else lines
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                yield from reader
            except csv.Error:
                message = f"{quoted(self.name)} has a stray quote mark or an overlong cell, at or before line"
                raise BadInput(f"{message} {reader.line_num:,}.", "file") from None

    @contextmanager
    def _open(self, options: Options) -> Iterator[TextIO]:
        yield io.StringIO(self._text, newline=None)


class _TextFile(Text):
    encoded = True
    _most_listed_lines = 1

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self._path = path
        self._height = 0
        with path.open("rb") as file:
            for block in iter(partial(file.read, _BLOCK), b""):
                lines = block.count(b"\n") or block.count(b"\r")
                self._height += lines
                if self._height > MAX_ROWS:
                    raise too_many_rows(self.name)
                if not lines and len(block) == _BLOCK:
                    raise BadInput(f"{quoted(self.name)} is not a table: a line is longer than 1 MB.", "file")

    @cached_property
    def _encoding(self) -> str:
        from charset_normalizer import from_path

        # Columns of numbers look like noise to the detector: no reading is too odd, and nothing is UTF-8 by chance.
        readings = from_path(self._path, cp_isolation=list(ENCODINGS), threshold=100)
        if not readings:
            raise BadInput(f"{quoted(self.name)} is not a CSV, text or Excel file.", "file")
        return min(readings, key=lambda reading: reading.encoding != "utf_8").encoding

    @contextmanager
    def _open(self, options: Options) -> Iterator[TextIO]:
        try:
            with _file_errors(self._path):
                encoding = options.encoding or self._encoding
                with self._path.open(encoding=encoding, errors="replace") as stream:
                    if stream.read(1) != "\ufeff":
                        stream.seek(0)
                    yield stream
        except (LookupError, UnicodeError):
            allowed = "encoding must name the file's encoding, such as utf-8 or cp1252"
            raise BadInput(f"{allowed}, not {quoted(options.encoding)}.", "encoding") from None
