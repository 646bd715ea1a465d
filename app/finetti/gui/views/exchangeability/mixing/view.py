from finetti.gui.controls.prior_editor import PriorEditor
from finetti.gui.plot import Figure
from finetti.gui.views.exchangeability.mixing.limits import draw_limits
from finetti.gui.views.exchangeability.mixing.posterior import draw_posterior
from finetti.gui.views.view import Animation, View
from finetti.studies.exchangeability.mixing import STUDY
from finetti.studies.exchangeability.mixing.settings import MIXING
from finetti.studies.exchangeability.mixing.study import Learned, Rebuilt


def draw(figure: Figure, result: Learned | Rebuilt) -> Animation | None:
    if isinstance(result, Rebuilt):
        return draw_limits(figure, result)
    draw_posterior(figure, result)
    return None


VIEW = View(STUDY, draw, unit="steps", controls={MIXING.name: PriorEditor})
