import math

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

from finetti.maths.quadrature import nodes
from finetti.maths.seeds import generator
from finetti.models.families import Bernoulli, Beta, Gamma, Normal, Poisson
from finetti.studies.common import F
from maths import law_cases
from maths.law_cases import HARD_PAIRS, close, name, random_pairs

LAWS = list(dict.fromkeys(pair.f for pair in HARD_PAIRS + random_pairs(8, seed=1)))
CONTINUOUS = [law for law in LAWS if not law.discrete]
LEVELS = np.array([1e-40, 1e-6, 0.3])


@pytest.mark.parametrize(
    ("law", "theirs"),
    [
        (Beta(3, 1.2), stats.beta(3, 1.2)),
        (Normal(-2, 3), stats.norm(-2, 3)),
        (Gamma(0.7, 4), stats.gamma(0.7, scale=1 / 4)),
        (Bernoulli(0.3), stats.bernoulli(0.3)),
        (Poisson(6.5), stats.poisson(6.5)),
    ],
)
def test_an_ordinary_law_agrees_with_scipy(law, theirs):
    levels = np.array([0.01, 0.4, 0.9])
    w = theirs.ppf(levels)
    u = law.to_coordinate(w)
    assert (law.mean, law.variance) == pytest.approx(theirs.stats())
    assert law.support == theirs.support()
    assert law.to_draw(law.coordinate_quantile(levels)) == pytest.approx(w)
    assert law.to_draw(law.upper_coordinate_quantile(1 - levels)) == pytest.approx(w)
    assert law.coordinate_cdf(u) == pytest.approx(theirs.cdf(w))
    assert law.log_density_at_coordinate(u) == pytest.approx(theirs.logpmf(w) if law.discrete else theirs.logpdf(w))


@pytest.mark.parametrize("law", LAWS, ids=name)
def test_density_and_both_tails_match_mpmath(law):
    with mp.workdps(law_cases.DIGITS):
        for u in [*law.coordinate_quantile(LEVELS), *law.upper_coordinate_quantile(LEVELS)]:
            assert law.log_density_at_coordinate(u) == close(law_cases.log_density(law, u), 1e-10, floor=1)
            for ours, theirs in zip(law.coordinate_tails(u), law_cases.tails(law, u), strict=True):
                assert ours == close(theirs, 1e-10)


@pytest.mark.parametrize("law", CONTINUOUS, ids=name)
def test_quantiles_invert_the_tails_to_the_last_float(law):
    levels = np.array([1e-250, 1e-30, 1e-3, 0.5, 0.99])
    for inverse, tail in (
        (law.coordinate_quantile, law.coordinate_cdf),
        (law.upper_coordinate_quantile, law.coordinate_sf),
    ):
        u = inverse(levels)
        neighbours = tail(u + 8 * np.outer([-1, 1], np.abs(np.spacing(u))))
        assert np.all(neighbours.min(axis=0) <= levels * (1 + 1e-9))
        assert np.all(neighbours.max(axis=0) >= levels * (1 - 1e-9))
    assert law.coordinate_quantile([0, 1]).tolist() == [-math.inf, math.inf]


@pytest.mark.parametrize("law", LAWS, ids=name)
def test_samples_are_finite_and_follow_the_law(law):
    u = np.sort(law.sample_coordinates(generator(1), 4000))
    assert np.isfinite(u).all()
    assert np.abs(law.coordinate_cdf(u) - np.searchsorted(u, u, side="right") / u.size).max() < 0.04


@pytest.mark.parametrize("law", LAWS, ids=name)
def test_quadrature_gives_the_mean_and_variance(law):
    u, weights = nodes(law)
    w = law.to_draw(u)
    assert weights @ w == close(law.mean, 1e-10, floor=law.variance**0.5)
    assert weights @ (w - law.mean) ** 2 == close(law.variance, 1e-8)


@pytest.mark.parametrize("law", LAWS, ids=name)
def test_a_law_reads_back_from_its_text(law):
    assert F.parse(str(law)) == law


def test_a_density_has_its_limits_at_the_ends():
    ends = [-math.inf, math.inf]
    assert Beta(0.5, 2).log_density_at_coordinate(ends).tolist() == [math.inf, -math.inf]
    assert np.exp(Beta(1, 3).log_density_at_coordinate(ends)) == pytest.approx([3, 0])
    assert np.exp(Gamma(1, 2).log_density_at_coordinate(ends)) == pytest.approx([2, 0])
    assert Poisson(3).log_density_at_coordinate([-1, 0.5, math.inf]).tolist() == [-math.inf] * 3
    for law in LAWS:
        assert law.coordinate_cdf(ends).tolist() == [0, 1]


def test_a_discrete_quantile_is_the_least_value_that_reaches_the_level():
    assert Bernoulli(0.5).coordinate_quantile([0, 0.5, 0.5000001, 1]).tolist() == [0, 0, 1, 1]
