"""What a first picture shows where marks are yet to come."""

from finetti.gui.plot import Axis, Plot
from finetti.gui.theme import Theme

WORKING = "Working…"


def blank_axis(label: str) -> Axis:
    return Axis(label, 0, 1, lambda *_: [])


def say_in_middle(plot: Plot, theme: Theme, words: str) -> None:
    """Of a plot that has its axes."""
    assert plot.x
    assert plot.y
    middle = (plot.x.low + plot.x.high) / 2, (plot.y.low + plot.y.high) / 2
    plot.back.label(*middle, words, theme.muted, size=14, fixed=True)


def say_working(plot: Plot, theme: Theme) -> None:
    say_in_middle(plot, theme, WORKING)


def hold_place(plot: Plot, theme: Theme, title: str, along: Axis, up: str) -> None:
    """For a plot that is yet to come. It takes the same room, so that its neighbours do not move."""
    plot.axes(title, along, blank_axis(up))
    say_working(plot, theme)
    plot.readout = lambda *_: None
