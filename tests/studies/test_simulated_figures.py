"""Every simulated figure in the catalogue, against its exact partner, with rare events among the cases.

Whatever changes with the seed must be exported by `Simulated`, or be listed in `EXEMPT` with the reason.
FINETTI_SWEEP multiplies the number of seeds.
"""

import os
import re
from collections import defaultdict

import numpy as np
import pytest
from scipy import stats

import finetti
from finetti.files.report import strict
from finetti.studies.catalogue import CATALOGUE
from helpers import compute

TIMES = int(os.environ.get("FINETTI_SWEEP", "1"))
FIRST_SEED = 8
# The truth may lie past three errors this often, and never past six.
STATED_RATE, FARTHEST = 0.01, 6

RARE_PAIRS = [
    {"f": "normal(0,1)", "g": "normal(5,1)"},
    {"f": "bernoulli(0.001)", "g": "bernoulli(0.0002)", "paths": 100},
    {"f": "bernoulli(0.99)", "g": "bernoulli(0.05)", "prior": 1e-9},
    {"f": "poisson(0.01)", "g": "poisson(5)", "paths": 30},
    {"f": "gamma(0.05,1)", "g": "gamma(3,2)", "prior": 0.999},
    {"f": "beta(3,1.2)", "g": "beta(3.001,1.2)", "paths": 2},
]
SHORT = [pair | {"horizon": 12} for pair in RARE_PAIRS]
RARE_URNS = [{"red": 1, "black": 5000, "urns": 300}, {"red": 1, "black": 1, "add": 1000, "urns": 3}]
# By view, or by view and story: how many seeds, and the settings tried besides the defaults.
CASES = {
    "paths": (
        2,
        [
            {"nature": "g", "horizon": 300, "paths": 200},
            {"nature": "once", "prior": 0.001, "horizon": 12},
            {"nature": "mix", "mix": 0.001, "horizon": 12},
            *(pair | {"nature": nature} for pair in SHORT for nature in ("f", "g", "once", "mix")),
        ],
    ),
    "overview": (2, [SHORT[0] | {"nature": "once"}]),
    "wrong-model": (2, [pair | {"mix": 0.02} for pair in SHORT]),
    "convergence": (3, SHORT),
    "urn-histogram": (5, [*(urn | {"draws": 20} for urn in RARE_URNS), {"add": -1, "draws": 4, "urns": 50}]),
    "urn-forecast": (5, [*RARE_URNS, {"seen": 40, "reds": 40, "urns": 500}]),
    "pairs covariance": (
        8,
        [
            {"f": "bernoulli(0.01)", "nature": "f"},
            {"f": "bernoulli(0.001)", "g": "bernoulli(0.002)", "pairs": 1000},
            {"f": "gamma(0.01,1)", "g": "gamma(0.02,1)", "pairs": 1000},
            {"f": "normal(0,1)", "g": "normal(100,1)", "prior": 0.001, "pairs": 1000},
            {"f": "poisson(0.01)", "g": "poisson(5)", "nature": "mix", "mix": 0.99, "pairs": 1000},
        ],
    ),
    "mixing limits": (
        4,
        [
            {"mixing": "0.999*point(0.5)+0.001*point(0.9)", "sequences": 200},
            {"mixing": "beta(0.01,5)", "sequences": 200},
            {"mixing": "point(0.31)", "sequences": 200},
        ],
    ),
    "sprt": (
        3,
        [
            {"alpha": 1e-6, "beta": 1e-6, "paths": 500},
            {"f": "normal(0,1)", "g": "normal(8,1)", "paths": 500},
            {"f": "bernoulli(0.999)", "g": "bernoulli(0.01)", "paths": 100},
        ],
    ),
}
# A figure's exact partner, where that is neither X for simulated_X nor exact_X for X.
PARTNERS = {
    "simulated": ("exact", "next_red"),
    "final_simulated_mean_belief": ("final_mean_belief",),
    **{f"median_log_odds{truth}": (f"log_odds_q50{truth}",) for truth in ("", "_f", "_g")},
    **{f"simulated_median_{truth}": (f"median_log_odds_{truth}",) for truth in "fg"},
}
ONE_RUN = "It describes the draws on show, and estimates nothing."
TRIALS = "It counts trials."
TEST = "It is a test's outcome. A Monte Carlo p-value is valid as it stands, and false alarms are tested apart."
AS_BELIEF = "It is median_log_odds as a belief, and is withheld with it."
EXEMPT = {
    "overview": {"final_belief|w|log_ratio|belief|log_odds": ONE_RUN, "median_belief.*": AS_BELIEF, "paths_.": TRIALS},
    "paths": {"median_belief.*": AS_BELIEF, "paths_.": TRIALS},
    "urn": {".*": ONE_RUN},
    "urn-histogram": {"chi_square|degrees_of_freedom|p_value": TEST},
    "urn-forecast": {"matching_urns|urns": TRIALS},
    "shuffle": {".*": ONE_RUN},
    "pairs": {r"run_\d+|mean_distance_to_limit": ONE_RUN},
    "wrong-model": {"followed_log_odds|(final_)?blend_.*": ONE_RUN},
    "merging": {".*": ONE_RUN},
    "groups": {"p_first(_error)?": "It has no exact partner. The last test here checks its error."},
    "data": {"p_value|fit_p_.|.*_p|groups_p_adjusted|verdict": TEST},
    "data-order": {".*": TEST},
}


