"""Estimate: sliders and frames in the real window, and a long file."""

import numpy as np

from benchmarks.long_file import long_file, scores
from benchmarks.measure import duration
from benchmarks.window import frame_seconds, open_lab, slider_seconds

MIXTURE = "0.3*point(0.5)+0.3*laplace({},0.1)+0.4*beta(2,2)[0.5,1]"
# What is on show, and a setting as a slider moves it through 0.3 to 0.7.
SLIDERS = {
    "the null": ({}, "null", "{}"),
    "a Beta prior": ({}, "theta_prior", "beta({},3)"),
    "a lognormal prior, 112 rows": ({"data": "coal", "null": 2}, "theta_prior", "lognormal({},0.5)"),
    "nature’s θ, 1,000 draws": ({"source": "nature", "observations": 1000}, "truth", "{}"),
    "the null under three priors, 100 rows": ({"source": "nature", "model": "normal", "priors": "three"}, "null", "{}"),
    "a prior of three parts, 100 rows": ({"source": "nature", "null": 0.5}, "theta_prior", MIXTURE),
}


def rows():
    with open_lab() as lab:
        for name, (chosen, setting, text) in SLIDERS.items():
            lab.open("estimate", step=999, **chosen)
            edits = [{setting: text.format(round(place, 3))} for place in np.linspace(0.3, 0.7, 15)]
            yield duration(f"Slider to picture, median: {name}", slider_seconds(lab, edits), 50)
            yield duration("… frame, 95%", frame_seconds(lab), 16.7)
    yield from long_file("estimate", scores())
