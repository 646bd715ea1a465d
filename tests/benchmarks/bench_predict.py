"""Predict: its sliders and frames in the real window, and a long file."""

from benchmarks.long_file import long_file, scores
from benchmarks.measure import duration
from benchmarks.window import frame_seconds, open_lab, slider_seconds

CASES = {
    "a coin": {},
    "counts": {"source": "nature", "model": "poisson"},
    "waits": {"source": "nature", "model": "exponential"},
    "measurements": {"source": "nature", "model": "normal"},
    "a coin under a Laplace prior": {"theta_prior": "laplace(0.5,0.1)"},
    "a coin under a prior of three parts": {"theta_prior": "0.3*point(0.5)+0.3*laplace(0.5,0.1)+0.4*beta(2,2)[0.3,1]"},
}
AHEAD = (2, 50, 1000, 5000, 100_000)


def rows():
    with open_lab() as lab:
        for name, chosen in CASES.items():
            steps = lab.open("predict", 0, **chosen).steps
            yield duration(f"{name}: frame, 95%", frame_seconds(lab), 16.7)
            for place, step in (("at the end", steps), ("halfway", steps // 2)):
                lab.pane.clock.seek(step)
                seconds = slider_seconds(lab, [{"ahead": each} for each in AHEAD])
                yield duration(f"… m to picture, paused {place}, median", seconds, 50)
    yield from long_file("predict", scores())
