"""Draws an ensemble of paths into one plot, for every view that shows one."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from finetti.core.wording import date_label
from finetti.document.scene import Changes
from finetti.gui.plot import Axis, Figure, Plot, fixed_ticks
from finetti.gui.theme import Theme
from finetti.maths.arrays import Floats
from finetti.studies.learning.ensemble import FOLLOW, Crowd, Ensemble
from finetti.studies.learning.ensemble.bars import EVERY_STEP_UP_TO, BeliefBars, bars_at

_NEAR_A_PATH = 8
_SHARE_TICKS = {0.0: "0", 0.5: "25%", 1.0: "100%"}


def heights(log_odds: ArrayLike, *, as_log_odds: bool) -> Floats:
    """Where log odds lie on the vertical axis."""
    values = np.asarray(log_odds, dtype=float)
    return values if as_log_odds else np.asarray(expit(values))


def colour_of(crowd: Crowd, theme: Theme) -> str:
    return {"f": theme.f, "g": theme.g, "mix": theme.violet}[crowd.truth]


def date_axis(horizon: int) -> Axis:
    return Axis.whole("date t", -1, horizon - 1)


def belief_axis(ensemble: Ensemble, *, as_log_odds: bool = False) -> Axis:
    return Axis("log odds of f", *ensemble.log_odds_range) if as_log_odds else Axis("belief in f, πₜ", 0, 1)


def draw_ensemble(
    plot: Plot,
    theme: Theme,
    ensemble: Ensemble,
    *,
    as_log_odds: bool = False,
    averages: bool = False,
    narrow: bool = False,
) -> Callable[[float], None]:
    """Exact bands, with the paths growing over them, and with `averages` the mean and median. Set the axes first.

    A `narrow` plot has one small key in place of their labels. Call what it returns on each frame, with the
    transport's position.
    """
    dates, crowds = ensemble.dates, ensemble.crowds
    for crowd in crowds:
        _draw_density(plot, colour_of(crowd, theme), ensemble, crowd, as_log_odds)
    lines = heights(ensemble.sample.log_odds, as_log_odds=as_log_odds)
    # Many long paths would fill the plot with ink.
    alpha = float(np.clip(19 / np.sqrt(len(lines) * max(ensemble.horizon, 50)), 0.08, 0.9))
    for crowd in crowds:
        colour = colour_of(crowd, theme)
        plot.revealed.hairlines(
            dates, lines[crowd.sampled], theme.for_text(colour) if theme.dark else colour, alpha=alpha
        )

    summaries: list[tuple[str, Floats, str]] = []
    if averages and ensemble.paths > 1:
        medians = [crowd.median for crowd in crowds if crowd.median is not None]
        summaries = [("median", heights(median, as_log_odds=as_log_odds), theme.ink) for median in medians]
        # The paths' own average stands in until the exact mean is done, and wherever that is out of reach.
        beliefs = np.where(np.isnan(ensemble.mean_belief), ensemble.average_belief, ensemble.mean_belief)
        name, mean = ("mean log odds", ensemble.mean_log_odds) if as_log_odds else ("mean", beliefs)
        summaries.append((name, mean, theme.green))
    for _, line, colour in summaries:
        plot.revealed.line(dates, line, colour)
    for crowd in crowds:
        if crowd.bands is not None:
            name = f"exact, if {crowd.truth} is true:" if len(crowds) > 1 else "exact"
            bands = heights(crowd.bands, as_log_odds=as_log_odds)
            _draw_bands(plot, theme, colour_of(crowd, theme), ensemble, bands, "" if narrow else name)
    if narrow and summaries and plot.y:
        key = list(dict.fromkeys((name, colour) for name, _, colour in summaries))
        spots = [plot.y.between(part, 1)[0] for part in (0.5, 0.35, 0.65)]
        plot.back.label(np.inf, spots, key, side="left", bold=True)
    if any(crowd.bands is not None and np.isnan(crowd.bands).any() for crowd in crowds):
        plot.back.note([("The exact bands are left out where they cannot reach their accuracy.", theme.muted)], size=12)

    def grow(position: float) -> None:
        plot.reveal_to = date = position - 1
        plot.front.vline(date, theme.muted, dash="solid")
        for name, line, colour in summaries:
            tip = np.interp(date, dates, line)
            plot.front.dots(date, tip, colour, size=7, outline=theme.paper, name=name)
            if not narrow:
                plot.front.label(date, tip, name, colour, side="right", bold=True)

    return grow


def draw_law_at_date(
    plot: Plot, theme: Theme, ensemble: Ensemble, height: Axis, *, as_log_odds: bool = False
) -> Callable[[int], None]:
    """The exact and simulated laws of belief, on the paths' `height`. Call what it returns on each frame."""
    # A root scale keeps thin tails in sight, and makes the noise of every bar about the same length.
    title = "At this date" if ensemble.horizon <= EVERY_STEP_UP_TO else "Near this date"
    plot.axes(title, Axis("share (root scale)", 0, 1, fixed_ticks(_SHARE_TICKS)), height)
    # The key keeps clear of the one long bar at the prior.
    prior_is_low = heights(ensemble.start, as_log_odds=as_log_odds) < height.between(0.6, 1)[0]
    colour = colour_of(ensemble.crowds[0], theme) if len(ensemble.crowds) == 1 else theme.muted
    key = [("exact", theme.ink), ("simulated", colour)]
    key_height = height.between(0.7 if prior_is_low else 0.3, 1)[0]
    last_bars = lru_cache(maxsize=1)(partial(bars_at, ensemble, as_log_odds=as_log_odds))

    def show(step: int) -> None:
        bars = last_bars(step)
        _draw_bars(plot, theme, ensemble, bars)
        date = [(date_label(bars.step), theme.muted)] * (ensemble.horizon > EVERY_STEP_UP_TO)
        plot.front.label(1, key_height, date + key, side="left", size=12)

    return show


