"""What the views of an unknown θ say where the data are few, odd, or read with an unlikely model."""

import numpy as np
import pytest
from scipy import stats

import finetti
import inference_cases as cases
from finetti.files.data import attach
from finetti.studies.inference.settings import THETA_PRIOR
from helpers import compute

WAITS = [1.2, 14.5, 3.3, 0.4, 7.9, 5.1, 2.2, 19.0, 0.9, 6.4, 4.0, 8.8]


def events(first, last, a_day, per):
    days = np.arange(first, np.datetime64(last) + 1, dtype="datetime64[D]")
    return {"data": days.repeat(a_day).astype(str).tolist(), "per": per}


@pytest.mark.parametrize("story", ["higher", "size", "choice"])
@pytest.mark.parametrize(
    ("data", "needs"),
    [
        ("old: 30 of 10000\nnew: 0 of 20", "about 670 trials"),
        ("old: 9970 of 10000\nnew: 20 of 20", "about 670 trials"),
        ("old: 0 of 1000\nnew: 0 of 10", "some successes"),
    ],
)
def test_compare_recommends_nothing_where_the_default_prior_decides(data, needs, story):
    result = finetti.run("compare", data=data, story=story)
    assert result.sentence.startswith("Too little data to say: “new” has")
    assert result.sentence.endswith(f"It needs {needs}, or a prior of your own.")
    assert result.values["warnings"][0] == result.sentence


@pytest.mark.parametrize(
    "chosen",
    [
        {"data": "old: 30 of 10000\nnew: 0 of 5000"},
        {"data": "old: 30 of 10000\nnew: 5 of 20"},
        {"data": "old: 30 of 10000\nnew: 0 of 20", "theta_prior": "beta(1,300)"},
    ],
)
def test_compare_answers_where_the_data_or_the_users_prior_decide(chosen):
    assert "is higher for" in finetti.run("compare", **chosen).sentence


@pytest.mark.parametrize("view", ["estimate", "predict"])
def test_with_none_of_one_outcome_the_prior_is_named_first(view):
    assert finetti.run(view, data="0 of 20").sentence.startswith("With no successes yet, the default prior decides")
    assert finetti.run(view, data=[0, 0], model="poisson").sentence.startswith("With no events yet")
    assert "default prior" not in finetti.run(view, data="1 of 20").sentence


def test_waits_are_told_as_a_mean_wait():
    exact = stats.invgamma(len(WAITS), scale=sum(WAITS)).ppf([0.025, 0.5, 0.975])
    result = finetti.run("estimate", data=WAITS, model="exponential")
    assert [result.values[f"mean_wait_{end}"] for end in ("lower", "median", "upper")] == pytest.approx(exact)
    assert "the mean wait is about 6.3, and 95% likely to lie from 3.7 to 11.9" in result.sentence
    both = finetti.run("compare", data=WAITS + WAITS[::-1], group=["a"] * 12 + ["b"] * 12, model="exponential")
    assert both.values["b_mean_wait_upper"] == pytest.approx(exact[2])
    assert "6.3 (3.7 to 11.9) for “a”" in both.sentence


@pytest.mark.parametrize(("data", "model"), [([0, 2, 1, 0, 0, 3, 1, 0, 1, 0, 2, 0], "Poisson"), (WAITS, "exponential")])
def test_a_normal_forecast_below_zero_names_the_model_that_fits(data, model):
    first = finetti.run("predict", data=data, ahead=1).sentence.split(". ")[0]
    assert first.startswith("The Normal model runs below 0")
    assert first.endswith(f"the {model} model may fit")
    assert "below 0" not in finetti.run("predict", data=data, ahead=1000).sentence


def test_one_wild_value_is_to_be_checked_and_is_no_reason_for_another_model():
    sentence = finetti.run("estimate", data=[10.1, 9.9, 10.2, 10, 9.8, 101, 10.1, 10.3, 9.7, 10]).sentence
    assert sentence.startswith("The value 101 in row 6 lies far out: check it, or leave it out.")


@pytest.mark.parametrize(("per", "rate"), [("year", 1460), ("month", 121.75), ("day", 4)])
@pytest.mark.parametrize("dates", [("2025-01-01", "2026-01-03"), ("2025-03-20", "2025-06-10")])
def test_a_partial_period_counts_for_as_much_as_it_covers(dates, per, rate):
    result = finetti.run("estimate", **events(*dates, 4, per))
    assert result.values["median"] == pytest.approx(rate, rel=0.002)
    assert "overdispersed" not in result.sentence


def test_short_months_are_no_lower_rate_and_office_hours_no_partial_day():
    assert finetti.run("estimate", **events("2025-01-01", "2025-12-31", 200, "month")).values["spread_check_p"] > 0.5
    times = [f"2025-03-0{day} {hour}:{minute}0" for day in (3, 4, 5) for hour in range(10, 17) for minute in range(6)]
    assert attach({"data": times, "per": "day"})["data"].exposure is None


@pytest.mark.parametrize(("view", "rows"), [("estimate", "60 rows"), ("predict", "60 rows"), ("compare", "56 rows")])
def test_a_sentence_part_way_says_how_much_it_uses(view, rows):
    result = compute(view)
    assert result.sentence(20).startswith(f"So far, from 20 of {rows}: ")
    assert "So far" not in result.sentence(result.steps)


def test_parts_with_no_weights_are_equally_likely():
    prior = THETA_PRIOR.parse("point(0.25)+point(0.5)+point(0.75)")
    assert THETA_PRIOR.text(prior) == "1/3*point(0.25)+1/3*point(0.5)+1/3*point(0.75)"
    assert THETA_PRIOR.parse(THETA_PRIOR.text(prior)) == prior


def test_a_skewed_forecast_gives_its_mean_beside_its_median():
    assert (
        "this is its median, and its mean is 7)"
        in finetti.run("predict", data=WAITS, model="exponential", ahead=1).sentence
    )


def test_a_nine_that_is_half_the_data_is_no_missing_code():
    assert attach({"data": [5] * 15 + [9] * 15})["data"].size == 30


def test_a_prior_on_a_mean_would_give_no_safe_interval():
    assert cases.misses_of_a_fixed_alternative(1500) > 0.055


def test_the_wording_claims_no_more_than_there_is():
    assert "there is no conclusion yet" in finetti.run("estimate", data="HHTH", priors="three").sentence
    assert "assumes that θ is not exactly 0.5" in finetti.run("estimate", data="7 of 20", null=0.5).sentence
