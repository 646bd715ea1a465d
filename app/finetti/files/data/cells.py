"""A column's cells as text, and what a single cell can be."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from finetti.core.typed_numbers import read_real
from finetti.core.wording import quoted
from finetti.files.data.ledger import skip_answer
from finetti.files.data.options import Ambiguity, OfferedReading, tidy
from finetti.maths.arrays import Flags

# What programs write for no value, and what people do. The second kind may be real labels.
PLAINLY_MISSING = {"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "nat", "null", "#null!", "\\n"}
PLAINLY_MISSING |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!"}
_MISSING = PLAINLY_MISSING | {"none", "missing", "-", "--", "–", "—", ".", "..", "?"}
# Each label that plainly means a success, with its opposite.
OPPOSITES = (
    *(("1", "0"), ("yes", "no"), ("y", "n"), ("true", "false"), ("t", "f"), ("+", "-"), ("h", "t")),
    *(("heads", "tails"), ("pass", "fail"), ("passed", "failed"), ("success", "failure")),
    *(("wahr", "falsch"), ("vrai", "faux"), ("verdadero", "falso"), ("vero", "falso"), ("verdadeiro", "falso")),
    *(("waar", "onwaar"), ("ja", "nein"), ("ja", "nee"), ("oui", "non"), ("sí", "no"), ("sì", "no"), ("sim", "não")),
)
CURRENCY = re.compile(r"(?:US|[ACR])?\$|[€£¥￥₹₩₽₺₪]|(?<![A-Za-z])(?:USD|EUR|GBP|CHF|JPY|kr\.?|zł|Kč)(?![A-Za-z])")
_RULE = re.compile(r"```.*|(?=.*(?:---|===|───|:-:))[-+=|:\s─-╿]+")
# One digit and a minus may be a grade.
_MINUS_LAST = re.compile(r"^ *(\d[\d.,]*\d)- *$", re.MULTILINE)
_LAKHS = re.compile(r"^( *-?[1-9]\d?(?:,\d\d)+,\d{3})(\.\d+)? *$", re.MULTILINE)


def is_missing(cell: str) -> bool:
    return tidy(cell).lower() in _MISSING


def is_blank(row: list[str]) -> bool:
    return not "".join(row).strip()


def is_rule(row: list[str]) -> bool:
    """A line that is drawn across a table, or Markdown's fence round one."""
    return bool(_RULE.fullmatch(" ".join(row)))


def is_comment(cell: str) -> bool:
    """A spreadsheet's errors, such as #N/A and #DIV/0!, are not."""
    return cell.startswith("#") and not re.fullmatch(r"#N/?A|#[A-Z/0]+[!?]|###+", cell.strip())


def plain_digits(cell: str) -> str:
    """Full-width digits and the like as ASCII. Superscripts stay, or 10² would be 102."""
    if cell.isascii():
        return cell.strip(" \t\0")
    return tidy("".join(c if c in "⁰¹²³⁴⁵⁶⁷⁸⁹" else unicodedata.normalize("NFKC", c) for c in cell))


def respelled(text: str) -> str:
    """Lines of amounts as plain numbers. Accounts write ($5.00) or 5.00- for a loss, $ - for 0, and 1,23,456."""
    if CURRENCY.search(text):
        sign = f"[ \u00a0]*(?:{CURRENCY.pattern})[ \u00a0]*"
        text = re.sub(f"(?m)^(?:{sign}- *| *-{sign})$", "0", text)
        text = re.sub(r"(?m)^ *\((.*)\) *$", r"-\1", re.sub(sign, "", text))
    text = _MINUS_LAST.sub(r"-\1", text)
    return _LAKHS.sub(lambda found: found[1].replace(",", "") + (found[2] or ".0"), text)


def read_number(cell: str) -> float | None:
    """A lone comma is the decimal mark. 1/2 may be a date, so it is no number."""
    text = respelled(plain_digits(cell))
    # Whichever the decimal mark is, points that come twice group thousands.
    text = text.replace(".", "") if re.fullmatch(r"[-+−]?[1-9]\d{0,2}(\.\d{3}){2,}", text) else text
    return None if "/" in text else read_real(text)


@dataclass
class Cells:
    """One column, from row 0, which is empty. A block of cells is one string, a line a cell, to keep memory small."""

    name: str
    # Called between blocks, so that a long read can be cancelled.
    checkpoint: Callable[[], None]
    blocks: list[str] = field(default_factory=lambda: [""])
    _starts: list[int] = field(default_factory=lambda: [0, 1])

    def add(self, cells: list[str]) -> None:
        block = "\n".join(cells)
        if block.count("\n") >= len(cells):
            block = "\n".join(cell.replace("\n", " ") for cell in cells)
        self.blocks.append(block)
        self._starts.append(self._starts[-1] + len(cells))

    def __iter__(self) -> Iterator[tuple[int, str]]:
        """Each block, with the row of its first cell."""
        for row, block in zip(self._starts, self.blocks, strict=False):
            self.checkpoint()
            yield row, block

    def __getitem__(self, row: int) -> str:
        index = int(np.searchsorted(self._starts, row, "right")) - 1
        return tidy(self.blocks[index].split("\n")[row - self._starts[index]])

    def holding(self, texts: Collection[str]) -> Flags:
        """Whether each cell is one of these, which are in lower case."""
        flags = [map(texts.__contains__, map(str.strip, block.lower().split("\n"))) for _, block in self]
        return np.concatenate([np.fromiter(each, bool) for each in flags])

    def blank_out(self, unwanted: Flags) -> None:
        for index, (row, block) in enumerate(self):
            if len(places := np.flatnonzero(unwanted[row : self._starts[index + 1]])):
                cells = block.split("\n")
                for place in places.tolist():
                    cells[place] = ""
                self.blocks[index] = "\n".join(cells)

    def fill_down(self, wanted: Flags) -> None:
        """Each wanted cell takes the text of the last one above that is not wanted."""
        above = ""
        for index, (row, block) in enumerate(self):
            pairs = zip(block.split("\n"), wanted[row : self._starts[index + 1]].tolist(), strict=True)
            cells = list(accumulate(pairs, lambda last, pair: last if pair[1] else pair[0], initial=above))
            self.blocks[index], above = "\n".join(cells[1:]), cells[-1]

    def where(self, row: int) -> str:
        return f"Row {row:,} of column {quoted(self.name)} holds {quoted(self[row])}"

    def question(self, row: int, fault: str, *answers: OfferedReading) -> Ambiguity:
        """With no other answers, the row can be left out."""
        return Ambiguity(f"{self.where(row)}, {fault}.", answers or [skip_answer([row])], row)


def missing_answer(*cells: str) -> OfferedReading:
    return OfferedReading("missing", ";".join(cells), f"{quoted(cells[0])} means no value")


def literal_answer(*cells: str) -> OfferedReading:
    return OfferedReading("literal", ";".join(cells), f"{quoted(cells[0])} means what it says")
