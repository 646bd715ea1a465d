import numpy as np
import pytest
from scipy import stats

from finetti.models.data import Events, Measurements, Trials, Waits
from finetti.models.defaults import MODELS, default_prior
from finetti.models.forecast import forecast_of, plug_in_forecast, ranks
from finetti.models.learner import Learner
from finetti.models.prior import Part, Prior, beta, point

pytestmark = pytest.mark.filterwarnings("error")
LEVELS = np.array([0.025, 0.5, 0.975])
# Each is so wide that it acts as the model's default prior, and is cut so that it has no closed form.
VAGUE = {
    Trials: Part("uniform", (0, 1)),
    Events: Part("gamma", (0.5, 1e-12), (0, 1e6)),
    Waits: Part("gamma", (1e-9, 1e-12), (1e-9, 1e6)),
    Measurements: Part("uniform", (-1e6, 1e6)),
}


def textbook(ahead):
    return [
        (Trials(20, 60), stats.betabinom(ahead, 21, 41)),
        (Trials(0, 1000), stats.betabinom(ahead, 1, 1001)),
        (Events(0, 3), stats.nbinom(0.5, 3 / (3 + ahead))),
        (Events(66, 477), stats.nbinom(66.5, 477 / (477 + ahead))),
        (Waits(5, 20), stats.f(2 * ahead, 10, scale=4)),
        (Measurements(6, 2, 45), stats.t(5, 2, 3 * (1 / ahead + 1 / 6) ** 0.5)),
    ]


@pytest.mark.parametrize("ahead", [1, 2, 20, 5000])
@pytest.mark.parametrize("closed", [True, False])
def test_forecasts_are_the_textbook_laws(ahead, closed):
    for data, law in textbook(ahead):
        forecast = forecast_of(
            Learner(default_prior(type(data)) if closed else Prior.only(VAGUE[type(data)]), data), ahead
        )
        quantiles = law.ppf(LEVELS)
        assert forecast.interval(0.95) == pytest.approx(quantiles, rel=1e-6)
        assert forecast.cdf(quantiles) == pytest.approx(law.cdf(quantiles), abs=1e-7)
        assert forecast.mean == pytest.approx(law.mean())


@pytest.mark.parametrize("ahead", [1e9, 1e12])
def test_far_ahead_the_forecast_becomes_the_posterior(ahead):
    prior = Prior((0.05, 0.95), (point(0.3), Part("laplace", (0.5, 0.2), (0.1, 2))))
    for data in (Trials(20, 60), Events(6, 17), Waits(5, 20), Measurements(6, 0.4, 1)):
        learner = Learner(prior, data)
        forecast, limit = forecast_of(learner, ahead), learner.interval(0.9)
        found = forecast.interval(0.9) / (ahead if forecast.discrete else 1)
        assert found == pytest.approx(1 / limit[::-1] if isinstance(data, Waits) else limit, rel=1e-3)
        assert found[2] == pytest.approx(1 / limit[0] if isinstance(data, Waits) else limit[2], rel=1e-6)


def test_points_forecast_a_mixture_of_binomials_whose_bins_hold_whole_numbers():
    forecast = forecast_of(Learner(Prior((0.5, 0.3, 0.2), (point(0), point(0.4), point(1))), Trials()), 9)
    edges, chances = forecast.histogram(0, 9)
    assert edges.tolist() == list(np.arange(11) - 0.5)
    assert chances == pytest.approx(stats.binom.pmf(np.arange(10)[:, None], 9, [0, 0.4, 1]) @ [0.5, 0.3, 0.2])
    assert forecast.interval(0.95).tolist() == [0, 0, 9]
    assert np.diff(forecast.histogram(0, 9, bins=4)[0]).tolist() == [3] * 4


def test_a_tie_goes_to_the_lesser_count():
    assert forecast_of(Learner(Prior.only(beta(1, 1)), Trials()), [1, 3, 39]).quantile(0.5).tolist() == [0, 1, 19]


def test_the_plug_in_law_takes_the_estimate_as_known():
    for data, law in (
        (Trials(20, 60), stats.binom(10**6, 21 / 62)),
        (Events(6, 13), stats.poisson(0.5 * 10**6)),
        (Waits(5, 20), stats.gamma(10**6, scale=4e-6)),
        (Measurements(6, 2, 45), stats.norm(2, 3e-3)),
    ):
        found = plug_in_forecast(Learner(default_prior(type(data)), data), 10**6).interval(0.95)
        assert found == pytest.approx(law.ppf(LEVELS), rel=1e-8)


@pytest.mark.parametrize("model", MODELS.values())
@pytest.mark.parametrize("closed", [True, False])
def test_ranks_are_uniform_only_where_the_model_holds(model, closed):
    rng, count = np.random.default_rng(6), 400
    prior = default_prior(model) if closed else Prior.only(VAGUE[model])
    for thetas, holds in ((np.full(count, 0.3), True), (rng.choice([0.02, 0.9], count), False)):
        values = {
            Trials: rng.binomial(8, thetas),
            Events: rng.poisson(8 * thetas),
            Waits: rng.exponential(1 / thetas),
            Measurements: rng.normal(thetas, 0.1),
        }[model]
        found = ranks(prior, model.of_rows(values, 8), np.arange(count), rng)
        assert np.isfinite(found[2:]).all()
        assert (stats.kstest(found[2:], "uniform").pvalue > 0.001) == holds


@pytest.mark.parametrize("model", [Events, Waits, Measurements])
def test_there_is_no_forecast_from_too_little(model):
    assert np.isnan(forecast_of(Learner(default_prior(model), model()), 3).interval(0.9)).all()


@pytest.mark.parametrize("ahead", [7, 120, 3000])
def test_a_mixture_forecasts_as_its_parts_do_together(ahead):
    shapes, weights = np.array([[0.5, 3], [40, 2]]), np.array([0.5, 0.3, 0.2])
    prior, counts = Prior(tuple(weights), (point(0.5), beta(0.5, 3), beta(40, 2))), np.arange(ahead + 1)
    for heads, flips in ((0, 0), (3, 4), (20, 60)):
        before = [stats.binom(flips, 0.5), *(stats.betabinom(flips, *each) for each in shapes)]
        after = [stats.binom(ahead, 0.5), *(stats.betabinom(ahead, a + heads, b + flips - heads) for a, b in shapes)]
        shares = weights * [law.pmf(heads) for law in before]
        below = np.average([law.pmf(counts).cumsum() for law in after], axis=0, weights=shares)
        forecast = forecast_of(Learner(prior, Trials(heads, flips)), ahead)
        assert forecast.cdf(counts[::7]) == pytest.approx(below[::7], abs=2e-9)
        assert forecast.quantile(LEVELS).tolist() == np.searchsorted(below, LEVELS).tolist()
