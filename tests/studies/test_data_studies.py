import io
import math

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from benchmarks import false_alarms
from benchmarks.false_alarms import FIT_CASES, LEVEL, ORDER_CASES, column, margin
from finetti.core.errors import BadInput
from finetti.engine.cache import clear_cache
from finetti.files.data import attach
from finetti.files.report import report_json
from finetti.files.tables import write_csv
from finetti.maths.data import goodness_of_fit
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.data import order_check
from finetti.studies.data.dataset import DATA, example
from finetti.studies.data.evidence import STUDY
from helpers import compute

NILE = {"data": "nile", "f": "normal(1100,130)", "g": "normal(850,130)"}
COIN = {"f": "bernoulli(0.25)", "g": "bernoulli(0.75)"}
RNG = np.random.default_rng


def test_the_nile():
    result = compute("data", **NILE)
    flow = example("nile").values
    ratios = stats.norm(1100, 130).logpdf(flow) - stats.norm(850, 130).logpdf(flow)
    values, path = result.values(), np.cumsum(ratios)
    assert values["log_bayes_factor"] == pytest.approx(ratios.sum(), rel=1e-12)
    assert values["runs_z"] == pytest.approx(-4.221374183841087)
    assert values["first_crossing_row"] == np.argmax(np.abs(path) >= math.log(19)) + 2
    assert values["settled_since_row"] == np.flatnonzero(path > -math.log(19))[-1] + 3
    assert values["influential_rows"] == (np.argsort(-np.abs(ratios))[:5] + 2).tolist()
    assert result.table()["belief"] == pytest.approx(expit(path))
    assert "fit neither f nor g and the order of the rows seems to matter" in values["verdict"]
    assert "shift in level after row 29 (1898)" in compute("data-order", data="nile").sentence(0)


@pytest.mark.parametrize(
    ("f", "g", "first", "second"),
    [
        ("beta(1,1)", "beta(3,1.2)", stats.beta(1, 1).logpdf, stats.beta(3, 1.2).logpdf),
        ("gamma(2,1)", "gamma(3,2)", stats.gamma(2).logpdf, stats.gamma(3, scale=0.5).logpdf),
        ("normal(0,1)", "normal(0.5,2)", stats.norm(0, 1).logpdf, stats.norm(0.5, 2).logpdf),
        ("poisson(3)", "poisson(4)", stats.poisson(3).logpmf, stats.poisson(4).logpmf),
        ("bernoulli(0.5)", "bernoulli(0.65)", stats.bernoulli(0.5).logpmf, stats.bernoulli(0.65).logpmf),
    ],
)
def test_each_family_opens_on_a_synthetic_example(f, g, first, second):
    result = compute("data", f=f, g=g)
    dataset = result.dataset
    assert "synthetic" in dataset.title
    assert result.log_ratios == pytest.approx(first(dataset.values) - second(dataset.values))
    assert compute("data-order", f=f, g=g).dataset == dataset


def test_an_example_gives_way_to_another_family_but_ones_own_data_do_not():
    assert STUDY.settings({"data": "nile"}, validate=())[DATA].example == "synthetic-score"
    with pytest.raises(BadInput, match=r"Row 2 of column “x” holds 1\.7"):
        STUDY.settings({"data": column([0.5, 1.7, -1])}, validate=())


@pytest.mark.parametrize(
    ("law", "bad"), [("poisson(3)", 2.5), ("poisson(3)", -1), ("gamma(2,1)", -0.5), ("bernoulli(0.5)", 2)]
)
def test_impossible_values_stop_the_analysis(law, bad):
    with pytest.raises(BadInput, match=f"Row 2 .* holds {bad}, which is impossible"):
        compute("data", data=column([1, bad]), f=law)


def test_the_bands_are_exact_even_for_a_long_column():
    result = compute("data", data=column(RNG(0).normal(size=300_000)), f="normal(0,1)", g="normal(0.1,1)")
    n = result.band_dates
    wanted = 0.005 * n + 0.1 * np.sqrt(n) * stats.norm.ppf([[0.05], [0.25], [0.5], [0.75], [0.95]])
    assert n[-1] == 300_000
    assert result.bands[0] == pytest.approx(wanted, rel=1e-3, abs=1e-3)
    assert result.bands[1] == pytest.approx(-wanted[::-1], rel=1e-3, abs=1e-3)


