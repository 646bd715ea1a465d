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
    show_settings: bool = False
    # The name of a plot to draw alone.
    plot: str = ""
    # The first and last steps of a GIF or of the frames. None is the whole run.
    steps: tuple[int, int] | None = None
    # Whether to write a numbered file for each of those steps, or for one in `every`.
    frames: bool = False
    every: int = 1

    def stretch(self, steps: int) -> tuple[int, int]:
        """Of a run with so many."""
        if not steps:
            raise BadInput("This view does not move, so it has no GIF or frames. Export it as .png, .svg or .pdf.")
        first, last = self.steps or (0, steps)
        if last > steps:
            raise BadInput(f"The steps cannot end at {last:,}, since this run ends at step {steps:,}.")
        return first, last

    def check(self, chosen: "Format") -> None:
        if chosen.size and self.size:
            chosen.check(self.size)
        if self.frames and chosen not in (PDF, PNG, SVG):
            raise BadInput(f"Frames are .pdf, .png or .svg files, not {chosen.suffix}.")
        if self.plot and not chosen.size:
            raise BadInput(f"A {chosen.suffix} file holds the whole view’s numbers, so it cannot be of one plot.")
        if self.steps and not (self.frames or chosen is GIF):
            raise BadInput("A stretch of steps needs a .gif file, or frames (--frames). For one step, use --step.")
        if self.steps and not 0 <= self.steps[0] < self.steps[1]:
            raise BadInput("The first step must be 0 or more, and come before the last.")
        if self.every != 1 and not (self.frames and self.every > 1):
            raise BadInput("A frame every so many steps (--every) needs frames (--frames), and a count of 1 or more.")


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


def read_steps(text: str) -> tuple[int, int]:
    match [read_count(end) for end in re.split("[-–:]", text)]:
        case [int(first), int(last)]:
            return first, last
    raise BadInput(f"The steps cannot be {quoted(text)}. Give the first and the last, such as 5-20.")


def read_size(text: str) -> Size:
    match [read_count(side) for side in re.split("[xX×]", text)]:
        case [int(width), int(height)]:
            return width, height
    raise BadInput(f"The size cannot be {quoted(text)}. Give a width and a height in pixels, such as 1920x1080.")
