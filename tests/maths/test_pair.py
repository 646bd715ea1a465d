import math

import mpmath as mp
import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from finetti.maths.pair import Pair
from finetti.maths.quadrature import log_ratio_nodes
from finetti.maths.roots import find_root
from finetti.maths.seeds import generator
from finetti.models.families import Bernoulli, Beta, Gamma, Normal, Poisson
from maths import law_cases
from maths.law_cases import HARD_PAIRS, close, name, random_pairs, step_tails

every_pair = pytest.mark.parametrize("pair", HARD_PAIRS + random_pairs(12, seed=2), ids=name)


@pytest.fixture(autouse=True)
def many_digits():
    with mp.workdps(law_cases.DIGITS):
        yield


def tilt_accuracy(pair):
    """A tilted Bernoulli law holds 1 − p only as well as a float near 1 can."""
    return 1e-9 + (2e-16 / (1 - max(pair.f.p, pair.g.p)) if pair.f.family == "bernoulli" else 0)


@every_pair
def test_divergences_match_mpmath(pair):
    assert pair.kl_fg == close(law_cases.log_affinity_slope(pair, 1), 1e-9)
    assert pair.kl_gf == close(-law_cases.log_affinity_slope(pair, 0), 1e-9)
    s = pair.chernoff_s
    assert pair.chernoff == close(-law_cases.log_affinity(pair, s), tilt_accuracy(pair))
    reach = 1e-8 * min(s, 1 - s) + np.spacing(s)
    assert law_cases.log_affinity_slope(pair, s - reach) < 0 < law_cases.log_affinity_slope(pair, s + reach)


@every_pair
def test_the_affinity_matches_mpmath_on_and_off_the_real_line(pair):
    points = np.array([1e-9, 0.3, 1 - 1e-7, pair.chernoff_s + 0.01j, pair.chernoff_s + 3j, 1e-6j, 1 - 0.5j])
    for s, ours in zip(points, pair.log_affinity(points), strict=True):
        theirs = law_cases.log_affinity(pair, s)
        gap = ours - theirs
        assert abs(gap - 2j * mp.pi * mp.nint(gap.imag / (2 * mp.pi))) <= tilt_accuracy(pair) * abs(theirs)
    assert pair.log_affinity([0, 1]).tolist() == [0, 0]


@every_pair
def test_the_log_ratio_matches_mpmath_and_averages_to_the_divergences(pair):
    least = min(pair.kl_fg, pair.kl_gf)
    for law, mean in ((pair.f, pair.kl_fg), (pair.g, -pair.kl_gf)):
        for u in [*law.coordinate_quantile([1e-30, 0.3]), *law.upper_coordinate_quantile([1e-30, 0.01])]:
            assert pair.log_ratio(u) == close(law_cases.log_ratio(pair, u), 1e-9, floor=max(least, least**0.5))
        z, weights = log_ratio_nodes(pair, law)
        assert weights @ z == close(mean, 1e-9, floor=weights @ np.abs(z))
    assert not np.isnan(pair.log_ratio([-math.inf, -1e300, 1e300, math.inf])).any()


@every_pair
def test_crossings_separate_the_regions(pair):
    if not pair.f.discrete:
        assert len(pair.crossings) == (1 if pair.turning_point is None else 2)
    for left, right in zip(pair.regions, pair.regions[1:], strict=False):
        u = left.high
        reach = 0.5 if pair.f.discrete else 1e-9 * (abs(u) + min(pair.f.bulk[1], pair.g.bulk[1]))
        reach += 0 if pair.f.discrete else 4 * np.spacing(min(abs(pair.f.bulk[0]), abs(pair.g.bulk[0])))
        for region, point in ((left, u - reach), (right, u + reach)):
            assert (law_cases.log_ratio(pair, point) > 0) == (region.favours == "f")
    assert sum(region.under_f for region in pair.regions) == pytest.approx(1, abs=1e-12)
    assert pair.p_down(pair.g) == pytest.approx(step_tails(pair, 0, pair.g)[0], abs=1e-12)
    assert pair.p_down(pair.f) <= pair.p_down(pair.g) + 1e-12


