import math

import mpmath as mp
import numpy as np
import pytest
from scipy import stats
from scipy.special import log_expit, logit, logsumexp

from finetti.maths.mean_error import log_mean_errors
from finetti.maths.one_step import drift, jensen_shannon
from finetti.maths.pair import Pair
from finetti.models.families import Bernoulli, Beta, Gamma, Normal, Poisson
from maths import law_cases
from maths.law_cases import HARD_PAIRS, close, name, random_pairs

PAIRS = HARD_PAIRS + random_pairs(10, seed=3)
PRIORS = np.array([1e-12, 0.3, 1 - 1e-9])
DISCRETE = [pair for pair in PAIRS if pair.f.discrete] + [
    Pair(Bernoulli(0.01), Bernoulli(0.99)),
    Pair(Poisson(0.01), Poisson(5)),
]


def log_error_by_counting(pair, start, draws):
    """log E_g[π], summed over the total of the draws."""
    f, g = pair.f.mean, pair.g.mean
    middle = pair.tilted(pair.chernoff_s).mean * draws
    totals = np.arange(max(0, int(middle - 12 * middle**0.5) - 2000), middle + 12 * middle**0.5 + 2000)
    if pair.f.family == "poisson":
        z = (
            totals * math.log1p((f - g) / g) - draws * (f - g)
            if f > g / 2
            else totals * math.log(f / g) - draws * (f - g)
        )
        chances = stats.poisson.logpmf(totals, draws * g)
    else:
        totals = np.arange(draws + 1)
        z = totals * math.log(f / g) + (draws - totals) * (math.log1p(-f) - math.log1p(-g))
        chances = stats.binom.logpmf(totals, draws, g)
    # Where the masses are all in view, normalising them removes the rounding in their common factor.
    whole = logsumexp(chances)
    return logsumexp(chances + log_expit(start + z)) - (whole if abs(whole) < 1e-4 and pair.kl_gf * draws < 1 else 0)


@pytest.mark.parametrize("pair", DISCRETE, ids=name)
def test_discrete_errors_match_a_direct_sum(pair):
    for start in logit(PRIORS):
        _, under_g = log_mean_errors(pair, start, 2000)
        for draws in (1, 2, 9, 100, 2000):
            assert under_g[draws] == close(log_error_by_counting(pair, start, draws), 1e-8, floor=1)


@pytest.mark.parametrize("pair", PAIRS, ids=name)
def test_errors_fall_within_their_bound_from_the_one_step_integral(pair):
    one_step = drift(pair, PRIORS)
    assert one_step.weighted_mean == pytest.approx(1, rel=1e-10)
    for prior, kept in zip(PRIORS, one_step.under_g, strict=True):
        under_f, under_g = log_mean_errors(pair, logit(prior), 20_000 if prior == 0.3 else 30)
        slack = 1e-9 * np.maximum(1, -under_g)
        assert np.all(np.diff(under_g) <= slack[1:])
        assert np.all(under_g <= pair.chernoff_s * logit(prior) - pair.chernoff * np.arange(under_g.size) + slack)
        assert np.all(np.abs(under_f + math.log(prior) - under_g - math.log1p(-prior)) <= slack)
        if kept > 1e-280:
            assert under_g[1] == close(math.log(prior * kept), 1e-9, floor=1)


@pytest.mark.parametrize("draws", [3, 50, 20_000])
@pytest.mark.parametrize(
    ("pair", "pooled"),
    [
        (Pair(Normal(0, 1), Normal(0.1, 1)), lambda n: Pair(Normal(0, n**-0.5), Normal(0.1, n**-0.5))),
        (Pair(Gamma(0.01, 1), Gamma(0.01, 9)), lambda n: Pair(Gamma(0.01 * n, 1), Gamma(0.01 * n, 9))),
        (Pair(Beta(1, 1), Beta(1.3, 1)), lambda n: Pair(Gamma(n, 1), Gamma(n, 1.3))),
        (Pair(Normal(0, 1), Normal(0, 1.2)), lambda n: Pair(Gamma(n / 2, 1.44), Gamma(n / 2, 1))),
    ],
)
def test_many_draws_are_one_draw_of_their_sufficient_statistic(pair, pooled, draws):
    for prior, kept in zip(PRIORS, drift(pooled(draws), PRIORS).under_g, strict=True):
        assert log_mean_errors(pair, logit(prior), draws)[1][-1] == close(math.log(prior * kept), 1e-10, floor=1)


def test_the_error_far_below_the_smallest_float_matches_mpmath():
    pair, start, draws = Pair(Beta(1, 1), Beta(3, 1.2)), logit(0.3), 10_001
    with mp.workdps(25):
        level = law_cases.log_affinity(pair, 0.6)

        def integrand(y):
            s = mp.mpc(0.6, y)
            return (mp.exp(s * start + draws * (law_cases.log_affinity(pair, s) - level)) / mp.sinpi(s)).real

        expected = draws * level + mp.log(mp.quad(integrand, mp.linspace(0, 0.12, 5), method="gauss-legendre"))
    assert log_mean_errors(pair, start, draws)[1][-1] == close(expected, 1e-12)


@pytest.mark.parametrize("gap", [1e3, 1e6, 1e9])
def test_a_spike_far_out_in_a_wide_law_matches_its_limit(gap):
    """∫ f g / (f + g) is f's mass over the narrow stretch where g is the greater, across which log f is straight."""
    pair = Pair(Normal(gap, gap / 1e3), Normal(0, 1e-6))
    depth = float(pair.g.log_density_at_coordinate(0) - pair.f.log_density_at_coordinate(0))
    reach, slope = 1e-6 * math.sqrt(2 * depth), gap / pair.f.variance
    expected = float(pair.f.log_density_at_coordinate(0)) + math.log(2 * math.sinh(slope * reach) / slope)
    assert log_mean_errors(pair, 0.0, 1)[1][1] == close(expected, 1e-10)


@pytest.mark.parametrize("pair", PAIRS, ids=name)
def test_jensen_shannon_lies_between_its_hellinger_bounds(pair):
    hellinger = -math.expm1(pair.log_affinity(0.5))
    assert math.log(2) * hellinger * (1 - 1e-6) <= jensen_shannon(pair) <= hellinger * (1 + 1e-6)


@pytest.mark.parametrize(
    "pair",
    [Pair(Beta(0.01, 0.01), Beta(0.5, 2)), Pair(Gamma(0.02, 1), Gamma(40, 3)), Pair(Beta(2, 3), Beta(2 + 1e-8, 3))],
    ids=name,
)
def test_one_step_integrals_match_mpmath(pair):
    def integral(of):
        def at(u):
            jacobian = mp.exp(u) if pair.f.family == "gamma" else 1 / (2 + 2 * mp.cosh(u))
            return jacobian * of(*(mp.exp(law_cases.log_density(law, u)) for law in (pair.f, pair.g)))

        far = [10, 30, 100, 1000, 5000]
        ends = [-each for each in far[::-1]] + [-4, 0, 1, 2, 3, 4, 6] + (far if pair.f.family == "beta" else [])
        return mp.quad(at, ends, method="gauss-legendre", maxdegree=4)

    with mp.workdps(40):
        divergence = integral(lambda f, g: (f * mp.log(2 * f / (f + g)) + g * mp.log(2 * g / (f + g))) / 2)
        gain = integral(lambda f, g: f * (f / (f / 4 + 3 * g / 4) - 1) + 3 * (g - f) / 4)
    assert jensen_shannon(pair) == close(divergence, 1e-9)
    assert drift(pair, np.array([0.25])).gain_under_f[0] == close(gain, 1e-9)
