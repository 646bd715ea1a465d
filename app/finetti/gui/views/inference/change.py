import math
from functools import partial

import numpy as np

from finetti.core.wording import counted, number
from finetti.document.scene import OpenView, Seek
from finetti.gui.plot import Axis, Figure, Layer, Plot, fixed_ticks
from finetti.gui.plot.axis import ticks_within, whole_ticks
from finetti.gui.theme import Theme
from finetti.gui.views.data.series import elided, nearest_index, padded, place_axis, visible
from finetti.gui.views.inference.common import offer_reveal, step_by_step
from finetti.gui.views.inference.controls import CONTROLS
from finetti.gui.views.view import Animation, View
from finetti.maths.arrays import Floats, Integers, holding
from finetti.studies.common import shows_details
from finetti.studies.inference.change import STUDY
from finetti.studies.inference.change.result import Changes, Dots, Outlined, Series
from finetti.studies.inference.change.sentences import (
    chance_text,
    cycle_words,
    level_name,
    stretch_level,
    unsettled_values,
)
from finetti.studies.inference.change.settings import CHANGE_AT, has_true_step
from finetti.studies.inference.change.summary import Band, date_of
from finetti.studies.inference.words import interval_text, level_text

_MOST_DOTS, _MOST_BARS = 500, 150
# More changes, alarms or outliers than this are marked, but not labelled.
_MOST_LABELS = 4
_COUNTS_NAMED = (5, 12)
_LEAST_DRAWN = 0.004
_CARRIED_TO = ("estimate", "predict")
_HALVES = fixed_ticks({0: "0", 0.5: "0.5", 1: "1"})
_CHANCES = Axis("", 0, 1.28, _HALVES)


def draw(figure: Figure, result: Series) -> Animation | None:
    series, count, gaps = figure.layout("series count", "gaps count", widths=(5, 1), heights=(2.3, 1))
    theme, places = figure.theme, place_axis(result.dataset)
    if not isinstance(result, Outlined):
        _draw_meanwhile(figure, result, places)
        _offer_early_gestures(figure, result, series)
        offer_reveal(figure, result)
        return None
    if isinstance(result, Changes):
        move_series = _draw_series(series, theme, result, places, figure.width)
        _offer_gestures(figure, result, series, gaps)
    else:
        move_series = _draw_bare_series(series, theme, result, places, figure.width)
        _offer_early_gestures(figure, result, series)
    offer_reveal(figure, result)
    return step_by_step([move_series, _draw_gaps(gaps, theme, result, places), _draw_count(count, theme, result)])


def _draw_meanwhile(figure: Figure, result: Series, places: Axis) -> None:
    (series, count, gaps), theme = figure.plots, figure.theme
    _draw_dots(series.back, theme, *_draw_rows(series, theme, result, places, figure.width, None))
    gaps.axes("Chance of a change", places, _CHANCES)
    gaps.back.label(result.sample.size / 2, 0.6, "looking for changes…", theme.muted, fixed=True)
    count.axes("How many?", Axis("chance", 0, 1, _HALVES), _count_axis(_COUNTS_NAMED[0] - 1))


def _offer_early_gestures(figure: Figure, result: Series, series: Plot) -> None:
    _offer_drag(figure, result, series)
    for view in _CARRIED_TO:
        figure.button(f"{view.title()}…", dict, view[0].upper(), enabled=False)


def _offer_gestures(figure: Figure, result: Changes, series: Plot, gaps: Plot) -> None:
    analysis = result.analysis
    series.click = gaps.click = lambda x, _: Seek(_step_at(result, x))
    figure.hint = "Click a date to see what was known then."
    _offer_drag(figure, result, series)
    rows = f"from {result.summary.briefly(analysis.bounds[-2])} on" if result.summary.changes else "from all rows"
    settled = analysis.reading.verdict not in ("trend", "wander")
    for view in _CARRIED_TO:
        carry = partial(_carry, result, view)
        figure.button(f"{view.title()} {elided(rows, 170)}", carry, view[0].upper(), enabled=settled)


def _offer_drag(figure: Figure, result: Series, series: Plot) -> None:
    if has_true_step(result.settings):
        size = result.sample.size
        place = round(result.settings[CHANGE_AT] * size) + 0.5
        series.draggable(lambda x, _: {CHANGE_AT.name: round((x - 0.5) / size, 3)}, x=place)
        figure.hint = "Drag nature’s change, or click a date."


def _carry(result: Changes, view: str) -> OpenView:
    return OpenView(view, result.latest_stretch(), in_new_scene=result.would_replace_own_data)


def _step_at(result: Changes, x: float) -> int:
    """The first step by which the observation nearest to x has been seen."""
    return int(np.searchsorted(result.analysis.edges, nearest_index(x, result.sample.size) + 1))


