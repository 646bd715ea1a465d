import numpy as np
import pytest
from scipy import stats

from finetti.maths.seeds import generator
from finetti.models.prior import Prior, beta, point
from finetti.studies.exchangeability.mixing.limits import sample_frequencies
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
    assert table["exact"].cumsum() == pytest.approx(cdf)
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
