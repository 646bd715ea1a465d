import math

import numpy as np
from scipy.special import expit

from finetti.gui.plot import Axis, Changes, Figure, Plot, fixed_ticks
from finetti.gui.theme import Theme
from finetti.gui.view import Animation, View
from finetti.gui.views.learning.ensemble import belief_axis, colour_of, date_axis, draw_ensemble, heights
from finetti.studies.learning.paths import THRESHOLD, Bars, Paths
from finetti.studies.wording import counted, date_label, number, percent

_SHARE_TICKS = {0.0: "0", 0.1**0.5: "10%", 0.5**0.5: "50%", 1.0: "100%"}
_FIGURES_HEIGHT, _AROUND_THE_FIGURES = 46, 154


def draw(figure: Figure, result: Paths) -> Animation:
    theme, ensemble = figure.theme, result.ensemble
    rest = max(figure.height - _AROUND_THE_FIGURES, _FIGURES_HEIGHT)
    paths, law, figures = figure.layout(
        "paths law", "figures figures", widths=(4.2, 1), heights=(rest, _FIGURES_HEIGHT)
    )
    height = belief_axis(ensemble, as_log_odds=result.as_log_odds)
    paths.axes(counted(ensemble.paths, "learner"), date_axis(ensemble.horizon), height)
    # A root scale keeps thin tails in sight, and makes the noise of every bar about the same length.
    law.axes("At this date", Axis("share, on a root scale", 0, 1, fixed_ticks(_SHARE_TICKS)), height)
    _draw_threshold(paths, theme, result)
    grow = draw_ensemble(paths, theme, ensemble, as_log_odds=result.as_log_odds, averages=True)
    _draw_figures(figures, theme, result.certainty_figures())
    # Clear of the one long bar at the prior.
    prior = (float(heights(ensemble.start, as_log_odds=result.as_log_odds)) - height.low) / (height.high - height.low)
    key_at = height.between(0.7 if prior < 0.6 else 0.3, 1)[0]
    bars_colour = colour_of(ensemble.crowds[0], theme) if len(ensemble.crowds) == 1 else theme.muted
    law.back.label(1, key_at, [("line: exact", theme.ink), ("bars: simulated", bars_colour)], side="left", size=12)
    figure.hint = "Drag a dotted line to set how sure is sure."

    def animate(position: float) -> None:
        grow(position)
        step = math.ceil(position)
        _draw_bars(law, theme, result, result.bars(step), step)

    return animate


def _draw_threshold(plot: Plot, theme: Theme, result: Paths) -> None:
    def drag(_: float, y: float) -> Changes:
        doubt = float(expit(-abs(y))) if result.as_log_odds else min(y, 1 - y)
        # Two digits of the doubt are as many as a mouse can mean.
        doubt = float(f"{max(doubt, 1e-12 if result.as_log_odds else 1e-3):.1e}")
        return {THRESHOLD.name: max(round(1 - doubt, 13 if result.as_log_odds else 3), THRESHOLD.low)}

    levels = heights([result.sure_log_odds, -result.sure_log_odds], as_log_odds=result.as_log_odds)
    for level, name, side in zip(levels, "fg", ("above left", "below left"), strict=True):
        plot.back.hline(level, theme.ink, width=1.5, dash="dotted")
        plot.back.label(np.inf, level, f"sure of {name}", theme.muted, side=side, size=12)
        plot.draggable(drag, y=level)


def _draw_figures(plot: Plot, theme: Theme, figures: list[tuple[str, str]]) -> None:
    width, _ = plot.canvas()
    for index, (figure, caption) in enumerate(figures):
        middle = width * (index + 0.5) / len(figures)
        plot.back.label(middle, 10, figure, theme.ink, size=20, bold=True, fixed=True)
        plot.back.label(middle, 34, caption, theme.muted, fixed=True)


def _draw_bars(plot: Plot, theme: Theme, result: Paths, bars: Bars, step: int) -> None:
    edges, crowds = bars.edges, result.ensemble.crowds
    for crowd, exact, simulated in zip(crowds, bars.exact, bars.simulated, strict=True):
        plot.front.boxes(0, edges[:-1], np.sqrt(simulated), edges[1:], colour_of(crowd, theme), alpha=0.5)
        plot.front.line(np.sqrt(exact).repeat(2), edges.repeat(2)[1:-1], theme.ink, width=1.2)

    def readout(_: float, y: float) -> str | None:
        bar = int(np.searchsorted(edges, y)) - 1
        if not 0 <= bar < len(edges) - 1:
            return None
        exact, simulated = bars.exact[:, bar].sum(), bars.simulated[:, bar].sum()
        error = math.sqrt(max(simulated * (1 - simulated), 0) / result.ensemble.paths)
        return (
            f"{date_label(step)}, from {number(edges[bar])} to {number(edges[bar + 1])}\n"
            f"exact: {'out of reach' if np.isnan(exact) else percent(round(exact, 4), 3)}\n"
            f"simulated: {percent(simulated, 3)} ± {percent(error, 1)}"
        )

    plot.readout = readout


VIEW = View(draw, glides=True)
