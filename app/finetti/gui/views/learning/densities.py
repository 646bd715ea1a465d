from finetti.gui.plot import Figure
from finetti.gui.views.learning.one_draw import draw_axis, draw_densities, let_user_move_draw, mark_densities, mark_draw
from finetti.gui.views.view import View
from finetti.studies.learning.densities import STUDY, Densities
from finetti.studies.learning.draw_settings import W


def draw(figure: Figure, result: Densities) -> None:
    theme, one, tried = figure.theme, result.one, result.tried()
    (plot,) = figure.layout("densities")
    draw_densities(plot, theme, one, draw_axis(one.ruler, figure.words), "How often a draw points each way")
    mark_draw(plot, theme, tried.place)
    # With only two values, each region's label already reads its bars.
    mark_densities(plot, theme, tried, labelled=not one.ruler.by_mass and len(one.ruler.places) > 2)
    let_user_move_draw(figure, [plot], one.ruler, lambda: tried.place, lambda w: {W.name: w})
    figure.hint = "Drag the line (↑, ↓) to try another draw."


VIEW = View(STUDY, draw)
