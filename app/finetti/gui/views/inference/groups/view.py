from functools import partial

from finetti.gui.controls.optional_number import OptionalNumber
from finetti.gui.plot import Figure
from finetti.gui.views.inference.common import offer_reveal
from finetti.gui.views.inference.controls import CONTROLS
from finetti.gui.views.inference.groups.controls import GroupedDataControl, SpreadControl
from finetti.gui.views.inference.groups.league import draw_league, draw_raw_league
from finetti.gui.views.inference.groups.pooling import draw_pooling, draw_unpooled
from finetti.gui.views.view import Animation, View
from finetti.studies.data.dataset import DATA
from finetti.studies.inference.groups.settings import ABOVE, SEPARATION, above_span
from finetti.studies.inference.groups.study import STUDY, Groups, Unpooled


def draw(figure: Figure, result: Groups) -> Animation | None:
    offer_reveal(figure, result, "the θs")
    if isinstance(result, Unpooled):
        (draw_raw_league if result.story == "ranks" else draw_unpooled)(figure, result)
        return None
    return draw_league(figure, result) if result.ranks else draw_pooling(figure, result)


VIEW = View(
    STUDY,
    draw,
    glides=True,
    pace=5,
    unit="steps",
    controls={
        **CONTROLS,
        DATA.name: GroupedDataControl,
        SEPARATION.name: SpreadControl,
        ABOVE.name: partial(OptionalNumber, span=above_span),
    },
)
