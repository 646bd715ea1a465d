"""How often the data checks raise an alarm: on data that have nothing wrong with them, and on data that have."""

import numpy as np

from finetti.engine.workers import Workers
from finetti.maths.data.goodness_of_fit import fit_p_value
from finetti.models.families import Bernoulli, Beta, Gamma, Normal, Poisson
from finetti.studies.data.dataset import Dataset, Groups
from finetti.studies.data.evidence import STUDY
from finetti.studies.data.order_check import check_order

LEVEL = 0.05
# Each draws one column, and gives the number of groups.
ORDER_CASES = {
    "continuous": (lambda rng: rng.standard_cauchy(50), 1),
    "tied counts": (lambda rng: rng.poisson(2, 50), 1),
    "pass or fail": (lambda rng: rng.random(50) < 0.3, 1),
    "continuous, 3 groups": (lambda rng: rng.normal(size=60), 3),
    "tied counts, 3 groups": (lambda rng: rng.poisson(2, 60), 3),
}
FIT_CASES = {
    "continuous": (Beta(3, 1.2), lambda rng: rng.beta(3, 1.2, 50)),
    "rounded to 0.1, with 0s and 1s": (Beta(0.8, 1.2), lambda rng: rng.beta(0.8, 1.2, 2000).round(1)),
    "rounded to half an sd": (Normal(0, 1), lambda rng: (2 * rng.normal(size=300)).round() / 2),
    "tied counts": (Poisson(3), lambda rng: rng.poisson(3, 50)),
    "pass or fail": (Bernoulli(0.3), lambda rng: rng.random(400) < 0.3),
}


def _two_digits(values):
    scale = 10 ** (np.floor(np.log10(values)) - 1)
    return (values / scale).round() * scale


LONG_FIT_CASES = {
    "two significant digits, 20,000 rows": (Gamma(2, 1), lambda rng: _two_digits(rng.gamma(2, 1, 20_000))),
}


def garch(rng, size):
    """GARCH(1,1) returns, with the persistence of daily stock returns."""
    variance, returns = 1.0, []
    for shock in rng.normal(size=size + 200).tolist():
        returns.append(variance**0.5 * shock)
        variance = 0.02 + 0.1 * returns[-1] ** 2 + 0.88 * variance
    return np.array(returns[200:])


POWER_CASES = {
    "sd jumps tenfold halfway through 100": lambda rng: rng.normal(size=100) * np.repeat([1, 10], 50),
    "sd jumps tenfold halfway through 40": lambda rng: rng.normal(size=40) * np.repeat([1, 10], 20),
    "sd doubles halfway through 100": lambda rng: rng.normal(size=100) * np.repeat([1, 2], 50),
    "250 GARCH returns": lambda rng: garch(rng, 250),
    "1,000 GARCH returns": lambda rng: garch(rng, 1000),
    "mean shifts by 0.7 sd halfway through 100": lambda rng: rng.normal(size=100) + np.repeat([0, 0.7], 50),
}


def wrongly_settled_rate(trials, size=300):
    """Of columns from Normal(10, 0.5), rounded to whole numbers, that end sure of Normal(10, 0.6)."""
    rng, laws = np.random.default_rng(0), {"f": "normal(10,0.5)", "g": "normal(10,0.6)"}
    columns = (column(rng.normal(10, 0.5, size).round()) for _ in range(trials))
    with Workers() as workers:
        firsts = (next(STUDY.run(STUDY.settings({"data": each, **laws}), workers)) for each in columns)
        return np.mean([result.settled_for == "g" for result in firsts])


def column(values, groups=1):
    places = np.arange(len(values))
    grouping = Groups("g", places % groups, tuple(map(str, range(groups)))) if groups > 1 else None
    return Dataset(
        source="simulated", column="x", values=np.asarray(values, dtype=float), rows=places + 1, groups=grouping
    )


def order_check(dataset, shuffles, seed, workers):
    checking = check_order(dataset, shuffles, seed, workers, float)
    while True:
        try:
            next(checking)
        except StopIteration as stop:
            return stop.value


def order_rate(draw, groups, trials, shuffles=399):
    rng = np.random.default_rng(0)
    with Workers() as workers:
        checks = (order_check(column(draw(rng), groups), shuffles, seed, workers) for seed in range(trials))
        return np.mean([check.p <= LEVEL for check in checks])


def fit_rate(law, draw, trials):
    rng = np.random.default_rng(0)
    datasets = (column(draw(rng)) for _ in range(trials))
    return np.mean([fit_p_value(np.sort(each.values), law, each.step, rng) <= LEVEL for each in datasets])


def margin(trials):
    """Three standard errors of a rate that is really `LEVEL`."""
    return 3 * np.sqrt(LEVEL * (1 - LEVEL) / trials)
