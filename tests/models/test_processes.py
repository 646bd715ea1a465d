import itertools
import math

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from finetti.maths.pair import Pair
from finetti.maths.seeds import generator
from finetti.maths.urns.urn import Urn
from finetti.models.families import Beta
from finetti.models.processes import Coin, FromUrn, PickedOnce, StickyChain, Trend

COLOURED = [Coin(0.3), FromUrn(Urn(2, 3, 2)), FromUrn(Urn(4, 4, -1)), StickyChain(0.8)]


@pytest.mark.parametrize("process", COLOURED, ids=str)
def test_strings_are_drawn_as_often_as_their_joint_probability_says(process):
    strings, rng = np.array(list(itertools.product([0.0, 1.0], repeat=3))), generator(1)
    tallies = np.bincount([int(process.draw(rng, 3) @ [4, 2, 1]) for _ in range(3000)], minlength=8)
    assert stats.chisquare(tallies, 3000 * np.exp(process.read(strings).log_joint)).pvalue > 0.001


def test_an_urns_joint_probability_is_the_closed_form():
    urn, string = Urn(2, 3, 1), np.array([1.0, 0, 0, 1, 0])
    reading = FromUrn(urn).read(string)
    assert math.exp(reading.log_joint) == pytest.approx(2 * 3 * 3 * 4 * 5 / (5 * 6 * 7 * 8 * 9))
    assert reading.beliefs[-1] == pytest.approx(0.4)


def test_picked_once_has_the_mixture_of_products_as_its_density():
    pair, draws = Pair(Beta(1, 2), Beta(3, 1.2)), np.array([0.2, 0.9, 0.55, 0.7])
    by_f, by_g = 0.3 * stats.beta.pdf(draws, 1, 2).prod(), 0.7 * stats.beta.pdf(draws, 3, 1.2).prod()
    reading = PickedOnce(pair, 0.3).read(pair.f.to_coordinate(draws))
    assert math.exp(reading.log_joint) == pytest.approx(by_f + by_g)
    assert expit(reading.beliefs[-1]) == pytest.approx(by_f / (by_f + by_g))


def test_the_trend_is_multivariate_normal():
    dates, rng = np.arange(5), generator(1)
    covariance = np.eye(5) + np.outer(dates, dates)
    draws = np.array([Trend().draw(rng, 5) for _ in range(4000)])
    assert np.cov(draws.T) == pytest.approx(covariance, rel=0.1, abs=0.2)
    reading = Trend().read(draws[:9])
    assert reading.log_joint == pytest.approx(stats.multivariate_normal(cov=covariance).logpdf(draws[:9]))
    assert reading.beliefs[:, -1] == pytest.approx(draws[:9] @ np.linalg.solve(covariance, dates))
