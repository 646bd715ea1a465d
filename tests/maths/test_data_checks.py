"""The order and fit checks against independent answers, and their false-alarm rates by simulation."""

import itertools
import math

import mpmath
import numpy as np
import pytest
from scipy import stats

from finetti.maths.data.belief_path import crossings, most_influential
from finetti.maths.data.goodness_of_fit import fit_p_value
from finetti.maths.data.monte_carlo_tests import p_values
from finetti.maths.data.order_statistics import Between, Ranked, runs_of
from finetti.maths.data.rounding import log_interval_chance, recording_step
from finetti.models.families import Beta, Gamma, Normal
from finetti.studies.data.series import outline, stretches

TWO_SIDED = (True, True, True, False, False, False)


def observed(scores):
    return scores.statistics(scores.ranks[None].copy())[:, 0]


@pytest.mark.parametrize("levels", [2, 5, 1000])
@pytest.mark.parametrize("size", [30, 31])
def test_statistics_match_their_definitions(levels, size):
    values = np.random.default_rng(size).integers(levels, size=size).astype(float)
    ranks = stats.rankdata(values) - (size + 1) / 2
    sides = values if levels == 2 else np.sign(values - np.median(values))[values != np.median(values)]
    runs = len(list(itertools.groupby(sides)))
    pettitt = max(abs(np.sign(values[:t, None] - values[t:]).sum()) for t in range(1, size))
    wanted = [
        runs,
        ranks[1:] @ ranks[:-1] / (ranks @ ranks),
        stats.spearmanr(np.arange(size), values).statistic,
        pettitt / 2 / math.sqrt(ranks @ ranks),
    ]
    if levels > 2:
        far = ranks**2 - np.mean(ranks**2)
        wanted.append(np.abs(far.cumsum()).max() / math.sqrt(far @ far))
        wanted.append(np.mean([far[lag:] @ far[:-lag] for lag in (1, 2, 3)]) / (far @ far))
    assert observed(Ranked(values)) == pytest.approx(wanted, abs=1e-12)
    assert runs_of(values).found == runs


def test_the_runs_mean_and_sd_are_those_of_all_orders():
    values = [0.0, 0, 0, 1, 1, 1, 1]
    counts = [len(list(itertools.groupby(order))) for order in itertools.permutations(values)]
    assert runs_of(np.array(values))[1:] == pytest.approx((np.mean(counts), np.std(counts)))


def test_p_values_match_scipys_enumeration():
    values = np.array([1.0, 2, 2, 5, 3, 7, 6])
    ranked = Ranked(values)
    drawn = ranked.statistics(ranked.shuffled(np.random.default_rng(0), 40_000))
    exact = stats.permutation_test(
        (ranked.ranks,),
        lambda ranks: np.abs(np.cumsum(ranks)).max(),
        permutation_type="pairings",
        alternative="greater",
        n_resamples=np.inf,
    )
    assert p_values(observed(ranked), drawn, TWO_SIDED).each[3] == pytest.approx(exact.pvalue, abs=0.008)


def test_shuffles_stay_within_groups_and_are_uniform():
    ranked = Ranked(np.array([1.0, 10, 2, 20, 30, 3, 5, 6]), np.array([0, 1, 0, 1, 1, 0, 2, 2]))
    rows = ranked.shuffled(np.random.default_rng(0), 7200)
    for part in (slice(0, 2), slice(2, 5), slice(5, 8)):
        assert (np.sort(rows[:, part]) == np.sort(ranked.ranks[part])).all()
    counts = np.unique(rows, axis=0, return_counts=True)[1]
    assert len(counts) == 2 * 6 * 6
    assert stats.chisquare(counts).pvalue > 0.01


def test_between_groups_is_chi_square_over_n_for_two_values():
    rng = np.random.default_rng(1)
    codes = rng.integers(4, size=90)
    values = (rng.random(90) < 0.2 + codes / 8).astype(float)
    chi_square = stats.chi2_contingency(stats.contingency.crosstab(codes, values).count).statistic
    assert observed(Between(values, codes))[0] == pytest.approx(chi_square / 90)


