from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from finetti.core.wording import belief, number, probability
from finetti.document.scene import Edit, Seek
from finetti.gui.plot import Axis, Figure, Plot
from finetti.gui.theme import Theme
from finetti.gui.views.fitted_text import write_within
from finetti.gui.views.learning.one_draw import draw_axis, draw_densities, mark_draw
from finetti.gui.views.view import Animation, View
from finetti.studies.learning.guess import STUDY
from finetti.studies.learning.guess.game import GAME, MAX_DRAWS
from finetti.studies.learning.guess.study import Guess

_DRAWS_AT_FIRST = 10
_MAX_MARKED = 50
_NUDGES = {"Up": 0.05, "Down": -0.05, "Shift+Up": 0.01, "Shift+Down": -0.01}


def draw(figure: Figure, result: Guess) -> Animation:
    theme, one = figure.theme, result.one
    laws, draws, board, beliefs = figure.layout("laws draws", "board beliefs", widths=(1, 2.5))
    w_axis = draw_axis(one.ruler, figure.words)
    # The axis grows by fives, so that the points seldom shift.
    last = max(_DRAWS_AT_FIRST, 5 * (result.steps // 5 + 1))
    counts = Axis.whole("draws seen", -0.01 * last, 1.09 * last)
    draw_densities(laws, theme, replace(one, zones=()), w_axis, "The two candidates")
    draws.axes(f"Nature drew from {result.truth}" if result.truth else "Nature’s draws", counts, w_axis)
    beliefs.axes(_scores(result) or "How probable is f?", counts, Axis("belief in f", -0.02, 1.02))
    beliefs.back.hline(0.5, theme.border)
    beliefs.back.label(np.inf, np.inf, "surely f", theme.f, side="below left")
    beliefs.back.label(np.inf, 0, "surely g", theme.g, side="above left")
    size = board.canvas()
    places = np.clip(one.ruler.place(result.draws), *one.ruler.ends)
    shown = [0]

    def animate(position: float) -> None:
        step = shown[0] = int(position)
        dot = float(np.clip(0.6 * draws.rect.width() / last, 3, 10))
        if step:
            colour = {"f": theme.f, "g": theme.g, None: theme.ink}[result.truth]
            draws.front.dots(np.arange(1, step), places[: step - 1], colour, size=dot, alpha=0.6, name="draw")
            for plot in (laws, draws):
                mark_draw(plot, theme, places[step - 1], moving=True)
            draws.front.dots(step, places[step - 1], colour, size=14, outline=theme.paper, name="draw")
            text = figure.words.reading(one.ruler.text(result.draws[step - 1]))
            side = "above right" if places[step - 1] < w_axis.between(0.85, 1)[0] else "below right"
            draws.front.label(_beside(draws, step), places[step - 1], text, theme.ink, side=side, size=17, bold=True)
        elif not result.steps:
            middle = counts.between(0.5, 1)[0], w_axis.between(0.5, 1)[0]
            draws.front.label(*middle, "No draws yet", theme.muted, side="centre", size=17)
        _draw_beliefs(beliefs, theme, result, step, dot)
        _draw_board(board, theme, result, step, size)

    _offer_moves(figure, draws, beliefs, result, lambda: shown[0])
    return animate


def _scores(result: Guess) -> str:
    scores = {"you": result.score(result.beliefs), "Bayes": result.score(result.bayes)}
    known = [f"{name} {number(round(score, 4), 2)}" for name, score in scores.items() if score is not None]
    return f"Brier score (lower is better): {', '.join(known)}" if known else ""


def _beside(plot: Plot, step: int) -> float:
    """Clear of the large dot at `step`."""
    return step + 6 * plot.frame.x_per_pixel


def _draw_beliefs(plot: Plot, theme: Theme, result: Guess, step: int, dot: float) -> None:
    counts = np.arange(step + 1)
    if step and result.game.open:
        plot.front.segments(step, 0, step, 1, theme.selected, width=6)
    for name, path, colour in (("Bayes", result.bayes, theme.green), ("you", result.beliefs, theme.violet)):
        if path is not None:
            plot.front.line(counts, path[: step + 1], colour, width=2.5)
            if result.steps <= _MAX_MARKED:
                plot.front.dots(counts, path[: step + 1], colour, size=0.7 * dot, name=name)
            plot.front.dots(step, path[step], colour, size=14, outline=theme.paper, name=name)
            plot.front.label(_beside(plot, step), path[step], name, colour, side="right", bold=True)


def _draw_board(plot: Plot, theme: Theme, result: Guess, step: int, size: tuple[float, float]) -> None:
    bayes = "?" if result.log_odds is None else belief(result.log_odds[step])
    rows = (
        ("Your belief in f", probability(result.beliefs[step], 2), theme.violet),
        ("Bayes’s belief in f", bayes, theme.green),
        ("Nature’s pick", result.truth or "?", theme.f if result.truth == "f" else theme.g),
    )
    width, height = size
    pitch = min(height / 3, 90)
    large = round(min(0.42 * pitch, 32))
    for index, (name, text, colour) in enumerate(rows):
        top = (height - 3 * pitch) / 2 + index * pitch
        write_within(plot.front, 0, top, name, theme.muted, width, side="below right")
        colour = theme.muted if text == "?" else colour
        write_within(plot.front, 0, top + 16, text, colour, width, side="below right", size=large, bold=True)


def _offer_moves(figure: Figure, draws: Plot, beliefs: Plot, result: Guess, shown: Callable[[], int]) -> None:
    game = result.game
    can_draw = game.open and game.draws < MAX_DRAWS

    def next_draw(*_: float) -> Edit:
        if shown() < game.draws:
            return Seek(shown() + 1)
        return Seek(game.draws + 1, {GAME.name: str(game.with_draw(result.settings))})

    def believe(value: float) -> Edit | None:
        return {GAME.name: str(game.with_belief(shown(), round(value, 2)))} if shown() else None

    def nudge(by: float) -> Edit | None:
        return believe(result.beliefs[shown()] + by)

    def show_bayes() -> Edit:
        return Seek(game.draws, {GAME.name: str(replace(game, shows_bayes=True))})

    def show_truth() -> Edit:
        return Seek(game.draws, {GAME.name: str(replace(game, shows_truth=True))})

    if game.open:
        figure.button("Next draw", next_draw, "Return", enabled=can_draw)
    else:
        figure.button("Play again", lambda: Seek(0, {GAME.name: None}), "P")
    guessing = game.open and game.draws > 0
    figure.button(f"More likely {figure.words.fixed('f')}", partial(nudge, _NUDGES["Up"]), "Up", enabled=guessing)
    figure.button(f"More likely {figure.words.fixed('g')}", partial(nudge, _NUDGES["Down"]), "Down", enabled=guessing)
    # Not B, which a clicker sends to blank the screen.
    figure.button("Show Bayes", show_bayes, "S", enabled=game.draws > 0 and not game.shows_bayes)
    figure.button("Reveal the truth", show_truth, "T", enabled=game.draws > 0 and not game.shows_truth)
    if can_draw:
        draws.click = figure.keys["Enter"] = figure.keys["D"] = next_draw
    if guessing:
        beliefs.draggable(lambda _, y: believe(y))
        figure.keys |= {key: partial(nudge, by) for key, by in _NUDGES.items()}
        figure.keys |= {str(digit): partial(believe, digit / 10) for digit in range(1, 10)}
        figure.hint = "Click your belief, or press 1 to 9."


VIEW = View(STUDY, draw, pace=1, autoplay=False)
