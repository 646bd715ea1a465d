"""The posterior of the spread, and the estimates fanning out along it."""

import math

import numpy as np

from finetti.core.wording import number
from finetti.document.scene import Seek
from finetti.gui.plot import Axis, Figure, Layer, Plot
from finetti.gui.plot.axis import Ticks, round_step
from finetti.gui.theme import Theme
from finetti.gui.views.inference.common import shade_under
from finetti.gui.views.inference.groups.rows import pooled_colour
from finetti.maths.arrays import Floats, holding
from finetti.studies.inference.groups.answer import Answer
from finetti.studies.inference.groups.result import PULL_STEPS
from finetti.studies.inference.groups.sentences import spread_name
from finetti.studies.inference.groups.settings import SEPARATION, TRUE_SPREAD
from finetti.studies.inference.groups.study import Groups

_FEW_LINES = 12
_KEY_STEP = 0.05
# A drag this near an end means the end.
_SNAP = 0.015


def spread_axis(result: Groups) -> Axis:
    """Even in the separation, and labelled with round spreads."""
    scale = result.question.separations

    def ticks(low: float, high: float, max_ticks: int) -> Ticks:
        inner = np.linspace(max(low, 0), min(high, 1), min(max_ticks, 5) + 1)[1:-1]
        spreads = scale.spreads(inner).tolist()
        rounded = {round_step(0.7 * each) if high - low > 0.6 else float(f"{each:.2g}") for each in spreads}
        marks = [(0.0, "0"), *((float(scale.of(each)), number(each)) for each in sorted(rounded)), (1.0, "∞")]
        return [mark for mark in marks if low <= mark[0] <= high]

    return Axis(spread_name(result), 0, 1, ticks, lambda separation: number(float(scale.spreads(separation)), 2))


def draw_fan(plot: Plot, theme: Theme, result: Groups, separations: Axis) -> None:
    fan = result.fan
    plot.axes("Estimates at each spread", separations, _theta_axis(result, fan.means))
    _draw_lines(plot.back, theme, result, fan.separations, fan.means)
    size = 7 if fan.groups.size <= _FEW_LINES else 4
    plot.back.dots(1, result.final.raw.estimates[fan.groups], theme.g, size=size, name="raw")


def draw_paths(plot: Plot, theme: Theme, result: Groups) -> None:
    """In place of the fan, as data arrive."""
    seen = Axis.whole("draws" if result.sample.is_simulated else "rows", 0, result.sample.size)
    ends = np.array([result.estimates.lower, result.estimates.upper])[:, result.fan.groups]
    plot.axes("Pooled estimates so far", seen, _theta_axis(result, ends))
    _draw_lines(plot.revealed, theme, result, *result.paths)


def _theta_axis(result: Groups, thetas: Floats) -> Axis:
    return Axis("θ", *holding(np.clip(thetas, *result.question.span), margin=1 / 15))


def _draw_lines(layer: Layer, theme: Theme, result: Groups, x: Floats, lines: Floats) -> None:
    if len(lines) > _FEW_LINES:
        layer.hairlines(x, lines, pooled_colour(theme), alpha=0.5)
    else:
        for line in lines:
            layer.line(x, line, pooled_colour(theme), width=1.5, alpha=0.8)
    for line in lines[result.fan.groups == result.focus]:
        layer.line(x, line, theme.ink, width=2.5)


def draw_spread(plot: Plot, theme: Theme, result: Groups, answer: Answer) -> None:
    plot.front.label(0, np.inf, "all the same", theme.muted, side="below right", size=12, fixed=True)
    plot.front.label(1, np.inf, "unrelated", theme.muted, side="below left", size=12, fixed=True)
    if curve := answer.spread:
        low, _, high = result.question.separations.of(curve.quantiles)
        shade_under(plot.front, curve.separations, curve.density, theme.violet, 0.2, (low, high))
        plot.front.line(curve.separations, curve.density, theme.violet)
    if result.truths is not None:
        truth = float(result.question.separations.of(result.settings[TRUE_SPREAD]))
        plot.front.line([truth, truth], [0, 1.05], theme.ink, width=1.5, dash="dashed")
        plot.front.label(truth, 0.95, "truth", theme.ink, side="left" if truth > 0.25 else "right", size=12)


def offer_spreads(figure: Figure, result: Groups, plots: list[Plot]) -> None:
    fixed = result.separation
    start = float(result.question.separations.of(result.spread.quantiles[1])) if fixed is None else fixed
    for plot in plots:
        plot.draggable(lambda separation, _: _fix(separation))
        if fixed is not None:
            plot.back.line([fixed, fixed], [-math.inf, 1.08 if plot is plots[0] else math.inf], figure.theme.ink)
    if fixed is not None:
        plots[0].back.dots(fixed, 1.08, figure.theme.ink, size=11, outline=figure.theme.paper)
    figure.keys |= {"Shift+Right": lambda: _fix(start + _KEY_STEP), "Shift+Left": lambda: _fix(start - _KEY_STEP)}
    offer_averaging(figure, result)


def offer_averaging(figure: Figure, result: Groups) -> None:
    is_fixed = result.separation is not None
    figure.button("Average over the spread", lambda: {SEPARATION.name: None}, "A", enabled=is_fixed)
    figure.hint = f"Drag the spread (Shift+← →). {figure.hint}"


def _fix(separation: float) -> Seek:
    """And finish the pull, or nothing would be seen to move."""
    snapped = 0 if separation < _SNAP else 1 if separation > 1 - _SNAP else round(separation, 3)
    return Seek(changes={SEPARATION.name: snapped}, step=PULL_STEPS)
