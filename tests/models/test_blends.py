import numpy as np
import pytest
from numpy.polynomial import Polynomial
from scipy import optimize, stats

from finetti.maths.pair import Pair
from finetti.models.blends import BlendHistory, log_odds_drift, tipping_mix
from finetti.models.families import Normal


def test_the_drift_is_the_mean_step_under_the_blend_and_vanishes_at_the_tipping_point():
    pair, f, g = Pair(Normal(0, 1), Normal(1, 2)), stats.norm(0, 1), stats.norm(1, 2)
    under_f, under_g = (law.expect(lambda w: f.logpdf(w) - g.logpdf(w)) for law in (f, g))
    assert log_odds_drift(pair, 0.3) == pytest.approx(0.3 * under_f + 0.7 * under_g)
    assert tipping_mix(pair) == pytest.approx(under_g / (under_g - under_f))


def test_the_posterior_is_the_product_of_the_likelihoods():
    ratios = np.array([0.2, 3.0, 0.7, 9.0, 0.01])
    posterior = BlendHistory(np.log(ratios), lambda: None)
    product = np.prod([Polynomial([1, ratio - 1]) for ratio in ratios])
    density = product / product.integ()(1)
    np.testing.assert_allclose(posterior.density(5), density(posterior.blends), rtol=1e-4)
    assert posterior.mean[5] == pytest.approx((density * Polynomial([0, 1])).integ()(1), abs=1e-5)
    assert posterior.low[5] == pytest.approx(optimize.brentq(density.integ() - 0.05, 0, 1), abs=1e-4)
    np.testing.assert_allclose(posterior.density(0), 1)


@pytest.mark.parametrize("share", [0, 0.001, 0.4, 1])
def test_draws_that_give_away_their_source_leave_a_beta_posterior(share):
    from_f = np.random.default_rng(1).random(3000) < share
    posterior = BlendHistory(np.where(from_f, 1e30, -1e30), lambda: None)
    ones = np.append(0, from_f.cumsum())
    exact = stats.beta(1 + ones, 1 + np.arange(3001) - ones)
    for ours, theirs in (
        (posterior.mean, exact.mean()),
        (posterior.low, exact.ppf(0.05)),
        (posterior.high, exact.isf(0.05)),
    ):
        assert np.all(np.abs(ours - theirs) < 0.02 * exact.std())
    for draws in (64, 100, 3000):
        wanted = stats.beta.pdf(posterior.blends, 1 + ones[draws], 1 + draws - ones[draws])
        np.testing.assert_allclose(posterior.density(draws), wanted, rtol=0.01, atol=1e-9)
