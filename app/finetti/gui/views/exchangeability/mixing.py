from finetti.gui.plot import Figure
from finetti.gui.view import Animation, View
from finetti.gui.views.exchangeability.mixing_editor import MixingEditor
from finetti.gui.views.exchangeability.mixing_limits import draw_limits
from finetti.gui.views.exchangeability.mixing_posterior import draw_posterior
from finetti.studies.exchangeability.mixing import Learned, Rebuilt
from finetti.studies.exchangeability.mixing_settings import MIXING


def draw(figure: Figure, result: Learned) -> Animation | None:
    if isinstance(result, Rebuilt):
        return draw_limits(figure, result)
    draw_posterior(figure, result)
    return None


VIEW = View(draw, unit="steps", controls={MIXING.name: MixingEditor})
