"""Belief field: how far each draw moves each belief."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from finetti.core.settings import Settings
from finetti.engine.workers import Workers
from finetti.studies.common import DETAILS, PRIOR, F, G, check_pair
from finetti.studies.learning.draw_settings import W_SCALE, W
from finetti.studies.learning.one_draw import NOTHING_TO_LEARN, TriedDraw, one_draw
from finetti.studies.stories import PAIR_EXAMPLES, STORY_PARAMETERS, retold
from finetti.studies.study import Study, Table, Values


class BeliefField(TriedDraw):
    def values(self) -> Values:
        tried = self.tried(self.settings[PRIOR])
        return {"log_ratio_at_w": tried.log_ratio, "belief_after": expit(tried.after)}

    def table(self) -> Table:
        beliefs = np.arange(1, 20) / 20
        u, _, change = self.one.field(beliefs, np.linspace(*self.one.ruler.ends, 41)[1:-1:2])
        draws = self.one.pair.f.to_draw(u)
        return {"w": draws.repeat(len(beliefs)), "belief": np.tile(beliefs, len(u)), "change": change.ravel()}

    @retold
    def sentence(self, step: int) -> str:
        if self.one.pair.equal:
            return NOTHING_TO_LEARN
        tried = self.tried(self.settings[PRIOR])
        return f"{tried.statement(self.words)}, {tried.effect()}."


def run(settings: Settings, _: Workers) -> Iterator[BeliefField]:
    yield BeliefField(settings=settings, one=one_draw(settings))


STUDY = Study(
    parameters=(F, G, PRIOR, W_SCALE, W, *STORY_PARAMETERS, DETAILS),
    run=run,
    check=check_pair,
    examples=PAIR_EXAMPLES,
)