def _draw_rows(
    plot: Plot, theme: Theme, result: Series, places: Axis, width: float, level: Band | None
) -> tuple[Dots, float]:
    """The axes, faint dots and the truth. Returns the dots and their size."""
    plot.x = places
    first, last = visible(plot, result.sample.size, first=1)
    dots = result.dots(first, last + 1, _MOST_DOTS)
    truth = result.sample.as_seen(result.truth) if result.shows_truth and result.truth is not None else None
    heights = _height_axis(result, dots, level, truth)
    dots = dots._replace(heights=np.clip(dots.heights, *padded(heights.low, heights.high, -0.02)))
    subject = elided(result.subject, 0.55 * width, 14, bold=True)
    averaged = f": each dot pools {dots.rows_each:,} rows" * (dots.rows_each > 1)
    plot.axes(subject[0].upper() + subject[1:] + averaged, places, heights)
    size = 9 if len(dots.places) <= 30 else 6 if len(dots.places) <= 200 else 4.5
    plot.back.dots(dots.places, dots.heights, theme.muted, size=size, alpha=0.16)
    if truth is not None:
        turns = np.flatnonzero(np.diff(truth)) if has_true_step(result.settings) else np.arange(0)
        rows = np.union1d(np.linspace(0, len(truth) - 1, 100).astype(int), [*turns, *(turns + 1)]).astype(int)
        x = rows + 1 + 0.5 * np.isin(rows, turns) - 0.5 * np.isin(rows, turns + 1)
        plot.back.line(x, truth[rows], theme.green, dash="dashed", width=1.8, label="truth", label_at=0.03)
    return dots, size


def _draw_bare_series(plot: Plot, theme: Theme, result: Outlined, places: Axis, width: float) -> Animation:
    """The level without its band."""
    outline, seen = result.outline, result.sample.as_seen
    hindsight, as_known = (Band(*[seen(each)] * 3) for each in (outline.screened.level, outline.running_level[1:]))
    dots, size = _draw_rows(plot, theme, result, places, width, hindsight)

    def animate(position: float) -> None:
        step = int(position)
        is_done = step == result.steps
        x, band = _outline(outline.edges, hindsight, in_steps=True) if is_done else (outline.edges[1:], as_known)
        _draw_mean(plot.front, theme, x, np.where(x < step + 0.5, band.mean, np.nan))
        _draw_dots(plot.front, theme, dots._replace(heights=np.where(dots.places <= step, dots.heights, np.nan)), size)
        plot.front.note([("level" if is_done else "level as known at each date", theme.f)], "bottom left", size=12)

    return animate


def _draw_series(plot: Plot, theme: Theme, result: Changes, places: Axis, width: float) -> Animation:
    summary, edges = result.summary, result.analysis.edges
    hindsight, as_known = (summary.band_as_seen(band) for band in (summary.hindsight, summary.as_known))
    dots, size = _draw_rows(plot, theme, result, places, width, hindsight)
    _draw_level(plot.revealed, theme, edges[1:], as_known)
    _draw_dots(plot.revealed, theme, dots, size)
    averaged_over = f"averaged over {cycle_words(summary)[1]}, " if result.analysis.cycle else ""
    banded = f"{averaged_over}with its {level_text(summary.level)} band"

    def readout(x: float, _: float) -> str:
        block, known = _step_at(result, x) - 1, plot.reveal_to > 0
        band = as_known if known else hindsight
        level = f"{'as known then' if known else level_name(summary)}: "
        level += interval_text(band.lower[block], band.upper[block])
        return f"{result.observation(nearest_index(x, result.sample.size))}\n{level}"

    def animate(position: float) -> None:
        step = int(position)
        if step == result.steps:
            plot.reveal_to = -math.inf
            _draw_level(plot.front, theme, *_outline(edges, hindsight, in_steps=dots.rows_each == 1))
            _draw_dots(plot.front, theme, dots, size)
            _label_findings(plot.front, theme, result, dots)
            plot.front.note([(f"level, {banded}", theme.f)], "bottom left", size=12)
            return
        plot.reveal_to = edges[step] + 0.5
        if step:
            plot.front.dots(edges[step], as_known.mean[step - 1], theme.f, size=11, outline=theme.paper)
        plot.front.note([(f"level as known at each date, {banded}", theme.f)], "bottom left", size=12)

    plot.readout = readout
    return animate


