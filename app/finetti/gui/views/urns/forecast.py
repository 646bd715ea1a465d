import math
import textwrap
from functools import partial

import numpy as np

from finetti.gui.plot import Axis, Changes, Figure, Layer, Plot, fixed_ticks
from finetti.gui.plot.axis import Ticker, linear_ticks, whole_ticks
from finetti.gui.theme import Theme
from finetti.gui.view import View
from finetti.gui.views.urns.bars import draw_bars, group_reading, outline, peak
from finetti.gui.views.urns.jar import Jar
from finetti.maths.shares import ratio, share_error
from finetti.maths.urns.fit import Groups
from finetti.studies.parameters import Count
from finetti.studies.urns.common import limit_name, share_text
from finetti.studies.urns.forecast import Forecast
from finetti.studies.urns.forecast_settings import AHEAD, NEXT_REDS, REDS, SEEN, STORY
from finetti.studies.urns.working import Step, counting_steps
from finetti.studies.wording import counted, estimate, probability

_MOST_DOTS = 41


def draw(figure: Figure, result: Forecast) -> None:
    (_draw_next if result.settings[STORY] == "next" else _draw_ahead)(figure, result)


def _draw_next(figure: Figure, result: Forecast) -> None:
    theme, seen = figure.theme, result.settings[SEEN]
    # With no prior to draw, the jar takes the middle row.
    rows = "forecasts jar", f"forecasts {'prior' if result.urn.add > 0 else 'jar'}", "counts prior"
    plots = {plot.name: plot for plot in figure.layout(*rows, widths=(2.1, 1), heights=(1.75, 0.45, 0.75))}
    forecasts, jar, prior, counts = (plots[name] for name in ("forecasts", "jar", "prior", "counts"))
    axis = _count_axis(f"reds among the {counted(seen, 'draw')} seen", seen, result.settings[REDS], result.seen_bars)
    _draw_forecasts(forecasts, theme, result, axis)
    shares = _draw_law(counts, theme, "How many urns had each count", axis, result.seen_bars, "share of urns")
    counts.readout = lambda x, _: group_reading(result.seen_bars, x + 0.5, f"of {seen:,}")
    _mark(counts.back, theme, result.settings[REDS], shares)
    _draw_bayesian(prior, theme, result)
    _draw_jar(jar, theme, result)
    _let_user_pick(figure, result, REDS, result.urn.possible_reds(seen), forecasts, counts)
    figure.hint = "Click or drag to pick the count of reds seen (↑, ↓)."


def _draw_ahead(figure: Figure, result: Forecast) -> None:
    theme, ahead, wanted = figure.theme, result.settings[AHEAD], result.settings[NEXT_REDS]
    law, jar, working = figure.layout("law jar", "law working", widths=(1.75, 1), heights=(1, 1.1))
    bars, independent = result.ahead_bars, result.independent_bars
    axis = _count_axis(f"reds among the next {counted(ahead, 'draw')}", ahead, wanted, bars)
    heights = independent.chance / np.diff(independent.edges)
    # The narrower law of independent draws may run off the top, so as not to flatten the urn's.
    at_least = min(heights.max(), 2.5 * result.ahead_law.max())
    _mark(law.back, theme, wanted, _draw_law(law, theme, "The draws to come", axis, bars, "probability", at_least))
    key = [("steps: exact, by counting", theme.ink)]
    if result.matching:
        key.append((f"bars: {counted(result.matching, 'simulated urn')}, ± 2 standard errors", theme.red))
    if result.urn.add and ahead > 1:
        centres = (independent.edges[:-1] + independent.edges[1:] - 1) / 2
        law.back.line(centres, heights, theme.violet, width=1.5, dash="dashed")
        if ahead <= _MOST_DOTS:
            law.back.dots(centres, heights, theme.violet, size=5)
        key.append(("dashes: if the draws were independent", theme.violet))
    law.back.note(key)
    law.readout = lambda x, _: group_reading(bars, x + 0.5, f"of the next {ahead:,}")
    width, height = working.canvas(f"The chance of {counted(wanted, 'red')} in {counted(ahead, 'draw')}")
    _draw_jar(jar, theme, result)
    _draw_working(
        working.back, theme, counting_steps(result.now, ahead, wanted, result.ahead_law[wanted]), width, height
    )
    _let_user_pick(figure, result, NEXT_REDS, range(ahead + 1), law)
    figure.hint = "Click or drag to pick the reds to come (↑, ↓)."


