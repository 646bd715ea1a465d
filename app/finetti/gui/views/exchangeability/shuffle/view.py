import math
from functools import lru_cache, partial

import numpy as np

from finetti.core.wording import exponential
from finetti.document.scene import Seek
from finetti.gui.plot import Axis, Figure, Plot
from finetti.gui.plot.labels import text_width
from finetti.gui.theme import Theme
from finetti.gui.views.exchangeability.shuffle.hand import Hand, arranged
from finetti.gui.views.exchangeability.shuffle.tiles import Row, faces_of
from finetti.gui.views.view import Animation, View
from finetti.maths.arrays import Floats
from finetti.studies.exchangeability.shuffle import STUDY
from finetti.studies.exchangeability.shuffle.settings import ORDER, PICKED, PROCESS
from finetti.studies.exchangeability.shuffle.study import SHUFFLES, Reading, Shuffle

_TITLES = {
    "iid": "IID: independent draws, each with the same known chance",
    "once": "Nature picks f or g once, then draws from it",
    "urn": "Balls drawn from an urn",
    "markov": "A chain: the last colour sets the next draw’s chances",
    "trend": "Wₜ = tθ + εₜ, with θ unknown",
}
_LIFT = 7
# The share of each step that the tiles spend moving. They rest for the remainder, to be read.
_MOVING = 0.55


def draw(figure: Figure, result: Shuffle) -> Animation:
    theme, picked = figure.theme, result.settings[PICKED]
    tiles, total, path, joint = figure.layout("tiles total", "path joint", widths=(3.3, 1), heights=(1, 2.6))
    _draw_paths(path, theme, result)
    _draw_joints(joint, theme, result)
    total_size = total.canvas(f"Joint {result.measure}")
    _, height = tiles.canvas(_TITLES[result.settings[PROCESS]])
    row = Row(faces_of(result, theme), theme, path.frame, height)
    caption = f"each tile’s {result.measure}, given those before it"
    hand = Hand(result.order_at(0))
    tiles.draggable(
        lambda x, _: hand.drag(row.place_at(x)),
        press=lambda x, _: hand.press(row.place_at(x)),
        release=lambda *_: hand.release(),
    )
    _offer_commands(figure, result, hand)
    dates = np.arange(-1, len(hand.order))
    endings = result.beliefs(result.shuffled)[:, -1]

    # A step's frames all glide between the same two orders.
    reading_of = lru_cache(maxsize=2)(result.reading)

    def animate(position: float) -> None:
        step = math.ceil(position)
        if hand.source is None:
            hand.order = result.order_at(step)
        order, reading = hand.held_order, reading_of(hand.held_order)
        places, lifts, beliefs = np.argsort(order).astype(float), np.zeros(len(order)), result.beliefs(reading)
        to_go = max(1 - (position - step + 1) / _MOVING, 0)
        if hand.source is not None:
            places[hand.order[hand.source]], lifts[hand.order[hand.source]] = hand.place, _LIFT
        elif to_go:
            eased, earlier = math.sin(math.pi / 2 * to_go) ** 2, result.order_at(step - 1)
            travel = np.argsort(earlier) - places
            places, lifts = places + eased * travel, -_LIFT * np.sign(travel) * math.sin(math.pi * to_go)
            beliefs = beliefs + eased * (result.beliefs(reading_of(earlier)) - beliefs)
        ringed = order[picked] if not step and hand.source is None else None
        tiles.front.custom(partial(row.paint, places, lifts, ringed))
        factors = [exponential(log, 2) for log in reading.log_factors]
        tiles.front.custom(partial(row.paint_factors, factors, caption))
        tiles.readout = lambda x, _: result.about_tile(order, round(row.place_at(x)))
        # A tall zigzag is slow to paint as one line. The dots hide the joins.
        path.front.segments(dates[:-1], beliefs[:-1], dates[1:], beliefs[1:], theme.ink, width=2.5, flat_ends=True)
        fills = np.array([row.faces[drawn].fill for drawn in order])
        for fill in np.unique(fills).tolist():
            own = fills == fill
            path.front.dots(dates[1:][own], beliefs[1:][own], fill, size=min(10, row.pitch / 2), outline=theme.ink)
        _draw_ending(path, theme, result, reading, endings)
        _draw_total(total, theme, result, reading, *total_size)
        own = step if hand.source is None else 0
        joint.front.dots(own, reading.log_joint, theme.ink, size=12, outline=theme.paper, name="this order")

    return animate


