import math
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from finetti.core.wording import number
from finetti.gui.plot import Axis, Figure, Plot
from finetti.gui.plot.labels import line_height, text_width
from finetti.gui.plot.strokes import Dash
from finetti.gui.theme import Theme
from finetti.gui.views.coming import blank_axis, hold_place, say_working
from finetti.gui.views.decisions.waiting import OUT_OF_REACH, draw_waits, say, wait_axis
from finetti.gui.views.prior import let_user_drag_prior
from finetti.gui.views.view import Animation, View
from finetti.maths.arrays import Floats
from finetti.studies.common import PRIOR
from finetti.studies.decisions.job_search import BENEFIT, STUDY, TOP_WAGE, JobSearch

_SPELLS, _OFFERS = "The length of a spell, exactly", "offers until one is accepted"
# As shares of the axes: about how wide a wage's label is, and how far under its dot it may go.
_LABEL_SPAN, _FARTHEST_LABEL = 0.3, 0.08
# Pixels between a wage's label and the middle of an offer's dot.
_DOT_ROOM = 8


class _WageLabel(NamedTuple):
    x: float
    y: float
    text: str
    colour: str
    side: str


def draw(figure: Figure, result: JobSearch) -> Animation | None:
    theme, settings = figure.theme, result.settings
    if not result.wages.size:
        words = "An offer is a share of the top wage, between 0 and 1,\nso this view needs two Beta laws."
        say(figure.layout("offers")[0], theme, "Job search", words)
        figure.button("Use the default Beta pair", lambda: {"f": None, "g": None}, "B")
        return None
    offers, history, spells = figure.layout("offers history", "offers spells", widths=(1.25, 1))
    figure.hint = "Drag the prior along the reservation wage."
    _draw_regions(offers, theme, result)
    let_user_drag_prior(offers, settings)
    _draw_history_axes(history, theme, result)
    if result.progress < 1:
        hold_place(spells, theme, _SPELLS, blank_axis(_OFFERS), "chance")
    elif result.waits is None:
        say(spells, theme, _SPELLS, OUT_OF_REACH)
    elif settings[BENEFIT] >= settings[TOP_WAGE]:
        say(spells, theme, _SPELLS, "The worker never accepts.")
    else:
        draw_waits(spells, theme, _SPELLS, result.waits, wait_axis(_OFFERS, result.waits))
    if not result.spells and result.progress < 1:
        say_working(history, theme)

    @cache
    def wage_labels(worker: int) -> list[_WageLabel]:
        return _wage_labels(offers, theme, result, _offers_shown(offers, result, worker))

    def animate(position: float) -> None:
        worker, _ = result.moment(math.ceil(position))
        for label in wage_labels(worker) if result.accurate else ():
            offers.front.label(label.x, label.y, label.text, label.colour, side=label.side)
        if result.spells:
            _draw_worker(offers, history, theme, result, position)

    return animate


def _draw_regions(plot: Plot, theme: Theme, result: JobSearch) -> None:
    beliefs, wages, top = result.beliefs, result.wages, max(result.settings[TOP_WAGE], 1.05 * result.wages.max())
    title = "Which offers to accept" + ("" if result.accurate else ": a sketch")
    # Far below the reservation wage there is nothing to see.
    floor = max(0, wages.min() - max(0.4 * (top - wages.min()), 0.02 * top))
    plot.axes(title, Axis("belief in f, π", 0, 1), Axis("offer", floor, top))
    plot.back.band(beliefs, wages, top, theme.green, alpha=0.16)
    plot.back.band(beliefs, 0, wages, theme.muted, alpha=0.07)
    dash: Dash = "solid" if result.accurate else "dashed"
    plot.back.line(beliefs, wages, theme.ink, width=2.5, dash=dash)
    falls = wages[0] > wages[-1]
    spots = np.array([0.7, 0.6, 0.5, 0.35, 0.2]) + (0 if falls else 0.25)
    side = "above right" if falls else "above left"
    plot.back.label(spots, np.interp(spots, beliefs, wages), "reservation wage", theme.ink, side=side)
    plot.back.label(0, top, "accept", theme.green, side="below right", size=15, bold=True)
    plot.back.label(0, floor, "reject", theme.muted, side="above right", size=15, bold=True)
    for x, wage, words, colour in _marked_wages(theme, result) if result.accurate else ():
        plot.back.dots(x, wage, theme.paper if colour == theme.ink else colour, outline=colour, name=words)


def _marked_wages(theme: Theme, result: JobSearch) -> list[tuple[float, float, str, str]]:
    return [
        (0, result.wages[0], "sure of g", theme.g),
        (1, result.wages[-1], "sure of f", theme.f),
        (result.settings[PRIOR], result.wage_at_prior, "at the prior", theme.ink),
    ]


def _offers_shown(plot: Plot, result: JobSearch, worker: int) -> tuple[Floats, Floats]:
    """The pixels of all this worker's offers, even those to come, so that labels hold still through a spell."""
    if not result.spells:
        return np.empty(0), np.empty(0)
    assert plot.y
    spell = result.spells[worker]
    return plot.frame.px(expit(spell.log_odds[1:])), plot.frame.py(np.maximum(spell.offers, plot.y.low))


