"""Your data: a long file from opening to its plot, the shuffles against SciPy's, and refusals."""

import tempfile
import zipfile
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from scipy import stats

from benchmarks import false_alarms
from benchmarks.long_file import ROWS, long_file
from benchmarks.measure import best_time, duration, speed_up
from finetti.core.errors import BadInput
from finetti.engine.cache import clear_cache
from finetti.files.data import attach
from helpers import compute


def rows():
    yield from long_file("data", _shares())
    with tempfile.TemporaryDirectory() as folder:
        yield _timestamps(Path(folder))
        yield from _refusals(Path(folder))
    yield _shuffles()


def _shares():
    yield "trial,site,score,passed"
    for row, score in enumerate(np.random.default_rng(0).beta(3, 1.2, ROWS).tolist()):
        yield f"{row},Zürich,{score:.6f},{'yes' if row % 3 else 'no'}"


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
