"""The forecast's law, the plug-in one and the posterior on one axis, with their intervals beneath."""

import numpy as np

from finetti.core.wording import number, percent, probability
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
from finetti.studies.inference.words import tally, theta_name

# A posterior more than this many times the forecast's height is drawn lower, to leave the forecast room.
_TALLEST_POSTERIOR = 1.5
_HEADROOM = 1.18
_MAX_DOTS = 45


def draw_forecast(plot: Plot, strip: Plot, theme: Theme, result: Prediction) -> Animation:
    outlooks, sample, ahead = result.outlooks, result.sample, result.settings[AHEAD]
    edges, last = outlooks.edges, outlooks[result.steps]
    name, level = words.result_name(sample, ahead), percent(result.settings[LEVEL], 6)
    x = Axis(name, edges[0], edges[-1])
    if outlooks.discrete:
        x = Axis(name, edges[0], edges[-1], ticks_within(whole_ticks, outlooks.most), lambda at: number(round(at), 15))
    peak = float(last.forecast.chances.max()) if last.is_defined else 1.0
    tallest = max(float(last.plug_in.chances.max()), float(_posterior_heights(outlooks, last).max()))
    top = _HEADROOM * (min(max(tallest, peak), _TALLEST_POSTERIOR * peak) if last.is_defined else 1) or 1
    one_count_a_bar = outlooks.discrete and edges[1] - edges[0] == 1
    heights = Axis("chance" if one_count_a_bar else "chance of a bar", 0, top, ticks_within(linear_ticks, 1))
    plot.axes(f"What will {words.next_name(sample, ahead)} {'bring' if outlooks.discrete else 'be'}?", x, heights)
    rows = {2.0: "forecast", 1.0: "plug-in", 0.0: "posterior"}
    strip.axes("", x, Axis("", -0.6, 2.6, fixed_ticks(rows)))
    true_mean = result.true_mean
    if true_mean is not None:
        plot.back.vline(true_mean, theme.green, width=1.5, label=f"true {words.limit_name(sample)}")
    shown = [last]
    plot.readout = lambda at, _: _reading(outlooks, shown[0], at)
    strip.readout = lambda _, y: _explanation(result, round(y), level)

    def animate(position: float) -> None:
        step = int(position)
        outlook = shown[0] = outlooks[step]
        if not outlook.is_defined:
            plot.front.label(x.between(0.5, 1)[0], top / 2, result.obstacle(step), theme.muted, side="centre")
            return
        seen = f"after {tally(sample, sample.running[step])}" if step else "from the prior alone"
        is_alarmed = bool(result.warnings)
        notes = [(seen, theme.ink), (result.checks_summary, theme.alert if is_alarmed else theme.muted)]
        plot.front.note([note for note in notes if note[0]], "top right", size=12)
        _draw_laws(plot, theme, result, outlook, top)
        _draw_intervals(strip, theme, result, outlook)

    return animate


def _posterior_heights(outlooks: Outlooks, outlook: Outlook) -> Floats:
    """As the chance of a bar."""
    bar, fine = (float(each[1] - each[0]) for each in (outlooks.edges, outlooks.fine_edges))
    return outlook.limit_chances * bar / fine


def _middles(edges: Floats) -> Floats:
    return (edges[:-1] + edges[1:]) / 2


def _draw_laws(plot: Plot, theme: Theme, result: Prediction, outlook: Outlook, top: float) -> None:
    outlooks, layer = result.outlooks, plot.front
    edges, middles, chances = outlooks.edges, _middles(outlooks.edges), outlook.forecast.chances
    lower, _, upper = outlook.forecast.interval
    margin = 0.5 * outlooks.discrete
    layer.boxes(edges[:-1], 0, edges[1:], chances, theme.f, alpha=0.2, gap=2)
    left, right = np.maximum(edges[:-1], lower - margin), np.minimum(edges[1:], upper + margin)
    within = left < right
    layer.boxes(left[within], 0, right[within], chances[within], theme.f, alpha=0.5, gap=2)

    posterior, fine = _posterior_heights(outlooks, outlook), _middles(outlooks.fine_edges)
    lowered = max(float(posterior.max()) * _HEADROOM / top, 1)
    posterior = posterior / lowered
    visible = np.convolve(posterior > top / 400, np.ones(3), "same") > 0
    layer.line(fine, np.where(visible, posterior, np.nan), theme.ink, width=1.5, dash="dashed")
    plugged = outlook.plug_in.chances
    if outlooks.discrete and len(plugged) <= _MAX_DOTS:
        layer.line(middles, plugged, theme.g, width=1.2, alpha=0.7 * (len(plugged) > 2))
        layer.dots(middles, plugged, theme.g, size=8, outline=theme.paper)
    else:
        layer.line(middles, plugged, theme.g)
    posterior_name = f"posterior of {words.limit_name(result.sample)}" + (", drawn lower" if lowered > 1.02 else "")
    estimate = probability(outlook.estimate) if result.sample.model == "bernoulli" else number(outlook.estimate)
    key = [
        ("forecast: luck, and doubt about θ", theme.f),
        (f"plug-in: luck alone, at θ = {estimate}", theme.g),
        (f"{posterior_name}: doubt alone", theme.ink),
    ]
    layer.note(key, "top left", size=12)


def _draw_intervals(strip: Plot, theme: Theme, result: Prediction, outlook: Outlook) -> None:
    sample, whole = result.sample, result.outlooks.discrete
    chances = (
        words.holds_text(sample, outlook.forecast.holds, result.settings[LEVEL]),
        words.chance_text(outlook.plug_in.holds),
    )
    for row, law, colour, chance in zip(
        (2, 1), (outlook.forecast, outlook.plug_in), (theme.f, theme.g), chances, strict=True
    ):
        text = f"{words.span_text(law.interval, whole=whole)}: chance {chance}"
        _draw_interval(strip, theme, row, law.interval, colour, text)
    _draw_interval(strip, theme, 0, outlook.limit, theme.ink, words.span_text(outlook.limit))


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


def _explanation(result: Prediction, row: int, level: str) -> str:
    limit = words.limit_name(result.sample)
    if row >= 2:
        return f"The forecast’s central {level} interval, and its median"
    if row == 1:
        return f"The {level} interval if θ were known,\nand the chance that the forecast gives it"
    return f"The {level} interval of {limit},\nwhere θ is {theta_name(result.sample)}"
