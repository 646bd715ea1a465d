"""Likelihood ratio: which way each draw points, and how strongly."""

from collections.abc import Iterator

import numpy as np

from finetti.core.settings import Settings
from finetti.core.wording import either
from finetti.engine.workers import Workers
from finetti.studies.common import DETAILS, F, G, check_pair
from finetti.studies.learning.draw_settings import W_SCALE, W
from finetti.studies.learning.one_draw import NOTHING_TO_LEARN, TriedDraw, one_draw
from finetti.studies.stories import PAIR_EXAMPLES, STORY_PARAMETERS, retold
from finetti.studies.study import Study, Table, Values


class Ratio(TriedDraw):
    def values(self) -> Values:
        pair = self.one.pair
        return {
            "crossings": pair.f.to_draw(pair.crossings),
            "crossing_labels": [crossing.text for crossing in self.one.crossings],
            "log_ratio_at_w": self.tried().log_ratio,
        }

    def table(self) -> Table:
        with np.errstate(over="ignore"):
            return {"w": self.draws, "ratio": np.exp(self.one.log_ratio), "log_ratio": self.one.log_ratio}

    @retold
    def sentence(self, step: int) -> str:
        if self.one.pair.equal:
            return NOTHING_TO_LEARN
        tried = self.tried()
        said = f"{tried.statement(self.words)}."
        if not self.one.crossings:
            return said
        where = either([self.words.reading(crossing.text) for crossing in self.one.crossings], "and")
        return f"{said} The ratio crosses 1 at {where}, where a draw is no evidence either way."


def run(settings: Settings, _: Workers) -> Iterator[Ratio]:
    yield Ratio(settings=settings, one=one_draw(settings))


STUDY = Study(
    parameters=(F, G, W_SCALE, W, *STORY_PARAMETERS, DETAILS),
    run=run,
    check=check_pair,
    examples=PAIR_EXAMPLES,
)
