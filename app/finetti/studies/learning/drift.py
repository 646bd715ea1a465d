"""Which way belief moves on average: up under f, down under g, and nowhere in the learner's own eyes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from finetti.core.settings import Settings
from finetti.core.wording import belief
from finetti.engine.workers import Workers
from finetti.maths.one_step import Drift, drift
from finetti.studies.common import PRIOR, F, G, check_pair, pair_of
from finetti.studies.stories import PAIR_EXAMPLES, STORY_PARAMETERS, retold
from finetti.studies.study import Result, Study, Table, Values

# In thousandths. The table has the hundredths; the rest smooth the steep left end of the curve under f.
_GRID = np.union1d(np.arange(10, 1000, 10), np.arange(10, 60, 2))
_TABLED = _GRID % 10 == 0
_INNER = _TABLED & (_GRID >= 20) & (_GRID <= 980)
# Less than this is lost in the error of the quadrature.
_LEAST_KEPT = 1e-5


@dataclass(frozen=True, kw_only=True, eq=False)
class DriftResult(Result):
    curves: Drift
    at_prior: Drift

    @property
    def extremes(self) -> tuple[int, int]:
        """Where the curve under f is highest, and that under g lowest, for beliefs from 0.02 to 0.98."""
        inner, curves = np.flatnonzero(_INNER), self.curves
        return int(inner[curves.log_under_f[inner].argmax()]), int(inner[curves.log_under_g[inner].argmin()])

    def values(self) -> Values:
        highest, lowest = self.extremes
        return {
            "highest_under_f": self.curves.under_f[highest],
            "lowest_under_g": self.curves.under_g[lowest],
            "under_f_at_prior": self.at_prior.under_f[0],
            "under_g_at_prior": self.at_prior.under_g[0],
        }

    def table(self) -> Table:
        curves = self.curves
        columns = {
            "belief": curves.beliefs,
            "under_f": curves.under_f,
            "under_g": curves.under_g,
            "weighted_mean": curves.weighted_mean,
            "change_under_f": curves.change_under_f,
            "change_under_g": curves.change_under_g,
        }
        return {name: column[_TABLED] for name, column in columns.items()}

    @retold
    def sentence(self, step: int) -> str:
        if self.settings[F] == self.settings[G]:
            return "f and g are the same law, so no draw moves belief: it is expected to stay put under either."
        prior, here = self.settings[PRIOR], self.at_prior
        start = float(logit(prior))
        # The mean belief in g falls under f by the factor 1 − π · gain / (1 − π).
        doubt_kept = 1 - prior * here.gain_under_f[0] / (1 - prior)
        log_f, log_g = math.log(prior) + here.log_under_f[0], math.log(prior) + here.log_under_g[0]
        up = log_f - math.log((1 - prior) * doubt_kept) if doubt_kept > _LEAST_KEPT else math.inf
        down = log_g - math.log1p(-math.exp(log_g))
        return (
            f"On average, one draw takes belief in f from {belief(start, 9)} to {_beside(up, start, 'above')} if f is "
            f"true, and to {_beside(down, start, 'below')} if g is true. "
            "The learner, who weighs the two, expects no change."
        )


def _beside(log_odds: float, start: float, side: str) -> str:
    """A belief, with enough digits to show how far it is from the one at `start`."""
    if math.isinf(log_odds):
        return f"almost {belief(log_odds)}"
    digits = next((n for n in range(2, 7) if belief(log_odds, n) != belief(start, n)), 0)
    return belief(log_odds, digits + 1) if digits else f"just {side} that"


def run(settings: Settings, workers: Workers) -> Iterator[DriftResult]:
    pair = pair_of(settings)
    curves, at_prior = drift(pair, _GRID / 1000), drift(pair, np.array([settings[PRIOR]]))
    yield DriftResult(settings=settings, curves=curves, at_prior=at_prior)


STUDY = Study(
    parameters=(F, G, PRIOR, *STORY_PARAMETERS),
    run=run,
    check=check_pair,
    examples=PAIR_EXAMPLES,
)