def stories():
    for view, entry in CATALOGUE.items():
        parameters = {parameter.name: parameter for parameter in entry.study.parameters}
        if "seed" in parameters:
            yield from ((view, story) for story in (parameters["story"].options if "story" in parameters else [""]))


def figures_in(part, values):
    """Each figure's name and exported names, its exact partner, and its value, error and reason for withholding."""
    names = list(part)
    for name, error, reason in zip(names, names[1:], names[2:], strict=False):
        if reason == f"{name}_withheld":
            known = values | part
            choices = PARTNERS.get(name, (f"exact_{name}", name.removeprefix("simulated_")))
            partners = [each for each in choices if each in known and each != name]
            assert partners, f"{name} has no exact partner"
            yield (name, error, reason), known[partners[0]], part[name], part[error], part[reason]
    # These are kept as logs, with errors relative to themselves.
    for method in ("plain", "importance"):
        if (name := f"{method}_log_error_f") in part:
            with np.errstate(over="ignore"):
                exact = np.minimum(np.exp(part["log_error_f"] - part[name]), 1e300)
            yield (
                (name, f"{method}_relative_error"),
                exact,
                1,
                np.minimum(part[f"{method}_relative_error"], 1e300),
                None,
            )


def scores_of(exact, value, error, reason):
    """How many errors each stated figure is from the truth."""
    exact, value, error, withheld = np.broadcast_arrays(
        *(np.array(each, float, ndmin=1) for each in (exact, value, error)), np.array(reason, object).astype(bool)
    )
    assert np.array_equal(np.isnan(value), withheld), "a figure is null exactly when a reason is given"
    assert np.array_equal(np.isnan(error), withheld), "so is its error"
    compared = ~withheld & ~np.isnan(exact)
    misses = np.maximum(np.abs(value - exact) - 1e-14 * np.abs(exact), 0)[compared]
    return misses / np.maximum(error[compared], 1e-300)


def sweep(view, story):
    """Each figure's scores in each run, and the names that change with the seed and belong to no figure."""
    seeds, cases = CASES.get(f"{view} {story}", CASES.get(view, (2, [])))
    scores, strays = defaultdict(list), set()
    for index, case in enumerate([{}, *cases]):
        chosen, first = case | ({"story": story} if story else {}), {}
        # Cases that shared their seeds would share their luck.
        start = FIRST_SEED + 1000 * (index - 1 if case else len(cases))
        for seed in range(start, start + seeds * (TIMES if cases else 1)):
            result = compute(view, cores=1, seed=seed, **chosen)
            values = result.values()
            for kind, part in (("value", values), ("column", result.table())):
                rest = dict(part)
                for names, *figure in figures_in(part, values):
                    scores[kind, names[0]].append((scores_of(*figure), chosen | {"seed": seed}))
                    rest = {name: item for name, item in rest.items() if name not in names}
                rest = strict(rest)
                strays |= {name for name in rest if first.setdefault((kind, name), rest[name]) != rest[name]}
    return scores, strays


@pytest.mark.parametrize(("view", "story"), list(stories()))
def test_every_simulated_figure_covers_the_truth_or_is_withheld(view, story):
    scores, strays = sweep(view, story)
    assert {name for name in strays if not any(re.fullmatch(each, name) for each in EXEMPT.get(view, ()))} == set()
    for figure, runs in scores.items():
        stated = [(each, chosen) for each, chosen in runs if each.size]
        assert stated, f"{figure} is never stated"
        worst, where = max(((each.max(), chosen) for each, chosen in stated), key=lambda run: run[0])
        # The entries of one run share their luck, so each run counts once, by the share of it that missed.
        missed = sum((each > 3).mean() for each, _ in stated)
        print(
            view,
            story,
            *figure,
            f"runs {len(stated)} of {len(runs)}, missed {missed / len(stated):.4f}, worst {worst:.2f}",
        )
        assert worst <= FARTHEST, (figure, where)
        assert missed <= stats.binom.ppf(0.999, len(stated), STATED_RATE), figure
        assert worst > 0.1, f"the error of {figure} is too wide to say anything"


def test_every_case_and_exemption_names_a_view():
    known = {name for view, story in stories() for name in (view, f"{view} {story}")}
    assert {*CASES, *EXEMPT} <= known


def test_the_chance_of_coming_first_covers_the_truth_where_symmetry_gives_it():
    alike = {"group": list("ABCDE"), "successes": [3] * 5, "trials": [10] * 5}
    scores = []
    for seed in range(20):
        table = finetti.run(
            "groups", data=alike, column="successes", trials="trials", group="group", story="ranks", seed=seed
        ).table
        scores += list(abs(table["p_first"] - 1 / 5) / table["p_first_error"])
    assert 0.1 < max(scores) <= FARTHEST
    assert sum(score > 3 for score in scores) <= stats.binom.ppf(0.999, len(scores), STATED_RATE)
