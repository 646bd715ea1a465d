"""Overview: one learner's draws, followed through the ratio, the densities and the field, above all the paths."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from finetti.core.parameters import Unset
from finetti.core.settings import Settings
from finetti.core.wording import belief, date_label
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.studies.common import PRIOR, check_pair
from finetti.studies.learning.draw_settings import W_SCALE, W
from finetti.studies.learning.dwell import dwell_on_movement
from finetti.studies.learning.ensemble import DETAILS_WITH_BARS, ENSEMBLE_PARAMETERS, FOLLOW, Ensemble, simulate
from finetti.studies.learning.one_draw import NOTHING_TO_LEARN, OneDraw, Update, one_draw
from finetti.studies.stories import PAIR_EXAMPLES, STORY_PARAMETERS, retold
from finetti.studies.study import Result, Study, Table, Values

WHAT_IF_W = Unset(
    "what_if_w",
    "What if the draw were",
    of=W,
    default=None,
    place="figure",
    redraw_only=True,
    help="A draw to try in place of the followed learner’s.",
)
WHAT_IF_BELIEF = Unset(
    "what_if_belief",
    "What if the belief were",
    of=PRIOR,
    default=None,
    place="figure",
    redraw_only=True,
    help="A belief to try in place of the followed learner’s.",
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Overview(Result):
    one: OneDraw
    ensemble: Ensemble

    @property
    def steps(self) -> int:
        return self.ensemble.horizon

    def step_label(self, step: int) -> str:
        return date_label(step)

    @property
    def log_odds(self) -> Floats:
        """The followed learner's, at each step."""
        return np.asarray(self.ensemble.sample.log_odds[self.settings[FOLLOW] - 1])

    @property
    def draws(self) -> Floats:
        return np.asarray(self.ensemble.sample.draws[self.settings[FOLLOW] - 1])

    @cached_property
    def dwell(self) -> Floats:
        return dwell_on_movement(abs(np.diff(expit(self.log_odds))))

    @property
    def supposing(self) -> bool:
        return self.settings[WHAT_IF_W] is not None or self.settings[WHAT_IF_BELIEF] is not None

    def update(self, step: int) -> Update:
        """The draw that leads to this step, with whatever the user supposes in its place. At step 0, the first draw."""
        index, w, supposed = max(step - 1, 0), self.settings[WHAT_IF_W], self.settings[WHAT_IF_BELIEF]
        u = self.draws[index] if w is None else self.one.pair.f.to_coordinate(w)
        return self.one.update(float(u), float(self.log_odds[index] if supposed is None else logit(supposed)))

    def values(self) -> Values:
        pair = self.one.pair
        return {
            "crossings": pair.f.to_draw(pair.crossings),
            "p_down_f": pair.p_down(pair.f),
            "p_down_g": pair.p_down(pair.g),
            "final_belief": expit(self.log_odds[-1]),
        }

    def table(self) -> Table:
        pair = self.one.pair
        return {
            "t": np.arange(-1, self.steps),
            "w": np.append(np.nan, pair.f.to_draw(self.draws)),
            "log_ratio": np.append(np.nan, pair.log_ratio(self.draws)),
            "belief": expit(self.log_odds),
            "log_odds": self.log_odds,
        } | {name: column for name, column in self.ensemble.table().items() if name != "t"}

    @retold
    def sentence(self, step: int) -> str:
        if self.one.pair.equal:
            return NOTHING_TO_LEARN
        update = self.update(step)
        if self.supposing:
            return f"What if? {update.statement(self.words)}, {update.effect(mood='would')}."
        if step == 0:
            return f"Before any draw, the learner gives f the probability {belief(update.before, 3)}."
        return f"{update.statement(self.words)}, {update.effect()}."


def run(settings: Settings, workers: Workers) -> Iterator[Overview]:
    one = one_draw(settings)
    for ensemble in simulate(settings, workers, bars_in_log_odds=[False]):
        yield Overview(settings=settings, progress=ensemble.progress, one=one, ensemble=ensemble)


STUDY = Study(
    parameters=(*ENSEMBLE_PARAMETERS, W_SCALE, FOLLOW, WHAT_IF_W, WHAT_IF_BELIEF, *STORY_PARAMETERS, DETAILS_WITH_BARS),
    run=run,
    check=check_pair,
    examples=PAIR_EXAMPLES,
)
