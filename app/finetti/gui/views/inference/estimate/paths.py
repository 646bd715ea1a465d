"""How the interval and the weights move as the data arrive, or what the prior predicts before any do."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from finetti.core.wording import probability
from finetti.gui.plot import Axis, Plot
from finetti.gui.plot.axis import linear_ticks, ticks_within
from finetti.gui.theme import Theme
from finetti.gui.views.data.series import elided
from finetti.gui.views.inference.estimate.marks import bright, colour_of, mark_null_and_truth, part_colour
from finetti.maths.arrays import Floats
from finetti.studies.inference.estimate.picture import TRIALS_AHEAD, Outlook
from finetti.studies.inference.estimate.result import Estimate
from finetti.studies.inference.words import amount_name, interval_text, tally

# The share by which the axis runs on, to hold the paths' names.
_NAME_ROOM = 0.16
_FEW_TOTALS, _BAR_WIDTH = 12, 0.015


def amount_axis(result: Estimate) -> Axis:
    label, last = elided(amount_name(result.sample), 300), float(result.sample.amounts[-1])
    return Axis(label, 0, last) if result.dataset.exposure else Axis.whole(label, 0, max(last, 1))


def nearest_step(result: Estimate, amount: float) -> int:
    return int(np.abs(result.sample.amounts - amount).argmin())


def _is_gappy(result: Estimate) -> bool:
    """A few rows of totals say nothing of the intervals between them."""
    return bool(result.dataset.companions) and result.steps <= _FEW_TOTALS


def _band(plot: Plot, result: Estimate, lower: Floats, upper: Floats, colour: str, alpha: float) -> None:
    amounts = result.sample.amounts
    if _is_gappy(result):
        ends = amounts[1:]
        plot.revealed.boxes(ends - _BAR_WIDTH * ends[-1], lower[1:], ends, upper[1:], colour, alpha=2 * alpha)
    else:
        plot.revealed.band(amounts, lower, upper, colour, alpha=alpha)


def draw_interval_path(plot: Plot, theme: Theme, result: Estimate, along: Axis) -> Callable[[int], None]:
    amounts, layer, blue = result.sample.amounts, plot.revealed, bright(theme, theme.f)
    shown = "intervals" if result.compares_priors else "interval (inner) and the safe one (outer)"
    if result.safe_ignores_prior and not result.compares_priors:
        shown = "interval (inner) and the safe one (outer, without your prior)"
    plot.axes(f"The credible {shown}, as the data arrive", along, Axis("θ", *result.span))
    mark_null_and_truth(plot, theme, result, upright=False, named=False)
    if not result.compares_priors:
        _band(plot, result, result.safe[0], result.safe[1], blue, 0.1)
    for name, each in result.shown.items():
        colour = colour_of(theme, result, name)
        _band(plot, result, each.lower, each.upper, colour, 0.12 if result.compares_priors else 0.25)
        if _is_gappy(result):
            layer.dots(amounts[1:] - _BAR_WIDTH / 2 * amounts[-1], each.median[1:], colour)
        else:
            layer.line(amounts, each.median, colour, width=1.8)

    def reading(amount: float, _: float) -> str:
        step, own = nearest_step(result, amount), result.own
        ends = "too few" if np.isnan(own.lower[step]) else interval_text(own.lower[step], own.upper[step])
        return f"{tally(result.sample, result.sample.running[step])}: {ends}"

    plot.readout = reading

    def show(step: int) -> None:
        plot.reveal_to = amounts[step]
        for name, each in () if _is_gappy(result) else result.shown.items():
            plot.front.dots(amounts[step], each.median[step], colour_of(theme, result, name), outline=theme.paper)

    return show


def draw_weight_paths(plot: Plot, theme: Theme, result: Estimate, along: Axis) -> Callable[[int], None]:
    amounts = result.sample.amounts
    title = f"Belief in each {'value' if result.prior.is_point.all() else 'part of the prior'}"
    along = replace(along, high=along.high * (1 + _NAME_ROOM), ticks=ticks_within(along.ticks, along.high))
    plot.axes(title, along, Axis("probability", -0.03, 1.03, ticks_within(linear_ticks, 1)))
    for index, path in enumerate(result.weights.T):
        plot.revealed.line(amounts, path, part_colour(theme, index))

    def show(step: int) -> None:
        plot.reveal_to = amounts[step]
        likeliest = np.argsort(-result.weights[step])[:4].tolist()
        for index in likeliest:
            weight, colour = result.weights[step, index], part_colour(theme, index)
            plot.front.dots(amounts[step], weight, colour, outline=theme.paper)
            plot.front.label(amounts[step], weight, result.part_names[index], colour, side="right", size=12)

    def reading(amount: float, _: float) -> str:
        weights = result.weights[nearest_step(result, amount)]
        named = zip(result.part_names, weights, strict=True)
        return "\n".join(f"{name}: {probability(weight)}" for name, weight in named if not np.isnan(weight))

    plot.readout = reading
    return show


def draw_outlook(plot: Plot, theme: Theme, result: Estimate, outlook: Outlook) -> None:
    edges, chances, model = outlook.edges, outlook.chances, result.sample.model
    label = {"bernoulli": f"successes in the next {TRIALS_AHEAD} trials", "poisson": "events in the next period"}
    across = Axis.whole(label[model], edges[0], edges[-1]) if model in label else Axis("the next wait", 0, edges[-1])
    plot.axes("What the prior predicts", across, Axis("probability", 0, 1.2 * float(chances.max())))
    middles = (edges[:-1] + edges[1:]) / 2
    colour = bright(theme, theme.f)
    inside = (outlook.lower <= middles) & (middles <= outlook.upper)
    for which, alpha in ((inside, 0.7), (~inside, 0.25)):
        plot.back.boxes(edges[:-1][which], 0, edges[1:][which], chances[which], colour, alpha=alpha, gap=2)
