from finetti.gui.plot import Figure
from finetti.gui.views.learning.one_draw import draw_axis, draw_ratio, let_user_move_draw, mark_draw, mark_ratio
from finetti.gui.views.view import View
from finetti.studies.learning.draw_settings import W
from finetti.studies.learning.ratio import STUDY, Ratio


def draw(figure: Figure, result: Ratio) -> None:
    theme, one, tried = figure.theme, result.one, result.tried()
    (plot,) = figure.layout("ratio")
    draw_ratio(plot, theme, one, draw_axis(one.ruler, figure.words), "Which way a draw points")
    mark_draw(plot, theme, tried.place)
    mark_ratio(plot, theme, tried, with_ratio=True)
    let_user_move_draw(figure, [plot], one.ruler, lambda: tried.place, lambda w: {W.name: w})
    figure.hint = "Drag the line (↑, ↓) to try another draw."


VIEW = View(STUDY, draw)
