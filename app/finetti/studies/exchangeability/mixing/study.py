"""De Finetti's μ: what the frequencies of long sequences reveal of it, and how it learns from one sequence."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import logit

from finetti.core.settings import Settings
from finetti.core.wording import belief, counted, exponential, number, probability
from finetti.engine.workers import Workers
from finetti.maths.arrays import Floats
from finetti.models.data import Trials
from finetti.models.learner import Learner
from finetti.models.prior import Prior
from finetti.studies.common import SEED
from finetti.studies.exchangeability.mixing.limits import LENGTHS, Limits, simulate
from finetti.studies.exchangeability.mixing.settings import MIXING, PARAMETERS, REDS, SEEN, SEQUENCES, STORY
from finetti.studies.exchangeability.mixing.shape import Shape, posterior_of, shape_of
from finetti.studies.study import Result, Study, Table, Values


@dataclass(frozen=True, kw_only=True, eq=False)
class Learned(Result):
    before: Shape
    after: Shape
    posterior: Prior | None
    log_weights: Floats
    log_probability: float
    # The forecast for each of these counts of reds, in the same number of draws.
    counts: Floats
    forecasts: Floats

    @property
    def next_red(self) -> float:
        return self.after.mean

    @property
    def forecast_text(self) -> str:
        return probability(self.next_red, 3 if self.settings[SEEN] < 10_000 else 5)

    def weight_text(self, index: int) -> str:
        """A part's weight after the draws, never rounded to 0 or 1."""
        log_odds = float(self.log_weights[index] - np.logaddexp.reduce(np.delete(self.log_weights, index)))
        return "over 0.99999" if logit(0.99999) < log_odds < math.inf else belief(log_odds, 3)

    def values(self) -> Values:
        return {
            "mean": self.before.mean,
            "variance": self.before.variance,
            "log_sequence_probability": self.log_probability,
            "sequence_probability": math.exp(self.log_probability),
            "weights": tuple(part.weight for part in self.after.parts),
            "log_weights": self.log_weights,
            "posterior": self.posterior and MIXING.text(self.posterior),
            "next_red": self.next_red,
        }

    def table(self) -> Table:
        return {"theta": self.after.thetas, "posterior_density": self.after.densities.sum(axis=0)}

    def sentence(self, step: int) -> str:
        seen, reds, mixing = self.settings[SEEN], self.settings[REDS], self.before
        forecast = self.forecast_text
        if not seen:
            return f"With nothing seen, the chance of red is the mean of μ, {forecast}."
        string = f"Each string of {counted(reds, 'red')} in {counted(seen, 'draw')}"
        string += f" has probability {exponential(self.log_probability)}."
        if not mixing.variance:
            return f"{string} μ is a single point, so the draws are IID, and the chance of red stays at {forecast}."
        said = f"{string} After it, the chance of red is {forecast}, where it was {probability(mixing.mean)}"
        if len(mixing.parts) == 1:
            return f"{said}."
        best = int(self.log_weights.argmax())
        return f"{said}. The heaviest part, {mixing.parts[best].name}, has weight {self.weight_text(best)}."


@dataclass(frozen=True, kw_only=True, eq=False)
class Rebuilt(Result):
    before: Shape
    limits: Limits
    # A first picture leaves out what takes a quadrature: a bar's exact chance, and the variance's error.
    is_first: bool = False

    @property
    def steps(self) -> int:
        return len(LENGTHS) - 1

    def step_label(self, step: int) -> str:
        return counted(LENGTHS[step], "draw")

    def frequency_variance(self, step: int) -> float:
        return float(self.limits.law.variances[step])

    @cached_property
    def _learned(self) -> Learned:
        """This story has the other's values too, but draws none of them."""
        return _learn(self.settings, self.before)

    def values(self) -> Values:
        exact = {"frequency_draws": LENGTHS[-1], "frequency_variance": self.frequency_variance(-1)}
        return self._learned.values() | exact | self.limits.variance(-1).exported("simulated_frequency_variance")

    def table(self) -> Table:
        limits, shares = self.limits, self.limits.shares(-1).exported("simulated", "standard_error")
        exact = limits.law.chances(-1, range(len(limits.law.limit)))
        return {"low": limits.edges[:-1], "high": limits.edges[1:], "exact": exact, **shares, "limit": limits.law.limit}

    def sentence(self, step: int) -> str:
        exact, limit = self.frequency_variance(step), self.before.variance
        spread = f"After {self.step_label(step)} the frequencies have variance {number(exact)}"
        if not self.is_first:
            spread += f" (simulated {self.limits.variance(step).text()})"
        if not limit:
            ending = ", on its way to 0" if exact else ""
            return f"μ is a single point, so the draws are IID and all share one limit. {spread}{ending}."
        ending = "which is now μ’s own" if number(exact) == number(limit) else f"on its way down to μ’s {number(limit)}"
        return f"Each sequence takes its own θ from μ, and is IID conditional on that θ. {spread}, {ending}."


def _learn(settings: Settings, before: Shape) -> Learned:
    learner, seen, reds = before.learner, settings[SEEN], settings[REDS]
    counts = np.unique(np.append(np.linspace(0, seen, 401).round(), reds))
    after = learner.after(Trials(reds, seen))
    return Learned(
        settings=settings,
        before=before,
        after=shape_of(after, follow_mass=True),
        posterior=posterior_of(after),
        log_weights=after.log_weights,
        log_probability=min(float(after.log_evidence), 0.0) if seen else 0.0,
        counts=counts,
        forecasts=learner.after(Trials(counts, seen)).forecast,
    )


def run(settings: Settings, workers: Workers) -> Iterator[Learned | Rebuilt]:
    learner = Learner(settings[MIXING], Trials())
    before = shape_of(learner)
    if settings[STORY] == "posterior":
        yield _learn(settings, before)
        return
    sequences = settings[SEQUENCES]
    simulated = simulate(learner, sequences, settings[SEED], workers)
    limits = next(simulated)
    # It is unfinished even if it has every sequence.
    progress = limits.sequences / (sequences + 1)
    yield Rebuilt(settings=settings, progress=progress, before=before, limits=limits, is_first=True)
    workers.await_pause()
    for limits in simulated:
        yield Rebuilt(settings=settings, progress=limits.sequences / sequences, before=before, limits=limits)


STUDY = Study(
    parameters=PARAMETERS,
    run=run,
    examples={
        title: {"mixing": mixing}
        for title, mixing in (
            ("A hump and a point", "0.3*point(0.8)+0.7*beta(4,7)"),
            ("Flat: any bias alike", "flat"),
            ("A fair coin, or any bias", "0.5*point(0.5)+0.5*flat"),
            ("One of two coins", "0.5*point(0.3)+0.5*point(0.7)"),
            ("A known coin: IID", "point(0.5)"),
            ("Pólya’s urn, 2 red and 3 black", "beta(2,3)"),
            ("A spun coin: two humps", "0.5*beta(10,20)+0.5*beta(20,10)"),
        )
    },
)
