import pytest
from PySide6.QtGui import QImage, QPainter

from finetti.engine.workers import Workers
from finetti.gui.theme import DARK
from finetti.gui.views.view import Drawing
from finetti.studies.common import PRIOR
from finetti.studies.decisions.merging import BIAS, CEILING, POINT
from finetti.studies.learning.convergence.study import STUDY
from helpers import compute

EXTREMES = [
    {"f": "beta(3,1.2)", "horizon": 1, "paths": 1},
    {"f": "beta(3,1.2)", "g": "beta(3.0000000001,1.2)", "prior": 1e-12},
    {"f": "normal(1e6,1e3)", "g": "normal(0,1e-6)", "prior": 1 - 1e-12},
    {"f": "bernoulli(1e-9)", "g": "bernoulli(0.5)", "horizon": 2},
]


@pytest.mark.parametrize("story", ["errors", "typical", "rare"])
def test_clicking_a_date_reads_it_off(lab, story):
    lab.open("convergence", step=0, story=story, prior=0.3, horizon=50)
    lab.click("main", 20, lab.plot("main").y.between(0.5, 1)[0])
    assert "At t = 20 " in lab.sentence


def test_dragging_the_drift_line_sets_the_prior(lab):
    lab.open("drift")
    assert lab.drag("change", (0.5, 0), (0.3, 0)).settings[PRIOR] == 0.3
    assert "is poor from 0.3 to" in lab.sentence


def test_dragging_the_ceiling_past_the_truth_lets_opinions_merge(lab):
    lab.open("merging", step=1000, story="cut-off")
    assert "never merge" in lab.sentence
    assert lab.drag("posteriors", (0.5, 0.5), (0.85, 0.5)).settings[CEILING] == 0.85
    assert "tend to 0" in lab.sentence


def test_a_point_prior_can_be_dragged_off_the_truth(lab):
    lab.open("merging", step=10, story="point")
    settings = lab.drag("posteriors", (0.7, 0.5), (0.4, 0.5)).settings
    assert (settings[POINT], settings[BIAS]) == (0.4, 0.7)


@pytest.mark.parametrize(
    ("view", "chosen"),
    [("convergence", each | {"story": story}) for each in EXTREMES for story in ("errors", "typical", "rare")]
    + [("drift", each) for each in EXTREMES]
    + [
        (
            "merging",
            {"story": story, "flips": flips, "bias": 0.999, "ceiling": 0.01, "a_heads": 0.1, "b_heads": 1000},
        )
        for story in ("merge", "cut-off", "point")
        for flips in (1, 3000)
    ],
)
def test_extreme_settings_keep_their_curves_in_sight(qapp, view, chosen):
    result = compute(view, **chosen)
    drawing = Drawing(view, result, DARK, (1000, 540), {})
    for step in (0, result.steps):
        drawing.move_to(step)
        for plot in drawing.figure.plots:
            frame, series = plot.frame, plot.back.series + plot.revealed.series + plot.front.series
            assert not series or any(frame.shows(frame.px(each.x), frame.py(each.y)).any() for each in series)


@pytest.mark.parametrize("story", ["errors", "typical", "rare"])
def test_a_result_is_drawn_before_its_simulation_arrives(qapp, story):
    with Workers() as workers:
        first = next(STUDY.run(STUDY.settings({"story": story, "paths": 100_000}), workers))
    drawing = Drawing("convergence", first, DARK, (1000, 540), {})
    drawing.move_to(20)
    image = QImage(1000, 540, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        drawing.figure.paint(painter)
    main = drawing.figure.plots[0]
    assert main.back.series
    assert not main.revealed.series