def _height_axis(result: Series, dots: Dots, level: Band | None, truth: Floats | None) -> Axis:
    """Far outliers are drawn at its edge."""
    labels = result.dataset.labels
    if labels and dots.rows_each == 1:
        return Axis("", -0.17, 1.17, fixed_ticks({0: elided(labels[0], 70), 0.5: "0.5", 1: elided(labels[1], 70)}))
    true_range = [] if truth is None else [truth.min(), truth.max()]
    lower, mean, upper = level or np.empty((3, 0))
    usual = np.concatenate([dots.heights[~dots.outlying], mean, true_range])
    near = np.clip(np.concatenate([dots.heights, lower, upper]), *holding(usual, margin=0.4))
    axis = Axis("", *holding(usual, near, margin=0.13))
    highest = {"normal": None, "bernoulli": 1}.get(result.sample.model, math.inf)
    return axis if highest is None else Axis("", axis.low, axis.high, ticks_within(axis.ticks, highest))


def _outline(edges: Integers, band: Band, *, in_steps: bool) -> tuple[Floats, Band]:
    """The level is flat within a block. Seen from afar, one point a block is enough, and is faster."""
    if not in_steps:
        return (edges[:-1] + edges[1:] + 1) / 2, band
    return np.column_stack([edges[:-1] + 0.6, edges[1:] + 0.4]).ravel(), Band(*(each.repeat(2) for each in band))


def _draw_level(layer: Layer, theme: Theme, places: Floats | Integers, band: Band) -> None:
    layer.band(places, band.lower, band.upper, theme.f, alpha=0.3 if theme.dark else 0.18)
    _draw_mean(layer, theme, places, band.mean)


def _draw_mean(layer: Layer, theme: Theme, places: Floats | Integers, mean: Floats) -> None:
    layer.line(places, mean, theme.for_text(theme.f), width=2.5)


def _draw_dots(layer: Layer, theme: Theme, dots: Dots, size: float) -> None:
    usual = ~dots.outlying
    layer.dots(dots.places[usual], dots.heights[usual], theme.ink, size=size, alpha=0.65)
    layer.dots(dots.places[~usual], dots.heights[~usual], theme.paper, size=size + 2, outline=theme.alert)


def _label_findings(layer: Layer, theme: Theme, result: Changes, dots: Dots) -> None:
    summary, analysis = result.summary, result.analysis
    changes, shapes = summary.changes, analysis.reading.shapes
    _shade_changes(layer, theme, result)
    for change in changes:
        label = f"after {summary.briefly(change.after - 1)}" * (len(changes) <= _MOST_LABELS)
        layer.vline(change.after + 0.5, theme.g, width=1.5, dash="solid")
        layer.label(change.after + 0.5, math.inf, label, theme.g, side="below right", bold=True)
    if shapes and analysis.reading.verdict == "trend":
        layer.line(shapes.places + 0.5, summary.as_seen(shapes.curve), theme.g, width=2.5, label="trend")
    elif analysis.reading.verdict in ("change", "steady") and len(changes) <= _MOST_LABELS:
        for index, level in enumerate(summary.as_seen(summary.stretches.mean)):
            spots = np.interp([0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8], (0, 1), analysis.bounds[index : index + 2] + 0.5)
            layer.label(spots, level, stretch_level(summary, index), theme.f, size=15, bold=True)
    unsettled = np.isin(dots.places - 1, analysis.reading.unsettled) & (dots.rows_each == 1)
    if unsettled.any():
        text = f"{unsettled_values(summary)}: too early to tell"
        layer.label(dots.places[unsettled][0], dots.heights[unsettled][0], text, theme.alert, bold=True)
    outliers = np.flatnonzero(dots.outlying & ~unsettled)
    if len(outliers):
        furthest = outliers[np.abs(dots.heights[outliers] - np.nanmedian(dots.heights)).argmax()]
        text = "outlier" if len(outliers) == 1 else "outliers, set aside"
        layer.label(dots.places[furthest], dots.heights[furthest], text, theme.alert)


def _shade_changes(layer: Layer, theme: Theme, result: Changes) -> None:
    ends = np.array([(change.earliest, change.latest + 1) for change in result.summary.changes]).reshape(-1, 2)
    layer.boxes(ends[:, 0], -math.inf, ends[:, 1], math.inf, theme.g, alpha=0.18 if theme.dark else 0.1)


