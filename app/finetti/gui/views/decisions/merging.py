import math
from functools import partial

import numpy as np

from finetti.core.wording import counted, number
from finetti.document.scene import Edit, Seek
from finetti.gui.plot import Axis, Figure, Plot
from finetti.gui.theme import Theme
from finetti.gui.views.point_mass import draw_point_mass
from finetti.gui.views.view import Animation, View
from finetti.maths.arrays import Floats
from finetti.studies.decisions.merging import BIAS, CEILING, POINT, STUDY, Merging

_LEAST_GAP = 1e-7
# As a share of a posterior's peak.
_UNSEEN_HEIGHT = 1e-5


def draw(figure: Figure, result: Merging) -> Animation:
    theme = figure.theme
    posteriors, gaps, forecasts = figure.layout("posteriors gaps", "forecasts gaps", widths=(1.1, 1))
    flips = np.log(result.flips[1:])
    _draw_forecasts(forecasts, theme, result, flips)
    _draw_gaps(gaps, theme, result, flips)
    _draw_posterior_axes(posteriors, theme, result)
    for plot in (forecasts, gaps):
        plot.click = lambda x, _: Seek(min(max(round(math.exp(x)), 1), result.steps))
    gap = result.gap
    figure.hint = "Drag an upright line, or click a flip."

    def animate(position: float) -> None:
        row = result.row(math.ceil(position))
        _draw_posteriors(posteriors, theme, result, row)
        now = float(flips[row - 1]) if row else -math.inf
        forecasts.reveal_to = gaps.reveal_to = now
        forecasts.front.dots(now, result.forecast_a[row], theme.green, outline=theme.paper)
        forecasts.front.dots(now, result.forecast_b[row], theme.violet, outline=theme.paper)
        gaps.front.dots(now, _logs(np.array([result.distance[row], gap[row]])), theme.ink, outline=theme.paper)

    return animate


def _logs(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values)


def _flip_axis(result: Merging) -> Axis:
    return Axis.log("flips seen", 0, 1.005 * math.log(max(result.steps, 10)))


def _draw_growing(plot: Plot, x: Floats, y: Floats, colour: str, label: str, label_at: float) -> None:
    """A curve over a faint trace of where it will go."""
    plot.back.hairlines(x, y, colour, alpha=0.35)
    plot.revealed.line(x, y, colour, label=label, label_at=label_at)


def _draw_forecasts(plot: Plot, theme: Theme, result: Merging, flips: Floats) -> None:
    plot.axes("Forecasts of the next flip", _flip_axis(result), Axis("chance of heads", 0, 1))
    plot.back.hline(result.settings[BIAS], theme.muted, label="truth")
    for name, colour, forecast in (("A", theme.green, result.forecast_a), ("B", theme.violet, result.forecast_b)):
        _draw_growing(plot, flips, forecast[1:], colour, name, 0.05)


def _draw_gaps(plot: Plot, theme: Theme, result: Merging, flips: Floats) -> None:
    gap, distance = result.gap[1:], result.distance[1:]
    # A gap that passes through 0 dips without limit, so the foot of the axis follows its usual late size.
    usual = max(min(result.late_gap, 0.1) / 4, _LEAST_GAP)
    plot.axes("How much they disagree", _flip_axis(result), Axis.log("total variation distance", math.log(usual), 0.4))
    for name, colour, curve in (("on the whole future", theme.ink, distance), ("on the next flip", theme.muted, gap)):
        _draw_growing(plot, flips, _logs(curve), colour, name if curve.any() else "", 0.7)
    if result.prior_b == result.prior_a:
        plot.back.note([("Not at all: both distances are 0.", theme.ink)])


def _draw_posterior_axes(plot: Plot, theme: Theme, result: Merging) -> None:
    settings, movable = result.settings, [BIAS]
    plot.axes("Posteriors", Axis("bias θ", 0, 1), Axis("density", 0, 1.25, lambda *_: []))
    plot.back.vline(settings[BIAS], theme.muted, label="truth")
    if result.b_is_certain:
        draw_point_mass(plot, (settings[POINT], 0), (settings[POINT], 1.1), theme.violet)
        plot.back.label(settings[POINT], 1.08, "B", theme.violet, side="above right", bold=True)
        movable.insert(0, POINT)
    elif result.ceiling < 1:
        plot.back.boxes(result.ceiling, 0, 1, math.inf, theme.muted, alpha=0.1)
        plot.back.label(1, 0.5, "B rules\nthis out", theme.muted, side="left")
        movable.insert(0, CEILING)
    for parameter in movable:
        plot.draggable(partial(_moved, parameter.name), x=settings[parameter])


def _moved(name: str, x: float, _: float) -> Edit:
    return {name: round(x, 2)}


def _without_flats(x: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """A stretch along the axis needs only its ends."""
    raised = np.concatenate([[True], heights > _UNSEEN_HEIGHT, [True]])
    kept = raised[:-2] | raised[1:-1] | raised[2:]
    return x[kept], heights[kept]


def _draw_posteriors(plot: Plot, theme: Theme, result: Merging, row: int) -> None:
    colours = {"A": theme.green, "B": theme.violet}
    curves = [(name, colours[name], *curve) for name, curve in result.posteriors(row).items()]
    peaks = [density[(biases >= 0.001) & (biases <= 0.999)].max() for _, _, biases, density in curves]
    # A posterior piled against a ceiling would flatten the other, so it may run off the top.
    scale = min(max(peaks), 2.5 * min(peaks))
    modes = [biases[density.argmax()] for _, _, biases, density in curves]
    sides = ("left", "right") if modes[0] < modes[-1] or result.b_is_certain else ("right", "left")
    for (name, colour, all_biases, density), side in zip(curves, sides, strict=False):
        biases, heights = _without_flats(all_biases, density / scale)
        plot.front.band(biases, 0, heights, colour, alpha=0.14)
        plot.front.line(biases, heights, colour)
        level = 0.7 * min(heights.max(), 1)
        shoulder = biases[heights >= level][0 if side == "left" else -1]
        plot.front.label(shoulder, level, name, colour, side=f"above {side}", bold=True)
    heads, flips = result.heads[row], result.flips[row]
    plot.front.note([(f"{counted(heads, 'head')}, {counted(flips - heads, 'tail')}", theme.muted)])

    def readout(x: float, _: float) -> str:
        lines = [f"{name}’s density: {number(np.interp(x, biases, density))}" for name, _, biases, density in curves]
        return "\n".join([f"bias θ: {number(x)}", *lines])

    plot.readout = readout


VIEW = View(STUDY, draw, pace=20, unit="flips")
