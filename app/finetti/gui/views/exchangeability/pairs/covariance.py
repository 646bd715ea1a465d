"""Simulated pairs, and their covariance as they mount up."""

import math

import numpy as np

from finetti.core.wording import number
from finetti.gui.plot import Axis, Figure, Plot
from finetti.gui.theme import Theme
from finetti.gui.views.exchangeability.pairs.axis import cut_at, cut_label, cut_line, draw_axis
from finetti.studies.exchangeability.pairs.covariance import SimulatedPairs
from finetti.studies.exchangeability.pairs.settings import CUT, PAIRS


def draw_covariance(figure: Figure, result: SimulatedPairs) -> None:
    theme, cut = figure.theme, result.settings[CUT]
    scatter, plain, indicator = figure.layout("scatter plain", "scatter indicator")
    _draw_scatter(scatter, theme, result)
    pairs = Axis.log("pairs simulated", math.log(result.simulated.pairs[0]), math.log(result.settings[PAIRS]))
    _draw_estimate(plain, theme, result, 0, "Covariance of the draws: φ(w) = w", pairs)
    _draw_estimate(indicator, theme, result, 1, f"Of the indicator: φ(w) = 1 if w > {result.draw_text(cut)}", pairs)


def _draw_scatter(plot: Plot, theme: Theme, result: SimulatedPairs) -> None:
    cells, (by_first, by_second) = result.cells, result.simulated.from_f
    draws = result.simulated.scatter
    title = f"The first {draws.shape[1]:,} pairs" + (", spread out to be seen" if cells.discrete else "")
    plot.axes(title, draw_axis("first draw w₀", result), draw_axis("second draw w₁", result))
    kinds = (
        ("both from f", theme.f, by_first & by_second),
        ("both from g", theme.g, ~by_first & ~by_second),
        ("one from each", theme.muted, by_first != by_second),
    )
    for name, colour, own in kinds:
        plot.back.dots(draws[0, own], draws[1, own], colour, size=4.5, alpha=0.6, name=name)
    plot.back.note([(name, colour) for name, colour, own in kinds if own.any()], "top left")
    line = cut_line(result)
    plot.back.busy = True
    plot.back.vline(line, theme.ink)
    plot.back.hline(line, theme.ink)
    plot.back.label(line, -math.inf, cut_label(result), theme.ink, side="above right")
    plot.back.dots(line, line, theme.ink, size=13, outline=theme.paper)
    plot.draggable(lambda x, y: cut_at(result, (x + y) / 2), x=line, y=line)
    plot.draggable(lambda x, _: cut_at(result, x), x=line)
    plot.draggable(lambda _, y: cut_at(result, y), y=line)


def _draw_estimate(plot: Plot, theme: Theme, result: SimulatedPairs, row: int, title: str, pairs: Axis) -> None:
    logs, exact = np.log(result.simulated.pairs), result.exact[row]
    simulated = result.simulated.estimates[row]
    estimates, errors = simulated.value, simulated.error
    # Room for the band from 100 pairs on. An indicator that never varies has no band.
    reach = 2.5 * errors[result.simulated.pairs >= PAIRS.low].max() or 1
    plot.axes(title, pairs, Axis("covariance", min(exact - reach, -reach / 4), exact + 1.3 * reach))
    plot.back.band(logs, estimates - 2 * errors, estimates + 2 * errors, theme.muted, alpha=0.18)
    if exact:
        plot.back.hline(0, theme.muted, label="if independent")
    plot.back.hline(exact, theme.green, width=2, dash="solid")
    plot.back.line(logs, estimates, theme.ink, width=1.5)
    lines = [
        (f"by formula {number(exact)}", theme.green),
        (f"simulated {simulated[-1].text()}", theme.ink),
        ("band: ± 2 standard errors", theme.muted),
    ]
    plot.back.note(lines, "top right")
