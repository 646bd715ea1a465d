"""A million rows, opened in the real window."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measure import Row, duration

ROWS = 1_000_000


def scores():
    yield "trial,score"
    yield from (f"{row},{score:.6f}" for row, score in enumerate(np.random.default_rng(0).normal(5, 2, ROWS).tolist()))


def long_file(view, lines):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "long.csv"
        path.write_text("\n".join(lines), encoding="utf-8")
        # A process of its own, so that its peak memory is this job's alone.
        command = [sys.executable, "-m", "benchmarks.open_long_file", str(path), view]
        measured = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[1], text=True))
    yield duration("1,000,000 rows of CSV, from opening to the answer and its plot", measured["plot"], 2000)
    yield Row("… to the end of the checks", f"{1000 * measured['checks']:,.0f} ms")
    yield duration("… longest stall of the window", measured["stall"], 50)
    yield Row("… peak memory", f"{measured['megabytes']:,.0f} MB", "500 MB", measured["megabytes"] <= 500)
