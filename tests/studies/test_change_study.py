import numpy as np
import pytest

import finetti
from finetti.studies.data.dataset import Companion, Dataset, Order
from finetti.studies.data.order_check import TITLES
from helpers import compute


def series(values, **more):
    values = np.asarray(values, dtype=float)
    return Dataset(source="plant.csv", column="reading", values=values, rows=np.arange(len(values)) + 2, **more)


def daily(values):
    days = np.datetime64("2024-03-01") + np.arange(len(values))
    return series(values, order=Order("date", days.astype("datetime64[s]").astype(float), dates=True))


def said(**chosen):
    result = compute("change", **chosen)
    return result.sentence(result.steps)


def noise(size, seed=0):
    return np.random.default_rng(seed).normal(size=size)


def test_the_nile_fell_after_1898():
    result = compute("change")
    assert said().startswith("The mean yearly flow fell from 1,090 to 850 after 1898 (95% interval 1896 to 1899).")
    assert result.sentence(29).endswith("No alarm yet.")
    (alarm,) = result.values()["alarm_at"]
    assert result.sentence(alarm).endswith("The alarm sounds now.")
    assert f"would have come in {1870 + alarm}." in said()


def test_a_lower_level_narrows_the_dates_and_the_band():
    wide, narrow = (compute("change", data="coal", level=level) for level in (0.99, 0.6))
    assert wide.values()["change_after_lower"] < narrow.values()["change_after_lower"] <= [41]
    assert (wide.table()["lower"] < narrow.table()["lower"]).all()
    assert "perhaps after 1947" in wide.sentence(wide.steps)


def test_ten_rows_get_their_change_in_their_own_dates():
    sentence = said(data=daily([5.1, 4.8, 5.3, 5, 4.9, 7.2, 6.8, 7.1, 7.4, 6.9]))
    assert "rose from 5.08 to 7.02 just after 2024-03-05" in sentence


def test_an_outlier_is_named_first_and_the_plain_model_keeps_its_values():
    result = compute("change", data=daily(noise(60) + 12 * (np.arange(60) == 20)))
    values = result.values()
    assert result.sentence(60).startswith("2024-03-21 is an outlier, not a change")
    assert values["p_no_change"] < 0.05 < 0.5 < values["screened_p_no_change"]
    assert np.flatnonzero(result.table()["set_aside"]).tolist() == [20]


@pytest.mark.parametrize(
    ("chosen", "words"),
    [
        ({"model": "normal", "pattern": "trend", "truth_after": 5}, "a trend, not a step: the mean rises"),
        ({"model": "normal", "pattern": "wild"}, "The tails are heavy"),
        ({"model": "poisson", "pattern": "wild"}, "The counts are overdispersed"),
        ({"model": "exponential", "pattern": "spell", "observations": 300}, "The usual wait fell"),
        ({"model": "bernoulli", "pattern": "steady"}, "No change stands out"),
    ],
)
def test_it_says_which_it_sees(chosen, words):
    assert words in said(source="nature", **chosen)


@pytest.mark.parametrize(
    ("values", "start"),
    [
        (noise(500).cumsum(), "The series wanders"),
        (3 * np.sin(np.arange(200) / 5) + noise(200), "The series wanders"),
        (np.arange(50), "This is a trend, not a step: the mean of “reading” rises gradually, from about 0 to 49."),
        (np.exp(np.arange(80) / 20) + noise(80), "This is a trend"),
        (np.arange(200) / 30 + noise(200) + 5 * (np.arange(200) > 120), "A trend, with one step after row 122"),
        (noise(6) + 10 * (np.arange(6) > 2), "It is too soon to say"),
    ],
)
def test_other_shapes_are_not_called_plain_steps(values, start):
    assert said(data=series(values)).startswith(start)


def test_a_change_of_spread_is_not_called_one_of_level():
    assert "kept its level while the sd went from" in said(data=series(noise(200) * np.repeat([1, 4], 100)))


def test_units_do_not_matter():
    values = noise(50) + 2 * (np.arange(50) > 20)
    plain, scaled = (compute("change", data=series(each)).values() for each in (values, 1e90 - 3e88 * values))
    assert scaled["p_no_change"] == pytest.approx(plain["p_no_change"], rel=1e-6)
    assert scaled["change_after"] == plain["change_after"] != []


def test_counts_that_grow_with_their_exposure_have_not_changed():
    exposure = np.repeat([2.0, 0.0, 40.0], [30, 5, 30])
    counts = series(np.random.default_rng(0).poisson(exposure), exposure=Companion("hours", exposure))
    assert compute("change", data=counts).values()["verdict"] == "steady"


def test_a_long_series_states_its_resolution():
    result = compute("change", data=series(noise(20_000) + 8 * (np.arange(20_000) >= 7777)))
    table = result.table()
    assert "Resolution: 20 rows" in result.sentence(result.steps)
    assert table["observation"][table["p_change_after"].argmax()] == 7777
    assert {len(column) for column in table.values()} == {result.steps}


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"data": [1.5, 2.5]}, "at least 3 observations"),
        ({"data": [2.5] * 9}, "Every measurement is the same"),
        ({"data": [0] * 9, "model": "poisson"}, "no events"),
        ({"data": [0] * 9, "model": "exponential"}, "Every wait is 0"),
        ({"data": series([1, 2, 4], se=Companion("se", np.ones(3)))}, "Groups"),
    ],
)
def test_it_says_what_is_missing(chosen, message):
    with pytest.raises(ValueError, match=message):
        finetti.run("change", **chosen)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", ["bernoulli", "poisson", "exponential", "normal"])