def _wage_labels(plot: Plot, theme: Theme, result: JobSearch, dots: tuple[Floats, Floats]) -> list[_WageLabel]:
    """Under the curve where they can be, since the accepted offers gather above it, and clear of `dots`."""
    assert plot.y
    frame, wages, height = plot.frame, result.wages, line_height(13)
    labels = []
    for x, wage, words, colour in _marked_wages(theme, result):
        leftward = x > 0.75 or (x > 0.25 and wages[0] > wages[-1])
        sign, text = -1 if leftward else 1, f"{words}: {number(wage, 4)}"
        spanned = np.interp(x + sign * np.linspace(0, _LABEL_SPAN), result.beliefs, wages)
        steep = wage - spanned.min() > _FARTHEST_LABEL * (plot.y.high - plot.y.low)
        y, away = (wage, 1) if steep else (spanned.min(), -1)
        along, out = sign * (dots[0] - frame.px(x)), away * (frame.py(y) - dots[1])
        in_line = (along > -_DOT_ROOM) & (along < text_width(plot.words.label(text)) + 2 * _DOT_ROOM)
        shift = 0.0
        for distance in np.sort(out[in_line]):
            if shift - _DOT_ROOM < distance < shift + height + _DOT_ROOM:
                shift = distance + _DOT_ROOM / 2
        # Among very many offers there is no gap near enough.
        y += away * shift * frame.y_per_pixel * (shift < 2 * height)
        side = ("above " if steep else "below ") + ("left" if leftward else "right")
        labels.append(_WageLabel(x, y, text, colour, side))
    return labels


def _draw_history_axes(plot: Plot, theme: Theme, result: JobSearch) -> None:
    longest, top = max([4, *(spell.offers.size for spell in result.spells)]), result.settings[TOP_WAGE]
    plot.axes("This worker’s offers", Axis.whole("offers seen", 0.5, longest + 0.5), Axis("offer", 0, top))
    plot.back.hline(result.settings[BENEFIT], theme.muted, label="benefit")


def _draw_worker(plot: Plot, history: Plot, theme: Theme, result: JobSearch, position: float) -> None:
    step = math.ceil(position)
    worker, seen = result.moment(step)
    hired = [spell for spell in result.spells[:worker] if spell.accepted]
    ends = expit([spell.log_odds[-1] for spell in hired]), [spell.offers[-1] for spell in hired]
    plot.front.dots(*ends, theme.green, size=7, alpha=0.7, name="accepted earlier")
    if hired:
        side = "right" if ends[0][0] < 1 - _LABEL_SPAN else "left"
        plot.front.label(ends[0][0], ends[1][0], "accepted earlier", theme.green, side=side, size=12)
    if not seen:
        return
    spell, share = result.spells[worker], min(1, 2 * (position - step + 1))
    assert plot.y
    beliefs, offers = expit(spell.log_odds[: seen + 1]), np.maximum(spell.offers[:seen], plot.y.low)
    # Each offer arrives at the old belief, and carries it sideways to the new one.
    beliefs[-1] = now = beliefs[-2] + share * (beliefs[-1] - beliefs[-2])
    plot.front.segments(beliefs[1:-1], offers[:-1], beliefs[1:-1], offers[1:], theme.muted, width=1, alpha=0.4)
    plot.front.segments(beliefs[:-2], offers[:-1], beliefs[1:-1], offers[:-1], theme.muted, width=1, alpha=0.4)
    plot.front.dots(beliefs[1:-1], offers[:-1], theme.muted, size=7, name="turned down")
    taken = spell.accepted and seen == spell.offers.size and share == 1
    colour = theme.green if taken else theme.violet
    plot.front.segments(beliefs[-2], offers[-1], now, offers[-1], colour, width=2)
    plot.front.dots(now, offers[-1], colour, size=13, outline=theme.paper, name="this offer")
    too_low = spell.offers[seen - 1] < plot.y.low
    text = f"offer {seen}" + (f": {number(spell.offers[seen - 1])} ↓" if too_low else "")
    # On the side that the offer is heading to, unless the plot ends there.
    room = (text_width(plot.words.label(text), bold=True) + 16) * plot.frame.x_per_pixel
    rightward = now < room or beliefs[-2] <= now < 1 - room
    beside = now + (6 if rightward else -6) * plot.frame.x_per_pixel
    # Above the stroke that it came along, where it has to look back over that.
    looks_back = rightward != (beliefs[-2] <= now)
    side = "above " * bool(too_low or looks_back) + ("right" if rightward else "left")
    plot.front.label(beside, offers[-1], text, colour, side=side, bold=True)
    counts = np.arange(1, seen + 1)
    history.front.segments(counts - 0.45, spell.wages[counts], counts + 0.45, spell.wages[counts], theme.ink, width=2)
    # With no room on the right, the label would be pushed back over its line.
    is_cramped = history.frame.rect.right() - history.frame.px(seen + 0.45) < text_width("needed", 12) + _DOT_ROOM
    history.front.label(
        seen + 0.45, spell.wages[seen], "needed", theme.ink, side="below left" if is_cramped else "right", size=12
    )
    history.front.dots(counts[:-1], spell.offers[: seen - 1], theme.muted, size=7, name="turned down")
    history.front.dots(seen, spell.offers[seen - 1], colour, size=11, outline=theme.paper, name="this offer")


VIEW = View(STUDY, draw, glides=True, pace=1.5, unit="offers")
