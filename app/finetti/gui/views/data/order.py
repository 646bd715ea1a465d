import math

import numpy as np

from finetti.core.wording import number, percent, quoted
from finetti.gui.plot import Axis, Figure, Plot, fixed_ticks
from finetti.gui.plot.axis import Ticks, whole_ticks
from finetti.gui.plot.labels import text_width
from finetti.gui.theme import Theme
from finetti.gui.views.data.control import DataControl
from finetti.gui.views.data.series import MAX_MARKS, STRETCHES, elided, nearest_index, padded, visible
from finetti.gui.views.view import View
from finetti.maths.arrays import Integers
from finetti.maths.data.evidence import stretches
from finetti.studies.data.dataset import DATA, Dataset, Groups
from finetti.studies.data.order import STUDY, Histogram, Ordering
from finetti.studies.data.order_check import TITLES, p_text

_STATISTICS = {
    "runs": "number of runs",
    "serial": "rank against the next",
    "trend": "rank against place",
    "shift": "largest rank sum",
    "groups": "share of variation",
}
_TICK_LETTERS = 7
_MAX_NAMED_GROUPS = 5


def draw(figure: Figure, result: Ordering) -> None:
    theme, names = figure.theme, list(TITLES)[: 5 if result.grouped else 4]
    series, caption, *tests = figure.layout(
        "series " * len(names),
        "caption " * len(names),
        " ".join(names),
        heights=(figure.height, 50, 0.8 * figure.height),
    )
    _draw_series(series, theme, result, figure.width)
    # Each histogram's tallest bar is 1.
    shares = Axis("", 0, 1.45, fixed_ticks({}))
    for plot, histogram in zip(tests, result.histograms, strict=False):
        _draw_test(plot, theme, result, histogram, shares)
    if result.check is None:
        for plot in tests:
            plot.axes(TITLES[plot.name], Axis(_STATISTICS[plot.name], 0, 1, fixed_ticks({})), shares)
            plot.back.label(0.5, 0.5, "shuffling…", theme.muted, fixed=True)
    width, height = caption.canvas()
    method = f"Bars: {result.check.method}. Line: the real order. Each p is for its test alone." if result.check else ""
    caption.back.label(width / 2, height / 2, method, theme.muted, fixed=True)


def _draw_series(plot: Plot, theme: Theme, result: Ordering, width: float) -> None:
    dataset, values = result.dataset, result.dataset.values
    height = Axis("", *padded(*dataset.extent, 0.12))
    if dataset.labels:
        ticks = fixed_ticks({float(code): elided(label, 80) for code, label in enumerate(dataset.labels)})
        height = Axis("", -0.25, 1.25, ticks)
    name = elided(dataset.title, width - 100 - text_width(dataset.tally, 14, True), 14, bold=True)
    plot.axes(f"{name}: {dataset.tally}", _place_axis(dataset), height)
    plot.readout = lambda x, _: result.reading(nearest_index(x, dataset.size))
    start, end = visible(plot, dataset.size, first=1)
    shown = np.arange(start, end + 1) if end - start <= MAX_MARKS else np.arange(0)
    if len(shown):
        plot.back.line(shown + 1, values[shown], theme.muted, width=1, alpha=0.5)
    else:
        middles, lows, highs, averages = stretches(values, start, end, STRETCHES)
        label = f"mean, {(end - start + 1) // STRETCHES:,} rows at a time"
        if not (dataset.whole and dataset.extent == (0, 1)):
            plot.back.band(middles + 1, lows, highs, theme.muted, alpha=0.2)
            label = f"range and {label}"
        plot.back.line(middles + 1, averages, theme.ink, width=1.2, label=label, label_at=0.1)
    if dataset.groups and result.grouped and len(dataset.groups.names) <= _MAX_NAMED_GROUPS:
        _draw_groups(plot, theme, result, dataset.groups, shown)
        return
    plot.back.dots(shown + 1, values[shown], theme.ink, size=5)
    check, means = result.check, result.means
    if check and means is not None and not result.grouped and result.alarms(check.tests[3]):
        split = check.shift_index + 1.5
        plot.back.vline(split, theme.alert, label=f"shift after {dataset.place(check.shift_index)}")
        for ends, mean in zip(((0.5, split), (split, dataset.size + 0.5)), means, strict=True):
            plot.back.line(ends, mean, theme.alert)
            places = np.interp([0.5, 0.35, 0.65, 0.2, 0.8], (0, 1), ends)
            plot.back.label(places, mean, f"mean {number(mean, 4)}", theme.alert)
    elif len(shown) and not dataset.labels and dataset.extent[0] < result.median < dataset.extent[1]:
        plot.back.hline(result.median, theme.muted, label="median")


