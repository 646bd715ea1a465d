from finetti.gui.plot import Figure
from finetti.gui.view import View
from finetti.gui.views.urns.forecast_ahead import draw_ahead
from finetti.gui.views.urns.forecast_next import draw_next
from finetti.studies.urns.forecast import Forecast
from finetti.studies.urns.forecast_settings import STORY


def draw(figure: Figure, result: Forecast) -> None:
    (draw_next if result.settings[STORY] == "next" else draw_ahead)(figure, result)


VIEW = View(draw)
