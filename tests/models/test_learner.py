import math

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

from finetti.maths.urns.urn import Urn
from finetti.models.data import Trials
from finetti.models.learner import Learner
from finetti.models.prior import Prior, beta, point

PARTS = Prior((0.25, 0.35, 0.3, 0.1), (point(0.3), beta(2, 3), beta(0.01, 0.02), beta(30_000, 70_000)))


def shares_by_mpmath(prior, seen, reds):
    for weight, part in zip(prior.weights, prior.parts, strict=True):
        if part.is_point:
            theta = mp.mpf(part.numbers[0])
            yield weight * theta**reds * (1 - theta) ** (seen - reds)
        else:
            a, b = map(mp.mpf, part.numbers)
            yield weight * mp.beta(a + reds, b + seen - reds) / mp.beta(a, b)


@pytest.mark.parametrize(
    ("seen", "reds"),
    [(0, 0), (1, 1), (60, 20), (10**6, 300_900), (10**6, 0), (10**6, 10**6), (10**6, 500_000), (10**9, 300_030_000)],
)
def test_the_posterior_agrees_with_mpmath(seen, reds):
    with mp.workdps(50):
        shares = list(shares_by_mpmath(PARTS, seen, reds))
        total = sum(shares)
        log_weights = [float(mp.log(share / total)) for share in shares]
        next_red = float(sum(shares_by_mpmath(PARTS, seen + 1, reds + 1)) / total)
        log_total = float(mp.log(total))
    learner = Learner(PARTS, Trials(reds, seen))
    assert learner.log_evidence == pytest.approx(log_total, rel=1e-12, abs=1e-10)
    assert learner.log_weights == pytest.approx(log_weights, rel=1e-12, abs=1e-10)
    assert learner.forecast == pytest.approx(next_red, rel=1e-10, abs=0)


def test_a_flat_law_forecasts_by_the_rule_of_succession():
    reds = np.arange(13)
    learner = Learner(Prior.only(beta(1, 1)), Trials()).after(Trials(reds, 12))
    assert learner.forecast == pytest.approx((reds + 1) / 14)
    assert learner.log_evidence[5] == pytest.approx(-math.log(13 * math.comb(12, 5)))


def test_the_evidence_is_the_product_of_the_forecasts():
    learner, product = Learner(PARTS, Trials()), 1
    for red in (1, 0, 0, 1, 1, 1):
        product *= learner.forecast if red else 1 - learner.forecast
        learner = learner.after(Trials(red, 1))
    assert learner.log_evidence == pytest.approx(math.log(product))


def test_an_urn_reaches_the_learners_answers_by_counting_balls():
    urn, reds = Urn(2, 3, 4), np.arange(8)
    learner = Learner(Prior.only(beta(*urn.limit_shapes)), Trials(reds, 7))
    assert learner.forecast == pytest.approx(urn.next_red(7, reds))
    assert np.exp(learner.log_evidence) == pytest.approx([float(urn.string_probability(7, k)) for k in range(8)])


def test_point_masses_at_the_ends_rule_out_mixed_strings():
    learner = Learner(Prior((0.25, 0.75), (point(0), point(1))), Trials(np.arange(4), 3))
    assert np.exp(learner.log_evidence) == pytest.approx([0.25, 0, 0, 0.75])
    np.testing.assert_equal(learner.forecast, [0, np.nan, np.nan, 1])


def test_the_distribution_function_keeps_point_masses():
    learner, thetas = Learner(Prior((0.4, 0.6), (point(0.5), beta(2, 3))), Trials()), np.array([0, 0.49, 0.5, 1])
    assert learner.cdf(thetas) == pytest.approx(0.4 * (thetas >= 0.5) + 0.6 * stats.beta.cdf(thetas, 2, 3))
