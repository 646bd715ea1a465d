"""Groups: its speed, against a sampler too, and how often its checks raise a false alarm."""

from dataclasses import replace

import numpy as np

import finetti
from benchmarks.measure import Row, best_time, duration
from benchmarks.sampler import sample
from finetti.engine.cache import clear_cache
from finetti.studies.data.dataset import Companion, Dataset, example
from finetti.studies.inference.groups.grouped import natures_groups

RATS = """
mean = pm.Uniform("mean", 0, 1)
spread = pm.HalfFlat("spread")
theta = pm.Beta("theta", mean / spread**2, (1 - mean) / spread**2, shape=len(rats))
pm.Binomial("tumours", rats.astype(int), theta, observed=tumours.astype(int))
"""
CENTRES = {"bernoulli": 0.3, "poisson": 3, "exponential": 0.5, "normal": 0}
SETS_EACH = 25


def whole_study(**chosen):
    clear_cache()
    result = finetti.run("groups", **chosen)
    return result.table, result.sentence


def as_own_data(model, spread, count, seed):
    """Nature's groups are not checked, so these pass as the user's."""
    groups = natures_groups(model, CENTRES[model], spread, 1, count=count, size=12, seed=seed)
    return replace(groups.sample.dataset, source="simulated")


def speeds():
    yield duration("Groups, the 71 rat groups, whole study", best_time(lambda: whole_study(data="rat-tumours"), 5), 50)
    for model in CENTRES:
        for spread in (0, 0.3):
            data = as_own_data(model, spread, 10_000, 1)
            seconds = best_time(lambda data=data, model=model: whole_study(data=data, model=model), 2)
            yield duration(f"10,000 groups in {data.size:,} rows, {model}, spread {spread}", seconds, 1000)
    random = np.random.default_rng(1)
    trials = np.round(10 ** random.uniform(1, 6, 10_000))
    values = random.binomial(trials.astype(int), random.beta(6, 24, trials.size)).astype(float)
    data = Dataset(source="s", column="k", values=values, rows=np.arange(trials.size), trials=Companion("n", trials))
    yield duration("10,000 groups of 10 to 1,000,000 trials", best_time(lambda: whole_study(data=data), 2), 1000)


def false_alarms():
    for model in CENTRES:
        sets = [(spread, count) for spread in (0, 0.3) for count in (4, 8, 30, 250)] * SETS_EACH
        found = [
            finetti.run("groups", data=as_own_data(model, *each, seed), model=model) for seed, each in enumerate(sets)
        ]
        misfits = np.mean([each.values["misfit_group"] is not None for each in found])
        warned = np.mean([bool(each.values["warnings"]) for each in found])
        measured = f"{warned:.1%}, and a misfit in {misfits:.1%}"
        yield Row(
            f"False alarms in {len(sets)} sets of 4 to 250 exchangeable groups, {model}", measured, "5%", warned <= 0.05
        )


def against_sampler():
    rats = example("rat-tumours")
    theirs = sample(RATS, tumours=rats.values, rats=rats.trials.values)
    ours = best_time(lambda: whole_study(data=rats), 5)
    ratio = theirs.seconds / ours
    measured = f"{ratio:.0f}× ({1000 * ours:,.0f} ms against {1000 * theirs.seconds:,.0f} ms)"
    yield Row(f"The rats against {theirs.versions}, sampling alone", measured, "10×", ratio >= 10)
    yield Row("The sampler’s compiling, which is not counted", f"{theirs.compile_seconds:.0f} s")
    gap = np.abs(np.array(theirs.means["theta"]) / whole_study(data=rats)[0]["mean"] - 1).max()
    yield Row("The most that the sampler’s means differ from Finetti’s", f"{gap:.1%}")


def rows():
    yield from speeds()
    yield from false_alarms()
    yield from against_sampler()
