"""Predict: its sliders and frames in the real window, and a long file through the command."""

import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measure import Row, best_time, duration

CASES = {
    "a coin": {},
    "counts": {"source": "nature", "model": "poisson"},
    "waits": {"source": "nature", "model": "exponential"},
    "measurements": {"source": "nature", "model": "normal"},
    "a coin under a Laplace prior": {"theta_prior": "laplace(0.5,0.1)"},
    "a coin under a prior of three parts": {"theta_prior": "0.3*point(0.5)+0.3*laplace(0.5,0.1)+0.4*beta(2,2)[0.3,1]"},
}
AHEAD = (2, 10, 50, 200, 1000, 5000, 20_000, 100_000)


def in_the_window():
    from benchmarks.window import frame_times, open_lab, until_drawn

    with open_lab() as lab:
        for name, chosen in CASES.items():
            steps = lab.open("predict", 0, **chosen).steps
            yield duration(f"{name}: frame, 95%", np.percentile(frame_times(lab), 95) / 1000, 16.7)
            for place, step in (("at the end", steps), ("halfway", steps // 2)):
                lab.pane.clock.seek(step)
                times = [until_drawn(lab, partial(lab.document.choose, {"ahead": each}))[0] for each in AHEAD]
                yield duration(f"… m to picture, paused {place}, median", np.median(times) / 1000, 50)


def long_file():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "long.csv"
        np.savetxt(path, np.random.default_rng(0).normal(size=1_000_000), "%.5f", header="score", comments="")
        script = "import sys, finetti; print(finetti.run('predict', file=sys.argv[1]).sentence)"
        run = partial(subprocess.run, [sys.executable, "-c", script, path], check=True, capture_output=True)
        yield duration("1,000,000 rows, from starting Python to the checked answer", best_time(run, 2), 2000)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    yield Row("… peak memory", f"{megabytes:,.0f} MB", "500 MB", megabytes <= 500)


def rows():
    yield from long_file()
    yield from in_the_window()
