import math
from functools import partial
from textwrap import wrap

import numpy as np

from finetti.core.wording import number, probability
from finetti.document.scene import Changes
from finetti.gui.plot import Axis, Figure, Layer, Plot
from finetti.gui.plot.axis import linear_ticks, ticks_within
from finetti.gui.theme import Theme
from finetti.gui.views.view import Animation, View
from finetti.studies.exchangeability.common import with_share
from finetti.studies.exchangeability.finite import STUDY
from finetti.studies.exchangeability.finite.settings import COUNTS, law_near
from finetti.studies.exchangeability.finite.study import Finite
from finetti.studies.exchangeability.finite.triangle import IID_CURVE, POLYGONS, Polygon

_NUDGES = {"Up": (0, 0.02), "Down": (0, -0.02), "Shift+Left": (-0.01, 0), "Shift+Right": (0.01, 0)}
_MAX_CORNERS_MARKED = 30
_LABEL_ROOM = 12


def draw(figure: Figure, result: Finite) -> Animation:
    theme = figure.theme
    triangle, law, sources = figure.layout("triangle law", "triangle sources", widths=(1.9, 1))
    _draw_triangle(triangle, theme, result)
    _draw_law(law, theme, result)
    _draw_sources(sources, theme, result)
    x, y = float(result.two.red), float(result.two.one_of_each)
    name = "your law" if result.draws == 2 else f"two of your {result.draws} draws"
    triangle.draggable(law_near)
    figure.hint = "Drag a bar, or the dot (↑, ↓, Shift+←, Shift+→)."
    for key, (across, up) in _NUDGES.items():
        figure.keys[key] = partial(law_near, x + across, y + up)

    def animate(position: float) -> None:
        polygon = POLYGONS[math.ceil(position)]
        _draw_polygon(triangle.front, theme, polygon)
        triangle.front.dots(x, y, theme.ink, size=15, outline=theme.paper, name=name)
        beside = x + 7 * triangle.frame.x_per_pixel * (1 if x < 0.8 else -1)
        height = _clear_of(polygon, beside, y, _LABEL_ROOM * triangle.frame.y_per_pixel)
        triangle.front.label(beside, height, name, theme.ink, side="right" if x < 0.8 else "left", bold=True)

    return animate


def _clear_of(polygon: Polygon, x: float, y: float, room: float) -> float:
    """A height for the dot's name. The polygon's edge often runs through the dot, and would strike the name out."""
    edge = float(np.interp(x, polygon.reds, polygon.mixed))
    return edge + room if abs(y - edge) < room else y


def _bar_at(counts: tuple[float, ...], reds: int, _: float, chance: float) -> Changes:
    return {COUNTS.name: COUNTS.text(with_share(counts, reds, min(max(round(chance, 2), 0), 1)))}


def _draw_triangle(plot: Plot, theme: Theme, result: Finite) -> None:
    plot.axes(
        "Every exchangeable law on two draws",
        Axis("chance that a draw is red", -0.02, 1.02),
        Axis("chance of one red and one black", -0.07, 1.07),
    )
    back = plot.back
    back.area([0, 0.5, 1], [0, 1, 0], theme.muted, alpha=0.07)
    back.area(*IID_CURVE, theme.green, alpha=0.16)
    back.line([0, 0.5, 1, 0], [0, 1, 0, 0], theme.muted, width=1)
    back.line(*IID_CURVE, theme.green, width=2.5)
    back.label(0.24, np.interp(0.24, *IID_CURVE), "IID", theme.green, side="below right", bold=True)
    back.label(0.5, 0.2, "mixtures of IID draws", theme.green, size=15, fixed=True)
    # Two of its draws may extend for ever, although a longer law does not.
    back.label(
        0.5,
        0.14,
        "positive correlation" + ": they extend for ever" * (result.draws == 2),
        theme.muted,
        side="centre",
        fixed=True,
    )
    back.label(0.5, 0.76, "negative\ncorrelation", theme.muted, fixed=True)
    back.label(0.5, 1.045, "always one of each", theme.muted, side="right", fixed=True)
    back.label(-0.02, -0.045, "always two black", theme.muted, side="right", fixed=True)
    back.label(1.02, -0.045, "always two red", theme.muted, side="left", fixed=True)
    colour = theme.green if math.isinf(result.extension.length) else theme.violet
    stuck = result.extension.is_longest and result.extension.length == result.draws
    reach = "Extends no further" if stuck else f"Extends to {result.reach}"
    lines = [
        (f"Correlation: {number(result.two.correlation)}", theme.ink),
        (f"Bound −1/(n − 1): {number(result.correlation_bound)}", theme.muted),
        *((line, colour) for line in wrap(reach, 22)),
    ]
    back.note(lines, "top left", size=14)


