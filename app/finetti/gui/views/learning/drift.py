import math
from dataclasses import replace

import numpy as np

from finetti.core.wording import number
from finetti.gui.plot import Axis, Figure, Plot
from finetti.gui.plot.axis import Ticks, log_ticks
from finetti.gui.theme import Theme
from finetti.gui.views.prior import let_user_drag_prior
from finetti.gui.views.view import View
from finetti.studies.common import PRIOR
from finetti.studies.learning.drift import STUDY, DriftResult

# A ratio below this runs off the foot of the plot.
_LEAST_LOG = math.log(1e-4)
# An axis of ratios cannot resolve less than this about 1.
_NARROWEST = 1e-9


def draw(figure: Figure, result: DriftResult) -> None:
    ratio, change = figure.layout("ratio change", widths=(1.3, 1))
    beliefs = Axis("belief in f before the draw, π", 0, 1)
    _draw_ratios(ratio, figure.theme, result, beliefs)
    _draw_changes(change, figure.theme, result, beliefs)
    for plot in (ratio, change):
        plot.back.vline(result.settings[PRIOR], figure.theme.muted)
        let_user_drag_prior(plot, result.settings)
    figure.hint = "Drag the dashed line to start from another belief."


def _draw_ratios(plot: Plot, theme: Theme, result: DriftResult, beliefs: Axis) -> None:
    curves, here = result.curves, result.at_prior
    up, down = curves.log_under_f, curves.log_under_g
    low, high = max(down.min(), _LEAST_LOG), up.max()
    margin = 0.14 * max(high - low, _NARROWEST) if high else 0.1
    ratios = Axis.log("mean of π′/π", low - margin, high + margin / 3)
    plot.axes("Expected ratio of new belief to old", beliefs, replace(ratios, ticks=_ratio_ticks))
    plot.back.line(curves.beliefs, up, theme.f, label="under f: a submartingale", label_at=0.4)
    plot.back.line(curves.beliefs, down, theme.g)
    # Under its curve, which leaves too little room between itself and 1.
    spots = np.searchsorted(curves.beliefs, [0.6, 0.55, 0.65, 0.7])
    plot.back.label(
        curves.beliefs[spots], down[spots] - margin / 12, "under g: a supermartingale", theme.g, side="below right"
    )
    mean = np.log(curves.weighted_mean)
    plot.back.line(curves.beliefs, mean, theme.ink, label="weighted by belief:\na martingale", label_at=0.1)
    if high:
        highest, lowest = result.extremes
        for index, logs, values, colour, words in (
            (highest, up, curves.under_f, theme.f, "{} at π = {}"),
            (lowest, down, curves.under_g, theme.g, "least: {} at π = {}"),
        ):
            if logs[index] < low:
                continue
            x, digits = curves.beliefs[index], _digits(logs[index])
            plot.back.dots(x, logs[index], theme.paper, outline=colour, size=7)
            side, gap = ("below", margin / 12) if colour == theme.g else ("", 0)
            text = words.format(number(values[index], digits), number(x))
            plot.back.label(x, logs[index] - gap, text, colour, side=side)
    plot.back.dots(here.beliefs, here.log_under_f, theme.f, outline=theme.paper, size=10, name="under f")
    plot.back.dots(here.beliefs, here.log_under_g, theme.g, outline=theme.paper, size=10, name="under g")
    if down.max() < low - margin:
        plot.back.label(0.5, -np.inf, "under g: a supermartingale,\nbelow the foot of the plot", theme.g, side="above")


def _draw_changes(plot: Plot, theme: Theme, result: DriftResult, beliefs: Axis) -> None:
    curves, here = result.curves, result.at_prior
    reach = 1.2 * max(curves.change_under_f.max(), -curves.change_under_g.min()) or 0.1
    plot.axes("Expected change in belief", beliefs, Axis("mean of π′ − π", -reach, reach))
    plot.back.line(curves.beliefs, 0, theme.ink, label="weighted by belief", label_at=0.25)
    for name, colour, curve, value in (
        ("under f", theme.f, curves.change_under_f, here.change_under_f),
        ("under g", theme.g, curves.change_under_g, here.change_under_g),
    ):
        plot.back.band(curves.beliefs, 0, curve, colour, alpha=0.08)
        plot.back.line(curves.beliefs, curve, colour, label=name, label_at=0.75 if colour == theme.f else 0.25)
        plot.back.dots(here.beliefs, value, colour, outline=theme.paper, size=10, name=name)
        plot.back.label(here.beliefs, value, ("+" if value[0] > 0 else "") + number(value[0]), colour, bold=True)


def _ratio_ticks(low: float, high: float, most: int) -> Ticks:
    """Over a decade or so, 1, 2 and 5 would leave the curve under g without a tick."""
    if not 1.5 < high - low < 3.5:
        return log_ticks(low, high, most)
    ratios = (0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30)
    return [(math.log(ratio), number(ratio)) for ratio in ratios if low <= math.log(ratio) <= high]


def _digits(log_ratio: float) -> int:
    """Enough to tell a ratio from 1."""
    return min(15, max(3, 2 - math.floor(math.log10(abs(log_ratio))))) if 0 < abs(log_ratio) < 1 else 3


VIEW = View(STUDY, draw)
