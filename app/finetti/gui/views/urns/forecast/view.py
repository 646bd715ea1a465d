from finetti.gui.plot import Figure
from finetti.gui.views.urns.forecast.ahead import draw_ahead
from finetti.gui.views.urns.forecast.next import draw_next
from finetti.gui.views.view import View
from finetti.studies.urns.forecast import STUDY
from finetti.studies.urns.forecast.settings import STORY
from finetti.studies.urns.forecast.study import UrnForecast


def draw(figure: Figure, result: UrnForecast) -> None:
    (draw_next if result.settings[STORY] == "next" else draw_ahead)(figure, result)


VIEW = View(STUDY, draw)
