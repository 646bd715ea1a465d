from fractions import Fraction
from itertools import combinations, product

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from finetti.maths.seeds import generator
from finetti.maths.urns.fit import CountBins, chi_square
from finetti.maths.urns.limit import beta_profile, ks_distance, limit_cdf
from finetti.maths.urns.simulation import MULTIPLIERS, red_counts
from finetti.maths.urns.tree import Tree
from finetti.maths.urns.urn import Urn

small_urns = st.builds(Urn, st.integers(1, 6), st.integers(1, 6), st.integers(-1, 4))
quick = settings(max_examples=40, derandomize=True, deadline=None)


def by_hand(urn, string):
    """Follows the balls, one draw at a time."""
    balls, chance = {"R": urn.red, "B": urn.black}, Fraction(1)
    for colour in string:
        if balls[colour] == 0:
            return Fraction(0)
        chance *= Fraction(balls[colour], sum(balls.values()))
        balls[colour] += urn.add
    return chance


def scipy_law(urn, draws):
    if urn.add > 0:
        return stats.betabinom(draws, urn.red / urn.add, urn.black / urn.add)
    return stats.hypergeom(urn.balls, urn.red, draws) if urn.add else stats.binom(draws, urn.red / urn.balls)


@quick
@given(small_urns, st.integers(1, 6))
def test_every_order_has_the_probability_found_by_hand(urn, draws):
    draws = min(draws, urn.balls) if urn.add < 0 else draws
    law = np.zeros(draws + 1)
    for string in product("RB", repeat=draws):
        assert urn.string_probability(draws, string.count("R")) == by_hand(urn, string)
        law[string.count("R")] += by_hand(urn, string)
    assert urn.count_law(draws) == pytest.approx(law, rel=1e-13, abs=0)
    fractions = np.arange(draws + 1) / draws
    assert urn.fraction_sd(draws) ** 2 == pytest.approx(law @ (fractions - urn.red / urn.balls) ** 2, abs=1e-14)
    assert urn.covariance == by_hand(urn, "RR") - by_hand(urn, "R") ** 2