def _draw_polygon(layer: Layer, theme: Theme, polygon: Polygon) -> None:
    balls, reds, mixed = polygon.draws, polygon.reds, polygon.mixed
    curve_reds, curve_mixed = IID_CURVE
    layer.area(np.append(reds, curve_reds[::-1]), np.append(mixed, curve_mixed[::-1]), theme.violet, alpha=0.2)
    layer.line(reds, mixed, theme.violet)
    if balls <= _MAX_CORNERS_MARKED:
        layer.dots(reds, mixed, theme.violet, size=7 if balls < 15 else 5, name=f"an urn of {balls} balls")
    height = float(np.interp(0.74, reds, mixed))
    layer.segments(0.74, height, 0.88, 0.7, theme.violet, width=1)
    layer.label(0.88, 0.7, f"laws that extend\nto N = {balls} draws", theme.violet, side="above")


def _draw_law(plot: Plot, theme: Theme, result: Finite) -> None:
    draws, reds = result.draws, np.arange(result.draws + 1)
    # An axis that followed the tallest bar would run away from the hand that drags it.
    top = 0.5 if max(result.counts.max(), result.iid.max()) < 0.4 else 1.2
    plot.axes(
        "Your law",
        Axis.whole(f"reds in n = {draws} draws", -0.6, draws + 0.6),
        Axis("chance", 0, top, ticks_within(linear_ticks, 1)),
    )
    plot.back.boxes(reds - 0.32, 0, reds + 0.32, result.counts, theme.muted, alpha=0.5)
    plot.back.segments(reds - 0.42, result.iid, reds + 0.42, result.iid, theme.green, width=2.5)
    plot.back.note([("IID, same chance of red", theme.green)], "top right")

    def readout(x: float, _: float) -> str:
        k = min(max(round(x), 0), draws)
        return f"{k} of {draws} red\nyour law: {number(result.counts[k], 4)}\nIID: {number(result.iid[k], 4)}"

    plot.readout = readout
    for k in range(draws + 1):
        plot.draggable(partial(_bar_at, result.settings[COUNTS], k), x=k)
    plot.click = lambda x, y: _bar_at(result.settings[COUNTS], min(max(round(x), 0), draws), x, y)


def _draw_sources(plot: Plot, theme: Theme, result: Finite) -> None:
    length, sources = result.extension.length, result.sources
    if math.isinf(length):
        title, colour, places = "One mixture of coins that gives it", theme.green, sources.fractions
        axis = Axis("the coin’s chance of red", 0, 1)
    else:
        title, colour, places = f"As a mixture of urns of {length:,} balls", theme.violet, sources.fractions * length
        axis = Axis.whole("red balls in the urn", 0, length)
    plot.axes(title, axis, Axis("weight", 0, 1.3 * sources.weights.max(), ticks_within(linear_ticks, 1)))
    plot.back.segments(places, 0, places, sources.weights, colour, width=2)
    plot.back.dots(places, sources.weights, colour)
    for place, weight in zip(places, sources.weights, strict=True):
        if len(places) <= 5 and weight >= 0.005:
            plot.back.label(place, weight + 0.03 * sources.weights.max(), probability(weight, 2), colour, side="above")


VIEW = View(STUDY, draw, pace=2, unit="steps")