def _let_user_pick(figure: Figure, result: Forecast, parameter: Count, allowed: range, *plots: Plot) -> None:
    def pick(count: float, _: float = 0) -> Changes:
        return {parameter.name: min(max(round(count), allowed[0]), allowed[-1])}

    for plot in plots:
        plot.draggable(pick)
    for key, move in (("Up", 1), ("Down", -1)):
        figure.keys[key] = partial(pick, result.settings[parameter] + move)


def _count_axis(label: str, draws: int, picked: int, bars: Groups) -> Axis:
    """Every count where they are few, and else those that occur."""
    low, high = (0, draws) if draws <= _MOST_DOTS else (min(bars.edges[0], picked), max(bars.edges[-1] - 1, picked))
    margin = max(0.5, (5 - (high - low)) / 2)
    return Axis(label, low - margin, high + margin, _ticks_within(whole_ticks, draws))


def _ticks_within(ticks: Ticker, highest: float) -> Ticker:
    """For an axis that runs a little past the values that can occur."""
    return lambda low, high, most: [tick for tick in ticks(low, high, most) if 0 <= tick[0] <= highest]


def _mark(layer: Layer, theme: Theme, count: int, top: float) -> None:
    layer.boxes(count - 0.5, 0, count + 0.5, top, theme.muted, alpha=0.12)
    layer.segments([count - 0.5, count + 0.5], 0, [count - 0.5, count + 0.5], top, theme.muted, width=1, alpha=0.3)


def _draw_law(plot: Plot, theme: Theme, title: str, axis: Axis, bars: Groups, what: str, at_least: float = 0) -> float:
    """Heights are for one count, however many share a bar. Returns the height of the tallest."""
    edges, widths, urns = bars.edges.astype(np.float64) - 0.5, np.diff(bars.edges), int(bars.urns.sum())
    exact, simulated = bars.chance / widths, np.nan_to_num(ratio(bars.urns, urns)) / widths
    reach, centres = (
        np.where(bars.urns, 2 * share_error(bars.chance, urns) / widths, np.nan),
        (edges[:-1] + edges[1:]) / 2,
    )
    top = float(max(exact.max(), simulated.max(), at_least))
    plot.axes(title, axis, Axis(what, 0, 1.25 * top, _ticks_within(linear_ticks, 1)))
    draw_bars(plot.back, edges, simulated, theme.red, 0.4)
    plot.back.line(*outline(edges, exact), theme.ink, width=1.3)
    plot.back.segments(centres, np.maximum(simulated - reach, 0), centres, simulated + reach, theme.red)
    return 1.04 * top


