"""The joint law of two draws against the product of its marginals, and the forecast of one draw from the other."""

import numpy as np

from finetti.gui.plot import Axis, Figure, Layer, Plot
from finetti.gui.theme import Theme
from finetti.maths.arrays import Floats
from finetti.maths.pairs_of_draws import Cells
from finetti.studies.exchangeability.pairs import Pairs
from finetti.studies.exchangeability.pairs_settings import FIRST
from finetti.studies.wording import number

# With this few values, each cell has room for its number, and each value for a dot.
_MOST_NUMBERED = 3
_MOST_DOTTED = 50


def draw_axis(label: str, cells: Cells) -> Axis:
    return (Axis.whole if cells.discrete else Axis)(label, *cells.span)


def draw_joint(figure: Figure, result: Pairs) -> None:
    theme, cells = figure.theme, result.cells
    *maps, mean, forecast = figure.layout("joint product difference", "mean forecast forecast", heights=(1.35, 1))
    across, up = draw_axis("first draw w₀", cells), draw_axis("second draw w₁", cells)
    joint, product, difference = result.joint, result.product, result.difference
    titles = "Their joint law", "minus the product of its marginals", "leaves their dependence"
    for plot, title, values in zip(maps, titles, (joint, product, difference), strict=True):
        plot.axes(title, draw_axis(across.label, cells), up)
        _draw_numbers(plot, theme, result, values)
    darkest = min(max(joint.max(), product.max()), result.ceiling**2)
    for plot, values in ((maps[0], joint), (maps[1], product)):
        _wash(plot.back, cells, values / darkest, theme.ink)
    _draw_difference(maps[2], theme, result, difference)
    _draw_mean(mean, theme, result, across)
    _draw_forecast(forecast, theme, result)
    first = float(np.clip(result.settings[FIRST], *cells.span))
    for plot in (*maps, mean):
        plot.draggable(lambda x, _: {FIRST.name: cells.rounded(x)})
        if not cells.discrete or len(cells.centres) > _MOST_NUMBERED:
            plot.back.vline(first, theme.paper, width=3.5, dash="solid")
            plot.back.vline(first, theme.ink, width=1.5, dash="solid")
        plot.back.dots(first, -np.inf if plot is mean else cells.span[0], theme.ink, size=11, outline=theme.paper)


def _wash(layer: Layer, cells: Cells, strength: Floats, colour: str) -> None:
    opacity = 0.8 * np.clip(strength, 0, 1) ** 0.8
    layer.image(opacity, cells.span, cells.span, colour, smooth=not cells.discrete)


def _draw_numbers(plot: Plot, theme: Theme, result: Pairs, values: Floats) -> None:
    cells, measure = result.cells, "probability" if result.cells.discrete else "density"

    def readout(x: float, y: float) -> str:
        column, row = cells.index([x, y])
        first, second = (result.draw_text(cells.rounded(w)) for w in (x, y))
        return f"w₀: {first}\nw₁: {second}\n{measure}: {number(values[row, column])}"

    plot.readout = readout
    if len(values) <= _MOST_NUMBERED:
        for (row, column), value in np.ndenumerate(values):
            plot.back.label(cells.centres[column], cells.centres[row], number(value), theme.ink, side="centre", size=15)


def _draw_difference(plot: Plot, theme: Theme, result: Pairs, difference: Floats) -> None:
    cells = result.cells
    if not difference.any():
        if len(difference) > _MOST_NUMBERED:
            plot.back.note([("0 everywhere:", theme.ink), ("the draws are independent", theme.ink)], "top right")
        return
    darkest = min(abs(difference).max(), result.nature.dependence * result.ceiling**2)
    _wash(plot.back, cells, difference / darkest, theme.green)
    _wash(plot.back, cells, -difference / darkest, theme.violet)
    if len(difference) > _MOST_NUMBERED:
        for text, index in (("more often", difference.argmax()), ("less often", difference.argmin())):
            row, column = np.unravel_index(index, difference.shape)
            plot.back.label(cells.centres[column], cells.centres[row], text, theme.ink, side="centre")


def _draw_mean(plot: Plot, theme: Theme, result: Pairs, across: Axis) -> None:
    pair, cells = result.nature.pair, result.cells
    low, high = sorted((pair.f.mean, pair.g.mean))
    margin = (high - low) / 4 or cells.stride
    plot.axes("The forecast’s mean", across, Axis("mean of W₁", low - margin, high + margin))
    for name, law, colour in (("f", pair.f, theme.f), ("g", pair.g, theme.g)):
        plot.back.hline(law.mean, colour, label=f"under {name}")
    firsts = np.round(cells.centres) if cells.discrete else cells.centres
    plot.back.line(firsts, result.mean_after(firsts), theme.ink)
    first = result.settings[FIRST]
    plot.back.dots(np.clip(first, *cells.span), result.mean_after(first), theme.ink, size=11, outline=theme.paper)


def _draw_forecast(plot: Plot, theme: Theme, result: Pairs) -> None:
    cells, (f, g) = result.cells, result.densities
    given = f"given w₀ = {result.draw_text(result.settings[FIRST])}"
    title = "The forecast of W₁ " + ("moves with w₀" if result.nature.dependence else "stays put")
    top = 1.15 * min(result.densities.max(), result.ceiling)
    plot.axes(title, draw_axis("second draw w₁", cells), Axis("probability" if cells.discrete else "density", 0, top))
    back, centres, dotted = plot.back, cells.centres, cells.discrete and len(cells.centres) <= _MOST_DOTTED
    if dotted:
        back.boxes(centres - 0.3, 0, centres + 0.3, result.forecast, theme.ink, alpha=0.25)
        back.segments(centres - 0.4, result.marginal, centres + 0.4, result.marginal, theme.muted, width=2)
        back.dots(centres - 0.12, f, theme.f, size=6, name="f")
        back.dots(centres + 0.12, g, theme.g, size=6, name="g")
        back.note(
            [(f"bars: {given}", theme.ink), ("lines: before", theme.muted), ("f", theme.f), ("g", theme.g)], "top right"
        )
        return
    back.band(centres, 0, result.forecast, theme.ink, alpha=0.1)
    back.line(
        centres,
        f,
        theme.f,
        width=1.2,
        label="f",
        label_at=float(np.median(np.flatnonzero(f >= 0.9 * f.max()))) / len(f),
    )
    back.line(centres, g, theme.g, width=1.2, label="g", label_at=g.argmax() / len(g))
    moves = bool(result.nature.dependence)
    back.line(
        centres, result.marginal, theme.muted, width=1.5, dash="dashed", label="before" if moves else "", label_at=0.8
    )
    back.line(
        centres, result.forecast, theme.ink, width=2.5, label=given if moves else f"before, and {given}", label_at=0.25
    )
