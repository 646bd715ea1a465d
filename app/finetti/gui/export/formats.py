"""What can be exported, and with which options. Needs no Qt."""

import re
from dataclasses import dataclass
from pathlib import Path

from finetti.core.errors import BadInput
from finetti.core.typed_numbers import read_count
from finetti.core.wording import either, quoted

Size = tuple[int, int]
SHORTEST_SIDE = 200
WIDEST_SHAPE = 4


@dataclass(frozen=True)
class Options:
    # In pixels, of which SVG and PDF have 96 to the inch. None is the format's own size.
    size: Size | None = None
    # Larger text leaves the plots less room.
    text_scale: float = 1.0
    dark: bool = False
    # Whether the view's sentence goes under the figure.
    caption: bool = False


@dataclass(frozen=True)
class Format:
    suffix: str
    title: str
    # None for numbers.
    size: Size | None = None
    longest_side: int = 8000

    def __reduce__(self) -> str:
        """By name, so that the process that draws gets the very same object."""
        return self.suffix.removeprefix(".").upper()

    def check(self, size: Size) -> None:
        if min(size) < SHORTEST_SIDE or max(size) > min(self.longest_side, WIDEST_SHAPE * min(size)):
            raise BadInput(
                f"The size cannot be {size[0]:,} × {size[1]:,}. Each side of a {self.suffix} file is from "
                f"{SHORTEST_SIDE} to {self.longest_side:,} pixels, and at most {WIDEST_SHAPE} times the other."
            )


PNG = Format(".png", "PNG picture", (2400, 1500))
SVG = Format(".svg", "SVG drawing", (720, 450))
PDF = Format(".pdf", "PDF drawing", (720, 450))
GIF = Format(".gif", "GIF animation", (1120, 700), longest_side=2000)
CSV = Format(".csv", "CSV table of the plotted numbers")
JSON = Format(".json", "JSON with settings, values and table")
FORMATS = (PNG, SVG, PDF, GIF, CSV, JSON)


def format_of(path: Path) -> Format:
    for known in FORMATS:
        if path.suffix.lower() == known.suffix:
            return known
    raise BadInput(f"Cannot export to {path}: the name must end in {either([known.suffix for known in FORMATS])}.")


def read_size(text: str) -> Size:
    match [read_count(side) for side in re.split("[xX×]", text)]:
        case [int(width), int(height)]:
            return width, height
    raise BadInput(f"The size cannot be {quoted(text)}. Give a width and a height in pixels, such as 1920x1080.")