def _draw_forecasts(plot: Plot, theme: Theme, result: Forecast, axis: Axis) -> None:
    reds, simulated = result.settings[REDS], result.frequencies
    counts = np.arange(max(math.ceil(axis.low), 0), min(math.floor(axis.high), result.settings[SEEN]) + 1)
    exact = result.next_red[counts]
    ends = [np.nanmin(exact), np.nanmax(exact)]
    # Extreme urns keep their forecasts near an end, and the axis goes there with them.
    span = (
        (0, min(1, 3 * ends[1])) if 0 < ends[1] < 0.1 else (max(0, 3 * ends[0] - 2), 1) if 0.9 < ends[0] < 1 else (0, 1)
    )
    pad = 0.025 * (span[1] - span[0])
    chances = Axis("chance that the next is red", span[0] - pad, span[1] + pad, _ticks_within(linear_ticks, 1))
    plot.axes("Forecasts of the next draw", axis, chances)
    _mark(plot.back, theme, reds, result.next_red[reds])
    key = [("● the urn, by counting its balls", theme.red)]
    if result.urn.add > 0:
        plot.back.line(counts, result.bayesian[counts], theme.green, width=2.5)
        key.append((f"— a Bayesian with a {limit_name(result.urn)} prior", theme.green))
    shown = counts[:: math.ceil(len(counts) / _MOST_DOTS)]
    size = 17 if len(shown) <= 21 else 11
    plot.back.dots(shown, result.next_red[shown], theme.red, size=size, alpha=0.75)
    x, y, reach = simulated.mean_reds, simulated.frequency, 2 * simulated.error
    plot.back.segments(x, np.maximum(y - reach, 0), x, np.minimum(y + reach, 1), theme.ink, width=1.3)
    plot.back.dots(x, y, theme.ink, size=6, outline=theme.paper)
    corner = "top left" if result.urn.add >= 0 and ends[0] < 0.7 else ""
    plot.back.note([*key, ("• simulated urns, ± 2 standard errors", theme.ink)], corner)
    now = result.now
    near_top = result.next_red[reds] > span[1] - 4 * pad
    side = "below" if near_top else "above left" if result.urn.add > 0 else "above"
    plot.back.label(
        reds,
        result.next_red[reds] + (-pad if near_top else pad),
        share_text(now.red, now.balls),
        theme.red,
        side=side,
        bold=True,
        size=15,
    )

    def readout(at: float, _: float) -> str:
        count = min(max(round(at), counts[0]), counts[-1])
        if math.isnan(result.next_red[count]):
            return f"{counted(count, 'red')} cannot occur"
        lines = [f"after {counted(count, 'red')}", f"the urn: {probability(result.next_red[count])}"]
        if result.urn.add > 0:
            lines.append(f"the Bayesian: {probability(result.bayesian[count])}")
        if urns := result.urns[count]:
            lines.append(f"{counted(urns, 'simulated urn')}: {estimate(result.frequency[count], result.error[count])}")
        return "\n".join(lines)

    plot.readout = readout


def _draw_bayesian(plot: Plot, theme: Theme, result: Forecast) -> None:
    if not result.beliefs:
        width, _ = plot.canvas("Why no Beta prior agrees")
        words = "\n".join(textwrap.wrap(result.why_no_beta, int(width / 7.6)))
        plot.back.label(width / 2, 6, words, theme.green, side="below", size=14, fixed=True)
        return
    prior, posterior = result.beliefs
    top = float(np.clip(peak(prior[1]), peak(posterior[1]), 2.5 * peak(posterior[1])))
    low, high = min(prior[0][0], posterior[0][0]), max(prior[0][-1], posterior[0][-1])
    span = (0, 1) if high - low > 0.2 else (low, high)
    plot.axes("The Bayesian’s view", Axis("unknown chance of red, θ", *span), Axis("", 0, 1.45 * top, fixed_ticks({})))
    plot.back.line(*prior, theme.muted, width=1.3, dash="dashed", label="prior", label_at=0.25)
    plot.back.band(posterior[0], 0, posterior[1], theme.green)
    plot.back.line(*posterior, theme.green)
    mean = result.bayesian[result.settings[REDS]]
    plot.back.segments(mean, 0, mean, 1.1 * top, theme.green, width=1)
    plot.back.label(mean, 1.1 * top, f"{limit_name(result.now)}, mean {probability(mean)}", theme.green, side="above")


def _draw_jar(plot: Plot, theme: Theme, result: Forecast) -> None:
    seen, reds = result.settings[SEEN], result.settings[REDS]
    width, height = plot.canvas(f"The urn after {counted(reds, 'red')} in {seen:,}" if seen else "The urn at the start")
    Jar.within(4, 2, width - 8, height - 32).draw_still(plot.back, theme, result.now)


def _draw_working(layer: Layer, theme: Theme, steps: list[Step], width: float, height: float) -> None:
    row = min(height / len(steps), 56)
    for index, step in enumerate(steps):
        y = (index + 0.5) * row
        colour = theme.red if step.colour == "R" else theme.ink
        layer.label(8, y, step.sign, theme.muted, size=17, fixed=True)
        layer.label(18, y - 9, step.amount, colour, side="right", size=15, bold=True, fixed=True)
        layer.label(18, y + 9, step.meaning, theme.muted, side="right", size=12, fixed=True)
    layer.segments(0, row * (len(steps) - 1), width, row * (len(steps) - 1), theme.border, width=1)


VIEW = View(draw)
