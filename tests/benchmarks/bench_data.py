"""Your data: a long file from opening to its plot, the shuffles against SciPy's, refusals, and false-alarm rates."""

import json
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from scipy import stats

from benchmarks import false_alarms
from benchmarks.measure import Row, best_time, duration, speed_up
from finetti.core.errors import BadInput
from finetti.engine.cache import clear_cache
from finetti.files.data import attach
from helpers import compute

TRIALS = 4000


def rows():
    with tempfile.TemporaryDirectory() as folder:
        yield from _long_file(Path(folder))
        yield _timestamps(Path(folder))
        yield from _refusals(Path(folder))
    yield _shuffles()
    yield from _false_alarms()


def _long_file(folder):
    path, rng = folder / "long.csv", np.random.default_rng(0)
    with path.open("w", encoding="utf-8") as file:
        file.write("trial,site,score,passed\n")
        scores = rng.beta(3, 1.2, 1_000_000).tolist()
        file.writelines(f"{i},Zürich,{score:.6f},{'yes' if i % 3 else 'no'}\n" for i, score in enumerate(scores))
    # A process of its own, so that its peak memory is this job's alone.
    command = [sys.executable, "-m", "benchmarks.open_long_file", str(path)]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=True)
    measured = json.loads(done.stdout)
    yield duration("1,000,000 rows of CSV, from opening to the Bayes factor and its plot", measured["plot"], 2000)
    yield Row("… to the end of the checks", f"{1000 * measured['checks']:,.0f} ms")
    yield duration("… longest stall of the window", measured["stall"], 50)
    yield Row("… peak memory", f"{measured['megabytes']:,.0f} MB", "500 MB", measured["megabytes"] <= 500)


def _timestamps(folder):
    path, start = folder / "stamped.csv", datetime(2023, 1, 1)
    moments = (start + timedelta(seconds=37 * i) for i in range(1_000_000))
    path.write_text("time,score\n" + "".join(f"{each:%m/%d/%Y %I:%M:%S %p},0.{each:%S}5\n" for each in moments))
    taken = best_time(lambda: attach({"file": path, "order": "time"}))
    return duration("reading 1,000,000 rows in the order of timestamps such as 12/31/2023 01:05:09 PM", taken, 2000)


def _refusals(folder):
    def refuse(path):
        with suppress(BadInput):
            attach({"file": path})
            raise AssertionError(f"{path} was read")

    (folder / "tall.csv").write_bytes(b"trial,score\n" + b"1234567,0.704\n" * 10_000_000)
    with zipfile.ZipFile(folder / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", "")
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            for _ in range(70):
                sheet.write(b" " * 10_000_000)
    for what, name in (("10,000,000 rows of CSV", "tall.csv"), ("an .xlsx that unpacks to 700 MB", "bomb.xlsx")):
        yield duration(f"refusing {what}", best_time(lambda name=name: refuse(folder / name)), 500)


def _shuffles():
    values = np.random.default_rng(0).normal(size=1000)
    dataset, ranks, places = false_alarms.column(values), stats.rankdata(values) - 500.5, np.arange(1000) - 499.5

    kept = []

    def ours():
        clear_cache()
        compute("data-order", data=dataset, shuffles=10_000)

    def statistics(ranks, axis):
        """All six in one call, so that SciPy too shuffles only once. It takes back just one."""
        above = ranks > 0
        runs = 1 + (above[..., 1:] != above[..., :-1]).sum(axis)
        serial = np.vecdot(ranks[..., 1:], ranks[..., :-1])
        distances = ranks**2 - (1000**2 - 1) / 12
        sums = distances.cumsum(axis)
        kept[:] = runs, serial, ranks @ places, np.abs(sums).max(axis), np.vecdot(distances[..., 11:], sums[..., :-11])
        return np.abs(ranks.cumsum(axis)).max(axis)

    def theirs():
        stats.permutation_test(
            (ranks,), statistics, permutation_type="pairings", vectorized=True, n_resamples=10_000, rng=0
        )

    return speed_up("10,000 shuffles of 1,000 values, against scipy.stats.permutation_test", ours, theirs, 3)


def _false_alarms():
    def row(what, rate, trials):
        margin = false_alarms.margin(trials)
        met = bool(abs(rate - false_alarms.LEVEL) <= margin)
        return Row(f"false alarms, {what}", f"{rate:.1%} of {trials:,}", f"5% ± {margin:.1%}", met)

    for name, case in false_alarms.ORDER_CASES.items():
        yield row(f"order: {name}", false_alarms.order_rate(*case, TRIALS), TRIALS)
    for name, case in (false_alarms.FIT_CASES | false_alarms.LONG_FIT_CASES).items():
        yield row(f"fit: {name}", false_alarms.fit_rate(*case, TRIALS // 4), TRIALS // 4)
    for name, draw in false_alarms.POWER_CASES.items():
        yield Row(f"alarms, order: {name}", f"{false_alarms.order_rate(draw, 1, TRIALS // 10):.1%} of {TRIALS // 10}")
    wrong = false_alarms.wrongly_settled_rate(TRIALS // 4)
    what = "300 draws of Normal(10, 0.5), rounded to whole numbers, that settle it for Normal(10, 0.6)"
    yield Row(what, f"{wrong:.1%} of {TRIALS // 4:,}", "at most 5%", bool(wrong <= 0.05))
