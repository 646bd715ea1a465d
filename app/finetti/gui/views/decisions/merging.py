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
# Names have set places, since the clearest spot would move when a first picture gains the rest of its flips.
_LEARNER_SPAN, _GAP_SPAN = (0.01, 0.05), (0.55, 0.8)
_DEEPEST_DIP = 3
_NO_ROOM_ABOVE = 0.88
# As a share of a posterior's peak.
_UNSEEN_HEIGHT = 1e-5
# Its name, its colour, and its height at each of the result's flips.
_Curve = tuple[str, str, Floats]


def draw(figure: Figure, result: Merging) -> Animation:
    theme = figure.theme
    posteriors, gaps, forecasts = figure.layout("posteriors gaps", "forecasts gaps", widths=(1.1, 1))
    _draw_forecasts(forecasts, theme, result)
    _draw_gaps(gaps, theme, result)
    _draw_posterior_axes(posteriors, theme, result)
    for plot in (forecasts, gaps):
        plot.click = lambda x, _: Seek(min(max(round(math.exp(x)), 1), result.steps))
    gap = result.gap
    figure.hint = "Drag an upright line, or click a flip."

    def animate(position: float) -> None:
        row = result.row(math.ceil(position))
        _draw_posteriors(posteriors, theme, result, row)
        now = math.log(result.flips[row]) if row else -math.inf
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


def _draw_growing(plot: Plot, result: Merging, curve: _Curve, span: tuple[float, float], *, above: bool) -> None:
    """A curve over a faint trace of where it will go, with its name along the shares `span` of its visible flips."""
    name, colour, heights = curve
    flips = _logs(result.flips.astype(float))
    plot.back.hairlines(flips[1:], heights[1:], colour, alpha=0.35)
    plot.revealed.line(flips[1:], heights[1:], colour, name=name)

    assert plot.x
    assert plot.y
    first, last = plot.x.between(*plot.zoom[:2])
    x, rows = first + np.linspace(*span) * (min(last, flips[-1]) - first), result.spread_rows[1:]
    y = np.interp(x, flips[rows], heights[rows])
    y = y[np.isfinite(y)]
    if y.size and above:
        plot.revealed.label(x[0], y.max(), name, colour, side="above right")
    elif y.size:
        # The name does not follow a gap down where it passes through 0.
        foot = max(y.min(), y.max() - _DEEPEST_DIP * (y.max() - np.median(y)), plot.y.low)
        plot.revealed.label(x[-1], foot, name, colour, side="below left")


def _draw_forecasts(plot: Plot, theme: Theme, result: Merging) -> None:
    plot.axes("Forecasts of the next flip", _flip_axis(result), Axis("chance of heads", 0, 1))
    bias = result.settings[BIAS]
    plot.back.line([-math.inf, math.inf], bias, theme.muted, width=1, dash="dashed", name="truth")
    plot.back.label(math.inf, bias, "truth", theme.muted, side="above left" if bias < _NO_ROOM_ABOVE else "below left")
    a_is_higher = bool(result.forecast_a[1] >= result.forecast_b[1])
    _draw_growing(plot, result, ("A", theme.green, result.forecast_a), _LEARNER_SPAN, above=a_is_higher)
    _draw_growing(plot, result, ("B", theme.violet, result.forecast_b), _LEARNER_SPAN, above=not a_is_higher)


def _draw_gaps(plot: Plot, theme: Theme, result: Merging) -> None:
    # A gap that passes through 0 dips without limit, so the foot of the axis follows its usual late size.
    usual = max(min(result.late_gap, 0.1) / 4, _LEAST_GAP)
    plot.axes("How much they disagree", _flip_axis(result), Axis.log("total variation distance", math.log(usual), 0.4))
    _draw_growing(plot, result, ("on the whole future", theme.ink, _logs(result.distance)), _GAP_SPAN, above=True)
    _draw_growing(plot, result, ("on the next flip", theme.muted, _logs(result.gap)), _GAP_SPAN, above=False)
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
