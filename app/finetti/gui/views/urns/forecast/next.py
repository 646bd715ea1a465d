"""The next draw, forecast by the urn, by a Bayesian and by simulation."""

import math
import textwrap

import numpy as np

from finetti.core.wording import counted, probability
from finetti.gui.plot import Axis, Figure, Plot, fixed_ticks
from finetti.gui.plot.axis import linear_ticks, ticks_within
from finetti.gui.theme import Theme
from finetti.gui.views.urns.bars import peak
from finetti.gui.views.urns.forecast.parts import MAX_DOTS, count_axis, draw_jar, draw_law, let_user_pick, mark
from finetti.studies.urns.bars import bin_reading
from finetti.studies.urns.common import limit_name, share_text
from finetti.studies.urns.forecast.settings import REDS, SEEN
from finetti.studies.urns.forecast.study import UrnForecast


def draw_next(figure: Figure, result: UrnForecast) -> None:
    theme, seen = figure.theme, result.settings[SEEN]
    # With no prior to draw, the jar takes the middle row.
    rows = "forecasts jar", f"forecasts {'prior' if result.urn.add > 0 else 'jar'}", "counts prior"
    plots = {plot.name: plot for plot in figure.layout(*rows, widths=(2.1, 1), heights=(1.75, 0.45, 0.75))}
    forecasts, jar, prior, counts = (plots[name] for name in ("forecasts", "jar", "prior", "counts"))
    axis = count_axis(f"reds among the {counted(seen, 'draw')} seen", seen, result.settings[REDS], result.seen_bars)
    _draw_forecasts(forecasts, theme, result, axis)
    shares = draw_law(counts, theme, "How many urns had each count", axis, result.seen_bars, "share of urns")
    counts.readout = lambda x, _: bin_reading(result.seen_bars, x + 0.5, f"of {seen:,}")
    mark(counts.back, theme, result.settings[REDS], shares)
    _draw_bayesian(prior, theme, result)
    draw_jar(jar, theme, result)
    let_user_pick(figure, result, REDS, result.urn.possible_reds(seen), forecasts, counts)
    figure.hint = "Click or drag to pick the count of reds seen (↑, ↓)."


def _draw_forecasts(plot: Plot, theme: Theme, result: UrnForecast, axis: Axis) -> None:
    reds, simulated = result.settings[REDS], result.frequencies
    counts = np.arange(max(math.ceil(axis.low), 0), min(math.floor(axis.high), result.settings[SEEN]) + 1)
    exact = result.next_red[counts]
    ends = [np.nanmin(exact), np.nanmax(exact)]
    # Extreme urns keep their forecasts near an end, and the axis goes there with them.
    span = (
        (0, min(1, 3 * ends[1])) if 0 < ends[1] < 0.1 else (max(0, 3 * ends[0] - 2), 1) if 0.9 < ends[0] < 1 else (0, 1)
    )
    pad = 0.025 * (span[1] - span[0])
    chances = Axis("chance that the next is red", span[0] - pad, span[1] + pad, ticks_within(linear_ticks, 1))
    plot.axes("Forecasts of the next draw", axis, chances)
    mark(plot.back, theme, reds, result.next_red[reds])
    key = [("● the urn, by counting its balls", theme.red)]
    if result.urn.add > 0:
        plot.back.line(counts, result.bayesian[counts], theme.green, width=2.5)
        key.append((f"— a Bayesian with a {limit_name(result.urn)} prior", theme.green))
    shown = counts[:: math.ceil(len(counts) / MAX_DOTS)]
    size = 17 if len(shown) <= 21 else 11
    plot.back.dots(shown, result.next_red[shown], theme.red, size=size, alpha=0.75)
    x, y, reach = simulated.mean_reds, simulated.frequency.value, 2 * simulated.frequency.error
    # As one broken line, so that the key keeps off the error bars.
    bars = np.column_stack([np.maximum(y - reach, 0), np.minimum(y + reach, 1), np.full(len(x), np.nan)])
    plot.back.line(x.repeat(3), bars.ravel(), theme.ink, width=1.3)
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
            lines.append(f"{counted(urns, 'simulated urn')}: {result.frequency[count].text()}")
        return "\n".join(lines)

    plot.readout = readout


def _draw_bayesian(plot: Plot, theme: Theme, result: UrnForecast) -> None:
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
