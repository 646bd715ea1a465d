import numpy as np
import pytest
from scipy import stats

from finetti.engine.workers import Workers
from finetti.maths.seeds import generator
from finetti.models.prior import Prior, beta, point
from finetti.studies.exchangeability.mixing import STUDY
from finetti.studies.exchangeability.mixing.limits import LENGTHS, sample_frequencies
from helpers import compute


def test_simulated_counts_have_the_mixtures_law():
    mixing, reds = Prior((0.4, 0.6), (point(0.8), beta(2, 3))), np.arange(8)
    frequencies = sample_frequencies(mixing, generator(1), 20_000, np.array([2, 7]))[1]
    law = 0.4 * stats.binom.pmf(reds, 7, 0.8) + 0.6 * stats.betabinom.pmf(reds, 7, 2, 3)
    assert stats.chisquare(np.bincount(np.rint(7 * frequencies).astype(int)), 20_000 * law).pvalue > 0.001
    result = compute("mixing", mixing="0.4*point(0.8)+0.6*beta(2,3)", sequences=10)
    assert result.step_label(4) == "7 draws"
    assert result.frequency_variance(4) == pytest.approx(law @ (reds / 7 - 0.56) ** 2)


def test_limiting_frequencies_rebuild_mu_with_its_point_masses():
    result = compute("mixing", mixing="0.2*point(0.25)+0.1*point(1)+0.7*beta(1.5,1)", sequences=10_000)
    table, values = result.table(), result.values()
    cdf = 0.7 * stats.beta.cdf(table["high"], 1.5, 1) + 0.2 * (table["high"] >= 0.25) + 0.1 * (table["high"] == 1)
    assert table["limit"].cumsum() == pytest.approx(cdf)
    assert stats.chisquare(10_000 * table["simulated"], 10_000 * table["exact"]).pvalue > 0.001
    gap = values["simulated_frequency_variance"] - values["frequency_variance"]
    assert abs(gap) < 4 * values["simulated_frequency_variance_standard_error"]


def test_the_posteriors_axis_follows_its_mass():
    after = compute("mixing", story="posterior", mixing="flat", seen=10**6, reds=300_000).after
    assert 0.29 < after.span[0] < after.span[1] < 0.31
    assert np.trapezoid(after.densities.sum(axis=0), after.thetas) == pytest.approx(1, abs=1e-4)


def test_point_masses_in_one_place_are_iid():
    result = compute("mixing", mixing="0.1*point(0.7)+0.2*point(0.7)+0.7*point(0.7)", story="posterior")
    assert result.values()["variance"] == 0
    assert "the draws are IID" in result.sentence(0)


@pytest.mark.parametrize("step", [0, 1, 9, 11, 20])
def test_a_bar_is_set_beside_the_exact_law_at_that_length(step):
    limits, draws = compute("mixing").limits, LENGTHS[step]
    reds = np.arange(draws + 1)
    law = 0.3 * stats.binom.pmf(reds, draws, 0.8) + 0.7 * stats.betabinom.pmf(reds, draws, 4, 7)
    exact = np.bincount([limits.bin_of(count / draws) for count in reds], law)
    assert limits.law.chances(step, range(len(exact))) == pytest.approx(exact, abs=1e-8)
    shares = limits.shares(step)
    assert np.all(abs(shares.value - exact) < 4 * shares.error)
    squares = (reds / draws - law @ reds / draws) ** 2
    assert limits.law.square_sds[step] == pytest.approx(np.sqrt(law @ squares**2 - (law @ squares) ** 2), rel=1e-5)


def test_the_error_of_the_variance_allows_for_a_part_that_no_sequence_met():
    values = compute("mixing", mixing="0.9999*point(0.5)+0.0001*point(0.9)", sequences=100).values()
    assert values["simulated_frequency_variance"] < values["frequency_variance"] / 10
    assert values["frequency_variance"] < values["simulated_frequency_variance_standard_error"]


def test_any_kind_of_law_can_be_mu():
    mixing = "0.5*normal(0.2,0.3)+0.5*uniform(0.6,0.9)"
    result = compute("mixing", mixing=mixing)
    table, cut_normal = result.table(), stats.truncnorm(-2 / 3, 8 / 3, 0.2, 0.3)
    cdf = (cut_normal.cdf(table["high"]) + stats.uniform.cdf(table["high"], 0.6, 0.3)) / 2
    assert table["limit"].cumsum() == pytest.approx(cdf, abs=1e-8)
    assert np.all(abs(table["simulated"] - table["exact"]) < 4 * table["standard_error"])
    assert result.values()["posterior"] is None
    after = compute("mixing", story="posterior", mixing=mixing).after
    assert np.trapezoid(after.densities.sum(axis=0), after.thetas) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("mixing", "words"),
    [("point(0)", "variance 0 (simulated 0)."), ("0.5*point(0)+0.5*point(1)", "now μ’s own"), ("flat", "down to μ’s")],
)
def test_the_variance_is_not_said_to_move_where_it_cannot(mixing, words):
    assert words in compute("mixing", mixing=mixing, sequences=10).sentence(3)


def test_each_frequency_is_tallied_in_its_own_bin_even_on_an_edge():
    limits = compute("mixing", mixing="0.2*point(0.31)+0.1*point(0)+0.7*flat", sequences=60).limits
    assert np.isin(limits.paths, limits.edges[1:-1]).any()
    for tallies, frequencies in zip(limits.tallies, limits.paths, strict=True):
        assert list(tallies) == list(np.bincount([limits.bin_of(each) for each in frequencies], minlength=len(tallies)))


@pytest.mark.parametrize("sequences", [10, 5000])
def test_a_first_picture_states_the_exact_variance_alone(sequences):
    with Workers() as workers:
        first, final = STUDY.run(STUDY.settings({"sequences": sequences}), workers)
    assert first.progress < final.progress == 1
    assert first.sentence(9) == final.sentence(9).replace(f" (simulated {final.limits.variance(9).text()})", "")
    assert first.values().keys() == final.values().keys()
