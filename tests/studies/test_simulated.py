import io

import numpy as np
import pytest
from scipy import stats

from finetti.files.report import strict
from finetti.files.tables import write_csv
from finetti.studies.simulated import NO_TRIALS, TOO_RARE, UNKNOWN_SPREAD, Simulated

CHANCES = np.concatenate([np.geomspace(1e-7, 0.5, 400), 1 - np.geomspace(1e-7, 0.5, 400)])[:, None]


def worst_miss(estimate, trials, errors):
    """The exact chance that the truth is farther than this many errors, at the worst of `CHANCES`."""
    missed = np.abs(estimate.value - CHANCES) > errors * estimate.error
    return (stats.binom.pmf(np.arange(trials + 1), trials, CHANCES) * missed).sum(axis=1).max()


@pytest.mark.parametrize("trials", [1, 2, 5, 30, 1000])
def test_a_share_covers_every_chance(trials):
    share = Simulated.share(np.arange(trials + 1), trials)
    assert worst_miss(share, trials, 2) < 0.05
    assert worst_miss(share, trials, 3) < 0.003


@pytest.mark.parametrize("trials", [30, 1000])
def test_a_mean_covers_rare_outcomes_whether_met_or_missed(trials):
    value = np.arange(trials + 1) / trials
    sample_error = np.sqrt(value * (1 - value) / (trials - 1))
    mean = Simulated.mean(value, sample_error, trials, exact_sd=np.sqrt(CHANCES * (1 - CHANCES)))
    assert worst_miss(mean, trials, 3) < 0.01


def test_a_common_share_has_nearly_the_usual_error():
    assert Simulated.share(3000, 10_000).error == pytest.approx(np.sqrt(0.21 / 10_000), rel=0.02)


def test_wording():
    shares = Simulated.share([0, 620, 2000, 0], [2000, 2000, 2000, 0])
    assert [shares[i].text() for i in range(4)] == [
        "0 of 2,000",
        "0.31 ± 0.01",
        "2,000 of 2,000",
        f"withheld, as {NO_TRIALS}",
    ]
    assert shares[1].text(as_percent=True) == "31% ± 1%"
    assert Simulated.mean(1, 0.1, 10, exact_sd=np.nan).text() == f"withheld, as {UNKNOWN_SPREAD}"


def test_a_withheld_figure_is_exported_as_null_beside_its_reason():
    shares = Simulated.share([0, 1], 100).withheld_where([False, True], TOO_RARE)
    assert strict(shares[0].exported("p")) == {"p": 0, "p_standard_error": 0.02, "p_withheld": None}
    assert strict(shares[1].exported("p", "error")) == {"p": None, "error": None, "p_withheld": TOO_RARE}
    file = io.BytesIO()
    list(write_csv(shares.exported("p"), file))
    assert file.getvalue().decode("utf-8-sig").splitlines()[1:] == ["0.0,0.02,", f",,{TOO_RARE}"]
