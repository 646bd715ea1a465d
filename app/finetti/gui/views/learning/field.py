from finetti.document.scene import Changes
from finetti.gui.plot import Figure
from finetti.gui.views.learning.one_draw import (
    draw_at,
    draw_axis,
    draw_field,
    let_user_move_draw,
    mark_draw,
    mark_field,
)
from finetti.gui.views.view import View
from finetti.studies.common import PRIOR
from finetti.studies.learning.draw_settings import W
from finetti.studies.learning.field import STUDY, BeliefField


def draw(figure: Figure, result: BeliefField) -> None:
    theme, one, prior = figure.theme, result.one, result.settings[PRIOR]
    tried = result.tried(prior)
    (plot,) = figure.layout("field")
    grid = max(6, round(figure.width / 58)), max(6, round(figure.height / 30))
    draw_field(plot, theme, one, draw_axis(one.ruler, figure.words), "How far belief moves", grid)
    # The reading lies over the arrows.
    plot.back.busy = True
    mark_draw(plot, theme, tried.place)
    mark_field(plot, theme, tried, labelled=True)

    def move(x: float, y: float) -> Changes:
        return {PRIOR.name: min(max(x, 0.001), 0.999), W.name: draw_at(one.ruler, y)}

    plot.click = move
    plot.draggable(move, x=prior, y=tried.place)
    let_user_move_draw(figure, [plot], one.ruler, lambda: tried.place, lambda w: {W.name: w})
    figure.hint = "Click anywhere, or drag the ring, to try a belief and a draw."


VIEW = View(STUDY, draw)
