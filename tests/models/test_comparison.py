import json
import math
from pathlib import Path

import numpy as np
import pytest
from scipy import integrate, special, stats

from finetti.core.settings import Settings
from finetti.models.comparison import Comparison
from finetti.models.data import Events, Measurements, Trials
from finetti.models.defaults import MODELS, default_prior
from finetti.models.factors import log_bayes_factor, safe_interval
from finetti.models.forecast import forecast_of
from finetti.models.learner import Learner
from finetti.models.prior import Part, Prior, beta, point
from finetti.studies.prior_parameter import DEFAULT, PriorParameter

pytestmark = pytest.mark.filterwarnings("error")
LEVELS = np.array([0.025, 0.5, 0.975])
# Among the sums are those of Cushny and Peebles's sleep data, and of Jarrett's coal-mine explosions.
WORKED = json.loads(Path(__file__).with_name("worked_values.json").read_text(encoding="utf-8"))


def compared(a, b):
    return Comparison(*(Learner(default_prior(type(data)), data) for data in (a, b)))


def named(prefix, interval):
    return dict(zip((f"{prefix}lower", f"{prefix}median", f"{prefix}upper"), interval, strict=True))


@pytest.mark.parametrize("case", WORKED, ids=lambda case: f"{case['view']}-{case['model']}")
def test_worked_values(case):
    model = MODELS[case["model"]]
    parameter = PriorParameter("theta_prior", "", default=DEFAULT, help="", model=lambda _: model)
    learner, *others = (Learner(Settings([parameter], case)[parameter], model(*sums)) for sums in case["sums"])
    found = {"mean": learner.mean, "weights": learner.weights} | named("", learner.interval(0.95))
    found["safe_lower"], found["safe_upper"] = safe_interval(learner, 0.95)
    if "null" in case:
        found["p_above"] = special.expit(learner.log_odds_above(case["null"]))
        found["log_bayes_factor"] = log_bayes_factor(learner, case["null"])
    if "ahead" in case:
        forecast = forecast_of(learner, case["ahead"])
        found |= {"ahead_mean": forecast.mean} | named("ahead_", forecast.interval(0.95))
    if others:
        both = Comparison(learner, *others)
        found |= {"p_b_above_a": both.chance_b_above_a, "log_bayes_factor": both.log_bayes_factor}
        found |= named("difference_", both.difference.interval(0.95))
        found |= {} if model is Measurements else named("ratio_", both.ratio.interval(0.95))
    for name, value in case["values"].items():
        assert found[name] == pytest.approx(value, rel=1e-6), name


def test_the_ratio_of_two_rates_is_beta_prime_however_unlike_the_groups():
    a, b = Events([0, 0, 3, 1e5, 40], [1, 1e6, 2, 1e5, 50]), Events([0, 5, 1e9, 2, 45], [2, 1, 1e9, 3, 50])
    both, law = compared(a, b), stats.betaprime(b.events + 0.5, a.events + 0.5, scale=a.exposure / b.exposure)
    assert both.chance_b_above_a == pytest.approx(law.sf(1), abs=1e-8)
    assert law.cdf(both.ratio.interval(0.95)) == pytest.approx(np.tile(LEVELS[:, None], 5), abs=1e-7)


def test_the_difference_of_two_cauchy_means_is_cauchy():
    both = compared(Measurements(2, 1, 2), Measurements(2, 4, 18))
    assert both.difference.interval(0.95) == pytest.approx(stats.cauchy(3, 4).ppf(LEVELS))
    assert np.isnan(both.expected_losses).all()


def test_two_flat_chances_differ_by_a_triangle():
    both = compared(Trials(), Trials())
    assert both.difference.cdf([-2, -0.5, 0, 0.5, 2]) == pytest.approx([0, 1 / 8, 1 / 2, 7 / 8, 1], abs=1e-8)
    assert both.expected_losses == pytest.approx([1 / 6, 1 / 6])
    assert both.log_bayes_factor == 0


@pytest.mark.parametrize(
    ("a", "b", "law_a", "law_b"),
    [
        (Trials(93, 2200), Trials(126, 2204), stats.beta(94, 2108), stats.beta(127, 2079)),
        (Events(0, 2), Events(30, 40), stats.gamma(0.5, scale=1 / 2), stats.gamma(30.5, scale=1 / 40)),
        (Measurements(4, 1e3, 12), Measurements(9, 999, 72), stats.t(3, 1e3), stats.t(8, 999)),
    ],
)
def test_an_expected_loss_is_the_area_between_the_laws(a, b, law_a, law_b):
    ends = np.sort([law.ppf(special.ndtr(np.arange(-7, 8))) for law in (law_a, law_b)], axis=None)
    areas = [
        integrate.tanhsinh(lambda x, low=low, high=high: low.cdf(x) * high.sf(x), ends[:-1], ends[1:]).integral.sum()
        for low, high in ((law_a, law_b), (law_b, law_a))
    ]
    assert compared(a, b).expected_losses == pytest.approx(areas, rel=1e-6)


