"""Guess the truth: nature picks f or g in secret, and a class pits its belief against Bayes's rule."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from finetti.core.settings import Settings
from finetti.core.wording import counted, number, probability, rounded_belief
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.maths.walks.sample import sample_paths
from finetti.studies.common import DETAILS, PRIOR, SEED, F, G, check_pair
from finetti.studies.learning.draw_settings import W_SCALE
from finetti.studies.learning.guess.game import GAME, Game
from finetti.studies.learning.one_draw import OneDraw, one_draw
from finetti.studies.stories import PAIR_EXAMPLES, STORY_PARAMETERS, retold
from finetti.studies.study import Result, Study, Table, Values


@dataclass(frozen=True, kw_only=True, eq=False)
class Guess(Result):
    """Holds only what the players have been shown, so no picture, sentence or export can give more away."""

    one: OneDraw
    # The coordinate u of each draw so far.
    draws: Floats
    # Bayes's log odds, from the prior on. None until revealed, like the truth.
    log_odds: Floats | None
    truth: str | None

    @property
    def game(self) -> Game:
        return self.settings[GAME]

    @property
    def steps(self) -> int:
        return len(self.draws)

    @property
    def beliefs(self) -> Floats:
        """The players', from the prior on."""
        return np.array([self.settings[PRIOR], *self.game.beliefs])

    @property
    def bayes(self) -> Floats | None:
        return None if self.log_odds is None else np.asarray(expit(self.log_odds))

    @property
    def gap(self) -> float | None:
        """The mean distance between the players' belief and Bayes's, over the draws."""
        return None if self.bayes is None else float(abs(self.beliefs - self.bayes)[1:].mean())

    def score(self, beliefs: Floats | None) -> float | None:
        """Brier's: the mean of (belief in the false law)² over the draws."""
        if beliefs is None or self.truth is None:
            return None
        return float(np.mean((beliefs[1:] - (self.truth == "f")) ** 2))

    def values(self) -> Values:
        return {
            "draws_seen": self.steps,
            "your_belief": self.beliefs[-1],
            "bayes_belief": None if self.bayes is None else self.bayes[-1],
            "mean_gap": self.gap,
            "truth": self.truth,
            "your_score": self.score(self.beliefs),
            "bayes_score": self.score(self.bayes),
        }

    def table(self) -> Table:
        return {
            "draws_seen": np.arange(self.steps + 1),
            "w": np.insert(self.one.pair.f.to_draw(self.draws).astype(float), 0, np.nan),
            "your_belief": self.beliefs,
            "bayes_belief": np.full(self.steps + 1, np.nan) if self.bayes is None else self.bayes,
        }

    @retold
    def sentence(self, step: int) -> str:
        if step == 0:
            return (
                f"Nature picks f with probability {probability(self.settings[PRIOR])}, or else g, and keeps its pick "
                "secret. Every draw comes from the one it picked. Which is it?"
            )
        yours = probability(self.beliefs[step], 2)
        if self.truth and step == self.steps:
            return self._verdict(yours)
        if self.log_odds is None:
            drawn = f"Draw {step} is {self.words.value(self.one.ruler.text(self.draws[step - 1]))}."
            return f"{drawn} {'How sure are you now? ' * self.game.open}Your belief in f is {yours}."
        update = self.one.update(self.draws[step - 1], self.log_odds[step - 1])
        return f"{update.statement(self.words)}, {update.effect('Bayes')}. You said {yours}."

    def _verdict(self, yours: str) -> str:
        told = f"Nature picked {self.truth}. After {counted(self.steps, 'draw')} your belief in f was {yours}"
        if self.log_odds is None or self.gap is None:
            return f"{told}."
        told += f", and Bayes’s was {rounded_belief(self.log_odds[-1])}. "
        evidence = self.log_odds[-1] - self.log_odds[0]
        if evidence and (evidence > 0) != (self.truth == "f"):
            return told + "These draws happened to mislead: the best reasoning can be unlucky."
        return told + f"On average you were {number(round(self.gap, 3), 2)} apart."


def run(settings: Settings, _: Workers) -> Iterator[Guess]:
    game, prior, one = settings[GAME], settings[PRIOR], one_draw(settings)
    if not game.draws:
        yield Guess(settings=settings, one=one, draws=np.empty(0), log_odds=None, truth=None)
        return
    seed = game.secret << 32 | settings[SEED]
    path = sample_paths(one.pair, prior, prior, once=True, seed=seed, paths=1, horizon=game.draws)
    yield Guess(
        settings=settings,
        one=one,
        draws=path.draws[0],
        log_odds=path.log_odds[0] if game.shows_bayes else None,
        truth=("f" if path.from_f[0, 0] else "g") if game.shows_truth else None,
    )


STUDY = Study(
    parameters=(
        F,
        G,
        PRIOR,
        replace(W_SCALE, place="panel", label="", group=W_SCALE.label),
        replace(SEED, place="figure"),
        GAME,
        *STORY_PARAMETERS,
        DETAILS,
    ),
    run=run,
    check=check_pair,
    examples=PAIR_EXAMPLES,
)
