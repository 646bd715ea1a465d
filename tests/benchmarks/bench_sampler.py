"""Estimate and Groups against PyMC with nutpie, which are installed on first use."""

import numpy as np

import finetti
from benchmarks.bench_groups import whole_study
from benchmarks.measure import Row, best_time
from benchmarks.sampler import sample
from finetti.engine.cache import clear_cache
from finetti.models.data import Trials
from finetti.models.learner import Learner
from finetti.models.prior import Part, Prior
from finetti.studies.data.dataset import example

COIN = """
theta = pm.Truncated("theta", pm.Laplace.dist(0.5, 0.1), lower=0, upper=1)
pm.Binomial("heads", 60, theta, observed=20)
"""
RATS = """
mean = pm.Uniform("mean", 0, 1)
spread = pm.HalfFlat("spread")
theta = pm.Beta("theta", mean / spread**2, (1 - mean) / spread**2, shape=len(rats))
pm.Binomial("tumours", rats.astype(int), theta, observed=tumours.astype(int))
"""


def a_laplace_prior():
    def posterior():
        clear_cache()
        learner = Learner(Prior.only(Part("laplace", (0.5, 0.1))), Trials(20, 60))
        return float(learner.mean), learner.interval(0.95)

    def study():
        clear_cache()
        return finetti.run("estimate", data="20 of 60", theta_prior="laplace(0.5,0.1)").values

    theirs = sample(COIN)
    for what, job in (("mean and interval", posterior), ("whole study, with its curves and checks", study)):
        ours = best_time(job, 20)
        ratio = theirs.seconds / ours
        measured = f"{ratio:.0f}× ({1000 * ours:.1f} ms against {1000 * theirs.seconds:,.0f} ms)"
        yield Row(f"A Laplace prior against {theirs.versions}, sampling alone: {what}", measured, "20×", ratio >= 20)
    yield Row("… the sampler’s mean, and Finetti’s", f"{theirs.means['theta']:.6f}, {posterior()[0]:.6f}")


def the_rats():
    rats = example("rat-tumours")
    theirs = sample(RATS, tumours=rats.values, rats=rats.trials.values)
    ours = best_time(lambda: whole_study(data=rats), 5)
    ratio = theirs.seconds / ours
    measured = f"{ratio:.0f}× ({1000 * ours:,.0f} ms against {1000 * theirs.seconds:,.0f} ms)"
    yield Row(f"The rats against {theirs.versions}, sampling alone", measured, "10×", ratio >= 10)
    yield Row("The sampler’s compiling, which is not counted", f"{theirs.compile_seconds:.0f} s")
    gap = np.abs(np.array(theirs.means["theta"]) / whole_study(data=rats)[0]["mean"] - 1).max()
    yield Row("The most that the sampler’s means differ from Finetti’s", f"{gap:.1%}")


def rows():
    yield from a_laplace_prior()
    yield from the_rats()
