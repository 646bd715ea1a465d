"""What Compare, Change and Groups' league show while a slider is dragged."""

import numpy as np
import pytest

from finetti.engine.cache import clear_cache
from finetti.engine.workers import Workers
from finetti.studies.catalogue import CATALOGUE

LEAGUE = {"source": "nature", "story": "ranks", "groups": 450}


def in_window(view, step=None, **chosen):
    study = CATALOGUE[view].study
    with Workers(in_window=True) as workers:
        workers.resting_step = step
        return list(study.run(study.settings(chosen), workers))


def test_a_short_series_first_shows_its_final_level_and_chances_with_no_verdict():
    clear_cache()
    first, final = in_window("change")
    table, gaps = final.table(), np.arange(1, 101)
    assert (first.steps, first.step_label(28), first.progress < 1) == (100, "1898", True)
    assert first.sentence(100).startswith("Looking for changes")
    assert first.outline.screened.level.tolist() == table["screened_level"].tolist()
    assert np.allclose(first.chances_within(gaps, 100), table["screened_p_change_after"][:-1], rtol=0, atol=1e-12)


def test_a_long_league_first_shows_the_raw_ranks_in_order():
    clear_cache()
    first, *_, final = in_window("groups", **LEAGUE)
    assert (first.ranks, first.progress, final.progress) == (None, 0, 1)
    raw = first.final.raw.estimates
    assert first.raw_ranks.tolist() == (1 + (raw > raw[:, None]).sum(axis=1)).tolist()
    assert (np.diff(first.raw_ranks[first.order]) >= 0).all()


def test_a_new_level_reads_the_leagues_already_drawn():
    clear_cache()
    afresh = in_window("groups", story="ranks", level=0.5)[-1]
    clear_cache()
    wide = in_window("groups", story="ranks")[-1]
    (narrow,) = in_window("groups", story="ranks", level=0.5)
    assert narrow.ranks.quantiles.tolist() == afresh.ranks.quantiles.tolist() != wide.ranks.quantiles.tolist()


@pytest.mark.parametrize(("story", "step"), [("higher", 0), ("higher", 7), ("choice", 80)])
def test_a_comparison_under_several_laws_first_shows_the_step_on_show_exactly(story, step):
    clear_cache()
    prior = "0.2*point(0.5)+0.4*laplace(0.6,0.1)+0.4*beta(2,2)[0.5,1]"
    first, *_, final = in_window("compare", step, source="nature", observations=40, theta_prior=prior, story=story)
    assert (first.answers.has_paths, final.answers.has_paths) == (False, True)
    assert first.sentence(step) == final.sentence(step)
    assert first.answers.intervals[..., step] == pytest.approx(final.answers.intervals[..., step], abs=1e-8)
