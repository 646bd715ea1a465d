"""Compare: sliders and frames in the real window, for each model and question, and a long file."""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measure import Row, duration
from benchmarks.window import frame_times, open_lab, peak_megabytes, until_drawn
from finetti.files.data import attach
from finetti.models.defaults import MODELS

STORIES = ("higher", "size", "choice")
PRIORS = {
    "one law that is not conjugate": "lognormal(-0.5,0.5)",
    "a point and two laws": "0.2*point(0.5)+0.4*laplace(0.6,0.1)+0.4*beta(2,2)[0.5,1]",
}


def rows():
    with open_lab() as lab:
        for model in MODELS:
            yield from _window(lab, f"{model}, 200 draws", model=model)
        for name, prior in PRIORS.items():
            yield from _window(lab, name, theta_prior=prior)
    yield from _long_file()


def _window(lab, what, **chosen):
    """The worst of the three questions. Moving nature's θ makes new data, so nothing is cached."""
    moves, frames = [], []
    for story in STORIES:
        lab.open("compare", step=200, source="nature", story=story, **chosen)
        truths = np.linspace(0.72, 0.8, 3)
        times = [until_drawn(lab, partial(lab.document.choose, {"truth_b": truth})) for truth in truths]
        moves.append(np.median(times, axis=0) / 1000)
        frames.append(np.percentile(frame_times(lab), 95) / 1000)
    picture, finished = np.max(moves, axis=0)
    yield duration(f"{what}: slider to picture", picture, 50)
    yield Row("… to every exact figure at every step", f"{1000 * finished:,.0f} ms")
    yield duration("… frame, 95%", max(frames), 16.7)


def _long_file():
    rng = np.random.default_rng(0)
    is_new = rng.random(1_000_000) < 0.5
    ordered = rng.random(1_000_000) < 0.04 + 0.001 * is_new
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "visits.csv"
        lines = (f"{'new' if new else 'old'},{order:d}\n" for new, order in zip(is_new, ordered.tolist(), strict=True))
        path.write_text("page,ordered\n" + "".join(lines), encoding="utf-8")
        # A process of its own, so that its peak memory is this job's alone.
        command = [sys.executable, "-m", "benchmarks.bench_compare", str(path)]
        measured = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[1], text=True))
    yield duration("1,000,000 rows of CSV, from reading to the answer on screen", measured["picture"] / 1000, 2000)
    yield Row("… to the end of the checks and every step", f"{measured['finished']:,.0f} ms")
    yield Row("… peak memory", f"{measured['megabytes']:,.0f} MB", "500 MB", measured["megabytes"] <= 500)


def _read_and_compare(path):
    with open_lab() as lab:
        lab.open("compare", step=200)
        chosen = {"file": path, "column": "ordered", "group": "page"}
        picture, finished = until_drawn(lab, lambda: lab.document.choose(attach(chosen)))
        assert lab.result.values()["n"] == 1_000_000
        print(json.dumps({"picture": picture, "finished": finished, "megabytes": peak_megabytes()}))


if __name__ == "__main__":
    _read_and_compare(sys.argv[1])
