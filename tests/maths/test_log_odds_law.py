import math
from dataclasses import replace

import mpmath as mp
import numpy as np
import pytest
from scipy import optimize, stats

from finetti.engine.workers import Cancelled
from finetti.maths.log_odds.law import ACCURACY, LEVELS, LogOddsLaw
from finetti.maths.log_odds.step import continuous_step, whole_step
from finetti.maths.log_odds.sums import StepSums, keep_going
from finetti.maths.log_odds.teeth import Teeth
from finetti.maths.pair import Pair
from finetti.maths.quadrature import log_ratio_nodes
from finetti.models.families import Bernoulli, Beta, Gamma, Normal, Poisson
from maths import law_cases
from maths.law_cases import HARD_PAIRS, name, random_pairs, step_tails

LEVEL = np.array(LEVELS)[:, None]
DEFAULT = Pair(Beta(1, 1), Beta(3, 1.2))
PAIRS = HARD_PAIRS + random_pairs(4, seed=31)
CONTINUOUS = [pair for pair in PAIRS if not pair.f.discrete]
DISCRETE = [pair for pair in PAIRS if pair.f.discrete]
DATES = np.unique(np.geomspace(1, 20_000, 60).round().astype(int))
STARTS = (0.0, math.log(1e-9), 0.85)


def tolerance(log_odds):
    return ACCURACY * np.maximum(1, np.abs(log_odds))


def assert_quantiles(found, expected):
    assert np.all(np.abs(found - expected) <= tolerance(expected))


def scaled(law, scale, shift):
    """The quantiles of shift + scale × a variable with this law."""
    return shift + scale * law.ppf(LEVEL if scale > 0 else 1 - LEVEL)


def one_parameter_cases(seed, count):
    rng = np.random.default_rng(seed)
    return [(rng.random(3), int(rng.integers(2)), STARTS[index % 3]) for index in range(count)]


def between(low, high, share):
    return low * (high / low) ** share


@pytest.mark.parametrize(("shares", "mix", "start"), one_parameter_cases(1, 8))
def test_normals_of_one_spread_give_a_normal_walk(shares, mix, start):
    gap = between(1e-8, 1e6, shares[0])
    bands = LogOddsLaw(Pair(Normal(0, 1), Normal(gap, 1)), mix, start).bands(20_000)
    n = np.arange(20_001)
    assert_quantiles(bands, start + (2 * mix - 1) * n * gap**2 / 2 + gap * np.sqrt(n) * stats.norm.ppf(LEVEL))


@pytest.mark.parametrize(("shares", "mix", "start"), one_parameter_cases(2, 8))
def test_normals_of_one_mean_give_a_chi_square_walk(shares, mix, start):
    """The density of a step is infinite at its turning point."""
    f, g = (Normal(0, between(1e-6, 1e9, share**3)) for share in shares[:2])
    slope = (f if mix else g).variance * (1 / g.variance - 1 / f.variance) / 2
    bands = LogOddsLaw(Pair(f, g), mix, start).bands(20_000)
    assert_quantiles(bands[:, DATES], scaled(stats.chi2(DATES), slope, start + DATES * math.log(g.sd / f.sd)))


@pytest.mark.parametrize(("shares", "mix", "start"), one_parameter_cases(3, 8))
def test_gammas_of_one_shape_give_a_gamma_walk(shares, mix, start):
    shape, ratio = between(0.01, 1e5, shares[0] ** 2), math.exp(between(1e-4, 20, shares[1]))
    f, g = Gamma(shape, 1), Gamma(shape, ratio)
    bands = LogOddsLaw(Pair(f, g), mix, start).bands(20_000)
    slope, shift = (ratio - 1) / (f if mix else g).rate, start - DATES * shape * math.log(ratio)
    assert_quantiles(bands[:, DATES], scaled(stats.gamma(DATES * shape), slope, shift))


@pytest.mark.parametrize(("shares", "mix", "start"), one_parameter_cases(4, 8))
def test_power_laws_give_a_gamma_walk(shares, mix, start):
    f, g = (Beta(between(0.01, 1e5, share), 1) for share in shares[:2])
    bands = LogOddsLaw(Pair(f, g), mix, start).bands(20_000)
    slope = (g.a - f.a) / (f if mix else g).a
    assert_quantiles(bands[:, DATES], scaled(stats.gamma(DATES), slope, start + DATES * math.log(f.a / g.a)))


@pytest.mark.parametrize("pair", DISCRETE, ids=name)
@pytest.mark.parametrize("mix", [0, 1])
def test_discrete_quantiles_are_the_very_atoms(pair, mix):
    law = pair.f if mix else pair.g
    total = stats.binom(DATES, law.p) if law.family == "bernoulli" else stats.poisson(DATES * law.rate)
    with mp.workdps(law_cases.DIGITS):
        offset = law_cases.log_ratio(pair, 0)
        offset, slope = float(offset), float(law_cases.log_ratio(pair, 1) - offset)
    count = total.ppf(LEVEL - 1e-9 if slope > 0 else 1 - LEVEL + 1e-9)
    found = LogOddsLaw(pair, mix, 0).quantile(DATES, LEVEL)
    assert np.abs((found - DATES * offset) / slope - count).max() < 0.01


