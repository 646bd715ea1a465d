"""The intervals as bars under the curves, with the handles that drag the prior."""

from collections.abc import Callable
from functools import partial

import numpy as np

from finetti.gui.plot import Axis, Plot, fixed_ticks
from finetti.gui.plot.labels import text_width
from finetti.gui.theme import Theme
from finetti.gui.views.inference.estimate.marks import bright, colour_of, mark_null_and_truth, part_colour
from finetti.studies.inference.estimate.edits import with_bulk, with_point
from finetti.studies.inference.estimate.result import OWN, Estimate
from finetti.studies.inference.words import interval_text

_PRIOR_ROW, _CREDIBLE_ROW, _SAFE_ROW = 2, 1, 0


def draw_intervals(plot: Plot, theme: Theme, result: Estimate, across: Axis) -> Callable[[int], None]:
    level, blue = result.level_text, bright(theme, theme.f)
    if result.compares_priors:
        names = ["yours" if name == OWN else name for name in reversed(list(result.shown))]
    else:
        has_bars = result.prior.laws and not _is_cut_off(result)
        names = [f"{level} safe", f"{level} credible", "90% prior" if has_bars else "prior"]
    plot.axes("", across, Axis("", -0.7, len(names) - 0.3, fixed_ticks(dict(enumerate(names)))))
    plot.readout = lambda _, y: result.safe_text if round(y) == _SAFE_ROW and not result.compares_priors else None
    mark_null_and_truth(plot, theme, result, upright=True, named=False)
    if not result.compares_priors:
        _draw_prior(plot, theme, result)

    def bar(row: int, low: float, median: float, high: float, colour: str, alpha: float = 1) -> None:
        if not np.isnan(low):
            plot.front.boxes(low, row - 0.2, high, row + 0.2, colour, alpha=alpha)
            plot.front.dots(median, row, colour, size=11, outline=theme.paper)
            _write_ends(plot, result, row, low, high, colour)

    def show(step: int) -> None:
        if result.compares_priors:
            for row, (name, each) in enumerate(reversed(list(result.shown.items()))):
                bar(row, each.lower[step], each.median[step], each.upper[step], colour_of(theme, result, name))
            return
        own = result.own
        bar(_CREDIBLE_ROW, own.lower[step], own.median[step], own.upper[step], blue)
        if step:
            bar(_SAFE_ROW, result.safe[0, step], np.nan, result.safe[1, step], blue, alpha=0.35)

    return show


def _write_ends(plot: Plot, result: Estimate, row: int, low: float, high: float, colour: str) -> None:
    """On a side of the bar that has room, and that no upright line crosses. Failing that, just past the line."""
    text, frame, low, high = interval_text(low, high), plot.frame, float(low), float(high)
    (start, end), width = frame.x_range, (text_width(text, 12) + 10) * frame.x_per_pixel
    lines = [each for each in (result.test.null if result.test else None, result.truth) if each is not None]
    after = max([high, *(each for each in lines if high < each < high + width)])
    before = min([low, *(each for each in lines if low - width < each < low)])
    places = [(after - high, after, "right")] * (start < after < end - width)
    places += [(low - before, before, "left")] * (start + width < before < end)
    if places:
        _, at, side = min(places, key=lambda place: place[0])
        plot.front.label(at, row, text, colour, side=side, size=12, fixed=True)


def _is_cut_off(result: Estimate) -> bool:
    """Nobody chose a default prior's ends, so if they are out of sight it is taken hold of at the edges."""
    (low, high), (start, end) = result.bulks[0], result.span
    return result.prior.is_default and (low < start or end < high)


def _draw_prior(plot: Plot, theme: Theme, result: Estimate) -> None:
    settings, span = result.settings, result.span
    laws = []
    for index, (part, (low, high)) in enumerate(zip(result.prior.parts, result.bulks, strict=True)):
        colour = theme.muted if len(result.bulks) == 1 else part_colour(theme, index)
        if part.is_point:
            _handle(plot, theme, low, colour, partial(with_point, settings, index))
            continue
        low, high = span if _is_cut_off(result) else (low, high)
        plot.back.boxes(low, _PRIOR_ROW - 0.1, high, _PRIOR_ROW + 0.1, colour, alpha=0.45)
        laws.append((index, colour, low, high))
    for index, colour, low, high in laws:
        for end, other in ((low, high), (high, low)):
            if low <= span[1] and span[0] <= high:
                moved = partial(_moved_end, result, index, other)
                _handle(plot, theme, min(max(end, span[0]), span[1]), colour, moved)


def _moved_end(result: Estimate, index: int, other: float, theta: float) -> dict[str, object] | None:
    return with_bulk(result.settings, index, (theta, other), result.span)


def _handle(
    plot: Plot, theme: Theme, theta: float, colour: str, moved: Callable[[float], dict[str, object] | None]
) -> None:
    plot.back.dots(theta, _PRIOR_ROW, theme.paper, size=12, outline=colour)
    plot.back.dots(theta, _PRIOR_ROW, colour, size=6)
    plot.draggable(lambda x, _: moved(x), x=theta, y=_PRIOR_ROW, press=lambda *_: None)
