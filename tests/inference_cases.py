"""Simulated samples, on which the views of an unknown θ are held to what they state."""

from dataclasses import replace

import numpy as np

from finetti.engine.task import outcome
from finetti.engine.workers import Workers
from finetti.models.data import Events, Measurements, Trials, Waits
from finetti.models.defaults import default_prior
from finetti.models.factors import log_bayes_factor, safe_interval
from finetti.models.learner import Learner
from finetti.models.prior import Part, Prior, point
from finetti.studies.data.dataset import Companion, Dataset, Groups
from finetti.studies.inference.checks import check_prior, check_sample
from finetti.studies.inference.compare.checks import check_both
from finetti.studies.inference.compare.groups import split
from finetti.studies.inference.predict.record import record_of
from finetti.studies.inference.sample import Sample, natures_draws

MODELS = {"bernoulli": Trials, "poisson": Events, "exponential": Waits, "normal": Measurements}
# A prior that is conjugate to none of the models, and that keeps within every θ's range.
PRIOR = Prior((0.5, 0.5), (Part("uniform", (0.1, 0.4)), Part("uniform", (0.6, 0.9))))


def sample(model, values, groups=None, **beside):
    values = np.asarray(values, dtype=float)
    companions = {role: Companion(role, np.asarray(each, dtype=float)) for role, each in beside.items()}
    groups = None if groups is None else Groups("site", groups, tuple(f"g{code}" for code in range(groups.max() + 1)))
    rows = np.arange(len(values)) + 2
    return Sample(Dataset(source="test", column="y", values=values, rows=rows, groups=groups, **companions), model)


def _sized(model, rng, theta, sizes):
    if model == "bernoulli":
        return sample(model, rng.binomial(sizes, theta), trials=sizes)
    return sample(model, rng.poisson(theta * sizes), exposure=sizes)


SOUND = {
    "flips": lambda rng, n: sample("bernoulli", rng.random(n) < 0.3),
    "successes in unequal trials": lambda rng, n: _sized("bernoulli", rng, 0.1, np.sort(rng.integers(1, 200, n))),
    "counts": lambda rng, n: sample("poisson", rng.poisson(3, n)),
    "rare events in unequal exposures": lambda rng, n: _sized("poisson", rng, 0.2, np.sort(rng.lognormal(0, 1.5, n))),
    "waits": lambda rng, n: sample("exponential", rng.exponential(2, n)),
    "measurements in 3 groups": lambda rng, n: sample("normal", rng.normal(5, 2, n), np.arange(n) % 3),
}
UNSOUND = {
    "a mean that shifts by 1 sd": lambda rng, n: sample("normal", rng.normal(np.arange(n) > n / 2, 1)),
    "counts with twice the variance": lambda rng, n: sample("poisson", rng.negative_binomial(3, 0.5, n)),
    "t₃ measurements": lambda rng, n: sample("normal", rng.standard_t(3, n)),
}


def alarm_rate(make, rows, trials):
    rng = np.random.default_rng(rows)
    with Workers() as workers:
        return np.mean([any(each.warning for each in check_sample(make(rng, rows), workers)) for _ in range(trials)])


def predict_alarm_rate(make, rows, trials):
    rng, alarms = np.random.default_rng(rows), 0
    with Workers() as workers:
        for _ in range(trials):
            drawn = make(rng, rows)
            record = outcome(record_of(drawn, default_prior(MODELS[drawn.model]), 0.95, workers, None))
            alarms += any(each.warning for each in check_sample(drawn, workers) + record.check(0.95))
    return alarms / trials


def compare_alarm_rate(make, rows, trials):
    """The two groups take turns, and have `rows` each."""
    rng, alarms = np.random.default_rng(rows), 0
    groups = Groups("site", np.arange(2 * rows) % 2, ("a", "b"))
    with Workers() as workers:
        for _ in range(trials):
            drawn = make(rng, 2 * rows)
            both = split(Sample(replace(drawn.dataset, groups=groups), drawn.model), groups.names)
            checks = check_both(both, default_prior(MODELS[drawn.model]), 0.95, workers)
            alarms += any(each.warning for each in checks)
    return alarms / trials


def _from_the_prior(model, rng, rows):
    theta = rng.uniform(0.1, 0.4) + 0.5 * rng.integers(2)
    return theta, Sample(natures_draws(model, np.full(rows, theta), 1.0, int(rng.integers(2**32))), model)


def prior_alarm_rate(model, trials):
    rng = np.random.default_rng(1)
    checks = (check_prior(_from_the_prior(model, rng, 300)[1], PRIOR) for _ in range(trials))
    return np.mean([bool(check.warning) for (check,) in checks])


def _stacked(sums):
    return type(sums[0])(*map(np.array, zip(*(each.sums for each in sums), strict=True)))


def coverage_under_the_prior(model, trials, rows=30):
    rng = np.random.default_rng(2)
    thetas, samples = zip(*(_from_the_prior(model, rng, rows) for _ in range(trials)), strict=True)
    lower, _, upper = Learner(PRIOR, _stacked([each.total for each in samples])).interval(0.95)
    return np.mean((lower <= thetas) & (thetas <= upper))


def misses_under_constant_looking(model, trials, rows=200, theta=0.4):
    """How often θ ever leaves the safe interval, and the credible one."""
    drawn = (natures_draws(model, np.full(rows, theta), 1.0, seed) for seed in range(trials))
    learner = Learner(default_prior(MODELS[model]), _stacked([Sample(each, model).running for each in drawn]))
    both = safe_interval(learner, 0.95), learner.interval(0.95)[::2]
    return [((theta < low) | (high < theta)).any(axis=1).mean() for low, high in both]


def misses_of_a_fixed_alternative(trials, rows=100):
    """How often the factor of θ = 1 over a true θ = 0 ever reaches 20, with σ = 2 unknown. Ville’s bound is 5%."""
    drawn = (natures_draws("normal", np.zeros(rows), 2.0, seed) for seed in range(trials))
    learner = Learner(Prior.only(point(1)), _stacked([Sample(each, "normal").running for each in drawn]))
    return (log_bayes_factor(learner, 0)[:, 2:] >= np.log(20)).any(axis=1).mean()


def hospitals():
    """Forty, with 8% of deaths. H20 has 28% and H3 has 20%, and H7 has two deaths in two operations."""
    trials = 100.0 + 20 * np.arange(40)
    deaths = np.round(trials * np.select([np.arange(40) == 20, np.arange(40) == 3], [0.28, 0.2], 0.08))
    deaths[7] = trials[7] = 2
    groups = Groups("hospital", np.arange(40), tuple(f"H{index}" for index in range(40)))
    beside = {"groups": groups, "trials": Companion("operations", trials)}
    return Dataset(source="hospitals.csv", column="deaths", values=deaths, rows=np.arange(40) + 2, **beside)