@every_pair
def test_the_law_of_the_log_ratio_fits_its_samples(pair):
    for law in (pair.f, pair.g):
        z = np.sort(pair.log_ratio(law.sample_coordinates(generator(2), 3000)))
        # Z can pile up within rounding of its limit, so the levels are moved just clear of each sample.
        levels = z + 1e-12 * np.abs(z).clip(min(pair.kl_fg, pair.kl_gf) ** 0.5)
        below, above = step_tails(pair, levels, law)
        assert np.abs(below - np.searchsorted(z, levels, side="right") / z.size).max() < 0.045
        assert below + above == pytest.approx(1, abs=1e-12)
        assert step_tails(pair, [-math.inf, math.inf], law)[0].tolist() == [0, 1]


def test_the_law_of_the_log_ratio_keeps_its_far_tails():
    pair, z = Pair(Beta(1, 1), Beta(2, 1)), np.array([0.0, 5, 600])
    assert step_tails(pair, z, pair.f)[1] == pytest.approx(np.exp(-z) / 2, rel=1e-11, abs=0)
    pair = Pair(Normal(0, 2), Normal(0, 1))
    assert step_tails(pair, z, pair.f)[1] == pytest.approx(stats.chi2(1).sf((z + math.log(2)) / 1.5), rel=1e-11, abs=0)


@pytest.mark.parametrize("pair", [Pair(Poisson(3), Poisson(4)), Pair(Bernoulli(0.7), Bernoulli(0.2))], ids=name)
def test_an_atom_of_the_log_ratio_counts_at_its_own_value(pair):
    values, masses = pair.f.atoms(1e-6)
    z = pair.log_ratio(values)
    assert step_tails(pair, z, pair.f)[0] - step_tails(pair, z - 1e-9, pair.f)[0] == pytest.approx(masses)


def test_a_crossing_can_lie_closer_to_one_than_a_float_can():
    assert expit(-Pair(Beta(1, 1), Beta(3, 1.01)).crossings[1]) == pytest.approx(3e-49, rel=0.2, abs=0)


@pytest.mark.parametrize(
    ("pair", "limits"),
    [
        (Pair(Beta(1, 1), Beta(2, 1)), [math.inf, -math.log(2)]),
        (Pair(Gamma(2, 1), Gamma(3, 2)), [math.inf, math.inf]),
        (Pair(Gamma(1, 1), Gamma(1, 2)), [-math.log(2), math.inf]),
        (Pair(Gamma(1, 1), Gamma(2, 1)), [math.inf, -math.inf]),
        (Pair(Normal(0, 1), Normal(3, 2)), [-math.inf, -math.inf]),
        (Pair(Normal(0, 1), Normal(0, 1)), [0, 0]),
    ],
)
def test_the_log_ratio_has_its_limits_at_the_ends(pair, limits):
    assert pair.log_ratio([-math.inf, math.inf]) == pytest.approx(limits)


def test_the_affinity_is_infinite_where_its_integral_diverges():
    assert Pair(Beta(1, 1), Beta(3, 1.2)).log_affinity(2) == math.inf
    assert Pair(Normal(0, 1), Normal(0, 2)).log_affinity(-1) == math.inf


def test_equal_laws_teach_nothing():
    pair = Pair(Beta(3, 1.2), Beta(3, 1.2))
    assert (pair.kl_fg, pair.chernoff, pair.crossings, pair.regions, pair.p_down(pair.f)) == (0, 0, (), (), 0)


def test_the_root_finder_solves_many_brackets_to_rounding():
    targets = np.geomspace(1e-30, 1e30, 61)
    assert find_root(lambda x: x**3, 0, 1e11, targets) == pytest.approx(np.cbrt(targets), rel=1e-14, abs=0)
    assert find_root(np.exp, 0, 1, [0.5, 5]).tolist() == [0, 1]
