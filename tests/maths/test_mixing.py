import math

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

from finetti.maths.exchangeability.mixing import Mixing, Point
from finetti.maths.seeds import generator
from finetti.models.families import Beta

PARTS = Mixing((0.25, 0.35, 0.3, 0.1), (Point(0.3), Beta(2, 3), Beta(0.01, 0.02), Beta(30_000, 70_000)))


def shares_by_mpmath(mixing, seen, reds):
    for weight, part in zip(mixing.weights, mixing.parts, strict=True):
        if isinstance(part, Point):
            yield weight * mp.mpf(part.mean) ** reds * (1 - mp.mpf(part.mean)) ** (seen - reds)
        else:
            a, b = mp.mpf(part.a), mp.mpf(part.b)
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
    assert PARTS.log_probability(seen, reds) == pytest.approx(log_total, rel=1e-12, abs=1e-10)
    assert PARTS.log_weights(seen, reds) == pytest.approx(log_weights, rel=1e-12, abs=1e-10)
    assert PARTS.next_red(seen, reds) == pytest.approx(next_red, rel=1e-10, abs=0)
    assert PARTS.after(seen, reds).mean == pytest.approx(next_red, rel=1e-10, abs=0)


def test_a_flat_law_forecasts_by_the_rule_of_succession():
    flat, reds = Mixing((1,), (Beta(1, 1),)), np.arange(13)
    assert flat.next_red(12, reds) == pytest.approx((reds + 1) / 14)
    assert flat.log_probability(12, 5) == pytest.approx(-math.log(13 * math.comb(12, 5)))


def test_point_masses_at_the_ends_rule_out_mixed_strings():
    ends = Mixing((0.25, 0.75), (Point(0), Point(1)))
    assert [ends.allows(3, reds) for reds in range(4)] == [True, False, False, True]
    assert ends.log_probability(3, 3) == pytest.approx(math.log(0.75))
    assert ends.after(3, 0).weights == (1, 0)


def test_the_distribution_function_keeps_point_masses():
    mixing, thetas = Mixing((0.4, 0.6), (Point(0.5), Beta(2, 3))), np.array([0, 0.49, 0.5, 1])
    assert mixing.cdf(thetas) == pytest.approx(0.4 * (thetas >= 0.5) + 0.6 * stats.beta.cdf(thetas, 2, 3))


def test_simulated_counts_have_the_mixtures_law():
    mixing, reds = Mixing((0.4, 0.6), (Point(0.8), Beta(2, 3))), np.arange(8)
    frequencies = mixing.frequencies(generator(1), 20_000, np.array([2, 7]))[1]
    law = 0.4 * stats.binom.pmf(reds, 7, 0.8) + 0.6 * stats.betabinom.pmf(reds, 7, 2, 3)
    assert stats.chisquare(np.bincount(np.rint(7 * frequencies).astype(int)), 20_000 * law).pvalue > 0.001
    assert mixing.frequency_variance(7) == pytest.approx(law @ (reds / 7 - mixing.mean) ** 2)
