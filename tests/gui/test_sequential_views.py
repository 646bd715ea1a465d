import pytest

from finetti.engine.cache import clear_cache
from finetti.engine.workers import Workers
from finetti.gui.plot.hover import reading
from finetti.gui.theme import LIGHT
from finetti.gui.views.view import Drawing
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.common import PRIOR


@pytest.mark.parametrize(("view", "plot", "height"), [("stopping", "value", 12), ("job-search", "offers", 1.6)])
def test_dragging_sets_the_prior(lab, view, plot, height):
    lab.open(view, step=0)
    assert lab.drag(plot, (0.5, height), (0.3, height)).settings[PRIOR] == 0.3


def test_dragging_the_prior_past_a_cutoff_ends_the_sampling(lab):
    lab.open("stopping", step=0)
    lab.drag("value", (0.5, 12), (0.97, 12))
    assert "Choose “poor” at once" in lab.sentence


def test_hovering_reads_the_chance_of_stopping(lab):
    lab.open("sprt", step=0, f="bernoulli(0.75)", g="bernoulli(0.25)", alpha=0.1, beta=0.1)
    law = lab.plot("law")
    assert reading(law, law.frame.point(2, 0.1))[0] == "draws: 2\nunder f: 62.5%\nunder g: 62.5%"


def test_job_search_offers_a_way_back_to_beta_laws(lab):
    lab.open("job-search", f="poisson(3)", g="poisson(4)")
    assert "needs Beta laws" in lab.sentence
    assert lab.press("B").values()["wage_at_prior"] == pytest.approx(1.60543, rel=1e-4)


@pytest.mark.parametrize("view", ["sprt", "stopping"])
def test_no_line_among_the_waits_can_be_taken_for_a_mean(lab, view):
    steps = lab.open(view, step=0, **({"alpha": 0.45, "beta": 0.45} if view == "sprt" else {})).steps
    for step in (1, steps):
        lab.pane.clock.seek(step)
        assert not lab.plot("law").front.series
        assert not lab.plot("law").front.marks
        assert (lab.plot("law").reveal_to < float("inf")) == (step < steps)


def test_walds_words_stay_inside_the_figure_beside_the_scenes_panel(lab):
    lab.open("sprt", step=0)
    lab.window.toggle_scenes()
    lab.settle()
    for plot in map(lab.plot, ("errors", "draws")):
        labels = filter(None, (make(plot.frame, None) for make in plot.back.labels))
        for label in (each for each in labels if each.fixed):
            assert label.spots[0][0] + label.extent[0] <= plot.rect.right() + 4, label.lines


@pytest.mark.parametrize(
    ("view", "chosen"),
    [
        ("sprt", {}),
        ("sprt", {"g": "beta(1.02,1)", "paths": 1}),
        ("stopping", {}),
        ("job-search", {}),
        ("merging", {}),
        ("mixing", {"sequences": 1000}),
    ],
)
def test_the_plots_stay_put_from_the_first_picture_to_the_last(lab, view, chosen):
    study = CATALOGUE[view].study
    clear_cache()
    with Workers(in_window=True) as workers:
        first, *_, final = study.run(study.settings(chosen), workers)
    before, after = (Drawing(view, result, LIGHT, (1000, 560), {}).figure.plots for result in (first, final))
    for early, late in zip(before, after, strict=True):
        assert early.title == late.title
        # The numbers on an axis that is yet to come may need a little more room, though not at the defaults.
        assert early.rect.getCoords() == pytest.approx(late.rect.getCoords(), abs=8 if chosen else 0)
