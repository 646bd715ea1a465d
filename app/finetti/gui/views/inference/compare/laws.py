"""The plots of what is believed at one step: each group's θ, their difference or ratio, and the losses."""

import math
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from finetti.gui.plot import Axis, Figure, Plot, fixed_ticks
from finetti.gui.plot.axis import linear_ticks, ticks_within
from finetti.gui.plot.labels import text_width
from finetti.gui.theme import Theme, font
from finetti.gui.views.inference.common import shade_under
from finetti.gui.views.inference.compare.common import (
    WEAK_BAND,
    Contrast,
    Mover,
    colours,
    evidence_title,
    factor_axis,
    shows_weak_band,
)
from finetti.maths.arrays import Floats, holding
from finetti.studies.inference.compare.result import Compared, Outline
from finetti.studies.inference.compare.words import WEAK, ends_text, factor_text, loss_text, median_text
from finetti.studies.inference.settings import LEVEL
from finetti.studies.inference.words import chance_text, level_text, theta_name

# The pixels above the curves that words need, and roughly those that axes and titles take from a figure.
_WORDS, _MARGINS = 80, 130
_LEAST_DRAWN_CHANCE, _LEAST_LABELLED_CHANCE = 0.002, 0.05
_BIG_TYPE = 24
_SPARE = 0.18


def _belief_axis(top: float, figure: Figure, result: Compared) -> Axis:
    """`top` is the height of the last curves, and of a point that is certain. Words go above it."""
    height = (figure.height - _MARGINS) * (0.55 if result.has_history else 0.8)
    return Axis("", 0, top / max(0.5, 1 - _WORDS / max(height, 1)), fixed_ticks({}))


def _fill(plot: Plot, outline: Outline, low: float, high: float, colour: str, alpha: float) -> None:
    """Under the density, from `low` to `high`."""
    if outline.x.size:
        shade_under(plot.front, outline.x, outline.density, colour, alpha, (low, high))


def _stems(plot: Plot, points: Floats, chances: Floats, colour: str, certain: float, shift: float = 0) -> None:
    """`shift` is in pixels, so that two groups' stems at one point both show."""
    drawn = chances >= _LEAST_DRAWN_CHANCE
    if drawn.any():
        x, tops = points[drawn] + shift * plot.frame.x_per_pixel, chances[drawn] * certain
        plot.front.segments(x, 0, x, tops, colour, width=3)
        plot.front.dots(x, tops, colour, size=7)
        for place, top, chance in zip(x, tops, chances[drawn], strict=True):
            if chance >= _LEAST_LABELLED_CHANCE:
                side = "above" if not shift else "left" if shift < 0 else "right"
                plot.front.label(place, top, chance_text(chance), colour, side=side, size=12)


def _truth_line(plot: Plot, x: float, top: float, colour: str) -> None:
    plot.back.line([x, x], [0, top], colour, width=1.5, dash="dashed")
    plot.back.label(x, top, "true", colour, side="above", size=12)


def posteriors(plot: Plot, result: Compared, figure: Figure) -> Mover:
    theme = figure.theme
    least, most = result.sample.total.coordinate.support
    low, high = holding(result.thetas_in_view, margin=_SPARE)
    shown = max(low, least), min(high, most)
    # A stem at an end of θ's range needs room beside it.
    spare = 0.03 * (shown[1] - shown[0]) * bool(result.posteriors.prior.points.size)
    posterior = lru_cache(2)(partial(result.posterior, shown=shown))
    top = max(posterior(group, result.steps).crest for group in (0, 1)) or 1
    y = _belief_axis(top, figure, result)
    across = Axis(f"θ, with its {level_text(result.settings[LEVEL])} intervals", shown[0] - spare, shown[1] + spare)
    plot.axes(f"θ: {theta_name(result.sample)}", across, y)
    truths = dict(zip(result.truths or (), colours(theme), strict=False))
    for truth, colour in truths.items():
        _truth_line(plot, truth, top, colour if len(truths) == 2 else theme.ink)
    medians = result.answers.intervals[:, 1, -1]
    corners = ("top right", "top left") if medians[0] > medians[1] else ("top left", "top right")

    def move(step: int) -> None:
        for group, (name, colour, corner) in enumerate(zip(result.names, colours(theme), corners, strict=True)):
            outline, interval = posterior(group, step), result.answers.intervals[group, :, step]
            if outline.density.any():
                _fill(plot, outline, -math.inf, math.inf, colour, 0.1)
                _fill(plot, outline, interval[0], interval[2], colour, 0.18)
                plot.front.line(outline.x, outline.density, colour)
            _stems(plot, outline.points, outline.chances, colour, top, shift=3 if corner == "top right" else -3)
            known = "" if math.isnan(interval[1]) else f"{median_text(interval)} ({ends_text(interval)})"
            _corner(
                plot,
                corner,
                name,
                [(known, colour), (_brief(result.tally(group, step), plot), theme.muted)],
                colour,
                size=15,
            )

    return move


