"""Change: its speed and memory, how often it asserts a change in IID data, and how often it names what is there."""

import time

import numpy as np

from benchmarks.change_verdicts import CHANGING, IID, false_alarm_rate, verdict_shares
from benchmarks.measure import Row, duration
from benchmarks.window import peak_megabytes
from finetti.engine.cache import clear_cache
from finetti.studies.data.dataset import Companion, Dataset
from helpers import compute

# No threshold was chosen with this seed.
SEED = 2027
# By the length of the series.
TRIALS = {10: 500, 60: 500, 300: 300, 1000: 100}
_BATCH = 100
SERIES = {
    "bernoulli": ("bernoulli", lambda random, late: random.random(len(late)) < 0.2 + 0.2 * late),
    "poisson": ("poisson", lambda random, late: random.poisson(3 + late)),
    "exponential": ("exponential", lambda random, late: random.exponential(1 + late)),
    "normal": ("normal", lambda random, late: random.normal(late)),
    "heavy tails": ("normal", lambda random, late: random.standard_t(3, len(late)) + late),
    "overdispersed": ("poisson", lambda random, late: random.negative_binomial(2, 0.2 - 0.1 * late)),
    "overdispersed shares": ("bernoulli", lambda random, late: random.binomial(_BATCH, random.beta(3 + late, 9))),
    "a steep trend": ("normal", lambda random, late: random.normal(np.linspace(0, 100, len(late)))),
}


def _whole_study(model, draw, size):
    """The least processor time of three runs."""
    values = draw(np.random.default_rng(SEED), np.arange(size) > 0.41 * size).astype(float)
    trials = Companion("trials", np.full(size, float(_BATCH))) if model == "bernoulli" and values.max() > 1 else None
    data, times = Dataset(source="simulated", column="x", values=values, rows=np.arange(size) + 1, trials=trials), []
    for _ in range(3):
        clear_cache()
        start = time.process_time()
        result = compute("change", data=data, model=model)
        result.values(), result.table(), result.sentence(result.steps)
        times.append(time.process_time() - start)
    return min(times)


def speed_rows():
    for size, target in ((2000, 300), (1_000_000, 3000)):
        for name, (model, draw) in SERIES.items():
            yield duration(f"{size:,} rows, {name}", _whole_study(model, draw, size), target)
    yield Row("… peak memory of the process", f"{peak_megabytes():,.0f} MB", "500 MB", peak_megabytes() <= 500)


def verdict_rows():
    lengths = " / ".join(f"{size:,}" for size in TRIALS)
    for name, draw in IID.items():
        rates = [false_alarm_rate(draw, size, trials, SEED) for size, trials in TRIALS.items()]
        measured = " / ".join(f"{rate:.1%}" for rate in rates)
        yield Row(
            f"IID, {name}: a change, trend or wander asserted in {lengths} rows", measured, "5%", max(rates) <= 0.05
        )
    for name, (verdict, draw) in CHANGING.items():
        measured = " / ".join(f"{verdict_shares(draw, size, 100, SEED)[verdict]:.0%}" for size in (30, 100, 300))
        yield Row(f"{name}: called “{verdict}” in 30 / 100 / 300 rows", measured)


def rows():
    yield from speed_rows()
    yield from verdict_rows()
