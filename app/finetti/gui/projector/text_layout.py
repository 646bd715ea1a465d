"""A scene's notes in large type, as the screens that successive clicks bring up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finetti.document.notes import Block, Line
from finetti.gui.text.notes_text import Substitutions, titled
from finetti.gui.text.text_block import TextBlock

# Between the bar beside a Try, a question or a hint, and its words.
INDENT = 14
_LEADING = 1.36
# In multiples of the text's size.
_GAP, _BLOCK_GAP = 0.45, 0.8


@dataclass(frozen=True)
class Paragraph:
    spans: Line
    # Whether it is set off by a bar, starts a block or follows a blank line, and waits for a click.
    marked: bool
    opens: bool
    folded: bool


@dataclass(frozen=True)
class Placed:
    block: TextBlock
    # The heights in the block between which its lines are on this page, and where the first of them goes.
    part: tuple[float, float]
    top: float
    marked: bool

    @property
    def bottom(self) -> float:
        return self.top + self.part[1] - self.part[0]


@dataclass(frozen=True)
class Screen:
    """The first `count` paragraphs of a page."""

    page: Sequence[Placed]
    count: int


def paragraphs_of(blocks: Sequence[Block]) -> list[Paragraph]:
    return [paragraph for block in blocks for paragraph in _paragraphs(block)]


def _paragraphs(block: Block) -> Iterator[Paragraph]:
    lines = titled(block.title, block.lines) if block.title else block.lines
    for index, line in enumerate(lines):
        if line:
            yield Paragraph(line, bool(block.title), index == 0 or not lines[index - 1], block.kind == "fold")


def screens(
    paragraphs: Sequence[Paragraph],
    substitutions: Substitutions,
    colour: str,
    room: tuple[float, float],
    sizes: Sequence[int],
    *,
    one_at_a_time: bool,
) -> list[Screen]:
    """In the first of the sizes at which what is not folded away fits on one page, or else in the last."""
    width, height = room

    def block(paragraph: Paragraph, size: int) -> TextBlock:
        pieces = substitutions.pieces(paragraph.spans)
        return TextBlock([pieces], colour, width - INDENT * paragraph.marked, size, _LEADING)

    def fits(size: int) -> bool:
        heights = (_gap(each, size) + block(each, size).height for each in paragraphs if not each.folded)
        return sum(heights) - _BLOCK_GAP * size <= height

    size = next(filter(fits, sizes[:-1]), sizes[-1])
    page: list[Placed] = []
    shown: list[Screen] = []
    for paragraph in paragraphs:
        text = block(paragraph, size)
        click = bool(page) and (one_at_a_time or (paragraph.folded and paragraph.opens))
        for part in _parts(text, height):
            top = page[-1].bottom + _gap(paragraph, size) if page else 0
            overflows = bool(page) and top + part[1] - part[0] > height
            if click or overflows or (paragraph.folded and not shown and not page):
                shown.append(Screen(page, len(page)))
            if overflows:
                page, top = [], 0
            page.append(Placed(text, part, top, paragraph.marked))
    return [*shown, Screen(page, len(page))]


def _gap(paragraph: Paragraph, size: int) -> float:
    return size * (_BLOCK_GAP if paragraph.opens else _GAP)


def _parts(block: TextBlock, height: float) -> Iterator[tuple[float, float]]:
    """A paragraph is broken only if it is taller than a page."""
    start = end = 0.0
    for line_end in block.line_ends():
        if line_end - start > height and end > start:
            yield start, end
            start = end
        end = line_end
    yield start, end