@pytest.mark.parametrize("kind", ["continuous", "counts", "two-valued"])
def test_the_large_sample_law_is_that_of_the_shuffles(kind):
    rng = np.random.default_rng(2)
    values = {"continuous": rng.normal(size=8000), "counts": rng.poisson(2, 8000), "two-valued": rng.random(8000) < 0.3}
    values = values[kind].astype(float)
    ranked = Ranked(values)
    assert ranked.has_limit
    shuffled, limit = ranked.statistics(ranked.shuffled(rng, 6000)), ranked.limit_draws(rng, 10_000, runs_of(values))
    assert (np.abs(limit.mean(axis=1) - shuffled.mean(axis=1)) < 0.1 * shuffled.std(axis=1)).all()
    assert limit.std(axis=1) == pytest.approx(shuffled.std(axis=1), rel=0.06)
    assert np.corrcoef(np.abs(limit)) == pytest.approx(np.corrcoef(np.abs(shuffled)), abs=0.07)
    assert np.corrcoef(limit)[0, 1] == pytest.approx(np.corrcoef(shuffled)[0, 1], abs=0.03)
    assert stats.kstest(limit[3], stats.kstwobign.cdf).statistic < 0.015


def test_rare_successes_never_get_the_large_sample_law():
    assert not Ranked((np.arange(200_000) % 1000 == 0).astype(float)).has_limit


def test_the_fit_check_agrees_with_scipys_anderson_darling():
    rng = np.random.default_rng(3)
    for shift in (0, 0.15, 0.3, 0.6):
        values = np.sort(rng.normal(shift, 1, 80))
        theirs = stats.goodness_of_fit(
            stats.norm, values, known_params={"loc": 0, "scale": 1}, n_mc_samples=3999, rng=0
        )
        assert fit_p_value(values, Normal(0, 1), 0, rng) == pytest.approx(theirs.pvalue, abs=0.05)


@pytest.mark.parametrize(
    ("values", "step"),
    [
        ([0.704, 0.918, 1], 0.001),
        ([0.1 + 0.2, 0.7, 0], 0.1),
        ([1.25, 0.5, 2] * 4, 0.25),
        ([1120, 1160, 970] * 4, 10),
        ([1000, 1000], 1),
        ([1 / 3, 0.5, 1], 0),
        ([1e-9, 1, 2], 0),
        ([0, 0], 0),
    ],
)
def test_recording_step(values, step):
    assert recording_step(np.array(values, dtype=float)) == step


@pytest.mark.parametrize(
    ("law", "upper", "wanted"),
    [
        (Beta(3, 1.2), False, lambda: mpmath.betainc(3, 1.2, 0, 0.005, regularized=True)),
        (Beta(3, 1.2), True, lambda: mpmath.betainc(1.2, 3, 0, 0.005, regularized=True)),
        (Beta(900, 40), False, lambda: mpmath.betainc(900, 40, 0, 0.005, regularized=True)),
        (Beta(40, 900), True, lambda: mpmath.betainc(900, 40, 0, 0.005, regularized=True)),
        (Gamma(500, 2), False, lambda: mpmath.gammainc(500, 0, 0.01, regularized=True)),
    ],
)
def test_the_chance_of_rounding_to_an_end(law, upper, wanted):
    low, high = law.to_coordinate([[0.995], [1]] if upper else [[0], [0.005]])
    assert log_interval_chance(law, low, high)[0] == pytest.approx(float(mpmath.log(wanted())), rel=1e-10)


@pytest.mark.parametrize(
    ("path", "wanted"),
    [
        ([0, 1, 0], (None, None)),
        ([0, 3, 0, -3, -4], (1, 3)),
        ([0, 2, 0], (1, None)),
        ([3, 4], (None, 0)),
        ([3, -3], (1, 1)),
    ],
)
def test_crossings(path, wanted):
    assert crossings(np.array(path, dtype=float), 2) == wanted


def test_the_most_influential_are_the_largest_and_then_the_earliest():
    assert most_influential(np.array([1.0, -1, 0, -5, 1, 2]), 4).tolist() == [3, 5, 0, 1]
    assert most_influential(np.zeros(9), 4).size == 0


def test_an_outline_keeps_every_spike():
    heights = np.zeros(100_003)
    heights[[17, 50_000, 99_999]] = 1, -1, 2
    kept = outline(heights, 5, 100_002, 100)
    assert {5, 17, 50_000, 99_999, 100_002} <= set(kept.tolist())
    assert len(kept) < 210


def test_stretches_summarise_the_part_asked_for():
    summary = stretches(np.arange(10.0) ** 2, 2, 8, 2)
    assert np.array(summary) == pytest.approx(np.array([[3, 6.5], [4, 25], [16, 64], [29 / 3, 43.5]]))
