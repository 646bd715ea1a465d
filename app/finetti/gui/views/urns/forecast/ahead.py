"""The law of several coming draws, worked out by counting."""

import numpy as np

from finetti.core.wording import counted
from finetti.gui.plot import Figure, Layer
from finetti.gui.theme import Theme
from finetti.gui.views.urns.forecast.parts import (
    MAX_DOTS,
    count_axis,
    draw_jar,
    draw_law,
    let_user_pick,
    mark,
    readable,
)
from finetti.studies.urns.bars import bin_reading
from finetti.studies.urns.forecast.settings import AHEAD, NEXT_REDS
from finetti.studies.urns.forecast.study import UrnForecast
from finetti.studies.urns.forecast.working import WorkingLine, working_lines


def draw_ahead(figure: Figure, result: UrnForecast) -> None:
    theme, ahead, wanted = figure.theme, result.settings[AHEAD], result.settings[NEXT_REDS]
    law, jar, working = figure.layout("law jar", "law working", widths=(1.75, 1), heights=(1, 1.1))
    bars, independent = result.ahead_bars, result.independent_bars
    axis = count_axis(f"reds among the next {counted(ahead, 'draw')}", ahead, wanted, bars)
    heights = independent.chance / np.diff(independent.edges)
    # The narrower law of independent draws may run off the top, so as not to flatten the urn's.
    at_least = min(heights.max(), 2.5 * result.ahead_law.max())
    mark(law.back, theme, wanted, draw_law(law, theme, "The draws to come", axis, bars, "probability", at_least))
    key = [("steps: exact, by counting", theme.ink)]
    if result.matching:
        errors = "± 2 standard errors" if readable(bars) else "too few to go by"
        key.append((f"bars: {counted(result.matching, 'simulated urn')}, {errors}", theme.red))
    if result.urn.add and ahead > 1:
        centres = (independent.edges[:-1] + independent.edges[1:] - 1) / 2
        law.back.line(centres, heights, theme.violet, width=1.5, dash="dashed")
        if ahead <= MAX_DOTS:
            law.back.dots(centres, heights, theme.violet, size=5)
        key.append(("dashes: if the urn stopped changing (IID)", theme.violet))
    law.back.note(key)
    law.readout = lambda x, _: bin_reading(bars, x + 0.5, f"of the next {ahead:,}")
    width, height = working.canvas(f"Chance of {counted(wanted, 'red')} in {ahead:,}")
    draw_jar(jar, theme, result)
    _draw_working(
        working.back, theme, working_lines(result.now, ahead, wanted, result.ahead_law[wanted]), width, height
    )
    let_user_pick(figure, result, NEXT_REDS, range(ahead + 1), law)
    figure.hint = "Click or drag to pick the reds to come (↑, ↓)."


def _draw_working(layer: Layer, theme: Theme, lines: list[WorkingLine], width: float, height: float) -> None:
    row = min(height / len(lines), 56)
    for index, line in enumerate(lines):
        y = (index + 0.5) * row
        colour = theme.red if line.colour == "R" else theme.ink
        layer.label(8, y, line.sign, theme.muted, size=17, fixed=True)
        layer.label(18, y - 9, line.amount, colour, side="right", size=15, bold=True, fixed=True)
        layer.label(18, y + 9, line.meaning, theme.muted, side="right", size=12, fixed=True)
    layer.segments(0, row * (len(lines) - 1), width, row * (len(lines) - 1), theme.border, width=1)