@pytest.mark.parametrize(
    "urn",
    [Urn(2, 3, 1), Urn(1, 1, 10**6), Urn(10**6, 10**6, 1), Urn(1, 10**6, 3), Urn(7, 3, 0), Urn(10**6, 70_000, -1)],
)
def test_the_count_law_keeps_eleven_digits_at_the_most_draws(urn):
    draws = 100_000
    law = urn.count_law(draws)

    def rising(start, terms):
        if urn.add > 0:
            return mpmath.rf(mpmath.mpf(start) / urn.add, terms)
        return mpmath.ff(start, terms) if urn.add else mpmath.mpf(start) ** terms

    held = np.flatnonzero(law > 1e-280)
    with mpmath.workdps(40):
        for reds in {held[0], held[len(held) // 3], law.argmax(), held[-1]}:
            reds = int(reds)
            string = rising(urn.red, reds) * rising(urn.black, draws - reds) / rising(urn.balls, draws)
            assert law[reds] == pytest.approx(float(mpmath.binomial(draws, reds) * string), rel=1e-11, abs=0)


def test_the_forecast_is_undefined_for_a_count_that_cannot_occur():
    np.testing.assert_array_equal(Urn(2, 3, -1).next_red(4, np.arange(5)), [np.nan, 1, 0, np.nan, np.nan])
    assert np.isnan(Urn(2, 3, -1).next_red(5, 2))


@pytest.mark.parametrize(
    ("urn", "draws"),
    [
        (Urn(2, 3, 1), 300),
        (Urn(1, 1, 7), 200),
        (Urn(3, 8, 0), 200),
        (Urn(60, 90, -1), 140),
        (Urn(16_000, 16_667, 1), 100),
        (Urn(16_000, 16_668, 1), 100),
        (Urn(10**6, 300_000, -1), 100),
        (Urn(10**6, 10**6, 300_000), 100),
        (Urn(10**6, 10**6, 10**6), 2200),
    ],
)
def test_simulated_urns_follow_the_exact_law_at_every_word_size(urn, draws):
    urns, stops = 30_001 if draws < 1000 else 3001, np.array([0, 1, 7, draws])
    start, *later = red_counts(urn, urns, stops, generator(5))
    assert not start.any()
    for stop, reds in zip(stops[1:], later, strict=True):
        law = scipy_law(urn, stop)
        jittered = law.cdf(np.arange(stop + 1))[reds] - generator(6).random(urns) * law.pmf(np.arange(stop + 1))[reds]
        assert stats.kstest(jittered, "uniform").pvalue > 1e-3


def test_an_urn_drawn_to_the_end_always_gives_all_its_reds():
    # Among this many picks, hundreds fall on a word's left-over values.
    (reds,) = red_counts(Urn(29_999, 1, -1), 4000, np.array([30_000]), generator(1))
    assert (reds == 29_999).all()


def test_urns_that_share_random_words_are_uncorrelated():
    urns = 400_000
    (reds,) = red_counts(Urn(2, 3, 1), urns, np.array([40]), generator(2))
    sharing = reds.reshape(len(MULTIPLIERS), -1)
    correlations = np.corrcoef(np.vstack([sharing, (sharing - 16) ** 2]))
    others = ~np.tile(np.eye(len(MULTIPLIERS), dtype=bool), (2, 2))
    assert abs(correlations[others]).max() < 4 / np.sqrt(sharing.shape[1])


def test_any_two_multiples_of_a_word_fill_the_square_evenly():
    """A plane lattice of N points has a discrepancy of at most about the sum of its partial quotients, over N."""
    for first, second in combinations(MULTIPLIERS.ravel().tolist(), 2):
        top, bottom, quotients = 2**32, second * pow(first, -1, 2**32) % 2**32, 0
        while bottom:
            top, bottom, quotients = bottom, top % bottom, quotients + top // bottom
        assert quotients / 2**32 < 1e-7


def test_ks_distance_agrees_with_scipy():
    reds = generator(3).binomial(30, 0.4, 500)
    ours = ks_distance(np.bincount(reds, minlength=31) / 500, limit_cdf((2, 3), 30))
    assert ours == pytest.approx(stats.kstest(reds / 30, stats.beta(2, 3).cdf).statistic, rel=1e-12)


def test_chi_square_agrees_with_scipy_and_rejects_the_wrong_law():
    urn = Urn(2, 3, 1)
    (reds,) = red_counts(urn, 5000, np.array([200]), generator(4))
    counts = np.bincount(reds, minlength=201)
    test = chi_square(CountBins.even(urn.count_law(200), counts, 50))
    assert (5000 * test.bins.chance).min() >= 10
    expected = 5000 * np.diff(scipy_law(urn, 200).cdf(test.bins.edges - 1))
    theirs = stats.chisquare(np.histogram(reds, test.bins.edges - 0.5)[0], expected)
    assert (test.statistic, test.p_value) == pytest.approx(tuple(theirs), rel=1e-8)
    assert chi_square(CountBins.even(Urn(2, 3, 2).count_law(200), counts, 50)).p_value < 1e-20


def test_p_values_of_sound_runs_are_uniform():
    urn = Urn(1, 2, 1)
    runs = (next(red_counts(urn, 2000, np.array([60]), generator(seed))) for seed in range(400))
    tests = [chi_square(CountBins.even(urn.count_law(60), np.bincount(reds, minlength=61), 40)) for reds in runs]
    assert stats.kstest([test.p_value for test in tests], "uniform").pvalue > 0.01


@pytest.mark.parametrize("shapes", [(2, 3), (1, 1000), (1e6, 2e6)])
def test_the_beta_profile_is_the_density(shapes):
    shares, density = beta_profile(*shapes)
    assert density == pytest.approx(stats.beta(*shapes).pdf(shares), abs=1e-3 * density.max())


@quick
@given(small_urns, st.integers(0, 3), st.sampled_from("RB"))
def test_revealing_any_draw_is_like_having_drawn_it_first(urn, index, colour):
    depth = min(4, urn.balls)
    index %= depth
    tree, rest = Tree(urn, depth, "?" * index + colour), urn.after(1, int(colour == "R"))
    for string, chance in tree.given.items():
        assert chance == (by_hand(rest, string[:index] + string[index + 1 :]) if string[index] == colour else 0)
    assert {Tree(urn, depth).red_at(draw) for draw in range(depth)} == {Fraction(urn.red, urn.balls)}
