import math
from itertools import islice

import numpy as np
import pytest
from scipy import stats

import finetti
from finetti.engine.cache import clear_cache
from finetti.engine.task import finish
from finetti.engine.workers import Workers
from finetti.studies.inference.compare import STUDY
from finetti.studies.inference.compare.words import ends_text, median_text, short_names
from finetti.studies.inference.words import chance_text, theta_name
from helpers import compute

pytestmark = pytest.mark.filterwarnings("error")
TOTALS = "old: 41 of 1010\nnew: 60 of 1003"


def compared(a, b, **chosen):
    """The groups' rows are taken in turn, and any extra ones come last."""
    rows = sorted([(i, "a", x) for i, x in enumerate(a)] + [(i, "b", x) for i, x in enumerate(b)])
    return finetti.run("compare", data=[row[2] for row in rows], group=[row[1] for row in rows], **chosen)


def test_every_step_of_two_rates_has_the_closed_form():
    waits = np.random.default_rng(0).exponential(size=(2, 6))
    table = compared(*waits, model="exponential", level=0.9).table
    n_a, n_b = np.array(table["n_a"][2:]), np.array(table["n_b"][2:])
    ratio = stats.betaprime(n_b, n_a, scale=waits[0].cumsum()[n_a - 1] / waits[1].cumsum()[n_b - 1])
    assert np.isnan(table["p_b_above_a"][:2]).all()
    assert table["p_b_above_a"][2:] == pytest.approx(ratio.sf(1), abs=1e-8)
    for end, level in (("lower", 0.05), ("median", 0.5), ("upper", 0.95)):
        assert table[f"ratio_{end}"][2:] == pytest.approx(ratio.ppf(level), rel=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_a_prior_of_points_gives_what_counting_gives(seed):
    rng, points = np.random.default_rng(seed), np.array([0.1, 0.2, 0.3, 0.6])
    k_a, k_b = rng.integers(0, 7, 2)
    prior = "+".join(f"0.25*point({each})" for each in points)
    values = finetti.run("compare", data=f"a: {k_a} of 12\nb: {k_b} of 12", theta_prior=prior).values
    joint = np.outer(stats.binom.pmf(k_b, 12, points), stats.binom.pmf(k_a, 12, points))
    joint, gaps = joint / joint.sum(), np.subtract.outer(points, points)
    chances = [values[name] for name in ("p_a_above_b", "p_equal", "p_b_above_a")]
    assert chances == pytest.approx([joint[np.sign(gaps) == sign].sum() for sign in (-1, 0, 1)])
    assert values["loss_a"] == pytest.approx((joint * np.maximum(gaps, 0)).sum())
    for name, contrast in (("difference", gaps), ("ratio", np.divide.outer(points, points))):
        wanted = np.quantile(contrast.ravel(), [0.025, 0.5, 0.975], weights=joint.ravel(), method="inverted_cdf")
        found = [values[f"{name}_{end}"] for end in ("lower", "median", "upper")]
        assert found == pytest.approx(wanted, rel=1e-14, abs=0)


def test_swapping_the_groups_or_what_is_better_swaps_the_answers():
    plain, swapped, lower = (
        finetti.run("compare", data=TOTALS, story="choice", **chosen)
        for chosen in ({}, {"a": "NEW"}, {"better": "lower"})
    )
    assert (swapped.values["a"], swapped.values["b"]) == ("new", "old")
    assert swapped.values["p_b_above_a"] == pytest.approx(plain.values["p_a_above_b"])
    assert swapped.values["ratio_lower"] == pytest.approx(1 / plain.values["ratio_upper"])
    assert swapped.values["loss_a"] == pytest.approx(plain.values["loss_b"]) == lower.values["loss_a"]
    assert "choose “new”" in plain.sentence
    assert "choose “old”" in lower.sentence


def test_a_control_is_a_wherever_it_comes_and_other_groups_are_left_out():
    result = compute(
        "compare", data=finetti.run("compare", data="x: 1 of 9\ny: 2 of 9\nControl: 3 of 9")._computed.dataset
    )
    assert [result.values()[name] for name in ("a", "b", "n_a", "n_b")] == ["Control", "x", 1, 1]
    assert "Not used: 1 row of other groups" in result.report_sections()["Findings"]


@pytest.mark.parametrize(
    ("chosen", "words"),
    [
        ({"data": [1, 0, 1]}, "needs two groups.*Choose the column"),
        ({"data": [1, 0], "group": ["x", "x"]}, "every row of .* is “x”"),
        ({"data": TOTALS, "a": "older"}, "“old” or “new”.*not “older”"),
        ({"data": TOTALS, "a": "new", "b": "new"}, "both “new”"),
        ({"data": [1.5, 2.5], "se": [1, 2], "group": ["x", "y"]}, "standard error"),
        ({"source": "nature", "truth_b": 2}, "truth_b must be from 0 to 1"),
    ],
)
def test_what_cannot_be_compared_is_refused(chosen, words):
    with pytest.raises(ValueError, match=words):
        finetti.run("compare", **chosen)


def test_groups_listed_one_after_the_other_are_taken_in_turn_unless_they_are_dated():
    listed = {"data": [1, 0, 1, 1, 0, 0], "group": list("aaaabb")}
    assert list(finetti.run("compare", **listed).table["n_b"]) == [0, 0, 0, 1, 1, 1, 2]
    assert list(finetti.run("compare", **listed, order=list(range(6))).table["n_b"]) == [0, 0, 0, 0, 0, 1, 2]


@pytest.mark.parametrize(
    ("chosen", "words"),
    [
        ({"data": TOTALS}, ["With probability 97.6%", "higher for “new”", "Yet", "the factor asks if there is one"]),
        ({"data": "old: 500 of 1000\nnew: 400 of 1000"}, ["over 99.99%", "higher for “old”", "very strong"]),
        ({"data": "old: 500 of 1000\nnew: 502 of 1000"}, ["Neither is clearly higher", "little or no difference"]),
        ({"data": "a: 7 of 40\nb: 30 of 40", "theta_prior": "point(0.5)"}, ["the same for", "own priors, not yours"]),
        ({"data": "a: 7 of 40\nb: 0 of 40", "theta_prior": "point(0)"}, ["prior rules out the data of “a”"]),
        ({"data": [1.5, 2, 3], "group": list("aab")}, ["“b” needs at least two measurements that differ"]),
        ({"data": [1.5, 2, 3, 5], "group": list("abab"), "story": "choice"}, ["at least three measurements"]),
        ({"source": "none"}, ["no data yet", "50%"]),
        ({"source": "none", "model": "exponential"}, ["each group needs at least one wait"]),
    ],
)
def test_the_sentence(chosen, words):
    sentence = finetti.run("compare", **chosen).sentence
    assert [each for each in words if each not in sentence] == [], sentence


def test_an_alarm_comes_first_and_names_its_group():
    noise = np.random.default_rng(1).normal(size=(2, 16))
    assert compared(*noise).values["warnings"] == []
    assert compared(noise[0], noise[1] / 4 + np.linspace(-1.5, 1.5, 16)).sentence.startswith("In “b”, order matters")
    assert compared(noise[0], 6 * noise[1]).sentence.startswith("“b” has ")
    assert compared(noise[0], 6 * noise[1], story="size").sentence.startswith("For “b”")
    conflict = finetti.run("compare", data="a: 50 of 100\nb: 95 of 100", theta_prior="beta(50,50)")
    assert conflict.sentence.startswith("In “b”, the data are far from what the prior expected")


def test_nature_draws_each_group_from_its_own_theta_and_can_hide_them():
    chosen = {"source": "nature", "model": "normal", "truth": 1, "truth_b": 3, "sigma": 1e-3, "observations": 4}
    result = compute("compare", **chosen)
    assert [result.values()[name] for name in ("a_median", "b_median", "n_b")] == pytest.approx([1, 3, 4], abs=0.01)
    assert (result.truths, compute("compare", **chosen, truth_shown="no").truths) == ((1, 3), None)


@pytest.mark.parametrize("story", ["higher", "size", "choice"])
def test_the_first_picture_ends_on_the_final_answer(story):
    clear_cache()
    settings, results = (
        STUDY.settings({"source": "nature", "observations": 8, "model": "poisson", "story": story}),
        [],
    )
    last = finish(lambda workers: STUDY.run(settings, workers), on_partial=results.append)
    assert results[0].progress < 1 == last.progress
    first = results[0].sentence(16)
    assert ("roughly " in first) == (story == "size")
    assert first.replace("roughly ", "") == last.sentence(16)
    assert ("roughly" in results[0].sentence(8), "roughly" in last.sentence(8)) == (story == "size", False)


def test_a_slow_prior_is_sketched_first_and_says_so():
    settings = STUDY.settings({"source": "nature", "observations": 40, "theta_prior": "lognormal(-0.5,0.5)"})
    with Workers() as workers:
        sketch, full = islice(STUDY.run(settings, workers), 2)
    assert sketch.sentence(80) == full.sentence(80)
    assert sketch.contrast(80, logs=False).density == pytest.approx(full.contrast(80, logs=False).density)
    for step in range(1, 81):
        is_exact = sketch.answers.chances[:, step] == pytest.approx(full.answers.chances[:, step])
        assert is_exact or "Roughly" in sketch.sentence(step)
        assert "Roughly" not in full.sentence(step)


@pytest.mark.parametrize("prior", ["default", "0.4*point(0.3)+0.6*beta(2,2)[0.2,0.45]", "lognormal(-1,1)"])
@pytest.mark.parametrize("logs", [False, True])
def test_the_drawn_law_agrees_with_the_exact_one(prior, logs):
    result = finetti.run("compare", data="a: 3 of 20\nb: 9 of 20", theta_prior=prior)._computed
    outline, both = result.contrast(2, logs=logs), result.posteriors.at(slice(2, 3))
    step = outline.x[1] - outline.x[0]
    edges = outline.x[::20] + step / 2
    drawn = (outline.density.cumsum() * step)[::20] + (outline.points <= edges[:, None]) @ outline.chances
    exact = both.ratio.cdf(np.exp(edges)) if logs else both.difference.cdf(edges)
    assert drawn == pytest.approx(exact, abs=0.005)


def test_numbers_get_the_digits_they_deserve():
    assert [chance_text(each) for each in (0, 0.0004, 0.34, 0.988, 0.9993, 1)] == [
        *("under 0.01%", "0.04%", "34%", "98.8%", "99.93%", "over 99.99%")
    ]
    assert (median_text([0.04512, 0.05003, 0.05533]), ends_text([-1.26, 0, 3.01])) == ("0.050", "−1.3 to 3.0")
    assert not ends_text([0.9963, 0.9993, 0.999975]).endswith(("1.0000", " 1"))
    assert median_text([math.nan] * 3) == "undefined"


def test_long_names_stay_apart():
    assert short_names("Standard care with a visit", "Standard care and a call") == ("…with a visit", "…and a call")
    assert len(set(short_names("x" * 40 + "1", "x" * 40 + "2"))) == 2


def test_the_answer_names_the_trials_and_the_timeline_counts_sorted_rows(tmp_path):
    (path := tmp_path / "test.csv").write_text("day,arm,users,orders\n2,a,90,4\n2,b,80,7\n1,a,70,3\n1,b,60,5\n")
    chosen = {"file": path, "column": "orders", "trials": "users", "group": "arm"}
    as_written, by_day = (finetti.run("compare", **chosen, **more)._computed for more in ({}, {"order": "day"}))
    assert as_written.step_label(as_written.steps) == "row 5"
    assert by_day.step_label(by_day.steps) == "4 rows"
    assert theta_name(by_day.sample) == "the chance of “orders” out of “users”"


@pytest.mark.parametrize(
    ("groups", "chosen", "expected"),
    [
        ("old nwe old new old new new", {}, ("old", "new")),
        ("x y z y z y z", {}, ("y", "z")),
        ("old nwe old new old new new", {"b": "nwe"}, ("old", "nwe")),
        ("x y z z z z z", {}, ("x", "y")),
    ],
)
def test_a_stray_row_is_not_compared_unless_it_is_named(groups, chosen, expected):
    values = finetti.run("compare", data=[0, 1, 1, 0, 1, 0, 1], group=groups.split(), **chosen).values
    assert (values["a"], values["b"]) == expected


def test_the_timeline_does_not_count_the_rows_of_a_third_group(tmp_path):
    (path := tmp_path / "test.csv").write_text("day,arm,won\n2,a,1\n2,c,0\n2,b,0\n1,a,0\n1,b,1\n1,c,1\n")
    result = finetti.run("compare", file=path, column="won", group="arm", order="day", a="a", b="b")._computed
    assert result.step_label(result.steps) == "4 rows"
