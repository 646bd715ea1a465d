"""The league table, with each rank as uncertain as it is."""

import math

from finetti.core.wording import percent
from finetti.gui.plot import Axis, Figure, Plot
from finetti.gui.plot.axis import Ticks, linear_ticks, whole_ticks
from finetti.gui.views.coming import blank_axis, say_working
from finetti.gui.views.inference.groups.rows import MOVING_PITCH, Rows, pooled_colour
from finetti.gui.views.view import Animation
from finetti.studies.inference.groups.sentences import chance_text
from finetti.studies.inference.groups.settings import RANK_ONE
from finetti.studies.inference.groups.study import Groups, Unpooled
from finetti.studies.inference.words import level_text

_RAW_KEY = "● raw rank"


def _percent_ticks(low: float, high: float, max_ticks: int) -> Ticks:
    return [(value, percent(value, 4)) for value, _ in linear_ticks(low, high, min(max_ticks, 4))]


def _lay_out(figure: Figure, result: Groups, title: str, shares: Axis) -> tuple[Plot, Plot, Rows]:
    count, end = result.groups.size, result.settings[RANK_ONE]
    main, winner = figure.layout("league winner", widths=(3, 1))
    rows, margin = Rows(figure, main, result), max(0.5, count / 60)

    def rank_ticks(low: float, high: float, max_ticks: int) -> Ticks:
        ticks = [tick for tick in whole_ticks(low, high, max_ticks) if 1 < tick[0] <= count]
        return [(1.0, "1")] * (low <= 1) + ticks

    main.axes(title, Axis(f"rank, where 1 has the {end} θ", 1 - margin, count + margin, rank_ticks), rows.axis)
    winner.axes(f"Chance of being the {end}", shares, rows.axis)
    figure.arrange()
    figure.hint = "Play to see leagues that could be true. Click a group (↑ ↓)."
    return main, winner, rows


def draw_raw_league(figure: Figure, result: Unpooled) -> None:
    theme, ranks = figure.theme, result.raw_ranks
    main, winner, rows = _lay_out(figure, result, "Each group’s rank, before pooling", blank_axis("simulating leagues"))
    rows.offer([main, winner], lambda group: f"{result.groups.names[group][:80]}\nraw rank {ranks[group]:,.0f}")
    shown = rows.distinct(ranks)
    rows.dots(main.back, ranks[shown], rows.y[shown], theme.g, larger=4 * rows.roomy)
    rows.key([(_RAW_KEY, theme.g)], main.back)
    say_working(winner, theme)


def draw_league(figure: Figure, result: Groups) -> Animation:
    assert result.ranks
    theme, ranks, end = figure.theme, result.ranks, result.settings[RANK_ONE]
    chances, (lower, median, upper) = result.p_first.value, ranks.quantiles

    def reading(group: int) -> str:
        rank = f"rank {median[group]:,.0f} ({lower[group]:,.0f} to {upper[group]:,.0f})"
        return f"{result.groups.names[group][:80]}\n{rank}\n{end}: {chance_text(chances[group])}"

    title = f"Each group’s rank, with its {level_text(result.question.level)} interval"
    shares = Axis(f"in {ranks.leagues:,} simulated leagues", 0, min(1, 1.15 * chances.max()), _percent_ticks)
    main, winner, rows = _lay_out(figure, result, title, shares)
    rows.offer([main, winner], reading)

    y, spaced, shown = rows.y, rows.spaced(), rows.visible
    main.back.segments(
        lower[spaced], y[spaced], upper[spaced], y[spaced], pooled_colour(theme), width=rows.line, alpha=0.45
    )
    raw, pooled = rows.distinct(result.raw_ranks), rows.distinct(median)
    rows.dots(main.back, result.raw_ranks[raw], y[raw], theme.g, larger=4 * rows.roomy)
    rows.dots(main.back, median[pooled], y[pooled], pooled_colour(theme))
    key = [(_RAW_KEY, theme.g), ("● pooled rank", theme.f)]
    if result.truths is not None and not rows.crowded:
        true, half = result.ranks_of(result.truths)[shown], min(0.42, 16 / rows.pitch)
        main.back.segments(true, y[shown] - half, true, y[shown] + half, theme.ink, width=2)
        key.append(("| true rank", theme.ink))

    def animate(position: float) -> None:
        rows.chances(winner, chances, chance_text)
        step, moving = math.ceil(position), rows.spaced(MOVING_PITCH)
        playing = step < result.steps
        if playing:
            rows.dots(main.front, ranks.examples[step, moving], y[moving], theme.green)
        rows.mark_named(median)
        rows.key(key + [("● one league that could be true", theme.green)] * playing, main.front)

    return animate
