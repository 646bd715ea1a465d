"""A line of text that must keep to its room, however long the user's names make it."""

from finetti.core.vocabulary import verbatim
from finetti.gui.plot import Layer
from finetti.gui.plot.labels import text_width
from finetti.gui.views.data.series import elided

_SMALLEST = 11


def write_within(
    layer: Layer,
    x: float,
    y: float,
    text: str,
    colour: str,
    room: float,
    *,
    side: str = "centre",
    size: int = 13,
    bold: bool = False,
) -> None:
    """Text that is too wide gets smaller, and then shorter."""
    text = layer.words.label(text)
    size = next((each for each in range(size, _SMALLEST, -1) if text_width(text, each, bold) <= room), _SMALLEST)
    if text_width(text, size, bold) > room:
        text = elided(text, room, size, bold)
    layer.label(x, y, verbatim(text), colour, side=side, size=size, bold=bold, fixed=True)