def _draw_gaps(plot: Plot, theme: Theme, result: Outlined, places: Axis) -> Animation:
    edges = result.outline.edges
    plot.x = places
    first, last = visible(plot, result.sample.size, first=1)
    width = math.ceil(max(last - first, 1) / _MOST_BARS)
    # Each bar holds the gaps from one of these up to the next. The gap after observation i stands at i + ½.
    gaps = np.append(np.arange(first + 1, last + 1, width), last + 1)
    where = "at each gap" if width == 1 else f"(each bar covers {width:,} rows)"
    plot.axes(f"Chance of a change {where}", places, _CHANCES)
    plot.revealed.line(edges[1:], result.chance_so_far[1:], theme.violet, width=1.5)
    plot.back.note([("line: any change so far, as known then", theme.violet)], "top left", size=12)
    inset = 0.35 if len(gaps) <= 15 else 0.2 if len(gaps) <= 40 else 0

    def draw_bars(chances: Floats, colour: str, alpha: float = 1) -> None:
        seen = chances > _LEAST_DRAWN
        plot.front.boxes(gaps[:-1][seen] + inset, 0, gaps[1:][seen] - inset, chances[seen], colour, alpha=alpha, gap=1)

    heights = np.zeros(len(gaps) - 1)
    finished = result if isinstance(result, Changes) else None
    shows_plain = finished and shows_details(result.settings) and finished.analysis.plain is not result.outline.screened

    def readout(x: float, _: float) -> str | None:
        bar = int(np.searchsorted(gaps, x)) - 1
        if not 0 <= bar < len(heights):
            return None
        start, end = date_of(result.sample, gaps[bar] - 1), date_of(result.sample, gaps[bar + 1] - 1, bare=True)
        return f"a change between {start} and {end}: {number(heights[bar], 2)}"

    def animate(position: float) -> None:
        step, front = int(position), plot.front
        done = step == result.steps
        plot.reveal_to = edges[step] + 0.5
        heights[:] = result.chances_within(gaps, step)
        if done and finished and shows_plain:
            plain = finished.plain_chances_within(gaps)
            draw_bars(plain, theme.muted, alpha=0.25)
            if (plain - heights).max() > 0.15:
                bar = (plain - heights).argmax()
                front.label(gaps[bar] + width / 2, min(plain[bar], 0.7), "at face value", theme.muted, size=12)
        draw_bars(heights, _change_colour(theme, result, step))
        if finished:
            _mark_alarms(front, theme, finished, step)

    plot.readout = readout
    return animate


def _change_colour(theme: Theme, result: Outlined, step: int) -> str:
    """With hindsight, changes are grey unless the verdict bears them out."""
    is_borne_out = isinstance(result, Changes) and result.analysis.reading.verdict == "change"
    return theme.g if step < result.steps or is_borne_out else theme.muted


def _mark_alarms(layer: Layer, theme: Theme, result: Changes, step: int) -> None:
    alarms, edges = result.analysis.alarms, result.analysis.edges
    rung = [alarm for alarm in alarms if alarm <= step]
    layer.dots(edges[rung], result.chance_so_far[rung], theme.alert, size=10, outline=theme.paper)
    for alarm in rung[-_MOST_LABELS:] if len(alarms) <= _MOST_LABELS or step < result.steps else []:
        text = f"alarm: {result.summary.briefly(edges[alarm] - 1)}"
        layer.label(edges[alarm], result.chance_so_far[alarm], text, theme.alert, side="below right")


def _count_axis(top: int) -> Axis:
    names = fixed_ticks({count: str(count or "none") for count in range(top + 1)})
    return Axis("", -0.6, top + 0.6, names if top <= _COUNTS_NAMED[1] else ticks_within(whole_ticks, top))


def _draw_count(plot: Plot, theme: Theme, result: Outlined) -> Animation:
    laws = result.outline.count_laws
    fewest, most = _COUNTS_NAMED
    top = max(int(np.flatnonzero(laws[-1] > laws[-1].max() / 100)[-1]), fewest - 1)
    named = top <= most
    plot.axes("How many?", Axis("chance", 0, 1, _HALVES), _count_axis(top))
    law, half = np.zeros(top + 1), 0.3 if named else 0.5
    end_is_set_aside = isinstance(result, Changes) and result.summary.end_is_set_aside

    def readout(_: float, y: float) -> str:
        count = min(max(round(y), 0), top)
        return f"{counted(count, 'change')}: chance {chance_text(law[count])}"

    def animate(position: float) -> None:
        shown = laws[int(position), : top + 1]
        law[: len(shown)] = shown * (position > 0)
        scope = "so far" if position < result.steps else "until the far-off end" * end_is_set_aside
        plot.front.note([(scope, theme.muted)] * bool(scope), "top right", size=12)
        of_changes = _change_colour(theme, result, int(position))
        drawn = np.flatnonzero(law > _LEAST_DRAWN)
        for bars, colour in ((drawn[drawn == 0], theme.f), (drawn[drawn > 0], of_changes)):
            plot.front.boxes(0, bars - half, law[bars], bars + half, colour, alpha=0.8 if theme.dark else 0.5)
        for count in np.flatnonzero(law >= 0.01) if named else []:
            side = "left" if law[count] > 0.5 else "right"
            plot.front.label(law[count], count, chance_text(law[count]), theme.ink, side=side, fixed=True)

    plot.readout = readout
    return animate


VIEW = View(STUDY, draw, pace=12, longest=9, unit="steps", controls=CONTROLS)
