"""Pooling, against sums over plain dense grids that share nothing with the product's."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, gammaln, softmax

from finetti.models.data import Events, Trials, Waits
from finetti.models.groups import normal
from finetti.models.groups.beta import BetaGroups
from finetti.models.groups.gamma import GammaGroups
from finetti.models.groups.misfit import FALSE_ALARMS, worst_fit
from finetti.models.groups.normal import NormalGroups
from finetti.models.groups.pooling import Posterior, central, pooled_given
from finetti.models.groups.ranks import batch_starts, gathered, ranked_batch

CHANCES = central(0.95)
TOLERANCE = 1e-3


def dense_grid(log_posterior, spreads, scan, columns):
    """Even in log spread, and at each spread even over wherever a scan finds the other parameter."""
    found = log_posterior(scan[None, :, None], spreads[:, None, None])
    near = found > found.max(axis=1, keepdims=True) - 16
    step = scan[1] - scan[0]
    low, high = scan[near.argmax(axis=1)] - step, scan[::-1][near[:, ::-1].argmax(axis=1)] + step
    # Staggered, so that narrow laws at small spreads do not line up.
    places = (np.arange(columns) + 0.618 * np.arange(spreads.size)[:, None] % 1) / columns
    other, spread = np.broadcast_arrays(low[:, None] + (high - low)[:, None] * places, spreads[:, None])
    weights = softmax(log_posterior(other[..., None], spread[..., None]) + np.log(spread * (high - low)[:, None]))
    kept = weights > 1e-10
    return other[kept], spread[kept], weights[kept]


def beta_answer(k, n):
    def log_posterior(c, s):
        evidence = stats.betabinom.logpmf(k, n, expit(c) / s**2, expit(-c) / s**2).sum(axis=-1)
        return evidence + np.log(expit(c) * expit(-c))[..., 0]

    c, s, weights = dense_grid(log_posterior, np.geomspace(1e-5, 1e4, 90), np.linspace(-14, 14, 141), 120)
    k0, n0 = np.append(k, 0), np.append(n, 0)
    return s, weights, lambda j: stats.beta(expit(c) / s**2 + k0[j], expit(-c) / s**2 + n0[j] - k0[j])


def gamma_answer(k, exposure):
    def log_posterior(c, s):
        a, b = s**-2, s**-2 / np.exp(c)
        return (gammaln(a + k) - gammaln(a) - a * np.log1p(exposure / b) - k * np.log(b + exposure)).sum(axis=-1)

    c, s, weights = dense_grid(log_posterior, np.geomspace(1e-5, 30, 90), np.linspace(-10, 60, 281), 120)
    k0, e0 = np.append(k, 0), np.append(exposure, 0)
    return s, weights, lambda j: stats.gamma(s**-2 + k0[j], scale=1 / (s**-2 / np.exp(c) + e0[j]))


def normal_answer(y, n, scatters):
    """Over τ and log σ, which the product never sums over."""

    def parts(log_sigma, tau):
        variances = np.exp(2 * log_sigma) / n + tau**2
        precision = (1 / variances).sum(axis=-1, keepdims=True)
        return variances, precision, (y / variances).sum(axis=-1, keepdims=True) / precision

    def log_posterior(log_sigma, tau):
        variances, precision, mu = parts(log_sigma, tau)
        between = -(np.log(variances) + (y - mu) ** 2 / variances).sum(axis=-1) / 2 - np.log(precision[..., 0]) / 2
        return between - ((n - 1).sum() * log_sigma + scatters.sum() / 2 / np.exp(2 * log_sigma))[..., 0]

    log_sigma, tau, weights = dense_grid(log_posterior, np.geomspace(1e-6, 1e7, 150), np.linspace(-5, 12, 100), 60)
    variances, precision, mu = parts(log_sigma[:, None], tau[:, None])
    own, y0 = np.column_stack([tau[:, None] ** 2 / variances, 0 * tau]), np.append(y, 0)

    def law(j):
        pull = 1 - own[:, j]
        return stats.norm(y0[j] + pull * (mu[:, 0] - y0[j]), np.sqrt(pull * tau**2 + pull**2 / precision[:, 0]))

    return tau / np.exp(log_sigma), weights, law


def case(model, size, spread, seed):
    random = np.random.default_rng([seed, size])
    n = np.round(np.exp(random.uniform(1, 4.5, size)))
    if model == "bernoulli":
        k = random.binomial(n.astype(int), random.beta(0.3 / spread**2, 0.7 / spread**2, size))
        return BetaGroups(Trials(k, n)), lambda: beta_answer(k, n)
    if model == "normal":
        y, scatters = random.normal(0, np.sqrt(spread**2 + 1 / n)), random.chisquare(n - 1)
        return NormalGroups(y, n, scatters), lambda: normal_answer(y, n, scatters)
    rates = random.gamma(spread**-2, spread**2, size)
    data = Events(random.poisson(rates * n), n) if model == "poisson" else Waits(n, random.gamma(n) / rates)
    return GammaGroups(data), lambda: gamma_answer(*data.sums)


def check_against_dense_grid(hierarchy, answer):
    _, weights, law_of = answer()
    posterior = Posterior(hierarchy)
    groups = posterior.pooled.groups
    quantiles = np.vstack([groups.quantiles(CHANCES), posterior.new_group.quantiles(CHANCES)])
    for j in {hierarchy.raw.argmin(), hierarchy.raw.argmax(), hierarchy.size}:
        law, found = law_of(j), quantiles[j]
        # A mean can be 0, so its error is judged against the width of its interval.
        slack = TOLERANCE * (np.full(3, found[2] - found[0]) / 4 if isinstance(hierarchy, NormalGroups) else found)
        assert (law.cdf((found - slack)[:, None]) @ weights <= CHANCES).all()
        assert (law.cdf((found + slack)[:, None]) @ weights >= CHANCES).all()
        if j < hierarchy.size:
            assert groups.means[j] == pytest.approx(law.mean() @ weights, abs=slack[1])
            assert groups.below(found[1:2] * 1.1)[j, 0] == pytest.approx(law.cdf(found[1] * 1.1) @ weights, abs=2e-4)


@pytest.mark.parametrize("model", ["bernoulli", "poisson", "exponential", "normal"])
@pytest.mark.parametrize(("size", "spread"), [(5, 0.3), (12, 0.001)])
def test_means_and_quantiles_match_a_dense_grid(model, size, spread):
    check_against_dense_grid(*case(model, size, spread, seed=1))


def test_groups_that_are_nearly_all_or_nothing_match_a_dense_grid():
    k, n = np.array([0, 1, 2, 3, 9]), np.array([4, 5, 9, 6, 10])
    check_against_dense_grid(BetaGroups(Trials(k, n)), lambda: beta_answer(k, n))


def test_the_spread_of_three_like_groups_has_its_closed_form():
    # With equal means and errors of 1, the density is 1/(1 + τ²): half a Cauchy law.
    spread = Posterior(NormalGroups(np.zeros(3), np.ones(3))).spread
    assert spread.quantiles(CHANCES) == pytest.approx(stats.halfcauchy.ppf(CHANCES), rel=TOLERANCE)
    assert spread.density == pytest.approx(stats.halfcauchy.pdf(spread.spreads), rel=TOLERANCE)


@pytest.mark.parametrize(
    ("hierarchy", "shared", "alone"),
    [
        (BetaGroups(Trials([3, 9, 20], [10, 30, 40])), stats.beta(33, 49), stats.beta(3, 7)),
        (GammaGroups(Events([3, 9, 20], [2, 4, 5])), stats.gamma(32, scale=1 / 11), stats.gamma(3, scale=1 / 2)),
        (NormalGroups(np.array([1.0, 2, 6]), np.array([1.0, 1, 2])), stats.norm(3.75, 0.5), stats.norm(1, 1)),
    ],
)
def test_a_given_spread_runs_from_all_the_same_to_unrelated(hierarchy, shared, alone):
    for spread, law in ((0, shared), (0.041 * hierarchy.least_spread, shared), (1e3, alone)):
        found = pooled_given(hierarchy, spread).groups.quantiles(CHANCES)[0]
        assert found == pytest.approx(law.ppf(CHANCES), rel=2 * TOLERANCE if 0 < spread < 1 else TOLERANCE)


def test_a_billion_trials_speak_for_themselves():
    k, n = np.array([2e8, 3e8, 2.5e8, 2]), np.array([1e9, 1e9, 1e9, 5])
    found = Posterior(BetaGroups(Trials(k, n))).pooled.groups.quantiles(CHANCES)[:3]
    exact = stats.beta(k[:3, None], (n - k)[:3, None])
    assert (abs(found - exact.ppf(CHANCES)) < 0.01 * exact.std()).all()


def test_a_group_with_no_data_changes_nothing_and_is_a_new_group():
    without = Posterior(GammaGroups(Events([3, 9, 20, 4], [2, 4, 5, 3])))
    found = Posterior(GammaGroups(Events([3, 9, 20, 4, 0], [2, 4, 5, 3, 0]))).pooled.groups.quantiles(CHANCES)
    expected = np.vstack([without.pooled.groups.quantiles(CHANCES), without.new_group.quantiles(CHANCES)])
    assert found == pytest.approx(expected, rel=TOLERANCE)


@pytest.mark.parametrize("model", ["bernoulli", "poisson", "normal"])
def test_the_chance_of_being_best_matches_the_draws_of_a_dense_grid(model):
    hierarchy, answer = case(model, 5, 0.2, seed=2)
    _, weights, law_of = answer()
    random = np.random.default_rng(0)
    thetas = np.array([law_of(j).rvs((4, weights.size), random_state=random) for j in range(5)])
    expected = [(thetas.argmin(axis=0) == j).mean(axis=0) @ weights for j in range(5)]
    posterior = Posterior(hierarchy)
    *_, leagues = gathered((ranked_batch(posterior, 1, start, highest_first=False) for start in batch_starts(5)), 5)
    ranks = leagues.ranks(0.95)
    assert ranks.wins / ranks.leagues == pytest.approx(expected, abs=0.025)


@pytest.mark.parametrize("model", ["bernoulli", "poisson", "exponential", "normal"])
def test_exchangeable_groups_seldom_hold_a_misfit(model):
    misfits = [worst_fit(Posterior(case(model, 10, 0.2, seed)[0])) for seed in range(20)]
    assert sum(misfit.chance < FALSE_ALARMS for misfit in misfits) <= 2


def test_a_misfit_is_judged_by_the_forecast_of_the_others():
    k, n = np.array([9, 12, 10, 8, 11, 10, 13, 9, 60]), np.full(9, 100)
    _, weights, law_of = beta_answer(k[:-1], n[:-1])
    misfit = worst_fit(Posterior(BetaGroups(Trials(k, n))))
    tail = stats.betabinom.pmf(np.arange(60, 101)[:, None], 100, *law_of(8).args).sum(axis=0) @ weights
    assert (misfit.group, misfit.high) == (8, True)
    assert misfit.chance == pytest.approx(18 * tail, rel=0.02)
    assert misfit.chance < FALSE_ALARMS


@pytest.mark.parametrize(
    ("hierarchy", "lack"),
    [
        (BetaGroups(Trials([0, 4, 0], [3, 4, 5])), "both a success and a failure"),
        (GammaGroups(Events([0, 4, 0], [3, 4, 5])), "two groups with events"),
        (GammaGroups(Waits([1, 4, 2], [0, 4, 5])), "one wait longer than 0"),
        (NormalGroups(np.ones(2), np.ones(2)), "three groups"),
        (NormalGroups(np.arange(4.0), np.ones(4), np.zeros(4)), "two measurements that differ"),
    ],
)
def test_too_little_data_says_what_is_needed(hierarchy, lack):
    assert lack in hierarchy.lacks


@pytest.mark.parametrize("reach", [0, 1, 5.9, 9])
def test_many_rates_have_the_evidence_of_negative_binomial_counts(reach):
    random = np.random.default_rng(4)
    exposures = np.exp(random.uniform(-reach, reach, 600))
    counts = random.poisson(3 * exposures)
    means, spreads = np.array([3, 2.5, 0.01, 40]), np.array([0.01, 0.3, 2, 20])
    shapes = spreads[:, None] ** -2
    exact = stats.nbinom.logpmf(counts, shapes, shapes / (shapes + means[:, None] * exposures)).sum(axis=1)
    found = GammaGroups(Events(counts, exposures)).log_posterior(np.log(means), spreads)
    assert found - found[0] == pytest.approx(exact - exact[0], abs=1e-6)


@pytest.mark.parametrize("scattered", [True, False])
def test_the_quick_densities_of_very_many_groups_give_the_same_intervals(scattered, monkeypatch):
    random, counts = np.random.default_rng(3), np.tile([1.0, 1, 1, 9], 260)
    hierarchy = normal.NormalGroups(random.normal(0, 1.1 / np.sqrt(counts)), counts, counts - 1 if scattered else None)
    quick = Posterior(hierarchy).pooled.groups
    monkeypatch.setattr(normal, "_MANY", np.inf)
    exact = Posterior(hierarchy).pooled.groups
    levels = [0.00005, 0.025, 0.5, 0.975]
    assert 0 < np.abs(quick.quantiles(levels) - exact.quantiles(levels)).max() < 1e-6
    assert quick.means == pytest.approx(exact.means, abs=1e-7)
