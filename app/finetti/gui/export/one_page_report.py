"""A result on one page: its sentence, its figure, and paragraphs under headings."""

from collections.abc import Mapping

from finetti.document.scene import Scene
from finetti.gui.export.pdf import Pages
from finetti.gui.text.text_block import plain_block
from finetti.gui.theme import LIGHT
from finetti.studies.study import Result

_FIGURE_HEIGHT = 480
_BODY_SIZES = (12, 11, 10, 9, 8, 7, 6)
_HEADING_GAP, _SECTION_GAP = 2, 9


def write_report(pages: Pages, title: str, scene: Scene, result: Result, sections: Mapping[str, str]) -> None:
    width = pages.width
    pages.text(plain_block(title, LIGHT.ink, width, 18, bold=True), gap=8)
    pages.sentence(result.sentence(result.steps))
    pages.figure(scene, result, _FIGURE_HEIGHT)
    # The largest type at which the rest fits on the page.
    for size in _BODY_SIZES:
        blocks = [
            block
            for heading, text in sections.items()
            for block in (
                (plain_block(heading, LIGHT.ink, width, size, bold=True), _HEADING_GAP),
                (plain_block(text, LIGHT.ink, width, size), _SECTION_GAP),
            )
        ]
        if sum(block.height + gap for block, gap in blocks) <= pages.room:
            break
    for block, gap in blocks:
        pages.text(block, gap)
