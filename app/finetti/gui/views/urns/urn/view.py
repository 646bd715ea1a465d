import math
from functools import partial

import numpy as np

from finetti.core.wording import number, probability
from finetti.document.scene import Edit, Seek
from finetti.gui.plot import Axis, Figure, Plot, fixed_ticks
from finetti.gui.theme import Theme
from finetti.gui.views.urns.bars import peak
from finetti.gui.views.urns.jar import Jar
from finetti.gui.views.urns.urn.draw_animation import BACK, DrawAnimation
from finetti.gui.views.view import Animation, View
from finetti.maths.arrays import Floats
from finetti.studies.urns.colours import COLOUR_NAMES
from finetti.studies.urns.common import limit_name
from finetti.studies.urns.urn import DRAWS, FOLLOWED, PICKS, STUDY, TRACE, UrnHistory

_REACH = 8
_FAINT_POINTS = 1500
_ABOVE_JAR, _BELOW_JAR = 74, 76
# By the sign of the balls added, and the trace.
_TITLES = {
    1: dict.fromkeys(TRACE.options, "Each urn settles somewhere else"),
    0: {"balls": "The urn never changes", "draws": "Every urn settles in the same place"},
    -1: {"balls": "The urns drift apart as they empty", "draws": "The urns come together as they empty"},
}


def draw(figure: Figure, result: UrnHistory) -> Animation:
    theme, urn, trace = figure.theme, result.urn, result.settings[TRACE]
    if urn.add > 0:
        canvas, traces, limit = figure.layout("jar traces limit", widths=(1, 1.55, 0.5))
    else:
        (canvas, traces), limit = figure.layout("jar traces", widths=(1, 2.05)), None
    own = result.fractions(trace)
    height_axis = _draw_traces(traces, theme, result, own)
    if limit:
        limit.axes("Where it will settle", Axis("exact density", 0, 1.08, fixed_ticks({})), height_axis)
    width, height = canvas.canvas()
    animation = DrawAnimation(result, theme, Jar.within(8, _ABOVE_JAR, width - 16, height - _ABOVE_JAR - _BELOW_JAR))
    animation.jar.draw_glass(canvas.back, theme)
    step = 0

    def choose(colour: str | None) -> Edit | None:
        before = result.after(step)
        if colour is None or (before.red if colour == "R" else before.black) == 0:
            return None
        longer = {DRAWS.name: step + 1} if step == result.steps else {}
        return Seek(step + 1, {**longer, PICKS.name: PICKS.text(result.picks_with(step, colour))})

    def follow_or_seek(x: float, y: float) -> Edit:
        draw = round(x)
        gaps = np.nan_to_num(abs(result.all_fractions(trace, np.array([draw]))[:, 0] - y), nan=math.inf)
        nearest = list(result.histories)[gaps.argmin()]
        on_another = gaps.min() < _REACH * traces.frame.y_per_pixel and nearest != result.settings[FOLLOWED]
        return _followed(nearest) if on_another and draw <= step else Seek(draw)

    for letter, name in COLOUR_NAMES.items():
        figure.button(f"Draw {name}", partial(choose, letter), letter)
    figure.button("Undo choices", lambda: {PICKS.name: None}, "C", enabled=bool(result.chosen))
    for key, move in (("Up", 1), ("Down", -1)):
        figure.keys[key] = partial(_followed, (result.settings[FOLLOWED] - 1 + move) % FOLLOWED.high + 1)
    figure.hint = "Click a ball to draw it (R, B), or a faint line to follow that urn (↑, ↓)."
    canvas.click = lambda x, y: choose(animation.colour_at(step, x, y))
    traces.click = follow_or_seek

    def animate(position: float) -> None:
        nonlocal step
        step = math.ceil(position)
        animation.draw(canvas.front, position)
        # The traces move as the balls drop back.
        landed = max(0, (position - step + 1 - BACK) / (1 - BACK))
        traces.reveal_to = now = step if landed >= 1 else step - 1 + landed
        share = own[step] if now == step else own[step - 1] + landed * (own[step] - own[step - 1])
        if not math.isnan(share):
            traces.front.dots(now, share, theme.red, size=11, outline=theme.paper)
            words = f"this urn: {probability(own[math.floor(now)], 2)}"
            (left, right), (low, high) = traces.frame.x_range, traces.frame.y_range
            side = "below" if share > high - 0.07 * (high - low) else "above"
            side += " left" if now > right - 0.3 * (right - left) else " right"
            traces.front.label(now, share, words, theme.red, side=side, bold=True)
        if limit:
            _draw_limit(limit, theme, result, math.floor(now))

    return animate


def _followed(index: int) -> Edit:
    return {FOLLOWED.name: index, PICKS.name: None}


def _draw_traces(plot: Plot, theme: Theme, result: UrnHistory, own: Floats) -> Axis:
    urn, in_urn = result.urn, result.settings[TRACE] == "balls"
    draws, start = np.arange(result.steps + 1), urn.red / urn.balls
    # The faint lines keep every early draw, where they are jagged, and only some of the later ones.
    sampled = np.unique(np.rint(result.steps * np.linspace(0, 1, _FAINT_POINTS) ** 2).astype(np.int64))
    rows = result.all_fractions(result.settings[TRACE], sampled)
    low, high = min(np.nanmin(rows), start), max(np.nanmax(rows), start)
    # A large urn hardly moves, so the axis closes in on what movement there is.
    spread = high - low
    span = (max(0, low - spread / 2), min(1, high + spread / 2)) if in_urn and 0 < spread < 0.15 else (0, 1)
    axis = Axis("fraction of the urn’s balls that are red" if in_urn else "fraction of the draws that were red", *span)
    plot.axes(_TITLES[np.sign(urn.add)][result.settings[TRACE]], Axis.whole("draws", 0, result.steps), axis)
    plot.back.hline(start, theme.muted, label=f"the urn at the start, {probability(start)}")
    plot.revealed.hairlines(sampled, rows, theme.muted, alpha=0.5)
    plot.revealed.line(draws, own, theme.red, width=2.5)
    chosen = [draw for draw, colour in result.chosen.items() if result.colour(draw) == colour]
    plot.revealed.dots(chosen, own[chosen], theme.paper, size=8, outline=theme.violet, name="you chose this draw")
    return axis


def _draw_limit(plot: Plot, theme: Theme, result: UrnHistory, step: int) -> None:
    """The two laws share a scale, so the first shrinks as the second sharpens."""
    (first_shares, first), (shares, density) = result.limit(0), result.limit(step)
    scale = max(1.5 * peak(first), peak(density))
    plot.front.line(first / scale, first_shares, theme.muted, width=1.2, dash="dashed")
    plot.front.area([0, *density / scale, 0], [shares[0], *shares, shares[-1]], theme.red, alpha=0.18)
    plot.front.line(density / scale, shares, theme.red)
    key = [("at the start:", theme.muted), (limit_name(result.urn), theme.muted)]
    key += [("now:", theme.red), (limit_name(result.after(step)), theme.red)] if step else []
    low, high = plot.frame.y_range
    plot.front.note(key, "top right" if shares[density.argmax()] < (low + 2 * high) / 3 else "bottom right", size=12)
    plot.readout = lambda _, y: f"density at {probability(y)}: {number(np.interp(y, shares, density, 0, 0))}"


VIEW = View(STUDY, draw, glides=True, pace=2, longest=60)
