"""What one prior makes of a sample at every step, and the stretch of θ that shows it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from finetti.engine.cache import cached
from finetti.maths.arrays import Floats, floats
from finetti.models.data import Events, Measurements, Sums
from finetti.models.defaults import default_prior
from finetti.models.factors import safe_interval
from finetti.models.laws import KINDS
from finetti.models.learner import Learner, central_levels
from finetti.models.prior import Part, Prior, Range
from finetti.models.stated import law_between
from finetti.models.thetas import Thetas
from finetti.studies.inference.sample import Sample

# A statement such as “90% sure between 0.2 and 0.5”, which is what dragging a prior makes.
STATED_CHANCE = 0.9
# A hopeful prior expects the odds or the rate to be this many times the null's, or that small a part of it.
_HOPED_RATIO = 2


@dataclass(frozen=True, eq=False)
class Belief:
    """Arrays run over the steps of the transport. They are NaN where there is no posterior."""

    learner: Learner[Sums]
    lower: Floats
    median: Floats
    upper: Floats
    # The middle of the whole prior, as a statement would give it.
    bulk: Range

    @property
    def prior(self) -> Prior:
        return self.learner.prior

    def side_of(self, null: float, step: int) -> str:
        """Where the whole interval lies: above, below, or neither."""
        return "above" if self.lower[step] > null else "below" if self.upper[step] < null else ""

    def improper_shape(self, grid: Floats) -> Floats:
        """Of a prior with no total. It is given the height 1 at the middle of the grid."""
        (law,) = self.prior.laws
        logs = KINDS[law.kind].log_density(Thetas(np.append(grid, (grid[0] + grid[-1]) / 2)), *law.numbers)
        return floats(np.exp(logs[:-1] - logs[-1]))


@cached(10)
def belief_of(sample: Sample, prior: Prior, level: float) -> Belief:
    learner = Learner(prior, sample.running)
    # One search serves the prior's bulk too, as the first step has no data.
    levels = np.append(np.repeat(central_levels(level), learner.rows.size), central_levels(STATED_CHANCE)[::2])
    found = learner.quantile_at(levels, np.append(np.tile(learner.rows, 3), [0, 0]))
    lower, median, upper = found[:-2].reshape(3, -1)
    return Belief(learner, lower, median, upper, (float(found[-2]), float(found[-1])))


def safe_ends(sample: Sample, prior: Prior, level: float) -> Floats:
    """For measurements they do not depend on the prior, so moving it need not work them out again."""
    return _safe_ends(sample, default_prior(Measurements) if sample.model == "normal" else prior, level)


@cached(2)
def _safe_ends(sample: Sample, prior: Prior, level: float) -> Floats:
    return safe_interval(belief_of(sample, prior, level).learner, level)


def densities(sample: Sample, beliefs: Sequence[Belief], grid: Floats) -> list[Floats]:
    """The likelihood, scaled to the area 1 as a flat prior's posterior is, and each posterior. Steps are rows."""
    data, thetas = sample.running, grid[:, None]
    flat = Learner(Prior.only(Part("power", (1,))) if isinstance(data, Events) else default_prior(type(data)), data)
    log_fits = flat.log_fits_at(thetas)
    likelihoods = np.where(data.is_informative, flat.density(thetas, log_fits), np.nan)
    return [likelihoods.T, *(each.learner.density(thetas, log_fits).T for each in beliefs)]


@cached(24)
def bulk_of(part: Part, model: type[Sums]) -> Range:
    """A point, or the middle of a law as a statement would give it."""
    if not part.is_proper:
        return model.coordinate.support
    low, _, high = Learner(Prior.only(part), model()).interval(STATED_CHANCE)
    return float(low), float(high)


@cached(1)
def rival_priors(sample: Sample, null: float) -> dict[str, Prior]:
    """A sceptic expects the null. A hopeful person expects an effect, on the side where the data lie.

    The effect doubles or halves the odds or the rate, or moves a mean by the measurements' standard deviation.
    Each is 95% sure that θ is on their own side of what the other expects.
    """
    data = sample.total
    model, effect = type(data), math.log(_HOPED_RATIO)
    if isinstance(data, Measurements):
        effect = math.sqrt(data.scatter / (data.count - 1)) if data.is_informative else 1.0
        effect = max(effect, 1e-8 * abs(null))
    if data.is_informative and data.bell[0] < null:
        effect = -effect

    def between(*effects: float) -> Prior:
        ends = model.coordinate.to_thetas(model.coordinate.of(Thetas(null)) + effect * np.array(effects)).values
        return Prior.only(law_between(model, float(ends.min()), float(ends.max()), STATED_CHANCE))

    return {"sceptical": between(-1, 1), "default": default_prior(model), "hopeful": between(0, 2)}