def test_awkward_series_get_finite_answers(model):
    random = np.random.default_rng(0)
    for size in (3, 4, 6, 7, 26, 51):
        spike, step = np.arange(size) == size // 2, np.arange(size) >= size // 2
        height = 1 if model == "bernoulli" else 1000
        for values in (height * spike, height * step, ~spike, np.arange(size) % 2, step | (random.random(size) < 0.2)):
            result = compute("change", data=series(values), model=model)
            words = " ".join([*map(result.sentence, (0, 1, size)), *result.report_sections().values()])
            assert "undefined" not in words
            assert all(np.isfinite(column).all() for column in result.table().values())


def test_order_names_only_the_alarms_that_it_raised():
    result = compute("data-order", data=series(noise(300) + 6 * (np.arange(300) > 40)))
    _, explained = result.sentence(0).split("may explain")
    unnamed = [test for test in result.check.order_tests if not any(test is sign for sign in result.signs)]
    assert [TITLES[test.name].lower() in explained for test in unnamed] == [result.alarms(test) for test in unnamed]


@pytest.mark.parametrize(
    ("end", "start"),
    [
        ([30, 31], "The latest 2 values (30 and 31) are far below"),
        ([170], "The latest value (170) is far above"),
        ([30, 170], "The latest 2 values (30 and 170) are far from"),
    ],
)
@pytest.mark.parametrize("step", [0, 20])
def test_far_off_values_at_the_end_come_first_and_are_not_judged(end, start, step):
    result = compute("change", data=series([*(100 + 3 * noise(60) + step * (np.arange(60) > 29)), *end]))
    words = " ".join([result.sentence(result.steps), *result.report_sections().values()])
    assert words.startswith(start)
    assert "too early to tell" in result.sentence(61)
    assert not any(claim in words for claim in ("not a change", "not changes", "No change stands out", "No outliers"))
    values = result.values()
    assert (values["unsettled"], values["outliers"]) == (len(end), 0)
    assert values["verdict"] == ("change" if step else "unsure")


@pytest.mark.parametrize("size", [8, 15, 60, 500])
@pytest.mark.parametrize("run", [1, 2, 3, 4])
def test_a_crash_at_the_end_is_never_passed_over(size, run):
    sentence = said(data=series(3 * noise(size + run) + np.repeat([100, 30], [size, run])))
    assert sentence.startswith("The latest") or " fell from " in sentence


@pytest.mark.parametrize("model", ["poisson", "normal"])
def test_a_crash_in_the_last_two_counts_is_left_open(model):
    for counts in np.random.default_rng(2).poisson(50, (20, 40)):
        assert said(data=series([*counts, 3, 2]), model=model).startswith("The latest 2 values (3 and 2)")


DAYS = np.arange(182)
WEEKEND, LATE = DAYS % 7 >= 5, DAYS >= 91


@pytest.mark.parametrize(
    ("values", "model"),
    [
        (100 + 25 * LATE - 50 * WEEKEND + 3 * noise(182), "normal"),
        ((100 + 60 * LATE) * (1 - 0.5 * WEEKEND) + 3 * noise(182), "normal"),
        ((100 + 25 * LATE + 3 * noise(182)) * ~WEEKEND, "normal"),
        (np.random.default_rng(0).poisson((100 + 50 * LATE) * (1 - 0.8 * WEEKEND)), "poisson"),
    ],
)
@pytest.mark.parametrize("missing", [[], [20, 21, 22, 23, 130]])
def test_a_weekly_cycle_is_named_and_the_levels_are_true_means(values, model, missing):
    kept = np.delete(DAYS, missing)
    dates = Order("date", daily(values).order.values[kept], dates=True)
    result = compute("change", data=series(values[kept], order=dates), model=model)
    found = result.values()
    assert result.sentence(result.steps).startswith("There is a weekly cycle")
    assert (found["cycle"], found["verdict"]) == (7, "change")
    assert found["outliers"] <= 2
    assert found["stretch_level"] == pytest.approx([values[~LATE].mean(), values[LATE].mean()], rel=0.02)


@pytest.mark.parametrize("period", [15, 20, 30])
def test_a_cycle_is_not_named_for_a_commoner_period_that_echoes_it(period):
    spikes = 20.0 * (np.arange(400) % period == 0)
    assert compute("change", data=series(spikes + noise(400))).values()["cycle"] == period


def test_a_cycle_alone_is_no_change():
    result = compute("change", data=series(10 * np.sin(np.arange(120) * np.pi / 6) + noise(120)))
    assert result.sentence(120).startswith("There is a cycle of 12 rows")
    assert result.values()["verdict"] == "steady"


def test_with_many_rows_set_aside_the_rest_is_not_called_the_mean():
    values = 100 + 25 * LATE + 3 * noise(182) - 50 * (np.random.default_rng(1).random(182) < 0.12)
    result = compute("change", data=series(values))
    (after,) = result.values()["change_after"]
    means = [values[:after].mean(), values[after:].mean()]
    assert result.values()["stretch_data_mean"] == pytest.approx(means)
    assert "The typical level rose" in result.sentence(182)
    assert f"With the outliers, the means are {means[0]:.1f} and {means[1]:.1f}." in result.sentence(182)
