"""Frequencies settle, and pile up into μ."""

import math
from functools import partial

import numpy as np

from finetti.core.wording import number, probability
from finetti.document.scene import Edit, Seek
from finetti.gui.plot import Axis, Figure, Plot
from finetti.gui.theme import Theme
from finetti.gui.views.point_mass import draw_point_mass
from finetti.gui.views.view import Animation
from finetti.studies.exchangeability.mixing.limits import LENGTHS
from finetti.studies.exchangeability.mixing.settings import MIXING
from finetti.studies.exchangeability.mixing.study import Rebuilt
from finetti.studies.prior_edits import with_number
from finetti.studies.prior_parameter import Prior

_LOG_LENGTHS = np.log(LENGTHS)
_LABEL_HEIGHT = 56


def moved_point(mixing: Prior, index: int, theta: float) -> Edit:
    return {MIXING.name: MIXING.text(with_number(mixing, index, 0, min(max(round(theta, 2), 0), 1)))}


def _chance(value: float) -> str:
    return probability(value) if value == 1 or 1e-6 < value < 1 - 1e-6 else f"about {round(value)}"


def _dragged(mixing: Prior, index: int, _: float, y: float) -> Edit:
    return moved_point(mixing, index, y)


def draw_limits(figure: Figure, result: Rebuilt) -> Animation:
    theme, limits, mixing = figure.theme, result.limits, result.settings[MIXING]
    paths, bars, totals = figure.layout("paths bars totals", widths=(1.5, 1.1, 0.8))
    frequency = Axis("frequency of red", 0, 1)
    title = "Each sequence settles on its own θ" if result.before.variance else "Every sequence settles on the same θ"
    paths.axes(title, Axis.log("draws", 0, _LOG_LENGTHS[-1]), frequency)
    paths.revealed.hairlines(_LOG_LENGTHS, limits.paths.T, theme.ink, alpha=0.3)
    paths.click = lambda x, _: Seek(int(abs(_LOG_LENGTHS - x).argmin()))
    points = {index: part.mean for index, part in result.before.points.items()}
    spiked = sorted({limits.bin_of(theta) for theta in points.values()})
    reach = _draw_exact(bars, totals, theme, result, frequency, spiked)
    for index, theta in points.items():
        bars.draggable(partial(_dragged, mixing, index), y=theta)
    figure.hint = "Drag a point mass up or down." if points else ""
    low, high = limits.edges[:-1], limits.edges[1:]

    def animate(position: float) -> None:
        step = math.ceil(position)
        shares = limits.shares(step)
        paths.reveal_to = _LOG_LENGTHS[step]
        paths.front.dots(_LOG_LENGTHS[step], limits.paths[step], theme.ink, size=5, alpha=0.7)
        bars.front.boxes(0, low, np.minimum(shares.value / (high - low), reach), high, theme.ink, alpha=0.25)
        bars.front.busy = True
        totals.front.line(np.append(0, shares.value.cumsum()), limits.edges, theme.ink, width=1.5)

        def figures(cell: int) -> list[tuple[str, str]]:
            cells = spiked if cell in spiked else [cell]
            exact = "…" if result.is_first else _chance(limits.law.chances(step, cells)[cells.index(cell)])
            return [
                (f"this bar, in the limit: {_chance(limits.law.limit[cell])}", theme.violet),
                (f"at {result.step_label(step)}: {exact}", theme.ink),
                (f"simulated {shares[cell].text()}", theme.muted),
            ]

        needed = _LABEL_HEIGHT * bars.frame.y_per_pixel
        for below, cell, above in zip([None, *spiked], spiked, [*spiked[1:], None], strict=False):
            # Figures with no room between their neighbours are left to hovering.
            if (1 if above is None else low[above]) - high[cell] > needed:
                bars.front.label(reach, high[cell], figures(cell), side="above left")
            elif low[cell] - (0 if below is None else high[below] + needed) > needed:
                bars.front.label(reach, low[cell], figures(cell), side="below left")

        def readout(_: float, y: float) -> str:
            cell = limits.bin_of(y)
            return "\n".join(
                [f"the share from {number(low[cell])} to {number(high[cell])}", *(text for text, _ in figures(cell))]
            )

        bars.readout = readout

    return animate


def _draw_exact(bars: Plot, totals: Plot, theme: Theme, result: Rebuilt, frequency: Axis, spiked: list[int]) -> float:
    """Returns the end of the density axis. It suits the laws, so a point mass runs off it."""
    limits, shape = result.limits, result.before
    densities = limits.law.limit / np.diff(limits.edges)
    smooth = shape.densities.sum(axis=0)
    usual = np.delete(densities, spiked).max()
    reach = 1.05 * float(densities.max())
    reach = min(reach, 1.5 * usual) if usual > 0.05 else reach
    bars.axes(f"{limits.sequences:,} of them rebuild μ", Axis("density", 0, reach), frequency)
    if smooth.any():
        bars.back.line(smooth, shape.thetas, theme.violet, label="μ", label_at=0.45)
    for part in shape.points.values():
        if part.weight:
            tip = min(densities[limits.bin_of(part.mean)], reach)
            draw_point_mass(bars, (0, part.mean), (tip, part.mean), theme.violet)
    totals.axes("Added up", Axis("share at or below", 0, 1), frequency)
    totals.back.line(shape.cdf, shape.thetas, theme.violet, width=5, alpha=0.45)
    totals.back.note(
        [("μ", theme.violet), ("simulated", theme.ink)], "top left" if shape.mean < 0.6 else "bottom right"
    )
    return reach
