"""A picture in each of the formats that hold one."""

from collections.abc import Iterator
from io import BytesIO
from typing import BinaryIO

from PIL import Image

from finetti.document.scene import Scene
from finetti.gui.export.formats import GIF, PDF, SVG, Format, Options
from finetti.gui.export.gif import timeline, write_gif
from finetti.gui.export.pdf import pdf_painter
from finetti.gui.export.picture import Picture
from finetti.gui.export.svg import write_svg
from finetti.gui.views.view import view_named
from finetti.studies.study import Result

_PRINTED_INCHES = 7.5


def write_picture(chosen: Format, scene: Scene, result: Result, options: Options, file: BinaryIO) -> Iterator[float]:
    picture = _picture(chosen, scene, result, options)
    yield 0
    if chosen is GIF:
        first, last = options.stretch(result.steps)
        frames = [(first + position, length) for position, length in timeline(view_named(scene.view), last - first)]
        yield from write_gif(picture, frames, file)
    else:
        _write_still(chosen, picture, file)
        yield 1


def drawn_frames(chosen: Format, scene: Scene, result: Result, options: Options, steps: list[int]) -> Iterator[bytes]:
    picture = _picture(chosen, scene, result, options)
    for step in steps:
        picture.move_to(step)
        file = BytesIO()
        _write_still(chosen, picture, file, keep_still=True)
        yield file.getvalue()


def _picture(chosen: Format, scene: Scene, result: Result, options: Options) -> Picture:
    size = options.size or chosen.size
    assert size
    return Picture(scene, result, size, options)


def _write_still(chosen: Format, picture: Picture, file: BinaryIO, *, keep_still: bool = False) -> None:
    size = picture.size
    if chosen is SVG:
        write_svg(picture, file)
    elif chosen is PDF:
        with pdf_painter(file, size, picture.heading) as (painter, _):
            picture.paint(painter)
    else:
        image = picture.image(keep_still=keep_still)
        # The resolution makes a word processor place it across the page, whatever its pixels.
        dots_per_inch = size[0] / _PRINTED_INCHES
        pixels = Image.frombytes("RGB", size, image.constBits(), "raw", "BGRX")
        pixels.save(file, "PNG", dpi=(dots_per_inch, dots_per_inch))
