"""Long runs, and the empirical distributions that they head for."""

import math

import numpy as np

from finetti.core.wording import probability
from finetti.document.scene import Seek
from finetti.gui.plot import Axis, Figure, Plot
from finetti.gui.views.exchangeability.pairs.axis import cut_at, cut_label, cut_line, draw_axis
from finetti.gui.views.view import Animation
from finetti.maths.arrays import Floats
from finetti.studies.exchangeability.pairs.runs import RUN_LENGTHS, LongRuns
from finetti.studies.exchangeability.pairs.settings import CUT

_LOG_LENGTHS = np.log(RUN_LENGTHS)
# A limit's name takes the first of these distances from its line that is free.
_LABEL_GAPS = np.array([0.04, 0.09, 0.14])


def draw_runs(figure: Figure, result: LongRuns) -> Animation:
    theme, nature, runs = figure.theme, result.nature, result.runs
    cdfs, shares = figure.layout("cdfs shares", widths=(1.15, 1))
    cut, line = result.draw_text(result.settings[CUT]), cut_line(result)
    cdfs.axes("Each run’s empirical distribution", draw_axis("w", result), Axis("share of draws up to w", 0, 1))
    shares.axes(f"Its share of draws above c = {cut}", Axis.log("draws", 0, _LOG_LENGTHS[-1]), Axis("share", 0, 1))
    groups = [(theme.f, runs.from_f), (theme.g, ~runs.from_f)] if nature.once else [(theme.muted, runs.from_f | True)]
    dates = np.unique(np.geomspace(1, RUN_LENGTHS[-1], 150).round().astype(int))
    for colour, own in groups:
        shares.revealed.hairlines(np.log(dates), runs.above[own][:, dates - 1], colour, alpha=0.5)
    limits = [
        ("f" if figure.words.f_name else "F", "under f", theme.f, result.cdfs[0], result.above[0]),
        ("g" if figure.words.g_name else "G", "under g", theme.g, result.cdfs[1], result.above[1]),
    ]
    if not nature.once and 0 < nature.chance_of_f < 1:
        limits.append(("their blend", "the blend", theme.ink, result.blend_cdf, result.blend_above))
    for _, under, colour, cdf, above in limits:
        cdfs.back.line(*_curve(result, cdf), colour, width=3)
        shares.back.hline(above, colour, width=1.5)
        # Clear of the runs that crowd round the line, and on the side away from the other law's.
        upward = above < 0.1 or np.mean(result.above) <= above < 0.9
        side, heights = ("above left", above + _LABEL_GAPS) if upward else ("below left", above - _LABEL_GAPS)
        shares.back.label(math.inf, heights, f"{under}: {probability(above)}", colour, side=side)
    cdfs.back.vline(line, theme.muted, label=cut_label(result))
    cdfs.draggable(lambda x, _: cut_at(result, x), x=line)
    shares.click = lambda x, _: Seek(int(abs(_LOG_LENGTHS - x).argmin()))

    def animate(position: float) -> None:
        step = math.ceil(position)
        shares.reveal_to = _LOG_LENGTHS[step]
        for colour, own in groups:
            cdfs.front.hairlines(*_curve(result, runs.cdfs[step, own]), colour, alpha=0.5)
            shares.front.dots(_LOG_LENGTHS[step], runs.above[own, RUN_LENGTHS[step] - 1], colour, size=5)
        _name_limits(cdfs, result, [(name, colour, cdf) for name, _, colour, cdf, _ in limits])

    return animate


def _name_limits(plot: Plot, result: LongRuns, limits: list[tuple[str, str, Floats]]) -> None:
    """Where F and G are furthest apart, on the outer side of each, clear of the runs around them."""
    gaps = result.cdfs[0] - result.cdfs[1]
    edge = int(abs(gaps).argmax()) if gaps.any() else len(gaps) // 2
    outward = 1 if gaps[edge] >= 0 else -1
    for (name, colour, cdf), away in zip(limits, (outward, -outward, 0), strict=False):
        side = {1: "above left", -1: "below right", 0: "centre"}[away]
        height = min(max(cdf[edge] + 0.04 * away, 0), 1)
        plot.front.label(result.cells.edges[edge], height, name, colour, side=side, size=16 if away else 13, bold=True)


def _curve(result: LongRuns, cdf: Floats) -> tuple[Floats, Floats]:
    """A distribution function from its values at the cells' edges. A discrete one jumps at each value."""
    cells = result.cells
    if not cells.discrete:
        return cells.edges, cdf
    return np.concatenate([cells.edges[:1], cells.centres.repeat(2), cells.edges[-1:]]), cdf.repeat(2, axis=-1)
