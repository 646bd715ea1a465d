import math

import mpmath as mp
import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, log_expit, logit, logsumexp

from finetti.maths.mean_error import exact_errors, mean_belief, mean_belief_picked_once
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
        under_g = exact_errors(pair, start, 2000).log_g
        for draws in (1, 2, 9, 100, 2000):
            assert under_g[draws] == close(log_error_by_counting(pair, start, draws), 1e-8, floor=1)


@pytest.mark.parametrize("pair", PAIRS, ids=name)
def test_errors_fall_within_their_bound_from_the_one_step_integral(pair):
    one_step = drift(pair, PRIORS)
    assert one_step.weighted_mean == pytest.approx(1, rel=1e-10)
    for prior, kept in zip(PRIORS, one_step.under_g, strict=True):
        errors = exact_errors(pair, logit(prior), 20_000 if prior == 0.3 else 30)
        under_f, under_g = errors.log_f, errors.log_g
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
        assert exact_errors(pair, logit(prior), draws).log_g[-1] == close(math.log(prior * kept), 1e-10, floor=1)


def test_the_error_far_below_the_smallest_float_matches_mpmath():
    pair, start, draws = Pair(Beta(1, 1), Beta(3, 1.2)), logit(0.3), 10_001
    with mp.workdps(25):
        level = law_cases.log_affinity(pair, 0.6)

        def integrand(y):
            s = mp.mpc(0.6, y)
            return (mp.exp(s * start + draws * (law_cases.log_affinity(pair, s) - level)) / mp.sinpi(s)).real

        expected = draws * level + mp.log(mp.quad(integrand, mp.linspace(0, 0.12, 5), method="gauss-legendre"))
    assert exact_errors(pair, start, draws).log_g[-1] == close(expected, 1e-12)


@pytest.mark.parametrize("gap", [1e3, 1e6, 1e9])
def test_a_spike_far_out_in_a_wide_law_matches_its_limit(gap):
    """∫ f g / (f + g) is f's mass over the narrow stretch where g is the greater, across which log f is straight."""
    pair = Pair(Normal(gap, gap / 1e3), Normal(0, 1e-6))
    depth = float(pair.g.log_density_at_coordinate(0) - pair.f.log_density_at_coordinate(0))
    reach, slope = 1e-6 * math.sqrt(2 * depth), gap / pair.f.variance
    expected = float(pair.f.log_density_at_coordinate(0)) + math.log(2 * math.sinh(slope * reach) / slope)
    assert exact_errors(pair, 0.0, 1).log_g[1] == close(expected, 1e-10)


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


def law_of_the_log_odds(pair, mix, start, draws):
    """Its points and their log chances: by convolution for a count, and on a fine grid for a blend of Normal walks."""
    f, g = pair.f.mean, pair.g.mean
    if pair.f.family == "bernoulli":
        totals = np.arange(draws + 1)
        z = totals * math.log(f / g) + (draws - totals) * (math.log1p(-f) - math.log1p(-g))
        return start + z, stats.binom.logpmf(totals, draws, mix * f + (1 - mix) * g)
    from_f = np.arange(draws + 1)[:, None]
    picks = stats.binom.logpmf(from_f, draws, mix)
    if pair.f.family == "poisson":
        totals = np.arange(3000)
        chances = stats.poisson.logpmf(totals, from_f * f + (draws - from_f) * g)
        return start + totals * math.log(f / g) - draws * (f - g), logsumexp(picks + chances, axis=0)
    gap = abs(f - g)
    z, spacing = np.linspace(-1, 1, 12_001, retstep=True)
    reach = draws * gap**2 / 2 + 12 * gap * math.sqrt(draws) + 30
    chances = stats.norm.logpdf(reach * z, (from_f - draws / 2) * gap**2, gap * math.sqrt(draws))
    return start + reach * z, logsumexp(picks + chances, axis=0) + math.log(reach * spacing)


SUMMABLE = [
    Pair(Bernoulli(0.5), Bernoulli(0.65)),
    Pair(Bernoulli(0.99), Bernoulli(0.05)),
    Pair(Bernoulli(1e-4), Bernoulli(0.01)),
    Pair(Poisson(3), Poisson(4)),
    Pair(Poisson(0.01), Poisson(5)),
    Pair(Normal(0, 1), Normal(0.3, 1)),
    Pair(Normal(0, 1), Normal(5, 1)),
]