def test_the_reversing_prior_brings_belief_to_one_half():
    data = column([1, 1, 0, 1])
    prior = compute("data", data=data, **COIN).values()["reversing_prior"]
    assert prior == pytest.approx(0.9)
    assert compute("data", data=data, prior=prior, **COIN).values()["belief"] == pytest.approx(0.5)


def test_the_wait_to_settle_matches_a_simulation():
    result = compute("data", data=column([0.3, -0.2]), f="normal(0,1)", g="normal(0.5,1)")
    start, rng = result.log_odds[-1], RNG(0)
    drift = np.where(rng.random((20_000, 1)) < expit(start), 0.125, -0.125)
    waits = 1 + (np.abs(start + np.cumsum(rng.normal(drift, 0.5, (20_000, 200)), axis=1)) >= math.log(19)).argmax(
        axis=1
    )
    assert result.wait == pytest.approx(np.quantile(waits, [0.5, 0.9]), abs=1)
    assert "does not settle it" in result.sentence(0)


def test_a_value_at_an_end_is_read_as_rounded_and_said_to_be():
    result = compute("data", data=column([0.25, 0, 1, 0.63]))
    g = stats.beta(3, 1.2)
    assert result.log_ratios[1:3] == pytest.approx(np.log(0.005 / np.array([g.cdf(0.005), g.sf(0.995)])))
    assert "2 at an end, read as rounded" in result.sentence(0)


@pytest.mark.parametrize(("values", "words"), [([1 / 3, 1], "Set rounding"), ([0, 1, 1], "Bernoulli")])
def test_a_value_at_an_end_with_no_clear_rounding_is_refused(values, words):
    with pytest.raises(BadInput, match=words):
        compute("data", data=column(values))
    assert math.isfinite(compute("data", data=column(values), rounding=0.01).log_bayes_factor)


def test_a_prior_that_outweighs_the_data_is_not_called_their_verdict():
    sentence = compute("data", data=column([1]), prior=0.999, **COIN).sentence(0)
    assert "favours g by 3 to 1, too little to overturn the prior" in sentence
    assert "settles" not in sentence


@pytest.mark.parametrize(
    ("values", "level", "testable"),
    [([0] * 20 + [1], 0.05, False), ([1, 2, 3, 4], 0.05, False), ([1, 2, 3, 4], 0.2, True), (range(9), 0.05, True)],
)
def test_a_column_that_no_order_could_fail_is_not_said_to_pass(values, level, testable):
    chosen = {"data": column(list(values)), "false_alarms": level, "f": "normal(0,5)", "g": "normal(1,5)"}
    order = compute("data-order", **chosen)
    assert order.values()["order_matters"] == testable
    assert ("too alike" in order.sentence(0)) != testable
    assert (("Order", "cannot be tested", "plain") in compute("data", **chosen).findings()) != testable


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("values", [[1, 2, 3, 4, 5], [5, 4, 3, 2, 1]])
def test_a_rise_and_a_fall_are_equally_rare(values, seed):
    found = compute("data-order", data=column(values), seed=seed).values()
    assert found["trend_p"] == pytest.approx(2 / 120, abs=0.004)


def test_certainty_under_a_wrong_model_is_called_out():
    result = compute("data", data=column(RNG(0).normal(0.4, 2, 400)), f="normal(0,1)", g="normal(0.5,1)")
    assert result.settled_for
    assert "Do not trust that: the data fit neither f nor g" in result.sentence(0)


@pytest.mark.parametrize(
    ("test", "values"),
    [
        ("trend", np.linspace(0, 2, 200)),
        ("shift", (np.arange(200) > 150) * 2.0),
        ("serial", np.resize([0.8, -0.8], 200)),
        ("runs", np.resize(np.repeat([1, -1], 5), 200)),
    ],
)
def test_each_departure_is_found(test, values):
    found = compute("data-order", data=column(values + RNG(0).normal(size=200)), shuffles=2000).values()
    assert found["order_matters"]
    assert found[f"{test}_p"] < 0.005


