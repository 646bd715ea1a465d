"""A picture in each of the formats that hold one."""

from collections.abc import Iterator
from typing import BinaryIO

from PIL import Image

from finetti.core.errors import BadInput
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
    size = options.size or chosen.size
    assert size
    if chosen is GIF and not result.steps:
        raise BadInput("This view does not move, so it has no GIF. Export it as .png, .svg or .pdf.")
    picture = Picture(scene, result, size, options)
    yield 0
    if chosen is GIF:
        yield from write_gif(picture, timeline(view_named(scene.view), result.steps), file)
    elif chosen is SVG:
        write_svg(picture, file)
    elif chosen is PDF:
        with pdf_painter(file, size, scene.heading) as (painter, _):
            picture.paint(painter)
    else:
        image = picture.image()
        yield 0.6
        # The resolution makes a word processor place it across the page, whatever its pixels.
        dots_per_inch = size[0] / _PRINTED_INCHES
        pixels = Image.frombytes("RGB", size, image.constBits(), "raw", "BGRX")
        pixels.save(file, "PNG", dpi=(dots_per_inch, dots_per_inch))
