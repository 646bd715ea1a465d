"""When the data views give a verdict, and what it claims."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchmarks.false_alarms import POWER_CASES, column, garch, order_rate
from finetti.core.errors import BadInput
from finetti.studies.data.dataset import Companion
from finetti.studies.data.new_data import new_data
from helpers import compute

RNG = np.random.default_rng
NORMALS = {"f": "normal(0,1)", "g": "normal(0.5,1)", "shuffles": 2000}
COINS = {"f": "bernoulli(0.3)", "g": "bernoulli(0.5)", "shuffles": 200}


def with_columns(values, **columns):
    return replace(column(values), **{role: Companion(role, np.array(each, float)) for role, each in columns.items()})


def test_a_jump_in_spread_is_found_and_placed():
    values = RNG(0).normal(size=100) * np.repeat([1, 10], 50)
    found = compute("data-order", data=column(values), shuffles=2000).values()
    assert found["spread_p"] < 0.001
    assert found["spread_after_row"] == pytest.approx(50, abs=3)
    assert f"a shift in spread after row {found['spread_after_row']}" in found["verdict"]
    assert "order of the rows seems to matter" in compute("data", data=column(values), **NORMALS).sentence(0)


def test_calm_and_wild_spells_are_found():
    found = compute("data-order", data=column(garch(RNG(0), 1000)), shuffles=2000).values()
    assert found["clustering_p"] < 0.005
    assert "calm and wild spells" in found["verdict"]


def test_a_tenfold_jump_in_spread_is_hardly_ever_missed():
    assert order_rate(POWER_CASES["sd jumps tenfold halfway through 100"], 1, 50) > 0.95


def test_a_shift_in_level_is_not_called_a_shift_in_spread():
    result = compute("data-order", data=column(RNG(0).normal(size=200) + 4 * (np.arange(200) >= 160)), shuffles=2000)
    assert result.values()["spread_p"] < 0.005
    shown, explained = result.sentence(0).split("That alone may explain")
    assert "shift in spread" not in shown
    assert "shift in spread" in explained


@pytest.mark.parametrize("groups", [1, 3])
@pytest.mark.parametrize("two_valued", [False, True])
def test_a_pass_says_what_was_checked_and_claims_no_more(groups, two_valued):
    values = RNG(1).normal(size=90)
    result = compute("data-order", data=column(values > 0 if two_valued else values, groups), shuffles=2000)
    sentence = result.sentence(0)
    assert all(words in sentence for words in ("No alarm", "trend", "Other patterns could remain"))
    assert "look" not in sentence
    assert ("spread" in sentence) == (result.values()["spread_p"] is not None) == (not two_valued)
    assert tuple(test.name for test in result.check.tests) == result.names


def test_a_name_has_one_meaning_in_both_views():
    evidence, order = compute("data"), compute("data-order")
    shared = (evidence.values().keys() & order.values().keys()) - {"verdict"}
    assert {"groups_p", "order_p", "p_value"} <= shared
    assert {name: evidence.values()[name] for name in shared} == {name: order.values()[name] for name in shared}
    assert order.values()["groups_p"] == order.histograms[-1].test.p
    assert all(each.extreme.sum() == pytest.approx(each.test.p, abs=1e-4) for each in order.histograms)
    overall = f"p = {order.values()['p_value']:.2g}"
    assert order.sentence(0).count("p = ") == 1
    assert all(overall in text for text in (order.sentence(0), order.caption, evidence.findings()[-1].text))


@pytest.mark.parametrize(("values", "obstacle"), [([0.2, 0.9], ""), ([1120, 456], "impossible")])
def test_new_data_get_no_verdict_until_their_laws_are_confirmed(values, obstacle):
    changes = {name: value for name, value in new_data(column(values)).items() if value is not None}
    result = compute("data", **changes)
    assert result.values()["log_bayes_factor"] is None
    assert result.sentence(0).startswith("No verdict yet")
    assert list(result.table()) == ["observation", "row", "value"]
    assert obstacle in result.obstacle
    assert bool(obstacle) == bool(result.obstacle)


def test_successes_out_of_trials_are_weighed_row_by_row():
    successes, trials = [37, 0, 12], [120, 0, 30]
    result = compute("data", data=with_columns(successes, trials=trials), **COINS)
    wanted = stats.binom.logpmf(successes, trials, 0.3) - stats.binom.logpmf(successes, trials, 0.5)
    median = stats.binom.median(150, 0.3)
    assert result.log_ratios == pytest.approx(wanted)
    assert result.bands[0, 2, -1] == pytest.approx(median * np.log(0.6) + (150 - median) * np.log(1.4))
    assert result.sentence(0).startswith("150 trials favour f")
    assert "order cannot be checked" in result.sentence(0)
    assert result.table()["trials"].tolist() == trials


def test_a_value_with_its_count_weighs_as_so_many_values():
    laws = {"f": "normal(10,0.5)", "g": "normal(10,0.6)", "shuffles": 200}
    tallied = with_columns([8, 9, 10, 11], count=[1, 42, 208, 49])
    short, long = (compute("data", data=each, **laws).values() for each in (tallied, tallied.one_by_one))
    assert short["log_bayes_factor"] == pytest.approx(6.883473103864048)
    assert all(short[name] == pytest.approx(long[name]) for name in ("n", "log_bayes_factor", "fit_p_f", "fit_p_g"))
    assert short["order_p"] is None


def test_a_short_table_of_counts_shows_its_rounding_as_the_long_column_would():
    tallied = with_columns([10, 20, 30], count=[9, 40, 7])
    assert "rounded to 10)" in compute("data", data=tallied, f="normal(20,4)", g="normal(20,6)").sentence(0)


@pytest.mark.parametrize(
    ("view", "role"),
    [("data", "exposure"), ("data", "se"), *(("data-order", role) for role in ("trials", "exposure", "se", "count"))],
)
def test_a_column_that_a_view_cannot_use_is_refused_by_name(view, role):
    with pytest.raises(BadInput, match=f"“{role}”"):
        compute(view, data=with_columns([1, 2, 0], **{role: [5, 9, 7]}), f="poisson(3)")


def test_rows_with_equal_trials_can_be_shuffled():
    data = with_columns(np.arange(20), trials=[20] * 20)
    assert compute("data-order", data=data, shuffles=200).values()["order_matters"]
    assert compute("data", data=data, **COINS).values()["order_matters"]