@pytest.mark.parametrize(
    "effect", [lambda x, group: x + group, lambda x, group: x * (1 + 2 * group)], ids=["level", "spread"]
)
def test_groups_tell_a_mixture_from_iid(effect):
    values = effect(RNG(1).normal(size=300), np.arange(300) % 3)
    result = compute("data-order", data=column(values, groups=3), shuffles=2000)
    assert (result.values()["order_matters"], result.values()["groups_differ"]) == (False, True)
    assert "mixture" in result.sentence(0)


def test_a_long_column_says_which_method_it_used(monkeypatch):
    monkeypatch.setattr(order_check, "_BUDGET", 1_000_000)
    dense, rare = (compute("data-order", data=column(RNG(0).random(60_000) < p)).check for p in (0.5, 0.001))
    assert "large-sample law" in dense.method
    assert rare.method == "200 shuffles, fewer as the column is long"


def test_a_seed_gives_the_same_numbers_on_any_cores():
    answers = []
    for cores in (1, 3):
        clear_cache()
        answers.append(report_json("data-order", compute("data-order", cores)))
    assert answers[0] == answers[1]


@pytest.mark.parametrize("values", [[0.5], [0.5] * 9, [0.2, 0.7], [0.5] * 8 + [0.2, 0.9], [0.1] * 7 + [0.5, 0.9]])
@pytest.mark.parametrize("groups", [1, 2])
@pytest.mark.parametrize("g", ["beta(3,1.2)", "beta(1,1)", "beta(100000,0.01)"])
def test_degenerate_columns_read_well(values, groups, g):
    data = column(values, min(groups, len(values)))
    evidence, order = (compute(view, data=data, g=g, shuffles=200) for view in ("data", "data-order"))
    words = [evidence.sentence(0), order.sentence(0), *(finding.text for finding in evidence.findings())]
    assert not any(bad in text for text in words for bad in ("nan", "undefined", "None"))
    assert len(set(map(len, order.table().values()))) == 1


def test_exported_text_stays_text():
    dataset = attach({"data": "g,x\n=1+1,@yes\n-2,no\n", "column": "x", "group": "g", "success": "@yes"})["data"]
    file = io.BytesIO()
    list(write_csv(compute("data", data=dataset, **COIN).table(), file))
    lines = file.getvalue().decode("utf-8-sig").splitlines()
    assert len(lines) == 3
    assert lines[1].startswith("1,2,'=1+1,'@yes,1")


def test_the_combined_verdict_raises_false_alarms_at_its_stated_rate():
    """Over all kinds of column. The benchmark holds each kind to it."""
    rates = [false_alarms.order_rate(*case, 150, shuffles=79) for case in ORDER_CASES.values()]
    assert np.mean(rates) == pytest.approx(LEVEL, abs=margin(150 * len(rates)))


def test_the_fit_check_raises_false_alarms_at_its_stated_rate(monkeypatch):
    monkeypatch.setattr(goodness_of_fit, "SIMULATIONS", 79)
    rates = [false_alarms.fit_rate(*case, 200) for case in FIT_CASES.values()]
    assert np.mean(rates) == pytest.approx(LEVEL, abs=margin(200 * len(rates)))


def test_a_chosen_example_stays_in_order_whatever_f_is():
    assert CATALOGUE["data-order"].study.settings({"data": "nile"}, validate=())[DATA].example == "nile"


@pytest.mark.parametrize(
    ("f", "g", "draw"),
    [
        ("normal(5,1)", "normal(5.5,1)", lambda rng: rng.normal(5, 1, 200)),
        ("normal(5,1)", "normal(5.5,1)", lambda rng: rng.normal(5, 1, 200).round()),
        ("poisson(3)", "poisson(4)", lambda rng: rng.poisson(3, 200)),
    ],
)
def test_one_wild_value_does_not_pass_as_evidence(f, g, draw):
    result = compute("data", data=column([*draw(RNG(0)), 999]), f=f, g=g, shuffles=200)
    assert (result.settled_for, result.misfits, result.influential[0]) == ("g", ["f", "g"], 200)