def _offer_commands(figure: Figure, result: Shuffle, hand: Hand) -> None:
    picked = result.settings[PICKED]
    figure.button("Shuffle", lambda: arranged(result.next_shuffle(hand.order)), "S")
    figure.button("Sort", lambda: arranged(result.sorted_order()), "O")
    figure.button("As drawn", lambda: Seek(0, {ORDER.name: None, PICKED.name: None}), "D")
    figure.keys |= {
        "Up": lambda: hand.pick(picked + 1),
        "Down": lambda: hand.pick(picked - 1),
        "Shift+Left": lambda: hand.push(picked, -1),
        "Shift+Right": lambda: hand.push(picked, 1),
    }
    figure.hint = "Drag a tile (↑, ↓ pick; Shift+←, Shift+→ move)."


def _draw_paths(plot: Plot, theme: Theme, result: Shuffle) -> None:
    tiles, others = len(result.draws), result.beliefs(result.shuffled)
    low, high = result.belief_range
    plot.axes(
        "What each tile does to belief", Axis.whole("date t", -1, tiles - 0.5), Axis(result.belief_name, low, high)
    )
    dates = np.arange(-1, tiles)
    plot.back.hairlines(dates, others, theme.muted, alpha=0.3)
    plot.back.line(dates, result.beliefs(result.as_drawn), theme.green, width=7, alpha=0.3)
    names = [("this order", theme.ink), ("as drawn", theme.green), (f"{SHUFFLES} shuffles", theme.muted)]
    ends_high = np.nanmax(others[:, -2:]) - high > low - np.nanmin(others[:, -2:])
    plot.back.note(names, "bottom right" if ends_high else "top right")


def _draw_ending(plot: Plot, theme: Theme, result: Shuffle, reading: Reading, endings: Floats) -> None:
    beliefs, last, frame = result.beliefs(reading), len(result.draws) - 1, plot.frame
    if math.isnan(beliefs[-1]):
        return
    plot.front.dots(last, beliefs[-1], theme.paper, size=20, alpha=0, outline=theme.ink)
    text = f"ends at {result.belief_text(reading)}"
    # The label runs back from the end, and clears the stretch of the path that it spans.
    back_to = last - text_width(text, bold=True) * frame.x_per_pixel
    spanned = np.interp(np.linspace(back_to, last, 30), np.arange(-1, last + 1), beliefs)
    (low, high), gap = frame.y_range, 11 * frame.y_per_pixel
    over, under = spanned.max() + gap, spanned.min() - gap
    prefers_over = over - beliefs[-1] <= beliefs[-1] - under
    if np.ptp(endings) > gap:
        # Where the orders end apart, the outer side is clear of the others.
        prefers_over = beliefs[-1] > (endings.min() + endings.max()) / 2
    goes_over = under - 2 * gap < low or (prefers_over and over + 2 * gap < high)
    side, height = ("above left", over) if goes_over else ("below left", under)
    plot.front.label(last + 10 * frame.x_per_pixel, height, text, theme.ink, side=side, bold=True)


def _draw_joints(plot: Plot, theme: Theme, result: Shuffle) -> None:
    logs, drawn = result.shuffled.log_joint, float(result.as_drawn.log_joint)
    low, high = result.log_joint_range
    margin = max((high - low) / 10, 2.5)
    title = "Same in any order" if result.exchangeable else "Order matters"
    plot.axes(title, Axis.whole("shuffle", -1, SHUFFLES + 1), Axis.log("", low - margin, high + margin))
    plot.back.hline(drawn, theme.green, width=1.5, label="as drawn")
    plot.back.dots(np.arange(1, SHUFFLES + 1), logs, theme.muted, size=4.5)
    plot.click = lambda x, _: Seek(min(max(round(x), 0), SHUFFLES))


def _draw_total(plot: Plot, theme: Theme, result: Shuffle, reading: Reading, width: float, height: float) -> None:
    value, drawn = (exponential(float(each.log_joint)) for each in (reading, result.as_drawn))
    plot.front.label(
        width / 2, height * 0.4, value, theme.ink, size=24 if len(value) < 13 else 16, bold=True, fixed=True
    )
    plot.front.label(width / 2, height * 0.4 + 30, f"as drawn: {drawn}", theme.green, fixed=True)


VIEW = View(STUDY, draw, glides=True, pace=1, unit="shuffles", autoplay=False)