def _draw_groups(plot: Plot, theme: Theme, result: Ordering, groups: Groups, shown: Integers) -> None:
    colours = (theme.green, theme.violet, theme.ink, theme.red, theme.muted)
    for code, (name, colour) in enumerate(zip(groups.names, colours, strict=False)):
        members = groups.codes == code
        dotted = shown[members[shown]]
        plot.back.dots(dotted + 1, result.dataset.values[dotted], colour, size=6)
        if result.means is not None:
            ends = members.argmax() + 1, len(members) - members[::-1].argmax()
            label = f"mean of {quoted(elided(name, 90))}"
            plot.back.line(ends, result.means[code], colour, label=label, label_at=0.3 + code / 7)


def _draw_test(plot: Plot, theme: Theme, result: Ordering, histogram: Histogram, height: Axis) -> None:
    assert result.check
    test, edges, shares = histogram.test, histogram.edges, histogram.shares
    span = padded(min(edges[0], test.observed), max(edges[-1], test.observed), 0.08)
    statistic = (Axis.whole if test.name == "runs" else Axis)(_STATISTICS[test.name], *span)
    plot.axes(TITLES[test.name], statistic, height)

    def readout(x: float, _: float) -> str | None:
        bar = int(np.searchsorted(edges, x)) - 1
        if not 0 <= bar < len(shares):
            return None
        return f"{number(edges[bar])} to {number(edges[bar + 1])}: {percent(shares[bar])} of shuffles"

    plot.readout = readout
    if math.isnan(test.p):
        plot.back.label(sum(span) / 2, 0.5, "no shuffle\nchanges it", theme.muted, fixed=True)
        return
    colour = theme.alert if result.alarms(test) else theme.ink
    plot.back.boxes(edges[:-1], 0, edges[1:], shares / shares.max(), theme.muted, alpha=0.45)
    top = 1.1
    plot.back.line(test.observed, np.array([0, top]), colour)
    observed = number(test.observed, 9 if test.name == "runs" else 2)
    if test.name == "runs" and not result.grouped:
        observed += f", z = {number(result.check.runs.z)}"
    plot.back.label(test.observed, top, f"{observed}\n{p_text(test.p, result.check.draws)}", colour, side="above")


def _place_axis(dataset: Dataset) -> Axis:
    """Observations are evenly spaced, and an order column names their places."""
    order = dataset.order
    if order is None:
        return Axis.whole("observations in order", 0.5, dataset.size + 0.5)

    def ticks(low: float, high: float, most: int) -> Ticks:
        shown = slice(nearest_index(low, dataset.size), nearest_index(high, dataset.size) + 1)
        letters = len(order.tick(-1, shown))
        room = max(4, most * _TICK_LETTERS // max(_TICK_LETTERS, letters))
        # A long label at the very end would run off the figure.
        last = high - (high - low) / (2 * room) * (letters > _TICK_LETTERS)
        places = [place for place, _ in whole_ticks(low, high, room) if place <= last]
        return [(place, order.tick(round(place) - 1, shown)) for place in places]

    return Axis(f"observations in order of {quoted(order.column)}", 0.5, dataset.size + 0.5, ticks)


VIEW = View(STUDY, draw, controls={DATA.name: DataControl})