def let_user_follow(figure: Figure, plot: Plot, ensemble: Ensemble, followed: int) -> None:
    """A click on a sample path follows it, and Up and Down go through them. `followed` counts from 1."""

    def click(x: float, y: float) -> Changes | None:
        index = sample_path_at(plot, ensemble, x, y)
        return None if index is None else {FOLLOW.name: index + 1}

    count = len(ensemble.sample.draws)
    plot.click = click
    figure.keys["Down"] = lambda: {FOLLOW.name: followed % count + 1}
    figure.keys["Up"] = lambda: {FOLLOW.name: (followed - 2) % count + 1}


def sample_path_at(plot: Plot, ensemble: Ensemble, x: float, y: float, *, as_log_odds: bool = False) -> int | None:
    """The index of the sample path that is drawn under a click, if any."""
    frame = plot.frame
    near = x + frame.x_per_pixel * np.arange(-_NEAR_A_PATH, _NEAR_A_PATH + 0.1, 0.25)
    near = near[(near >= -1) & (near <= min(plot.reveal_to, ensemble.horizon - 1))]
    if not len(near):
        return None
    lines = heights(ensemble.sample.log_odds, as_log_odds=as_log_odds)
    passing = np.array([np.interp(near, ensemble.dates, line) for line in lines])
    distances = np.hypot((near - x) / frame.x_per_pixel, (passing - y) / frame.y_per_pixel).min(axis=1)
    return int(distances.argmin()) if distances.min() <= _NEAR_A_PATH else None


def _draw_bars(plot: Plot, theme: Theme, ensemble: Ensemble, bars: BeliefBars) -> None:
    edges = bars.edges
    for crowd, simulated in zip(ensemble.crowds, bars.simulated, strict=True):
        plot.front.boxes(0, edges[:-1], np.sqrt(simulated), edges[1:], colour_of(crowd, theme), alpha=0.5)
    for exact in () if bars.exact is None else bars.exact:
        plot.front.line(np.sqrt(exact).repeat(2), edges.repeat(2)[1:-1], theme.ink, width=1.2)
    plot.readout = lambda _, y: bars.reading(y)


def _draw_density(plot: Plot, colour: str, ensemble: Ensemble, crowd: Crowd, as_log_odds: bool) -> None:
    if pictures := crowd.pictures:
        density = pictures.over_log_odds if as_log_odds else pictures.over_beliefs
        # The root keeps thin tails in sight beside a pile of paths at 0 or 1.
        opacity = 0.8 * -np.expm1(-0.3 * (density.astype(np.float32) * (crowd.paths / ensemble.paths)) ** 0.6)
        span = ensemble.log_odds_range if as_log_odds else (0, 1)
        plot.revealed.image(opacity, (-1, ensemble.horizon - 1), span, colour)


def _draw_bands(plot: Plot, theme: Theme, colour: str, ensemble: Ensemble, bands: Floats, name: str) -> None:
    dates = ensemble.dates
    for low, high in ((0, 4), (1, 3)):
        plot.back.band(dates, bands[low], bands[high], colour, alpha=0.16 if theme.dark else 0.11)
    for layer in (plot.back, plot.revealed):
        if ensemble.pair.f.discrete and ensemble.horizon > 100:
            # It zigzags between atoms too finely for dashes to show, and they are slow to draw.
            layer.hairlines(dates, bands[2], colour, alpha=1)
        else:
            layer.line(dates, bands[2], colour, dash="dashed")
    if name:
        plot.back.label(dates[-1], bands[[2, 1, 3, 0, 4], -1], f"{name} median, 50% and 90% bands", colour)
