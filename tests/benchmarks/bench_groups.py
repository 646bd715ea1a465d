"""Groups: its speed."""

from dataclasses import replace
from functools import partial

import numpy as np

import finetti
from benchmarks.measure import best_time, duration
from benchmarks.window import open_lab, slider_seconds, until_drawn
from finetti.engine.cache import clear_cache
from finetti.studies.data.dataset import Companion, Dataset
from finetti.studies.inference.groups.grouped import natures_groups

CENTRES = {"bernoulli": 0.3, "poisson": 3, "exponential": 0.5, "normal": 0}


def whole_study(**chosen):
    clear_cache()
    result = finetti.run("groups", **chosen)
    return result.table, result.sentence


def as_own_data(model, spread, count, seed):
    """Nature's groups are not checked, so these pass as the user's."""
    groups = natures_groups(model, CENTRES[model], spread, 1, count=count, size=12, seed=seed)
    return replace(groups.sample.dataset, source="simulated")


def _sliders():
    with open_lab() as lab:
        for model in CENTRES:
            for story in ("pooling", "ranks"):
                lab.open("groups", 99, source="nature", model=model, groups=10_000, story=story)
                for name in ("level", "true_spread"):
                    seconds = slider_seconds(lab, [{name: value} for value in (0.6, 0.7, 0.8)])
                    yield duration(f"10,000 groups, {model}, {story}: {name} to picture", seconds, 50)
            for story, groups in (("ranks", 10_000), ("arrival", 20), ("arrival", 200), ("arrival", 10_000)):
                lab.open("groups", 99, source="nature", model=model, groups=groups, story=story)
                finished = until_drawn(lab, partial(lab.document.choose, {"true_spread": 0.3}))[1]
                yield duration(f"{groups:,} groups, {model}, {story}: to the finished picture", finished / 1000, 1000)


def rows():
    yield from _sliders()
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