def test_a_shared_point_is_a_tie():
    learner = Learner(Prior((0.5, 0.5), (point(0.5), beta(1, 1))), Trials())
    both = Comparison(learner, learner)
    assert both.chance_b_above_a == pytest.approx(3 / 8)
    assert both.expected_losses == pytest.approx([1 / 24 + 1 / 16] * 2)
    assert both.difference.quantile(0.5) == pytest.approx(0, abs=1e-9)


def test_the_evidence_that_chances_differ_agrees_with_a_fine_grid():
    cases = [(0, 0, 0, 1), (0, 3, 3, 3), (0, 500, 0, 900), (0, 10**6, 7, 10), (1, 10**4, 0, 0), (4, 9, 30, 70)]
    found = compared(Trials(*np.transpose(cases)[:2]), Trials(*np.transpose(cases)[2:])).log_bayes_factor
    u = np.arange(-45, 45, 0.125)
    prior = stats.logistic.pdf(np.add.outer(u, u) / 2) * stats.logistic.pdf(np.subtract.outer(u, u)) / 64
    for (k_a, n_a, k_b, n_b), ours in zip(cases, found, strict=True):
        a, b = (np.exp(k * special.log_expit(u) + (n - k) * special.log_expit(-u)) for k, n in ((k_a, n_a), (k_b, n_b)))
        null = special.betaln(k_a + k_b + 1, n_a + n_b - k_a - k_b + 1)
        assert ours == pytest.approx(math.log(a @ prior @ b) - null, abs=1e-6)


def test_a_billion_trials_each_approach_the_savage_dickey_ratio():
    variance, gap = 2 / (1e9 * 0.3 * 0.7), special.logit(0.30004) - special.logit(0.3)
    ratio = math.log(1 / 4) - stats.norm.logpdf(gap, scale=variance**0.5)
    assert compared(Trials(3e8, 1e9), Trials(3.0004e8, 1e9)).log_bayes_factor == pytest.approx(ratio, abs=1e-3)


@pytest.mark.parametrize("model", MODELS.values())
def test_a_path_is_the_comparison_of_each_prefix(model):
    rng = np.random.default_rng(7)
    values, in_b = rng.integers(1, 5, 30), rng.random(30) < 0.5
    groups = [model.of_rows(values, 6, chosen) for chosen in (~in_b, in_b)]
    path, last = (
        compared(*(each.running(np.arange(31)) for each in groups)),
        compared(*(each.total() for each in groups)),
    )
    assert path.log_bayes_factor[0] == 0
    assert np.isnan(path.chance_b_above_a[0]) == (model is not Trials)
    for figure in (
        lambda both: both.chance_b_above_a,
        lambda both: both.log_bayes_factor,
        lambda both: both.expected_losses,
        lambda both: both.difference.interval(0.9),
    ):
        assert figure(path)[..., -1] == pytest.approx(figure(last))


def test_far_quantiles_of_the_ratio_of_two_flat_chances_are_exact():
    flat = Learner(default_prior(Trials), Trials())
    assert Comparison(flat, flat).ratio.interval(0.999) == pytest.approx([0.001, 1, 1000], rel=3e-7)


@pytest.mark.parametrize(
    "laws",
    [
        (beta(2, 2, (0.5, 1)), Part("laplace", (0.6, 0.1))),
        (Part("uniform", (0.1, 0.3)), Part("uniform", (0.6, 0.7)), beta(0.3, 0.3)),
        (beta(1, 1), Part("normal", (0.4321, 1e-7))),
    ],
)
def test_mixtures_compare_as_their_parts_do_in_pairs(laws):
    parts, gaps = (point(0.5), *laws), np.array([[-0.21], [0.013], [0.3]])
    seen = Trials([0, 2, 45], [0, 5, 100]), Trials([0, 4, 60], [0, 4, 90])
    a, b = (Learner(Prior((1,) * len(parts), parts), data) for data in seen)
    of_a, of_b = ([Learner(Prior.only(part), data) for part in parts] for data in seen)
    in_pairs = sum(
        a.weights[:, i] * b.weights[:, j] * Comparison(of_a[i], of_b[j]).difference.cdf(gaps)
        for i, j in np.ndindex(len(parts), len(parts))
    )
    assert Comparison(a, b).difference.cdf(gaps) == pytest.approx(in_pairs, abs=2e-9)
