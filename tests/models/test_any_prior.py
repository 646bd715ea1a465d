import itertools
import math

import mpmath as mp
import numpy as np
import pytest
from scipy import special, stats

from finetti.models.data import Events, Measurements, Trials, Waits, prefix_lengths
from finetti.models.defaults import MODELS, default_prior
from finetti.models.learner import Learner
from finetti.models.pieces import Piece, piece_of
from finetti.models.prior import Part, Prior, beta, point
from models.posterior_cases import LOG_DENSITIES, log_likelihood, posterior, random_data, random_law

pytestmark = pytest.mark.filterwarnings("error")
LEVELS = np.array([0.025, 0.5, 0.975])
SPIKE = Part("normal", (0.5, 1e-5), (0.5, 1))


def check_against_mpmath(law, data):
    learner = Learner(Prior.only(law), data)
    quantiles = learner.quantile(LEVELS)
    nodes, chances, log_evidence = posterior(law, data, quantiles)
    mean = chances @ nodes
    sd = float(chances @ (nodes - mean) ** 2) ** 0.5
    assert learner.mean == pytest.approx(float(mean), rel=1e-13, abs=1e-6 * min(sd, abs(float(mean))))
    assert [chances[nodes < each].sum() for each in quantiles] == pytest.approx(LEVELS, abs=1e-6)
    assert learner.log_evidence == pytest.approx(float(log_evidence), rel=1e-13, abs=1e-6)
    with mp.workdps(30):
        at_median = log_likelihood(data, mp.mpf(quantiles[1]))
        log_factor = float(log_evidence - at_median)
    assert learner.log_fit - data.log_fit_of_points(quantiles)[1] == pytest.approx(log_factor, rel=1e-6, abs=1e-6)
    assert learner.log_odds_above(quantiles[2]) == pytest.approx(special.logit(0.025), rel=1e-6)


@pytest.mark.parametrize(("seed", "pair"), list(enumerate(itertools.product(MODELS, LOG_DENSITIES))), ids=str)
def test_every_law_under_every_model_agrees_with_mpmath(seed, pair):
    rng = np.random.default_rng(seed)
    law = random_law(rng, pair[1])
    check_against_mpmath(law, random_data(rng, MODELS[pair[0]], float(Learner(Prior.only(law), Trials()).mean)))


@pytest.mark.parametrize(
    ("law", "data"),
    [
        (SPIKE, Trials()),
        (SPIKE, Trials(499_900_000, 10**9)),
        (Part("uniform", (0.5, 0.95)), Trials(3e8, 10**9)),
        (Part("normal", (0, 1)), Measurements(30, 20, 3e-11)),
        (Part("normal", (0, 0.1)), Measurements(10, 1, 0.0005)),
    ],
    ids=str,
)
def test_spikes_and_second_peaks_are_found(law, data):
    check_against_mpmath(law, data)


def test_the_quadrature_reproduces_every_closed_form():
    rng = np.random.default_rng(1)
    sizes = np.append(0, np.round(10 ** rng.uniform(0, 9, 60)))
    counts = rng.binomial(sizes.astype(int), rng.choice([0, 1e-7, 0.3, 1], len(sizes)))
    shapes = 10 ** rng.uniform(-2, 5, (4, 2))
    cases = [(beta(*each), Trials(counts, sizes)) for each in (*shapes, (0.01, 0.01))]
    cases += [(Part("gamma", tuple(each)), Events(counts, sizes / 7)) for each in shapes]
    cases += [(Part("power", (0.5,)), Events(counts, sizes + 1)), (Part("power", (0,)), Waits(counts + 1, sizes + 1))]
    cases += [(Part("constant", ()), Measurements(sizes + 4, 1e3, rng.gamma(sizes + 1)))]
    for law, data in cases:
        general, closed = Piece(law, data), piece_of(law, data)
        assert type(closed) is not Piece
        assert general.log_fit == pytest.approx(closed.log_fit, rel=1e-9, abs=1e-6)
        assert general.mean == pytest.approx(closed.mean, rel=1e-6, abs=0)


@pytest.mark.parametrize("size", [2, 30, 10**5, 10**9])
def test_the_default_posteriors_are_the_textbook_laws(size):
    count = size // 3
    for data, law in (
        (Trials(count, size), stats.beta(1 + count, 1 + size - count)),
        (Events(count, 7), stats.gamma(0.5 + count, scale=1 / 7)),
        (Waits(size, 7), stats.gamma(size, scale=1 / 7)),
        (Measurements(size, 5, 3 * (size - 1)), stats.t(size - 1, 5, math.sqrt(3 / size))),
    ):
        learner, quantiles = Learner(default_prior(type(data)), data), law.ppf(LEVELS)
        assert learner.interval(0.95) == pytest.approx(quantiles, abs=1e-6 * np.ptp(quantiles))
        assert learner.cdf(quantiles) == pytest.approx(LEVELS, abs=1e-7)
        assert learner.density(quantiles) == pytest.approx(law.pdf(quantiles), rel=1e-5)
        far = law.isf(1e-12)
        assert learner.log_odds_above(far) == pytest.approx(law.logsf(far), rel=1e-6) or size == 2


