"""Drawings that the three sequential decisions share."""

import math
from collections.abc import Callable

import numpy as np

from finetti.core.wording import percent
from finetti.gui.plot import Axis, Plot
from finetti.gui.plot.axis import Ticks, linear_ticks
from finetti.gui.theme import Theme
from finetti.gui.views.coming import say_in_middle, say_working
from finetti.gui.views.view import Animation
from finetti.maths.arrays import Floats
from finetti.studies.decisions.waiting import TRUTHS, Sampling, StoppingTimes, mean_text

STOPS_TITLE = "When they stop, exactly"
OUT_OF_REACH = "The method cannot reach\nits accuracy here."
_SIDE_BY_SIDE_BARS = 30
_FINEST_CHANCE = 1e-4


def say(plot: Plot, theme: Theme, title: str, words: str) -> None:
    """Words in place of a plot. Set the other plots' axes first."""
    width, height = plot.canvas(title)
    plot.back.label(width / 2, height / 2, words, theme.muted, size=14, fixed=True)


def wait_axis(label: str, waits: StoppingTimes) -> Axis:
    return Axis.whole(label, 0, float(waits.edges[-1]) + 0.5)


def draw_waits(plot: Plot, theme: Theme, title: str, waits: StoppingTimes, along: Axis) -> None:
    """The waits past `plot.reveal_to` are paler. A line there would be taken for a mean."""
    edges, bars = waits.edges + 0.5, waits.bars
    width, tallest = int(waits.edges[1]), float(np.nan_to_num(waits.bars).max()) or 1
    plot.axes(title, along, Axis("chance" if width == 1 else "chance per bar", 0, 1.3 * tallest, _percents))
    key = []
    for index, (truth, colour, mean) in enumerate(zip(TRUTHS, (theme.f, theme.g), waits.means, strict=True)):
        wait = f"mean {mean_text(mean)}" if math.isfinite(mean) else "too long to compute"
        key.append((f"under {truth}: {wait}", colour))
        if not math.isfinite(mean):
            continue
        for layer, strength in ((plot.back, 0.35), (plot.revealed, 1)):
            if edges.size <= _SIDE_BY_SIDE_BARS:
                left = edges[:-1] + width * (0.1 + 0.4 * index)
                layer.boxes(left, 0, left + 0.4 * width, bars[index], colour, alpha=0.8 * strength)
            else:
                x, y = edges.repeat(2)[1:-1], bars[index].repeat(2)
                layer.band(x, 0, y, colour, alpha=0.14 * strength)
                layer.line(x, y, colour, width=1.5, alpha=strength)
    plot.back.note(key, "top right")

    def readout(x: float, _: float) -> str | None:
        bar = int(np.searchsorted(edges, x)) - 1
        if not 0 <= bar < edges.size - 1:
            return None
        last = waits.edges[bar + 1]
        lines = [f"{along.label}: {last}" if width == 1 else f"{along.label}: {last - width + 1:,} to {last:,}"]
        chances = ((truth, row[bar]) for truth, row in zip(TRUTHS, bars, strict=True) if not np.isnan(row[bar]))
        return "\n".join(lines + [f"under {truth}: {_chance_text(chance)}" for truth, chance in chances])

    plot.readout = readout


def draw_corridor(plot: Plot, theme: Theme, levels: tuple[float, float], cutoffs: tuple[str, str]) -> None:
    for level, edge, colour, text, side in (
        (levels[0], -np.inf, theme.g, cutoffs[0], "above left"),
        (levels[1], np.inf, theme.f, cutoffs[1], "below left"),
    ):
        plot.back.boxes(-np.inf, level, np.inf, edge, colour, alpha=0.1)
        plot.back.hline(level, colour, width=1.5)
        plot.back.label(np.inf, level, text, colour, side=side)


def draw_runs(paths: Plot, law: Plot, theme: Theme, runs: Sampling, heights: Callable[[Floats], Floats]) -> Animation:
    """Walks, over the law of their length. `paths` already has its axes and its corridor."""
    assert paths.x
    assert paths.y
    floor, ceiling = paths.y.low, paths.y.high
    draw_waits(law, theme, STOPS_TITLE, runs.waits, paths.x)
    if runs.trails is None:
        say_working(paths, theme)
    elif not runs.trails:
        say_in_middle(paths, theme, "These paths are too long to simulate.")
    # A long last step ends on the edge, so that its dot stays in sight.
    drawn = [
        (trails, heights(trails.log_odds).clip(floor, ceiling), colour)
        for trails, colour in zip(runs.trails or (), (theme.f, theme.g), strict=False)
    ]
    for trails, y, colour in drawn:
        paths.revealed.hairlines(trails.draws, y, colour, alpha=0.65)

    def animate(position: float) -> None:
        paths.reveal_to = now = float(np.interp(position, np.arange(runs.dates.size), runs.dates))
        law.reveal_to = math.floor(now) + 0.5 if position < runs.dates.size - 1 else math.inf
        for trails, y, colour in drawn:
            done = trails.stopped & (trails.draws[:, -1] <= now)
            paths.front.dots(trails.draws[done, -1], y[done, -1], colour, size=8, outline=theme.paper)
            going = [np.interp(now, x, row) for x, row in zip(trails.draws[~done], y[~done], strict=True)]
            paths.front.dots(now, going, colour, size=4)

    return animate


def _chance_text(chance: float) -> str:
    """To the hundredth of a percent that the method vouches for, and never rounded to certainty."""
    if chance < _FINEST_CHANCE:
        return f"less than {percent(_FINEST_CHANCE)}"
    if chance > 1 - _FINEST_CHANCE:
        return f"more than {percent(1 - _FINEST_CHANCE, 4)}"
    return percent(round(chance, 4), 4 if chance > 0.99 else 3)


def _percents(low: float, high: float, most: int) -> Ticks:
    return [(value, percent(value, 4) if value else "0") for value, _ in linear_ticks(low, high, most) if value <= 1]
