import numpy as np
import pytest

from finetti.engine.cache import clear_cache
from finetti.engine.workers import Workers
from finetti.studies.data.evidence import STUDY
from finetti.studies.law_parameter import FAMILY_SETTINGS


@pytest.fixture(autouse=True)
def _nothing_kept():
    clear_cache()


def results(**chosen):
    with Workers() as workers:
        return list(STUDY.run(STUDY.settings({"shuffles": 1000} | chosen), workers))


@pytest.mark.parametrize("chosen", [*({"f": form.pair[0]} for form in FAMILY_SETTINGS.values()), {"rounding": 0.2}])
def test_the_first_picture_has_the_verdict_and_the_axes_and_waits_for_the_rest(chosen):
    first, *_, last = results(**chosen)
    assert (first.bands, first.fit_p, first.wait, first.progress) == (None, None, None, 0)
    assert first.sentence(0).endswith("The checks are still running.")
    assert (first.log_bayes_factor, first.log_odds_range) == (last.log_bayes_factor, last.log_odds_range)
    low, high = last.log_odds_range
    assert high - low < 1.35 * np.ptp([last.bands.min(), last.bands.max(), *last.log_odds])


def test_a_new_prior_is_finished_at_once_and_as_if_from_scratch():
    results()
    (only,) = results(prior=0.2)
    clear_cache()
    fresh = results(prior=0.2)[-1]
    assert only.values() == fresh.values()
    np.testing.assert_array_equal(only.bands, fresh.bands)


def test_a_new_prior_that_leaves_it_unsettled_waits_only_for_the_draws_to_come():
    unsettled = {"f": "gamma(2,1)"}
    results(**unsettled)
    first, last = results(prior=0.4, **unsettled)
    assert first.progress < last.progress == 1
    assert first.sentence(0) == last.sentence(0)
    changed = [early for early, late in zip(first.findings(), last.findings(), strict=True) if early != late]
    assert [(each.title, each.text) for each in changed] == [("More to settle it", "working…")]


def test_a_new_seed_keeps_the_bands_in_its_first_picture():
    before = results()[-1]
    first, *_, last = results(seed=2)
    np.testing.assert_array_equal(first.bands, before.bands)
    assert first.fit_p is None
    assert last.fit_p != before.fit_p
