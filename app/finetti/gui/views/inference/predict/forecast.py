"""The forecast's law, the plug-in one and the posterior on one axis, with their intervals beneath."""

from dataclasses import replace

import numpy as np

from finetti.core.wording import number
from finetti.gui.plot import Axis, Plot, fixed_ticks
from finetti.gui.plot.axis import linear_ticks, ticks_within, whole_ticks
from finetti.gui.theme import Theme
from finetti.gui.views.view import Animation
from finetti.maths.arrays import Floats
from finetti.studies.inference.predict import words
from finetti.studies.inference.predict.outlook import Interval, Outlook, Outlooks
from finetti.studies.inference.predict.settings import AHEAD
from finetti.studies.inference.predict.study import Prediction
from finetti.studies.inference.settings import LEVEL
from finetti.studies.inference.words import level_text, tally, theta_name

# A curve more than this many times the forecast's height is drawn lower, to leave the forecast room.
_TALLEST_CURVE = 1.6
_HEADROOM = 1.08
_MAX_DOTS = 45
_FEW_BARS = 8


def draw_forecast(plot: Plot, strip: Plot, theme: Theme, result: Prediction) -> Animation:
    outlooks, sample, ahead = result.outlooks, result.sample, result.settings[AHEAD]
    edges, last = outlooks.edges, outlooks[result.steps]
    name, level = words.result_name(sample, ahead), level_text(result.settings[LEVEL])
    # The margin is for the last tick's number.
    x = Axis(name, edges[0], edges[-1] + 0.015 * (edges[-1] - edges[0]))
    if outlooks.discrete:
        x = replace(x, ticks=ticks_within(whole_ticks, outlooks.most))
    peak = float(last.forecast.chances.max()) if last.is_defined else 1.0
    tallest = max(float(last.plug_in.chances.max()), float(_posterior_heights(outlooks, last).max()))
    top = _HEADROOM * (min(max(tallest, peak), _TALLEST_CURVE * peak) if last.is_defined else 1) or 1
    one_count_a_bar = outlooks.discrete and edges[1] - edges[0] == 1
    heights = Axis("chance" if one_count_a_bar else "chance per bar", 0, top, ticks_within(linear_ticks, 1))
    verb = "bring" if outlooks.discrete else "be" if ahead == 1 else "average"
    plot.axes(f"What will {words.next_name(sample, ahead)} {verb}?", x, heights)
    rows = {2.0: "forecast", 1.0: "plug-in", 0.0: "posterior"}
    strip.axes("", x, Axis("", -0.6, 2.6, fixed_ticks(rows)))
    true_mean = result.true_mean
    if true_mean is not None:
        plot.back.vline(true_mean, theme.green, width=1.5, label=f"true {words.limit_name(sample)}")
    shown = [last]
    plot.readout = lambda at, _: _reading(outlooks, shown[0], at)
    strip.readout = lambda _, y: _explanation(result, shown[0], round(y), level)

    def animate(position: float) -> None:
        step = result.shown_step(int(position))
        outlook = shown[0] = outlooks[step]
        if not outlook.is_defined:
            plot.front.label(x.between(0.5, 1)[0], top / 2, result.obstacle(step), theme.muted, side="centre")
            return
        seen = f"after {tally(sample, sample.running[step])}" if step else "from the prior alone"
        summary = (result.checks_summary, theme.alert if result.warnings else theme.muted)
        notes = [(seen, theme.ink), *[summary] * bool(result.checks_summary)]
        _draw_bars(plot, theme, outlooks, outlook)
        key = _draw_curves(plot, theme, result, outlook, top)
        if free_corner := _free_corner(x, outlook, 0.25) or _free_corner(x, last, 0.12):
            plot.front.note(key + notes, free_corner, size=12)
        else:
            plot.front.note(key, "top left", size=12)
            plot.front.note(notes, "top right", size=12)
        _draw_intervals(strip, theme, result, outlook)

    return animate


def _free_corner(x: Axis, outlook: Outlook, off_centre: float) -> str:
    """Where the laws stand that far to one side, all the words go to the other."""
    across = x.fraction(outlook.plug_in.interval.median) - 0.5
    return "top right" if across < -off_centre else "top left" if across > off_centre else ""


def _posterior_heights(outlooks: Outlooks, outlook: Outlook) -> Floats:
    """As the chance of a bar."""
    bar, fine = (float(each[1] - each[0]) for each in (outlooks.edges, outlooks.fine_edges))
    return outlook.limit_chances * bar / fine


def _middles(edges: Floats) -> Floats:
    return (edges[:-1] + edges[1:]) / 2


