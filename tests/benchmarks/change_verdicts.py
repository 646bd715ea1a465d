"""What Change says of simulated series: IID ones of many laws, and ones with a change, a trend or a wander."""

from collections import Counter

import numpy as np

from finetti.models.change.screening import screen
from finetti.models.change.stretches import stretch_prior
from finetti.models.change.verdict import read_series, screened_cuts
from finetti.models.data import Events, Measurements, Trials, Waits

ASSERTING = ("change", "trend", "wander", "cycle")


def _over_growing_exposure(random, size):
    exposure = np.linspace(1, 30, size)
    return Events(random.poisson(exposure * random.gamma(2, 0.5, size)), exposure)


def _of_uneven_trials(random, size):
    trials = random.integers(5, 200, size)
    return Trials(random.binomial(trials, random.beta(3, 9, size)), trials)


def measured(draw):
    return lambda random, size: Measurements.of_rows(draw(random, size))


IID = {
    "normal": measured(lambda random, size: random.normal(size=size)),
    "t, 3 degrees": measured(lambda random, size: random.standard_t(3, size)),
    "Cauchy": measured(lambda random, size: random.standard_cauchy(size)),
    "lognormal": measured(lambda random, size: random.lognormal(size=size)),
    "ratings from 1 to 5": measured(lambda random, size: random.integers(1, 6, size)),
    "pass or fail": lambda random, size: Trials.of_rows(random.random(size) < 0.3),
    "overdispersed shares, uneven trials": _of_uneven_trials,
    "Poisson": lambda random, size: Events.of_rows(random.poisson(3, size)),
    "negative binomial": lambda random, size: Events.of_rows(random.negative_binomial(1, 0.1, size)),
    "overdispersed rates, growing exposure": _over_growing_exposure,
    "exponential waits": lambda random, size: Waits.of_rows(random.exponential(size=size)),
    "Pareto waits": lambda random, size: Waits.of_rows(random.pareto(1.5, size)),
}


def _late(size):
    return np.arange(size) >= size // 2


def _wandering(random, size):
    values = random.normal(size=size)
    for row in range(1, size):
        values[row] += 0.8 * values[row - 1]
    return values


def _with_outlier(random, size):
    return random.normal(size=size) + 8 * (np.arange(size) == size // 3)


# Each has the verdict that is right for it.
CHANGING = {
    "mean shifts by 1 sd": ("change", measured(lambda random, size: random.normal(size=size) + _late(size))),
    "mean shifts by 3 sd": ("change", measured(lambda random, size: random.normal(size=size) + 3 * _late(size))),
    "t₃ noise shifts by 2": ("change", measured(lambda random, size: random.standard_t(3, size) + 2 * _late(size))),
    "sd triples": ("change", measured(lambda random, size: random.normal(size=size) * (1 + 2 * _late(size)))),
    "chance goes from 0.3 to 0.7": (
        "change",
        lambda random, size: Trials.of_rows(random.random(size) < 0.3 + 0.4 * _late(size)),
    ),
    "rate doubles from 3": ("change", lambda random, size: Events.of_rows(random.poisson(3 + 3 * _late(size)))),
    "overdispersed rate triples": (
        "change",
        lambda random, size: Events.of_rows(random.poisson(random.gamma(3, 3 + 6 * _late(size)))),
    ),
    "waits triple": ("change", lambda random, size: Waits.of_rows(random.exponential(1 + 2 * _late(size)))),
    "trend of 4 sd": ("trend", measured(lambda random, size: random.normal(np.linspace(0, 4, size)))),
    "autocorrelation 0.8": ("wander", measured(_wandering)),
    "one outlier of 8 sd": ("steady", measured(_with_outlier)),
}


def verdict_of(rows):
    prior, screening = stretch_prior(rows), screen(rows)
    verdict = read_series(rows, screening, screened_cuts(screening, prior)).verdict if prior else "steady"
    return "cycle" if screening.cycle and verdict not in ASSERTING else verdict


def verdict_shares(draw, size, trials, seed):
    random = np.random.default_rng([seed, size])
    verdicts = Counter(verdict_of(draw(random, size)) for _ in range(trials))
    return Counter({verdict: count / trials for verdict, count in verdicts.items()})


def false_alarm_rate(draw, size, trials, seed):
    shares = verdict_shares(draw, size, trials, seed)
    return sum(shares[verdict] for verdict in ASSERTING)