@pytest.mark.parametrize("pair", [*DISCRETE, Pair(Poisson(1e5), Poisson(99_000))], ids=name)
@pytest.mark.parametrize("mix", [0, 0.3, 1])
def test_the_closed_forms_for_whole_steps_agree_with_the_series(pair, mix):
    step = whole_step(pair, mix)
    draws, scores = (each.ravel() for each in np.meshgrid([1.0, 7, 20_000], [-7, -4.6, -1, 0, 0.6, 3.9, 4.6, 7]))
    x = np.floor(draws * step.mean + scores * step.sd * np.sqrt(draws)) + 0.5
    closed, series = (
        StepSums(each, keep_going).at(draws, x, error=1e-9) for each in (step, replace(step, sum_cdf=None))
    )
    assert np.all(np.abs(closed.cdf - series.cdf) <= 1e-9 + closed.error + series.error)


def test_a_level_met_exactly_takes_the_lesser_atom():
    medians = LogOddsLaw(Pair(Bernoulli(0.5), Bernoulli(0.25)), 1, 0).bands(2001, (0.5,))[0]
    n = np.arange(2002)
    assert medians == pytest.approx(n * math.log(2 / 3) + n // 2 * math.log(3), abs=1e-9)


@pytest.mark.parametrize("pair", CONTINUOUS, ids=name)
@pytest.mark.parametrize("mix", [0, 0.37, 1])
def test_the_first_two_dates_against_direct_integration(pair, mix):
    start = STARTS[1] if mix else 0
    bands = LogOddsLaw(pair, mix, start).bands(2)
    parts = [(law, chance) for law, chance in ((pair.f, mix), (pair.g, 1 - mix)) if chance]

    def once(z):
        return sum(chance * step_tails(pair, z, law)[0] for law, chance in parts)

    def twice(z):
        extremes = np.array(pair.log_ratio_range)
        levels = z - np.append(bands[:, 1] - start, extremes)
        nodes = [(*log_ratio_nodes(pair, law, levels[np.isfinite(levels)]), chance) for law, chance in parts]
        return sum(chance * weights @ once(z - steps) for steps, weights, chance in nodes)

    assert mix == 0.37 or np.isfinite(bands).all()
    for draws, cdf, noise in ((1, once, 1e-12), (2, twice, 1e-4)):
        for level, x in zip(LEVELS[::2], bands[::2, draws], strict=True):
            if np.isfinite(x):
                assert cdf(x - tolerance(x) - start) - noise <= level <= cdf(x + tolerance(x) - start) + noise


@pytest.mark.parametrize(("gap", "mix"), [(0.01, 0.5), (0.5, 0.3), (4, 0.5), (12, 0.47), (40, 0.83)])
def test_a_blend_of_normals_is_a_binomial_mixture(gap, mix):
    """Far apart, the law is a comb of narrow teeth, which a smooth answer would miss."""
    bands = LogOddsLaw(Pair(Normal(0, 1), Normal(gap, 1)), mix, 0).bands(600)
    for n in (1, 2, 7, 45, 101, 333, 599):
        from_f = np.arange(n + 1)
        teeth, weights = stats.norm((from_f - n / 2) * gap**2, gap * math.sqrt(n)), stats.binom.pmf(from_f, n, mix)
        for level, found in zip(LEVELS, bands[:, n], strict=True):
            exact = optimize.brentq(lambda x, t=teeth, w=weights, q=level: w @ t.cdf(x) - q, -1e7, 1e7)
            assert_quantiles(found, exact)


@pytest.mark.parametrize(
    ("f", "g", "mix"),
    [
        (Normal(-5, 0.1), Normal(5, 0.12), 0.5),
        (Normal(5, 0.15), Normal(-5, 0.1), 0.02),
        (Normal(-5, 0.1), Normal(5, 0.5), 0.98),
        (Gamma(9000, 1), Gamma(8000, 2), 0.7),
        (Beta(2000, 8000), Beta(7000, 2000), 0.4),
    ],
    ids=str,
)
def test_a_comb_tooth_by_tooth_agrees_with_the_series_to_within_its_error(f, g, mix):
    step = continuous_step(Pair(f, g), mix)
    draws = np.repeat([1.0, 3, 20, 150, 600], 25)
    x = draws * step.mean + step.sd * np.sqrt(draws) * np.random.default_rng(1).uniform(-3, 3, draws.size)
    cdf, _, error = step.teeth.at(draws, x)
    series = StepSums(replace(step, teeth=None), keep_going).at(draws, x, error=1e-10)
    served = ~np.isnan(cdf)
    assert served.sum() >= 25
    assert np.all((np.abs(cdf - series.cdf) <= error + series.error + 1e-10)[served])
    assert max(error[-25:].max(), series.error.max()) < 1e-4


@pytest.mark.parametrize(
    "law", [stats.gamma(41), stats.gamma(1000), stats.ncx2(1, 90), stats.exponnorm(0.45), stats.loggamma(13)]
)
def test_the_error_of_one_tooth_holds_far_into_its_tails(law):
    mean, variance, skew, kurtosis = law.stats("mvsk")
    low = np.array([mean, variance, skew * variance**1.5, kurtosis * variance**2])
    x = mean + math.sqrt(variance) * np.linspace(-16, 16, 321)
    cdf, _, error = Teeth(low + np.array([1e4, 0, 0, 0]), low, 0.5).at(np.ones_like(x), x)
    assert np.all(np.abs(cdf - law.cdf(x) / 2) <= error + 1e-15)


def test_a_skewed_tooth_is_left_to_the_series():
    step = continuous_step(Pair(Gamma(2, 1), Gamma(30, 0.2)), 0.5)
    assert np.isnan(step.teeth.at(np.array([1.0, 4]), np.array([step.mean, 4 * step.mean]))).all()


def test_a_blend_of_poissons_keeps_its_atoms():
    pair, mix = Pair(Poisson(30), Poisson(2)), 0.4
    counts = np.arange(100)
    step, total = mix * stats.poisson.pmf(counts, 30) + (1 - mix) * stats.poisson.pmf(counts, 2), np.ones(1)
    law = LogOddsLaw(pair, mix, 0.3)
    for n, found in enumerate(law.bands(60).T[1:], start=1):
        total = np.convolve(total, step)
        atoms = 0.3 - 28 * n + math.log(15) * np.arange(total.size)
        assert found == pytest.approx(atoms[np.searchsorted(total.cumsum(), LEVELS)], abs=1e-9)
        assert law.cdf(n, atoms[::37]) == pytest.approx(total.cumsum()[::37], abs=1e-5)


def test_a_median_in_an_empty_gap_is_withheld():
    bands = LogOddsLaw(Pair(Normal(0, 1), Normal(30, 1)), 0.5, 0).bands(1)
    assert np.isnan(bands[:, 1]).tolist() == [False, False, True, False, False]


@pytest.mark.parametrize("pair", CONTINUOUS[::3], ids=name)
def test_interpolated_dates_match_computed_ones(pair):
    law = LogOddsLaw(pair, 1, STARTS[1])
    assert_quantiles(law.bands(20_000)[:, DATES], law.quantile(DATES, LEVEL))


@pytest.mark.parametrize(("sd", "mix"), [(0.1, 0.99), (0.3, 0.95), (1, 0.995), (0.1, 0.03)])
def test_dates_interpolated_along_a_tooth_match_computed_ones(sd, mix):
    law = LogOddsLaw(Pair(Normal(-5, 0.1), Normal(5, sd)), mix, 0.4)
    bands, computed = law.bands(500), law.quantile(np.arange(501), LEVEL)
    known = ~np.isnan(computed)
    assert known.mean() > 0.99
    assert_quantiles(bands[known], computed[known])


def test_a_narrow_law_far_from_even_odds_keeps_its_shape():
    pair, start = Pair(Beta(428.233902, 0.0304055353), Beta(428.268376, 0.0304055149)), STARTS[1]
    near_even, far = (LogOddsLaw(pair, 0.001, origin).bands(300) - origin for origin in (0, start))
    assert np.all(np.diff(far[:, 1:], axis=0) > 0)
    assert far == pytest.approx(near_even, abs=1e-6)


def test_the_distribution_function():
    edges = np.array([-np.inf, *np.linspace(-30, 60, 46), np.inf])
    table = LogOddsLaw(Pair(Beta(1, 1), Beta(2, 1)), 1, 0.5).cdf(np.arange(51)[:, None], edges)
    n = np.arange(1, 51)[:, None]
    assert table[1:] == pytest.approx(stats.gamma.cdf(edges - 0.5 + n * math.log(2), n), abs=1e-5)
    assert (table[0] == (edges >= 0.5)).all()


def test_equal_laws_never_move():
    law = LogOddsLaw(Pair(Beta(3, 1.2), Beta(3, 1.2)), 0.5, -2)
    assert (law.bands(100) == -2).all()
    assert law.cdf(7, [-2.1, -2]).tolist() == [0, 1]


def test_it_can_be_cancelled():
    def refuse():
        raise Cancelled

    with pytest.raises(Cancelled):
        LogOddsLaw(DEFAULT, 1, 0, refuse).bands(50)
