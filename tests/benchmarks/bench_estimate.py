"""Estimate: the window's speed, a long file, a sampler's time for the same prior, coverage, and false alarms."""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import finetti
import inference_cases as cases
from benchmarks.measure import Row, best_time, duration
from benchmarks.sampler import sample
from benchmarks.window import frame_times, open_lab, until_drawn
from finetti.engine.cache import clear_cache
from finetti.models.data import Trials
from finetti.models.learner import Learner
from finetti.models.prior import Part, Prior

COIN = """
theta = pm.Truncated("theta", pm.Laplace.dist(0.5, 0.1), lower=0, upper=1)
pm.Binomial("heads", 60, theta, observed=20)
"""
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
TRIALS = 1000


def window():
    with open_lab() as lab:
        for name, (chosen, setting, text) in SLIDERS.items():
            lab.open("estimate", step=999, **chosen)
            edits = [{setting: text.format(round(place, 3))} for place in np.linspace(0.3, 0.7, 15)]
            times = [until_drawn(lab, partial(lab.document.choose, edit))[0] for edit in edits]
            yield duration(f"Slider to picture, median: {name}", np.median(times) / 1000, 50)
            yield duration("… frame, 95%", np.quantile(frame_times(lab), 0.95) / 1000, 16.7)


def long_file():
    with tempfile.TemporaryDirectory() as folder:
        path, scores = Path(folder) / "long.csv", np.random.default_rng(0).normal(5, 2, 1_000_000).tolist()
        path.write_text("trial,score\n" + "".join(f"{row},{score:.6f}\n" for row, score in enumerate(scores)))
        command = [sys.executable, "-m", "benchmarks.open_long_file", str(path), "estimate"]
        done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=True)
    measured = json.loads(done.stdout)
    yield duration("1,000,000 rows of CSV, from opening to the answer", measured["plot"], 2000)
    yield Row("… to the end of the checks", f"{1000 * measured['checks']:,.0f} ms")
    yield Row("… peak memory", f"{measured['megabytes']:,.0f} MB", "500 MB", measured["megabytes"] <= 500)


def against_sampler():
    def posterior():
        clear_cache()
        learner = Learner(Prior.only(Part("laplace", (0.5, 0.1))), Trials(20, 60))
        return float(learner.mean), learner.interval(0.95)

    def whole_study():
        clear_cache()
        return finetti.run("estimate", data="20 of 60", theta_prior="laplace(0.5,0.1)").values

    theirs = sample(COIN)
    for what, job in (("mean and interval", posterior), ("whole study, with its curves and checks", whole_study)):
        ours = best_time(job, 20)
        ratio = theirs.seconds / ours
        measured = f"{ratio:.0f}× ({1000 * ours:.1f} ms against {1000 * theirs.seconds:,.0f} ms)"
        yield Row(f"A Laplace prior against {theirs.versions}, sampling alone: {what}", measured, "20×", ratio >= 20)
    yield Row("… the sampler’s mean, and Finetti’s", f"{theirs.means['theta']:.6f}, {posterior()[0]:.6f}")


def coverage():
    for model in cases.MODELS:
        covered = cases.coverage_under_the_prior(model, 10 * TRIALS)
        yield Row(
            f"95% credible intervals that hold a θ from the prior, {model}",
            f"{covered:.1%}",
            "95% ± 0.7%",
            abs(covered - 0.95) < 0.007,
        )
        safe, credible = cases.misses_under_constant_looking(model, 400, rows=100)
        measured = f"{safe:.1%} (the credible one: {credible:.0%})"
        yield Row("… safe intervals that ever miss θ, in 400 runs of 100 looks", measured, "5%", safe <= 0.05)


def alarms():
    for kind, make in cases.SOUND.items():
        rates = [cases.alarm_rate(make, size, TRIALS // 2) for size in (12, 100)]
        measured = f"{rates[0]:.1%} and {rates[1]:.1%}"
        yield Row(
            f"False alarms in {TRIALS // 2} columns each of 12 and 100 rows: {kind}", measured, "5%", max(rates) <= 0.05
        )
    for model in cases.MODELS:
        yield Row(f"False alarms about the prior, {model}", f"{cases.prior_alarm_rate(model, TRIALS // 2):.1%}", "1%")
    for kind, make in cases.UNSOUND.items():
        yield Row(f"Alarms on 100 rows of {kind}", f"{cases.alarm_rate(make, 100, 100):.0%}")


def rows():
    for part in (window, long_file, against_sampler, coverage, alarms):
        yield from part()