def log_mean_and_spread(log_values, log_chances):
    log_mean = logsumexp(log_chances + log_values)
    return log_mean, math.sqrt(max(math.expm1(logsumexp(log_chances + 2 * log_values) - 2 * log_mean), 0))


@pytest.mark.parametrize("mix", [0, 1e-3, 0.3, 0.5, 1])
@pytest.mark.parametrize("pair", SUMMABLE, ids=name)
def test_the_mean_belief_and_its_spread_match_a_direct_sum(pair, mix):
    for start in logit(PRIORS):
        found = mean_belief(pair, mix, start, 50)
        for draws in (1, 7, 50):
            log_odds, log_chances = law_of_the_log_odds(pair, mix, start, draws)
            sides = [log_mean_and_spread(log_expit(sign * log_odds), log_chances) for sign in (1, -1)]
            assert found.logit[draws] == pytest.approx(sides[0][0] - sides[1][0], abs=2e-5)
            spread = min(sides)[1]
            assert spread * (1 - 1e-4) <= found.spread[draws]
            if start == logit(0.3):
                assert found.spread[draws] == pytest.approx(spread, rel=1e-3)


@pytest.mark.parametrize("pair", SUMMABLE, ids=name)
def test_the_spreads_of_the_errors_match_a_direct_sum(pair):
    start, draws, s = logit(0.3), 20, pair.chernoff_s
    errors = exact_errors(pair, start, draws)
    (log_odds, under_f), (_, under_g) = (law_of_the_log_odds(pair, mix, start, draws) for mix in (1, 0))
    tilted = s * under_f + (1 - s) * under_g + draws * pair.chernoff
    for found, log_values, log_chances in (
        (errors.spread_f, log_expit(-log_odds), under_f),
        (errors.spread_g, log_expit(log_odds), under_g),
        (errors.spread_tilted, log_expit(-log_odds) + (1 - s) * log_odds, tilted),
    ):
        assert found[draws] == pytest.approx(log_mean_and_spread(log_values, log_chances)[1], rel=1e-5)
    variance = (0.3 * np.exp(under_f) + 0.7 * np.exp(under_g)) @ (expit(log_odds) - 0.3) ** 2
    assert 0.3 * mean_belief_picked_once(pair, start, draws).spread[draws] == pytest.approx(variance**0.5, rel=1e-5)


@pytest.mark.parametrize("mix", [0.1, 0.9, 1])
@pytest.mark.parametrize("pair", PAIRS, ids=name)
def test_the_mean_belief_after_one_draw_matches_the_one_step_integral(pair, mix):
    one_step = drift(pair, np.array([0.3]))
    expected = 0.3 * (mix * one_step.under_f[0] + (1 - mix) * one_step.under_g[0])
    found = mean_belief(pair, mix, logit(0.3), 1).value[1]
    # Only a blend of laws whose draws move the log odds by thousands may be out of reach.
    assert found == pytest.approx(expected, rel=1e-5) or (
        math.isnan(found) and mix < 1 and pair.kl_fg + pair.kl_gf > 1e3
    )


@pytest.mark.parametrize(
    ("pair", "mix"),
    [
        (Pair(Bernoulli(0.026), Bernoulli(0.9999)), 0.7),
        (Pair(Bernoulli(0.97), Bernoulli(0.08)), 1e-6),
        (Pair(Bernoulli(0.4), Bernoulli(0.6)), 0.5),
    ],
)
def test_the_mean_belief_under_a_blend_holds_at_late_dates(pair, mix):
    found = mean_belief(pair, mix, 3.0, 20_000)
    for draws in (700, 20_000):
        log_odds, log_chances = law_of_the_log_odds(pair, mix, 3.0, draws)
        expected = logsumexp(log_chances + log_expit(log_odds)) - logsumexp(log_chances + log_expit(-log_odds))
        assert found.logit[draws] == pytest.approx(expected, rel=1e-8, abs=2e-5)