def _draw_bars(plot: Plot, theme: Theme, outlooks: Outlooks, outlook: Outlook) -> None:
    """Darker within the interval."""
    edges, chances = outlooks.edges, outlook.forecast.chances
    lower, _, upper = outlook.forecast.interval
    margin, gap = 0.5 * outlooks.discrete, 2 if len(chances) > _FEW_BARS else 20
    plot.front.boxes(edges[:-1], 0, edges[1:], chances, theme.f, alpha=0.2 + 0.1 * theme.dark, gap=gap)
    left, right = np.maximum(edges[:-1], lower - margin), np.minimum(edges[1:], upper + margin)
    within = left < right
    plot.front.boxes(left[within], 0, right[within], chances[within], theme.f, alpha=0.45 + 0.25 * theme.dark, gap=gap)


def _fitted(heights: Floats, top: float) -> tuple[Floats, str]:
    """No taller than the plot, and a remark if that lowers them."""
    excess = max(float(heights.max()) * _HEADROOM / top, 1)
    return heights / excess, " (drawn lower)" if excess > 1.02 else ""


def _above_the_floor(heights: Floats, top: float) -> Floats:
    return np.where(np.convolve(heights > top / 400, np.ones(3))[1:-1] > 0, heights, np.nan)


def _draw_curves(plot: Plot, theme: Theme, result: Prediction, outlook: Outlook, top: float) -> list[tuple[str, str]]:
    """The posterior and the plug-in law. Returns the key."""
    outlooks, layer = result.outlooks, plot.front
    posterior, posterior_remark = _fitted(_posterior_heights(outlooks, outlook), top)
    layer.line(_middles(outlooks.fine_edges), _above_the_floor(posterior, top), theme.ink, width=1.5, dash="dashed")
    plugged, plugged_remark = _fitted(outlook.plug_in.chances, top)
    middles, plugged = _middles(outlooks.edges), _above_the_floor(plugged, top)
    if outlooks.discrete and len(plugged) <= _MAX_DOTS:
        layer.line(middles, plugged, theme.g, width=1.2, alpha=0.7 * (len(plugged) > 2))
        layer.dots(middles, plugged, theme.g, size=8, outline=theme.paper)
    else:
        layer.line(middles, plugged, theme.g)
    return [
        ("forecast: luck, and doubt about θ", theme.f),
        (f"plug-in: luck alone{plugged_remark}", theme.g),
        (f"posterior: doubt alone{posterior_remark}", theme.ink),
    ]


def _draw_intervals(strip: Plot, theme: Theme, result: Prediction, outlook: Outlook) -> None:
    sample, whole = result.sample, result.outlooks.discrete
    forecast, plug_in, theta = outlook.forecast, outlook.plug_in, outlook.theta
    holds = words.holds_text(sample, forecast.holds, result.settings[LEVEL])
    text = f"{words.span_text(forecast.interval, whole=whole)}: chance {holds}"
    _draw_interval(strip, theme, 2, forecast.interval, theme.f, text)
    text = f"{words.span_text(plug_in.interval, whole=whole)}: chance {words.chance_text(plug_in.holds)}"
    _draw_interval(strip, theme, 1, plug_in.interval, theme.g, text)
    limit = words.limit_name(sample)
    text = f"θ is {words.span_text(theta)}"
    _draw_interval(strip, theme, 0, outlook.limit, theme.ink, text if limit == "θ" else f"{limit}, where {text}")


def _draw_interval(strip: Plot, theme: Theme, row: int, interval: Interval, colour: str, text: str) -> None:
    lower, median, upper = interval
    low, high = strip.frame.x_range
    strip.front.segments(lower, row, upper, row, colour, width=4)
    strip.front.dots(median, row, colour, size=9, outline=theme.paper)
    # Beside whichever end has more room.
    end, side = (min(upper, high), "right") if high - upper >= lower - low else (max(lower, low), "left")
    nudge = 5 * strip.frame.x_per_pixel * (1 if side == "right" else -1)
    strip.front.label(np.clip(end + nudge, low, high), row, text, colour, side=side, size=12)


def _reading(outlooks: Outlooks, outlook: Outlook, at: float) -> str | None:
    edges = outlooks.edges
    index = int(np.searchsorted(edges, at)) - 1
    if not (outlook.is_defined and 0 <= index < len(edges) - 1):
        return None
    inset = 0.5 * outlooks.discrete
    bar = Interval(edges[index] + inset, at, min(edges[index + 1] - inset, outlooks.most))
    ours, theirs = (words.chance_text(law.chances[index]) for law in (outlook.forecast, outlook.plug_in))
    return f"{words.span_text(bar, whole=outlooks.discrete)}\nforecast: {ours}\nplug-in: {theirs}"


def _explanation(result: Prediction, outlook: Outlook, row: int, level: str) -> str:
    limit = words.limit_name(result.sample)
    if row >= 2:
        return f"The forecast’s central {level} interval, and its median"
    if row == 1:
        known = number(outlook.estimate, 4)
        return f"The {level} interval if θ were known to be {known},\nand the chance that the forecast gives it"
    return f"The {level} interval of {limit},\nwhere θ is {theta_name(result.sample)}"