def _brief(tally: str, plot: Plot) -> str:
    """In a narrow plot, 41 successes in 1,010 trials are 41 in 1,010."""
    fits = text_width(tally, 12) <= plot.frame.rect.width() / 2 - 10
    return tally if fits else " in ".join(word for word in tally.split() if word[0].isdigit()) or tally


def _corner(
    plot: Plot, corner: str, heading: str, lines: list[tuple[str, str]], colour: str, size: int, share: float = 0.5
) -> None:
    """A bold heading and smaller lines, which stay put from frame to frame, within `share` of the plot's width."""
    frame = plot.frame
    room = share * frame.rect.width() - 10
    while size > 13 and text_width(heading, size, bold=True) > room:
        size -= 1
    heading = _fitted(heading, room, size, bold=True)
    x, side = (-math.inf, "below right") if corner == "top left" else (math.inf, "below left")
    plot.front.label(x, math.inf, heading, colour, side=side, size=size, bold=True, fixed=True)
    below = frame.y_range[1] - (1.25 * size) * frame.y_per_pixel
    plot.front.label(
        x, below, [(_fitted(text, room, 12), ink) for text, ink in lines if text], side=side, size=12, fixed=True
    )


def _fitted(text: str, room: float, size: int, bold: bool = False) -> str:
    if text_width(text, size, bold) <= room:
        return text
    return QFontMetricsF(font(size, bold)).elidedText(text, Qt.TextElideMode.ElideMiddle, room)


def _contrast_axes(plot: Plot, contrast: Contrast, figure: Figure) -> tuple[float, Callable[[int], Outline]]:
    """Returns the height of the last curve, and the curve at a step."""
    result, theme = contrast.result, figure.theme
    outline_at = lru_cache(1)(partial(result.contrast, logs=contrast.is_ratio))
    top = outline_at(result.steps).crest or 1
    plot.axes(contrast.title, contrast.axis(margin=_SPARE), _belief_axis(top, figure, result))
    plot.back.line([0, 0], [0, top], theme.muted, width=1)
    if not math.isnan(contrast.truth):
        _truth_line(plot, contrast.truth, top, theme.green)
    return top, outline_at


def _doubt(result: Compared, step: int, theme: Theme) -> tuple[str, str]:
    return "the prior decides this" * bool(result.too_little(step)), theme.alert


def sides(plot: Plot, result: Compared, figure: Figure) -> Mover:
    """The difference, with the area each side of 0 in the colour of the group that is higher there."""
    theme = figure.theme
    top, outline_at = _contrast_axes(plot, Contrast(result, is_ratio=False), figure)
    (a, b), (of_a, of_b) = result.names, colours(theme)

    def move(step: int) -> None:
        if result.obstacle(step):
            return
        outline, (for_a, _, for_b) = outline_at(step), result.answers.chances[:, step]
        _fill(plot, outline, -math.inf, 0, of_a, 0.45)
        _fill(plot, outline, 0, math.inf, of_b, 0.45)
        if outline.density.any():
            plot.front.line(outline.x, outline.density, theme.ink, width=1.5)
        for sign, colour in ((-1, of_a), (0, theme.ink), (1, of_b)):
            there = np.sign(outline.points) == sign
            _stems(plot, outline.points[there], outline.chances[there], colour, top)
        doubt = _doubt(result, step, theme)
        _corner(plot, "top left", chance_text(for_a), [(f"{a} is higher", of_a)], of_a, _BIG_TYPE)
        _corner(plot, "top right", chance_text(for_b), [(f"{b} is higher", of_b), doubt], of_b, _BIG_TYPE)

    return move


