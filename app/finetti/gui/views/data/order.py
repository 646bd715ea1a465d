import math
import re
from functools import partial

import numpy as np

from finetti.core.wording import number, percent, quoted
from finetti.document.scene import OpenView
from finetti.gui.plot import Axis, Figure, Plot, fixed_ticks
from finetti.gui.theme import Theme
from finetti.gui.views.data.control import DataControl
from finetti.gui.views.data.series import draw_column, elided, nearest_index, padded, wrapped
from finetti.gui.views.view import View
from finetti.maths.arrays import Integers
from finetti.studies.data.dataset import DATA, Groups
from finetti.studies.data.order import STUDY, Histogram, Ordering
from finetti.studies.data.order_check import TITLES, p_text

_STATISTICS = {
    "runs": "number of runs",
    "serial": "rank against the next",
    "trend": "rank against place",
    "shift": "largest sum of ranks",
    "spread": "largest sum of distances from the middle",
    "clustering": "distance from the middle against the next few",
    "groups": "share of variation",
}
_COLUMNS = 4
_CAPTION_SIZE, _CAPTION_PITCH = 13, 18
_MAX_NAMED_GROUPS = 5
# Along a line, best first.
_LABEL_PLACES = (0.5, 0.35, 0.65, 0.2, 0.8)


def draw(figure: Figure, result: Ordering) -> None:
    theme, names = figure.theme, result.names
    # The caption takes the rest of the last row of tests, or else a low row of its own.
    cells = [*names, *["caption"] * (2 * _COLUMNS - len(names))]
    rows = " ".join(cells[:_COLUMNS]), " ".join(cells[_COLUMNS:])
    heights = (1.7, 1, 1) if len(names) > _COLUMNS else (1.7, 1.2, 0.25)
    series, *tests, caption = figure.layout("series " * _COLUMNS, *rows, heights=heights)
    _draw_series(series, theme, result, figure.width)
    for view in result.next_views:
        same_data = {"source": "data", DATA.name: result.dataset}
        figure.button(f"Open in {view.title()}", partial(OpenView, view, same_data), view[0].upper())
    # Each histogram's tallest bar is 1.
    shares = Axis("", 0, 1.5, fixed_ticks({}))
    for plot, histogram in zip(tests, result.histograms, strict=False):
        _draw_test(plot, theme, result, histogram, shares)
    if not result.histograms:
        for plot in tests:
            plot.axes(TITLES[plot.name], Axis("", 0, 1, fixed_ticks({})), shares)
            plot.back.label(0.5, 0.5, "shuffling…", theme.muted, fixed=True)
    width, height = caption.canvas()
    unbroken = re.sub("p [=<>] ", lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), result.caption)
    lines = wrapped(unbroken, width - 10, _CAPTION_SIZE)
    if (len(lines) - 1) * _CAPTION_PITCH > height:
        # The sentence gives the last part too.
        lines = wrapped(unbroken.partition(" Allowing")[0], width - 10, _CAPTION_SIZE)
    for row, line in enumerate(lines):
        middle = height / 2 + _CAPTION_PITCH * (row + 0.5 - len(lines) / 2)
        caption.back.label(0, middle, line, theme.muted, side="right", size=_CAPTION_SIZE, fixed=True)


def _draw_series(plot: Plot, theme: Theme, result: Ordering, width: float) -> None:
    dataset, values = result.dataset, result.dataset.values
    shown = draw_column(plot, theme, result, width)
    plot.readout = lambda x, _: result.reading(nearest_index(x, dataset.size))
    if dataset.groups and result.grouped and len(dataset.groups.names) <= _MAX_NAMED_GROUPS:
        _draw_groups(plot, theme, result, dataset.groups, shown)
        return
    plot.back.dots(shown + 1, values[shown], theme.ink, size=5)
    check, means, ranges = result.check, result.means, result.ranges
    signs = [] if result.grouped else [test.name for test in result.signs]
    if check and check.spread_index is not None and ranges is not None and "spread" in signs:
        split = check.spread_index + 1.5
        plot.back.vline(split, theme.alert, label=f"spread shifts after {dataset.place(check.spread_index)}")
        for ends, (low, high) in zip(((0.5, split), (split, dataset.size + 0.5)), ranges, strict=True):
            plot.back.band(ends, low, high, theme.alert, alpha=0.12)
        plot.back.note([("shaded: the middle 80%", theme.alert)], size=12)
    elif check and means is not None and "shift" in signs:
        split = check.shift_index + 1.5
        plot.back.vline(split, theme.alert, label=f"shift after {dataset.place(check.shift_index)}")
        for ends, mean in zip(((0.5, split), (split, dataset.size + 0.5)), means, strict=True):
            plot.back.line(ends, mean, theme.alert)
            plot.back.label(np.interp(_LABEL_PLACES, (0, 1), ends), mean, f"mean {number(mean, 4)}", theme.alert)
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
            plot.back.line(ends, result.means[code], colour, name=label)
            plot.back.label(np.interp(_LABEL_PLACES, (0, 1), ends), result.means[code], label, colour, side="above")


def _draw_test(plot: Plot, theme: Theme, result: Ordering, histogram: Histogram, height: Axis) -> None:
    test, edges, shares = histogram.test, histogram.edges, histogram.shares
    span = padded(min(edges[0], test.observed), max(edges[-1], test.observed), 0.08)
    statistic = (Axis.whole if test.name == "runs" else Axis)("", *span)
    plot.axes(TITLES[test.name], statistic, height)

    def readout(x: float, _: float) -> str:
        bar = int(np.searchsorted(edges, x)) - 1
        if not (result.check and 0 <= bar < len(shares)):
            return _STATISTICS[test.name]
        between = f"{number(edges[bar])} to {number(edges[bar + 1])}"
        return f"{_STATISTICS[test.name]}\n{between}: {percent(shares[bar])} of shuffles"

    plot.readout = readout
    if result.check and math.isnan(test.p):
        plot.back.label(sum(span) / 2, 0.5, "no shuffle\nchanges it", theme.muted, fixed=True)
        return
    colour, said, top = theme.ink, number(test.observed, 9 if test.name == "runs" else 2), 1.05
    plot.back.boxes(edges[:-1], 0, edges[1:], shares / shares.max(), theme.muted, alpha=0.3)
    if result.check:
        colour, said = theme.alert if result.alarms(test) else colour, f"{said}, {p_text(test.p, result.check.draws)}"
        plot.back.boxes(edges[:-1], 0, edges[1:], histogram.extreme / shares.max(), theme.muted, alpha=0.6)
    plot.back.line(test.observed, np.array([0, top]), colour)
    plot.back.label(test.observed, top, said, colour, side="above")


VIEW = View(STUDY, draw, controls={DATA.name: DataControl})
