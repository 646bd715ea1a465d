"""Opens a file as text or as a workbook. Its content says which it is, not its extension."""

import codecs
import re
from pathlib import Path

from finetti.core.errors import BadInput
from finetti.core.wording import quoted
from finetti.files.data.grid import Source
from finetti.files.data.text import Text

MAX_BYTES = 2_000_000_000
_ZIP, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WEB_PAGE = re.compile(rb"\W{0,50}?(<(!doctype|html|head|body|meta|table|style|div|\?xml)\b|mime-version:)", re.I)


def open_source(path: Path, *, growing: bool = False) -> Source:
    """The last line of a file that is `growing` may be half written, until it ends."""
    try:
        if not path.is_file():
            raise BadInput(f"There is no file {quoted(path.name)} in {quoted(str(path.parent))}.", "file")
        with path.open("rb") as file:
            check_bytes(path.name, path.stat().st_size)
            return source_of(path.name, file.read(), growing=growing)
    except OSError as error:
        raise BadInput(f"{quoted(path.name)} cannot be read: {error.strerror or error}.", "file") from None


def check_bytes(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise BadInput(f"{quoted(name)} is larger than the limit of {MAX_BYTES / 1e9:g} GB.", "file")


def source_of(name: str, content: bytes, *, growing: bool = False) -> Source:
    if content.startswith((_ZIP, _OLD_WORKBOOK)):
        from finetti.files.data.workbook import Workbook

        return Workbook(name, content, zipped=content.startswith(_ZIP))
    if _WEB_PAGE.match(content[:200].replace(b"\0", b"")):
        advice = "Open it in a spreadsheet, and copy its cells or save it as .xlsx or CSV"
        raise BadInput(f"{quoted(name)} is a web page or XML, and no workbook or text table. {advice}.", "file")
    end = max(content.rfind(b"\n"), content.rfind(b"\r")) + 1 if growing else 0
    # In UTF-16 a line's end has a second byte.
    end += end % 2 * content.startswith(codecs.BOM_UTF16_LE)
    if end and content[end:].strip():
        return Text(name, content[:end], "The last line is left out until it ends.")
    return Text(name, content)