def size(plot: Plot, contrast: Contrast, figure: Figure) -> Mover:
    """The difference or the ratio, with its interval shaded."""
    theme = figure.theme
    result, plotted, colour = contrast.result, contrast.plotted, theme.violet
    top, outline_at = _contrast_axes(plot, contrast, figure)
    level = level_text(result.settings[LEVEL])

    def move(step: int) -> None:
        if result.obstacle(step):
            return
        outline, interval = outline_at(step), contrast.intervals[:, step]
        if outline.density.any():
            _fill(plot, outline, -math.inf, math.inf, colour, 0.1)
            _fill(plot, outline, plotted[0, step], plotted[2, step], colour, 0.3)
            plot.front.line(outline.x, outline.density, colour)
        _stems(plot, outline.points, outline.chances, colour, top)
        median = median_text(interval)
        heading = f"× {median}" if contrast.is_ratio else "+" * bool(interval[1] > 0 and median.strip("0.")) + median
        lines = [(f"{level} interval: {ends_text(interval)}", colour), _doubt(result, step, theme)]
        _corner(plot, "top left", heading, lines, colour, _BIG_TYPE, 1)

    return move


def evidence_scale(plot: Plot, result: Compared, theme: Theme) -> Mover:
    """The Bayes factor as a pointer, for data that have no path."""
    logs = result.answers.log_bayes_factor
    x_axis = factor_axis(logs)
    plot.axes(evidence_title(result), x_axis, Axis("", 0, 1, fixed_ticks({})))
    plot.back.boxes(-WEAK, 0, WEAK, 0.5, theme.muted, alpha=0.13)
    if shows_weak_band(x_axis):
        plot.back.label(0, 0, WEAK_BAND, theme.muted, side="above", size=12)
    plot.back.label(-math.inf, 0, "← no difference", theme.muted, side="above right", size=12)
    plot.back.label(math.inf, 0, "they differ →", theme.muted, side="above left", size=12)

    def move(step: int) -> None:
        if not math.isnan(logs[step]):
            plot.front.segments(0, 0.35, logs[step], 0.35, theme.violet, width=4)
            plot.front.dots(logs[step], 0.35, theme.violet, size=13, outline=theme.paper)
            plot.front.label(logs[step], 0.52, factor_text(logs[step]), theme.violet, side="above", size=15, bold=True)

    return move


def loss_bars(plot: Plot, result: Compared, theme: Theme, highest: float) -> Mover:
    x = Axis("", 0, highest, ticks_within(linear_ticks, highest))
    plot.axes("Expected loss, in units of θ", x, Axis("", 2.1, -0.1, fixed_ticks({})))

    def move(step: int) -> None:
        losses = result.losses[:, step]
        if math.isnan(losses[0]):
            return
        if result.too_little(step):
            plot.front.note([_doubt(result, step, theme)], "top right", size=12)
        for group, (name, colour) in enumerate(zip(result.names, colours(theme), strict=True)):
            text = f"Choose {name}: lose {loss_text(losses[group], losses[1 - group])}"
            plot.front.boxes(0, group + 0.45, losses[group], group + 0.85, colour, alpha=0.8)
            text = _fitted(text, plot.frame.rect.width() - 10, 15, bold=True)
            plot.front.label(0, group + 0.43, text, colour, side="above right", size=15, bold=True, fixed=True)

    return move