def test_quantiles_stop_at_points_and_at_the_start_of_a_gap():
    prior = Prior((0.25, 0.25, 0.5), (Part("uniform", (0, 0.2)), point(0.4), Part("uniform", (0.8, 1))))
    quantiles = Learner(prior, Trials()).quantile([0.1, 0.25, 0.26, 0.5, 0.75])
    assert quantiles == pytest.approx([0.08, 0.2, 0.4, 0.4, 0.9], abs=1e-7)
    assert quantiles[2] == 0.4
    assert Learner(Prior((0.5, 0.5), (point(0), point(1))), Trials([0, 0], [0, 1])).quantile(0.9).tolist() == [1, 0]


def test_a_point_at_the_null_is_not_above_it():
    learner = Learner(Prior((0.5, 0.5), (point(0.5), beta(1, 1))), Trials())
    assert special.expit(learner.log_odds_above(0.5)) == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("data", "defined"),
    [
        (Events([0, 0, 1], [0, 1, 1]), [False, True, True]),
        (Waits([0, 1, 1], [0, 0, 2]), [False, False, True]),
        (Measurements([0, 1, 2, 2], 5, [0, 0, 0, 1]), [False, False, False, True]),
    ],
    ids=str,
)
def test_too_little_data_gives_nan_and_says_what_is_needed(data, defined):
    for prior in (default_prior(type(data)), Prior((0.5, 0.5), (point(3), Part("laplace", (2, 1))))):
        learner, defined[0] = Learner(prior, data), prior.is_proper
        assert learner.is_defined.tolist() == defined
        assert np.isfinite(learner.interval(0.9)).all(axis=0).tolist() == defined
        assert np.isfinite(learner.log_odds_above(1)).tolist() == defined
    assert data.needs


def test_means_that_do_not_exist_are_not_given():
    assert np.isnan(Learner(default_prior(Measurements), Measurements(2, 5, 1)).mean)
    assert Learner(default_prior(Waits), Waits([1, 3], 4)).forecast.tolist() == [np.inf, 2]
    cut = Learner(Prior.only(Part("uniform", (0, 1e3))), Waits([0, 2], [0, 4]))
    assert cut.forecast == pytest.approx([np.inf, 2])
    assert Learner(Prior.only(Part("lognormal", (0, 5))), Waits()).forecast == pytest.approx(math.exp(12.5))
    assert Learner(Prior.only(Part("lognormal", (0, 10))), Events()).mean == pytest.approx(math.exp(50))


@pytest.mark.parametrize("model", MODELS.values())
def test_running_sums_are_those_of_the_rows_one_by_one(model):
    rng = np.random.default_rng(2)
    values, counts = rng.integers(0, 4, 40) + 1e9 * (model is Measurements), rng.integers(0, 3, 40)
    rows, lengths = model.of_rows(values, 5, counts), np.array([40, 0, 7, 7, 1])
    repeated = model.of_rows(values.repeat(counts), 5)
    for length, *sums in zip(lengths, *rows.running(lengths).sums, strict=True):
        in_turn = sum((repeated[row] for row in range(counts[:length].sum())), model())
        assert sums == pytest.approx(np.array(in_turn.sums), rel=1e-6) or not counts[:length].any()


def test_a_path_is_the_posterior_of_each_prefix():
    prior = Prior((0.2, 0.5, 0.3), (point(0.5), Part("laplace", (0.3, 0.1)), beta(2, 2, (0.6, 1))))
    rows, lengths = Trials.of_rows(np.random.default_rng(3).random(10**5) < 0.52), prefix_lengths(10**5)
    assert (lengths[0], lengths[1], lengths[-1]) == (0, 1, 10**5)
    assert 150 < len(lengths) <= 200
    path = Learner(prior, rows.running(lengths))
    intervals = path.interval(0.9)
    for place in (0, 20, 45, -1):
        alone = Learner(prior, rows[: lengths[place]].total())
        assert intervals[:, place] == pytest.approx(alone.interval(0.9), rel=1e-7)
        assert path.weights[place] == pytest.approx(alone.weights, rel=1e-7)


def test_the_credible_interval_covers_a_theta_drawn_from_the_prior():
    rng, count = np.random.default_rng(4), 2000
    prior = Prior((0.5, 0.5), (Part("lognormal", (0, 0.5)), Part("uniform", (3, 4))))
    thetas = np.where(rng.random(count) < 0.5, rng.lognormal(0, 0.5, count), rng.uniform(3, 4, count))
    for data in (Events(rng.poisson(3 * thetas), 3), Waits(4, rng.gamma(4, 1 / thetas))):
        low, median, high = Learner(prior, data).interval(0.8)
        tallies = np.bincount((thetas > [low, median, high]).sum(axis=0))
        assert stats.chisquare(tallies, count * np.array([0.1, 0.4, 0.4, 0.1])).pvalue > 0.001


def test_a_density_has_a_value_at_the_ends_of_the_range():
    assert Learner(default_prior(Waits), Waits([1, 2], 3)).density(0) == pytest.approx([3, 0])
    assert Learner(Prior.only(beta(0.5, 0.5)), Trials(2, 4)).density([-1, 0, 1, 2]) == pytest.approx([0] * 4)
