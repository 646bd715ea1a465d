import mpmath as mp
import numpy as np
import pytest
from scipy import stats

from finetti.maths.roots import find_root
from finetti.models.data import Trials
from finetti.models.families import Beta
from finetti.models.learner import Learner
from finetti.models.merging import total_variation
from finetti.models.prior import Prior, beta
from maths import law_cases
from maths.law_cases import close


def learner(law, heads, tails, ceiling=1):
    return Learner(Prior.only(beta(law.a, law.b, (0, ceiling))), Trials(heads, heads + tails))


def cases():
    rng = np.random.default_rng(4)
    for index in range(40):
        first, second = (Beta(*10 ** rng.uniform(-1, 3, 2)) for _ in range(2))
        flips = int(10 ** rng.uniform(0, 5)) - 1
        heads = rng.binomial(flips, rng.uniform())
        ceiling = rng.uniform(0.01, 0.99) if index % 2 else 1.0
        yield first, first if index % 10 == 1 else second, ceiling, heads, flips - heads


@pytest.mark.parametrize(("first", "second", "ceiling", "heads", "tails"), list(cases()))
def test_distance_and_forecast_match_mpmath(first, second, ceiling, heads, tails):
    mine, theirs = (Beta(prior.a + heads, prior.b + tails) for prior in (first, second))
    top = min(float(mine.to_coordinate(ceiling)), 700)
    with mp.workdps(50):
        kept = law_cases.tails(theirs, top)[0] if ceiling < 1 else 1
        kept_after_heads = law_cases.tails(Beta(theirs.a + 1, theirs.b), top)[0] if ceiling < 1 else 1

        @np.vectorize
        def excess(u):
            return float(law_cases.log_density(theirs, u) - mp.log(kept) - law_cases.log_density(mine, u))

        da, db = theirs.a - mine.a, theirs.b - mine.b
        turn = min(np.log(da / db), top) if da * db > 0 else top
        edges = [-700, *find_root(excess, [-700, turn], [turn, top]), top]
        gaps = [law_cases.tails(theirs, u)[0] / kept - law_cases.tails(mine, u)[0] for u in edges]
        distance = sum(max(gap, 0) for gap in np.diff(gaps))
        forecast = theirs.mean * kept_after_heads / kept
    one, other = learner(first, heads, tails), learner(second, heads, tails, ceiling)
    assert np.nan_to_num(total_variation(one, other)) == close(distance, 1e-9, floor=1)
    assert other.forecast == close(forecast, 1e-9)


def test_the_distance_between_posteriors_is_the_limit_of_that_between_forecasts():
    ones = np.arange(200_001)
    long_run = np.abs(stats.betabinom.pmf(ones, ones[-1], 9, 5) - stats.betabinom.pmf(ones, ones[-1], 10, 12)).sum() / 2
    distance = total_variation(learner(Beta(2, 2), 7, 3), learner(Beta(3, 9), 7, 3))
    assert distance == pytest.approx(long_run, abs=1e-4)
