"""What the user can say about how a table is read, and how the reader asks for it."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from finetti.core.errors import BadInput

# Control characters other than spaces, zero-width and direction marks, and halves of surrogate pairs.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "none": "\x1f"}
# The options that take one of a few words, each with what the window shows for it.
FIXED_ANSWERS = {
    "separator": {name: name.capitalize() for name in SEPARATORS} | {"none": "None: one column"},
    "decimal": {"point": "Point, as in 1,234.5", "comma": "Comma, as in 1.234,5"},
    "dates": {
        "day-first": "Day first, as in 31/12/2024",
        "month-first": "Month first, as in 12/31/2024",
        "year-first": "Year first, as in 24-12-31",
    },
    "others": {"failure": "Count every other label as a failure"},
}
# Those that spreadsheets write. Any other can be named.
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "utf-16-le": "Unicode (UTF-16, unmarked)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
IMPORT_OPTIONS = {
    "file": "A CSV, TSV, text or Excel file.",
    "sheet": "The workbook's sheet. By default, the only one that holds the column.",
    "column": "The column of observations, by its name, or by its letter where there are no names.",
    "order": "A column of numbers or dates to sort by. By default, the file's own order.",
    "group": "A column that says which group each observation belongs to.",
    "trials": "A column of trials, where each observation is a number of successes.",
    "exposure": "A column of times at risk, or the like, where each observation is a count of events.",
    "se": "A column of standard errors, where each observation is an estimate.",
    "count": "A column that says how many times each row happened.",
    "success": "The label that counts as a success, in a column of labels.",
    "others": "failure, to count every label but the success as a failure where there are more than two.",
    "header": "The row that holds the column names, or 0 for none. Found by default.",
    "separator": "tab, semicolon, bar, comma, space or none. Found by default.",
    "decimal": "point or comma, where a number such as 1,234 could be read either way.",
    "dates": "day-first, month-first or year-first, where a date such as 01/02/2024 could be read either way.",
    "encoding": "The text's encoding, such as cp1252. Found by default.",
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each is described in `IMPORT_OPTIONS`. One left empty is found from the table."""

    sheet: str = ""
    column: str = ""
    order: str = ""
    group: str = ""
    trials: str = ""
    exposure: str = ""
    se: str = ""
    count: str = ""
    success: str = ""
    others: str = ""
    header: int | None = None
    separator: str = ""
    decimal: str = ""
    dates: str = ""
    encoding: str = ""


class Question(BadInput):
    """The table can be read in several ways. The window offers `answers`, and the command names the option."""

    def __init__(self, question: str, option: str, answers: Mapping[str, str] | None = None) -> None:
        self.question = question
        self.option = option
        self.answers = answers or FIXED_ANSWERS[option]
        super().__init__(
            f"{question} Set {' or '.join(f'{option}={each}' for each in list(self.answers)[:12])}.", option
        )


def tidy(text: str) -> str:
    """A cell without stray spaces or control characters, and with its accents composed."""
    visible = _INVISIBLE.sub("", text)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def folded(text: str) -> str:
    """Equal for two spellings of one name or label."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()
