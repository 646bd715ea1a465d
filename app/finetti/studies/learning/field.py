"""Belief field: how far each draw moves each belief."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from finetti.studies.common import PAIR_EXAMPLES, PRIOR, F, G, check_pair
from finetti.studies.learning.draw_settings import W_SCALE, W
from finetti.studies.learning.one_draw import NOTHING_TO_LEARN, TriedDraw, one_draw
from finetti.studies.settings import Settings
from finetti.studies.study import Study, Table, Values, Workers


class Field(TriedDraw):
    def values(self) -> Values:
        tried = self.tried(self.settings[PRIOR])
        return {"log_ratio_at_w": tried.log_ratio, "belief_after": expit(tried.after)}

    def table(self) -> Table:
        beliefs = np.arange(1, 20) / 20
        u, _, change = self.one.field(beliefs, np.linspace(*self.one.ruler.ends, 41)[1:-1:2])
        draws = self.one.pair.f.to_draw(u)
        return {"w": draws.repeat(len(beliefs)), "belief": np.tile(beliefs, len(u)), "change": change.ravel()}

    def sentence(self, step: int) -> str:
        if self.one.pair.equal:
            return NOTHING_TO_LEARN
        tried = self.tried(self.settings[PRIOR])
        return f"The draw {tried.text} is {tried.comparison}, so belief in f {tried.movement()}."


def run(settings: Settings, _: Workers) -> Iterator[Field]:
    yield Field(settings=settings, one=one_draw(settings))


STUDY = Study(
    parameters=(F, G, PRIOR, W_SCALE, W),
    run=run,
    check=check_pair,
    examples=PAIR_EXAMPLES,
    help=(
        "Each arrow starts at a belief π and a draw w, and points the way that the draw moves the belief: "
        "Δπ = π(1 − π)(ℓ − 1) / (πℓ + 1 − π), where ℓ is the draw’s likelihood ratio.\n\n"
        "The draw alone sets the direction. The belief sets how far: a learner who is nearly sure hardly moves. "
        "The small arrows share one scale, chosen so that they do not touch. "
        "The large arrow is one update at its true length."
    ),
)
