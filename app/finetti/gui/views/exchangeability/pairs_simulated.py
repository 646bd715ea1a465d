"""Simulated pairs with their covariances, and long runs with their empirical distributions."""

import math

import numpy as np

from finetti.gui.plot import STEP, Axis, Figure, Plot
from finetti.gui.theme import Theme
from finetti.gui.view import Animation
from finetti.gui.views.exchangeability.pairs_joint import draw_axis
from finetti.maths.arrays import Floats
from finetti.maths.seeds import generator
from finetti.studies.exchangeability.pairs import Pairs
from finetti.studies.exchangeability.pairs_settings import CUT, PAIRS
from finetti.studies.exchangeability.pairs_simulation import RUN_LENGTHS, Runs
from finetti.studies.wording import estimate, number

_LOG_LENGTHS = np.log(RUN_LENGTHS)


def draw_covariance(figure: Figure, result: Pairs) -> None:
    theme, cut = figure.theme, result.settings[CUT]
    scatter, plain, indicator = figure.layout("scatter plain", "scatter indicator")
    _draw_scatter(scatter, theme, result)
    pairs = Axis.log("pairs simulated", math.log(result.simulated.pairs[0]), math.log(result.settings[PAIRS]))
    _draw_estimate(plain, theme, result, 0, "Covariance of the draws: φ(w) = w", pairs)
    _draw_estimate(indicator, theme, result, 1, f"Of the indicator: φ(w) = 1 if w > {result.draw_text(cut)}", pairs)


def _draw_scatter(plot: Plot, theme: Theme, result: Pairs) -> None:
    cells, (by_first, by_second) = result.cells, result.simulated.from_f
    draws = result.simulated.scatter
    title = f"The first {draws.shape[1]:,} pairs"
    if cells.discrete:
        title, draws = f"{title}, spread out to be seen", draws + generator(0).uniform(-0.35, 0.35, draws.shape)
    plot.axes(title, draw_axis("first draw w₀", cells), draw_axis("second draw w₁", cells))
    kinds = (
        ("both from f", theme.f, by_first & by_second),
        ("both from g", theme.g, ~by_first & ~by_second),
        ("one from each", theme.muted, by_first != by_second),
    )
    for name, colour, own in kinds:
        plot.back.dots(draws[0, own], draws[1, own], colour, size=4.5, alpha=0.6, name=name)
    plot.back.note([(name, colour) for name, colour, own in kinds if own.any()])
    line = _cut_line(result)
    plot.back.vline(line, theme.ink, label="c")
    plot.back.hline(line, theme.ink)
    plot.back.dots(line, line, theme.ink, size=13, outline=theme.paper)
    shift = line - result.settings[CUT] if cells.discrete else 0
    plot.draggable(lambda x, y: {CUT.name: cells.rounded((x + y) / 2 - shift)}, x=line, y=line)
    plot.draggable(lambda x, _: {CUT.name: cells.rounded(x - shift)}, x=line)
    plot.draggable(lambda _, y: {CUT.name: cells.rounded(y - shift)}, y=line)


def _cut_line(result: Pairs) -> float:
    """Between whole numbers, the threshold is drawn where it divides them."""
    return float(np.clip(result.settings[CUT] + (0.5 if result.cells.discrete else 0), *result.cells.span))


def _draw_estimate(plot: Plot, theme: Theme, result: Pairs, row: int, title: str, pairs: Axis) -> None:
    logs, exact = np.log(result.simulated.pairs), result.exact[row]
    estimates, errors = result.simulated.estimates[row], result.simulated.errors[row]
    # The standard error that 100 pairs would have.
    reach = 2.5 * errors[-1] * math.sqrt(result.simulated.pairs[-1]) / 10
    plot.axes(title, pairs, Axis("covariance", min(exact - reach, -reach / 4), exact + 1.3 * reach))
    plot.back.band(logs, estimates - 2 * errors, estimates + 2 * errors, theme.muted, alpha=0.18)
    if exact:
        plot.back.hline(0, theme.muted, label="if independent")
    plot.back.hline(exact, theme.green, width=2, dash="solid")
    plot.back.line(logs, estimates, theme.ink, width=1.5)
    lines = [
        (f"by formula {number(exact, 4)}", theme.green),
        (f"simulated {estimate(estimates[-1], errors[-1])}", theme.ink),
        ("band: two standard errors", theme.muted),
    ]
    plot.back.note(lines, "top right")


