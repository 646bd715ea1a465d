"""The steps of the built-in lessons, and the eight schools worked without the app."""

from functools import cache
from types import SimpleNamespace

import numpy as np

from finetti.document.notes import questions_in
from finetti.document.questions import stated_names
from finetti.files.lessons import LESSONS
from finetti.files.scene_file import read_lecture
from helpers import compute

STEPS = {scene.title: scene for path in LESSONS.values() for scene in read_lecture(path).scenes}
# The titles of steps with questions. A problem states settings, which its key follows. A check's numbers are fixed.
PROBLEMS = [title for title, step in STEPS.items() if questions_in(step.notes) and stated_names(step.notes)]
CHECKS = [title for title, step in STEPS.items() if questions_in(step.notes) and title not in PROBLEMS]
# No key or claim rests on these simulations, so they can be small.
QUICK = {"paths": 40, "urns": 20, "sequences": 10, "pairs": 100}


def result_of(scene):
    return compute(scene.view, **scene.settings().to_json() | QUICK)


@cache
def eight_schools(draws=100_000):
    """Draws from the posterior, by Gelman and others, Bayesian Data Analysis, section 5.4."""
    raw, errors = np.array([28, 8, -3, 7, -1, 1, 18, 12]), np.array([15, 10, 16, 11, 9, 11, 10, 18])
    spreads = np.arange(0.01, 200, 0.02)
    weights = 1 / (errors**2 + spreads[:, None] ** 2)
    totals = weights.sum(axis=1)
    centres = weights @ raw / totals
    misfits = (weights * (raw - centres[:, None]) ** 2).sum(axis=1)
    posterior = np.sqrt(weights.prod(axis=1) / totals) * np.exp(-misfits / 2)
    rng = np.random.default_rng(1)
    picked = rng.choice(len(spreads), draws, p=posterior / posterior.sum())
    spread, centre = spreads[picked, None], rng.normal(centres[picked], totals[picked] ** -0.5)[:, None]
    pull = errors**2 * weights[picked]
    return SimpleNamespace(
        raw=raw,
        errors=errors,
        weights=1 / errors**2,
        gains=rng.normal(raw + pull * (centre - raw), spread * np.sqrt(pull)),
        new_gains=rng.normal(centre, spread).ravel(),
    )
