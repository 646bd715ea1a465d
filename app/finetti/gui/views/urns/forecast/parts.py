"""What the two stories of the Forecast view share."""

from functools import partial

import numpy as np

from finetti.core.parameters import Count
from finetti.core.wording import counted
from finetti.document.scene import Changes
from finetti.gui.plot import Axis, Figure, Layer, Plot
from finetti.gui.plot.axis import linear_ticks, ticks_within, whole_ticks
from finetti.gui.theme import Theme
from finetti.gui.views.urns.bars import draw_bars, outline
from finetti.gui.views.urns.jar import Jar
from finetti.studies.urns import CountBins
from finetti.studies.urns.bars import simulated_shares
from finetti.studies.urns.forecast.settings import REDS, SEEN
from finetti.studies.urns.forecast.study import UrnForecast

MAX_DOTS = 41
# Error bars that reach further above the tallest bar than this would be all that one sees.
_TALLEST_ERROR = 2


def let_user_pick(figure: Figure, result: UrnForecast, parameter: Count, allowed: range, *plots: Plot) -> None:
    def pick(count: float, _: float = 0) -> Changes:
        return {parameter.name: min(max(round(count), allowed[0]), allowed[-1])}

    for plot in plots:
        plot.draggable(pick)
    for key, move in (("Up", 1), ("Down", -1)):
        figure.keys[key] = partial(pick, result.settings[parameter] + move)


def count_axis(label: str, draws: int, picked: int, bars: CountBins) -> Axis:
    """Every count where they are few, and else those that occur."""
    low, high = (0, draws) if draws <= MAX_DOTS else (min(bars.edges[0], picked), max(bars.edges[-1] - 1, picked))
    margin = max(0.5, (5 - (high - low)) / 2)
    return Axis(label, low - margin, high + margin, ticks_within(whole_ticks, draws))


def mark(layer: Layer, theme: Theme, count: int, top: float) -> None:
    layer.boxes(count - 0.5, 0, count + 0.5, top, theme.muted, alpha=0.12)
    layer.segments([count - 0.5, count + 0.5], 0, [count - 0.5, count + 0.5], top, theme.muted, width=1, alpha=0.3)


def readable(bars: CountBins) -> bool:
    """Whether the urns are enough for their error bars to be on the scale of the bars."""
    tips = bars.shares + 2 * simulated_shares(bars).error
    return bool(tips.max() <= _TALLEST_ERROR * np.fmax(bars.shares, bars.chance).max())


def draw_law(
    plot: Plot, theme: Theme, title: str, axis: Axis, bars: CountBins, what: str, at_least: float = 0
) -> float:
    """Heights are for one count, however many share a bar. Returns the height of the tallest."""
    edges, widths = bars.edges.astype(np.float64) - 0.5, np.diff(bars.edges)
    exact, simulated = bars.chance / widths, np.nan_to_num(bars.shares) / widths
    centres = (edges[:-1] + edges[1:]) / 2
    errors = np.where(readable(bars) & (bars.chance > 0), simulated_shares(bars).error / widths, np.nan)
    lows, highs = np.maximum(simulated - 2 * errors, 0), np.minimum(simulated + 2 * errors, 1)
    top = float(max(np.nanmax([exact, simulated, highs]), at_least))
    plot.axes(title, axis, Axis(what, 0, 1.25 * top, ticks_within(linear_ticks, 1)))
    draw_bars(plot.back, edges, simulated, theme.red, 0.4)
    plot.back.line(*outline(edges, exact), theme.ink, width=1.3)
    plot.back.segments(centres, lows, centres, highs, theme.red)
    return 1.04 * top


def draw_jar(plot: Plot, theme: Theme, result: UrnForecast) -> None:
    seen, reds = result.settings[SEEN], result.settings[REDS]
    width, height = plot.canvas(f"The urn after {counted(reds, 'red')} in {seen:,}" if seen else "The urn at the start")
    Jar.within(4, 2, width - 8, height - 32).draw_still(plot.back, theme, result.now)