def draw_runs(figure: Figure, result: Pairs, runs: Runs) -> Animation:
    theme, cells, nature = figure.theme, result.cells, result.nature
    cdfs, shares = figure.layout("cdfs shares", widths=(1.15, 1))
    cut, line = result.draw_text(result.settings[CUT]), _cut_line(result)
    cdfs.axes("Each run’s empirical distribution", draw_axis("w", cells), Axis("share of draws up to w", 0, 1))
    shares.axes(f"Its share of draws above c = {cut}", Axis.log("draws", 0, _LOG_LENGTHS[-1]), Axis("share", 0, 1))
    groups = [(theme.f, runs.from_f), (theme.g, ~runs.from_f)] if nature.once else [(theme.muted, runs.from_f | True)]
    dates = np.unique(np.geomspace(1, RUN_LENGTHS[-1], 150).round().astype(int))
    for colour, own in groups:
        shares.revealed.hairlines(np.log(dates), runs.above[own][:, dates - 1], colour, alpha=0.5)
    limits = [
        ("F", "under f", theme.f, result.cdfs[0], result.above[0]),
        ("G", "under g", theme.g, result.cdfs[1], result.above[1]),
    ]
    if not nature.once and 0 < nature.chance_of_f < 1:
        limits.append(
            ("their blend", "the blend", theme.ink, nature.blend(*result.cdfs), float(nature.blend(*result.above)))
        )
    for _, under, colour, cdf, above in limits:
        cdfs.back.line(*_curve(result, cdf), colour, width=3)
        shares.back.hline(above, colour, width=1.5, label=f"{under}: {number(above)}")
    cdfs.back.vline(line, theme.muted, label="c")
    shift = 0.5 if cells.discrete else 0
    cdfs.draggable(lambda x, _: {CUT.name: cells.rounded(x - shift)}, x=line)
    shares.click = lambda x, _: {STEP: int(abs(_LOG_LENGTHS - x).argmin())}

    def animate(position: float) -> None:
        step = math.ceil(position)
        shares.reveal_to = _LOG_LENGTHS[step]
        for colour, own in groups:
            cdfs.front.hairlines(*_curve(result, runs.cdfs[step, own]), colour, alpha=0.5)
            shares.front.dots(_LOG_LENGTHS[step], runs.above[own, RUN_LENGTHS[step] - 1], colour, size=5)
        _name_limits(cdfs, result, [(name, colour, cdf) for name, _, colour, cdf, _ in limits])

    return animate


def _name_limits(plot: Plot, result: Pairs, limits: list[tuple[str, str, Floats]]) -> None:
    """Where F and G are furthest apart, on the outer side of each, clear of the runs around them."""
    gaps = result.cdfs[0] - result.cdfs[1]
    edge = int(abs(gaps).argmax()) if gaps.any() else len(gaps) // 2
    outward = 1 if gaps[edge] >= 0 else -1
    for (name, colour, cdf), away in zip(limits, (outward, -outward, 0), strict=False):
        side = {1: "above left", -1: "below right", 0: "centre"}[away]
        height = min(max(cdf[edge] + 0.04 * away, 0), 1)
        plot.front.label(result.cells.edges[edge], height, name, colour, side=side, size=16 if away else 13, bold=True)


def _curve(result: Pairs, cdf: Floats) -> tuple[Floats, Floats]:
    """A distribution function from its values at the cells' edges. A discrete one jumps at each value."""
    cells = result.cells
    if not cells.discrete:
        return cells.edges, cdf
    return np.concatenate([cells.edges[:1], cells.centres.repeat(2), cells.edges[-1:]]), cdf.repeat(2, axis=-1)
