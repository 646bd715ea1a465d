import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import optimize, stats

from finetti.maths.exchangeability.extension import (
    LONGEST_SOUGHT,
    as_coins,
    as_urns,
    coin_laws,
    extensions,
    urn_laws,
)
from finetti.maths.exchangeability.finite import any_two, nearest_counts, urn_corners


def longest_extension(counts):
    *earlier, last = extensions(counts)
    assert last.settled
    assert all(not each.settled and each.length <= last.length for each in earlier)
    return last


def hypergeometric(draws, balls):
    return stats.hypergeom.pmf(np.arange(draws + 1)[:, None], balls, np.arange(balls + 1), draws)


def distance_by_linprog(counts, balls):
    """The least total gap between the law and any mixture of urns."""
    identity = np.eye(len(counts))
    rows = np.hstack([hypergeometric(len(counts) - 1, balls), identity, -identity])
    return optimize.linprog(np.append(np.zeros(balls + 1), np.ones(2 * len(counts))), A_eq=rows, b_eq=counts).fun


def least_hankel_eigenvalue(counts):
    draws = len(counts) - 1
    strings = np.array([p / math.comb(draws, k) for k, p in enumerate(counts)])
    indices = [np.arange((draws - shift) // 2 + 1) for shift in (0, 1)]
    return min(np.linalg.eigvalsh(strings[np.add.outer(i, i) + shift]).min() for shift, i in enumerate(indices))


def test_the_sources_laws_are_hypergeometric_and_binomial():
    assert urn_laws(7, 23) == pytest.approx(hypergeometric(7, 23), abs=1e-14)
    chances = np.array([0, 0.3, 1])
    assert coin_laws(5, chances) == pytest.approx(stats.binom.pmf(np.arange(6)[:, None], 5, chances))


@pytest.mark.parametrize("seed", range(27))
def test_the_longest_extension_agrees_with_linprog(seed):
    rng, draws = np.random.default_rng(seed), 2 + seed % 9
    balls = int(rng.integers(draws, 40))
    counts = hypergeometric(draws, balls) @ rng.dirichlet(np.full(balls + 1, 0.03))
    length = longest_extension(counts.tolist()).length
    assert length >= balls
    if math.isinf(length):
        assert least_hankel_eigenvalue(counts) > -1e-9
    else:
        assert least_hankel_eigenvalue(counts) < 0
        assert distance_by_linprog(counts, length) < 2e-8
        assert distance_by_linprog(counts, length + 1) > 1e-9


def test_two_draws_extend_as_far_as_the_variance_of_the_count_allows():
    def extends(red, both, balls):
        mean = balls * red
        return balls * (balls - 1) * both + mean - mean**2 >= (mean % 1) * (1 - mean % 1)

    for mixed in range(30, 101, 7):
        for both in range(0, 101 - mixed, 3):
            red, counts = Fraction(2 * both + mixed, 200), [(100 - mixed - both) / 100, mixed / 100, both / 100]
            length = longest_extension(counts).length
            if Fraction(both, 100) >= red**2:
                assert length == math.inf
            else:
                assert extends(red, Fraction(both, 100), length)
                assert not extends(red, Fraction(both, 100), length + 1)


@pytest.mark.parametrize("draws", [2, 5, 10])
@pytest.mark.parametrize(("red", "balls"), [(5, 11), (20, 57), (333, 1000), (2000, 5001)])
def test_an_urn_extends_to_its_own_size(draws, red, balls):
    counts = [math.comb(red, k) * math.comb(balls - red, draws - k) / math.comb(balls, draws) for k in range(draws + 1)]
    assert longest_extension(counts).length == balls


@pytest.mark.parametrize("draws", range(2, 11))
@pytest.mark.parametrize("chance", [0, 1e-4, 0.3, 0.5, 0.97, 1])
def test_iid_laws_extend_for_ever_even_when_typed_to_nine_decimals(draws, chance):
    counts = stats.binom.pmf(np.arange(draws + 1), draws, chance).round(9)
    assert longest_extension(counts.tolist()).length == math.inf


@pytest.mark.parametrize("draws", range(2, 11))
def test_mixtures_of_iid_laws_are_those_with_positive_hankel_matrices(draws):
    rng = np.random.default_rng(draws)
    laws = [rng.dirichlet(np.full(draws + 1, evenness)) for evenness in np.geomspace(0.3, 1e7, 20)]
    verdicts = [as_coins(counts.tolist()) is not None for counts in [*laws, hypergeometric(draws, 50)[:, 20]]]
    assert verdicts == [*(least_hankel_eigenvalue(counts) > 0 for counts in laws), False]
    assert any(verdicts)


@pytest.mark.parametrize(("outside", "urns", "coins"), [(0.9e-9, 6, math.inf), (1.1e-9, 5, LONGEST_SOUGHT)])
def test_a_law_within_the_tolerance_counts_as_inside(outside, urns, coins):
    push = outside * np.array([-1, 2, -1])
    assert longest_extension((push + np.array([0.25, 0.5, 0.25])).tolist()).length == coins
    assert (as_urns((push + np.array([0.2, 0.6, 0.2])).tolist(), 6) is not None) == (urns == 6)


def test_the_mixture_found_gives_the_law():
    counts = [0.05, 0.2, 0.4, 0.25, 0.1]
    found = longest_extension(counts)
    reds = np.rint(found.mixture.fractions * found.length).astype(int)
    assert hypergeometric(4, found.length)[:, reds] @ found.mixture.weights == pytest.approx(counts, abs=1e-8)
    coins = as_coins([1 / 11] * 11)
    assert coin_laws(10, coins.fractions) @ coins.weights == pytest.approx([1 / 11] * 11, abs=1e-8)


@pytest.mark.parametrize(
    ("counts", "correlation"),
    [
        ((0, 1, 0), -1),
        ((0.49, 0.42, 0.09), 0),
        ((4 / 9, 4 / 9, 1 / 9), 0),
        ((0, 0, 1, 0, 0), -1 / 3),
        ((0.25,) * 4, 1 / 3),
    ],
)
def test_correlations_are_exact(counts, correlation):
    assert any_two(counts).correlation == correlation


def test_the_polygons_corners_are_urns():
    reds, mixed = urn_corners(7)
    _, one, two = hypergeometric(2, 7)
    assert mixed == pytest.approx(one)
    assert reds == pytest.approx(two + one / 2)


@pytest.mark.parametrize(
    ("point", "counts"), [((0.4, 0.4), (0.4, 0.4, 0.2)), ((0.1, 0.9), (0.1, 0.9, 0)), ((1.2, -1), (0, 0, 1))]
)
def test_a_point_outside_the_triangle_is_brought_in(point, counts):
    assert nearest_counts(*point) == counts
