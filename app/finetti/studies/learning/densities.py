"""Densities: how often a draw favours each law, under each law."""

from collections.abc import Iterator

import numpy as np

from finetti.core.settings import Settings
from finetti.core.wording import probability
from finetti.engine.workers import Workers
from finetti.studies.common import DETAILS, F, G, check_pair
from finetti.studies.learning.draw_settings import W_SCALE, W
from finetti.studies.learning.one_draw import NOTHING_TO_LEARN, TriedDraw, one_draw
from finetti.studies.stories import PAIR_EXAMPLES, STORY_PARAMETERS, retold
from finetti.studies.study import Study, Table, Values


class Densities(TriedDraw):
    def values(self) -> Values:
        pair = self.one.pair
        return {
            "p_down_f": pair.p_down(pair.f),
            "p_down_g": pair.p_down(pair.g),
            "region_favours": [zone.favours for zone in self.one.zones],
            "region_under_f": [zone.under_f for zone in self.one.zones],
            "region_under_g": [zone.under_g for zone in self.one.zones],
        }

    def table(self) -> Table:
        pair, grid = self.one.pair, self.one.ruler.grid
        with np.errstate(over="ignore"):
            return {
                "w": self.draws,
                "f": np.exp(pair.f.log_density_at_coordinate(grid)),
                "g": np.exp(pair.g.log_density_at_coordinate(grid)),
            }

    @retold
    def sentence(self, step: int) -> str:
        pair = self.one.pair
        if pair.equal:
            return NOTHING_TO_LEARN
        under_f, under_g = (chance_text(pair.p_down(law)) for law in (pair.f, pair.g))
        return f"The chance that a draw counts against f is {under_g} when g is true, and {under_f} when f is true."


def chance_text(chance: float) -> str:
    """Two laws of one family make the same draws possible, so no region is certain or impossible."""
    return "almost 0" if chance < 1e-300 else "almost 1" if chance > 1 - 1e-13 else probability(chance)


def run(settings: Settings, _: Workers) -> Iterator[Densities]:
    yield Densities(settings=settings, one=one_draw(settings))


STUDY = Study(
    parameters=(F, G, W_SCALE, W, *STORY_PARAMETERS, DETAILS),
    run=run,
    check=check_pair,
    examples=PAIR_EXAMPLES,
)
