import re
from statistics import mean

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest

from finetti.gui.theme import LIGHT
from finetti.gui.views.view import Drawing
from helpers import compute


def setting(lab, name):
    return lab.document.scene.settings().to_json()[name]


def tile(lab, place):
    """Each tile sits above its date in the plot of belief."""
    tiles = lab.plot("tiles").rect
    return float(lab.plot("path").frame.px(place)) - tiles.left(), tiles.height() / 2


def test_dragging_a_tile_changes_the_path_but_not_the_joint_probability(lab):
    before = lab.open("shuffle", tiles=6)
    after = lab.drag("tiles", tile(lab, 4), tile(lab, 2), tile(lab, 0))
    assert setting(lab, "order") == "4,0,1,2,3,5"
    assert after.table()["belief"][0] != before.table()["belief"][0]
    assert after.values()["log_joint"] == pytest.approx(before.values()["log_joint"])
    lab.document.undo()
    assert setting(lab, "order") == "0,1,2,3,4,5"


def test_tiles_stay_above_their_dates_when_the_path_is_zoomed(qapp):
    result = compute("shuffle", process="trend")
    figure = Drawing("shuffle", result, LIGHT, (1000, 520), {"path": (0.5, 1, 0, 1)}).figure
    tiles, _, path, _ = figure.plots
    (handle,) = tiles.handles
    seventh, tenth = path.frame.px([7, 10]) - tiles.rect.left()
    handle.press(seventh, 0)
    handle.drag(tenth, 0)
    assert handle.release(tenth, 0).changes["order"] == "0,1,2,3,4,5,6,8,9,10,7,11"


def test_a_tile_dragged_in_a_played_shuffle_makes_that_order_the_users(lab):
    shown = lab.open("shuffle", 3, tiles=6).order_at(3)
    result = lab.drag("tiles", tile(lab, 0), tile(lab, 1))
    assert result.order_at(0) == (shown[1], shown[0], *shown[2:])
    assert lab.pane.clock.step == 0


def test_tiles_are_moved_shuffled_sorted_and_restored_by_keys(lab):
    lab.open("shuffle", process="trend", tiles=5)
    for key in ("Up", "Shift+Right", "Shift+Right"):
        lab.press(key)
    assert setting(lab, "order") == "0,2,3,1,4"
    assert lab.sentence.startswith("Not exchangeable")
    lab.press("S")
    assert setting(lab, "order") not in ("0,2,3,1,4", "0,1,2,3,4")
    draws = lab.press("O").table()["draw"].tolist()
    assert draws == sorted(draws)
    lab.press("D")
    assert setting(lab, "order") == "0,1,2,3,4"


def test_dragging_the_first_draw_moves_the_forecast_only_under_once(lab):
    before = lab.open("pairs").forecast
    assert lab.drag("joint", (0.25, 0.5), (0.8, 0.5)).forecast != pytest.approx(before)
    assert setting(lab, "w0") == pytest.approx(0.8, abs=0.011)
    before = lab.press("M").forecast
    assert lab.press("Down").forecast == pytest.approx(before)
    assert setting(lab, "w0") < 0.79


def test_switching_nature_keeps_the_law_of_one_draw(lab):
    once = lab.open("pairs", prior=0.2)
    afresh = lab.press("M")
    assert not afresh.difference.any()
    assert afresh.marginal == pytest.approx(once.marginal)
    lab.open("pairs", nature="mix", mix=0.9)
    assert lab.press("M").nature.dependence == pytest.approx(0.09)


def test_a_draw_stops_at_the_end_of_its_axis(lab):
    lab.open("pairs", f="poisson(500)", g="poisson(900)")
    low, high = lab.plot("joint").frame.x_range
    lab.drag("joint", (700, 700), (high + 50, 700))
    assert high - 5 < setting(lab, "w0") < high
    lab.drag("joint", (700, 700), (low - 50, 700))
    assert low < setting(lab, "w0") < low + 5


def test_a_discrete_draw_moves_in_whole_numbers(lab):
    lab.open("pairs", story="covariance", f="poisson(3)", g="poisson(7)", cut=4)
    QTest.keyClick(lab.panel.controls["cut"].row.slider, Qt.Key.Key_Right)
    lab.settle()
    assert setting(lab, "cut") == 5
    lab.drag("scatter", (5.5, 12), (2.6, 12))
    assert setting(lab, "cut") == 2


def test_mu_is_built_in_its_editor(lab):
    lab.open("mixing", mixing="flat", story="posterior")
    editor = lab.panel.controls["mixing"]
    editor.adders["point"].click()
    lab.enter(editor.parts[1].rows[0].field, "0,25")
    lab.enter(editor.parts[0].rows[1].field, "3")
    assert setting(lab, "mixing") == "0.75*beta(3,1)+0.25*point(0.2)"
    lab.enter(editor.parts[1].rows[1].field, "2")
    assert "from 0 to 1" in lab.panel.message.text()
    lab.drag("before", (0.2, 0.1), (0.6, 0.1))
    editor.parts[0].remove.click()
    assert setting(lab, "mixing") == "1*point(0.6)"


def test_the_count_of_reds_is_dragged_and_keyed(lab):
    lab.open("mixing", mixing="flat", story="posterior")
    assert lab.drag("forecast", (7, 0.5), (2, 0.5)).next_red == pytest.approx(3 / 12)
    assert lab.press("Up").next_red == pytest.approx(4 / 12)


def test_a_finite_law_is_dragged_keyed_and_typed(lab):
    lab.open("finite", 0)
    assert lab.drag("triangle", (0.5, 0.6), (0.5, 1.05)).extension.length == 2
    lab.press("Down")
    assert setting(lab, "counts") == "0.01, 0.98, 0.01"
    lab.drag("law", (1, 0.9), (1, 0.5))
    assert lab.result.counts == pytest.approx([0.25, 0.5, 0.25], abs=0.011)
    field = lab.panel.controls["counts"].field
    assert lab.enter(field, "0.1,0.4,0.4,0.1").extension.length == 16
    assert lab.enter(field, "0.5,0.6,0.2").extension.length == 16
    assert "sum to 1.3" in lab.panel.message.text()


AWKWARD_PAIRS = [
    ("beta(9999,1)", "beta(1,1)"),
    ("beta(0.01,0.01)", "beta(0.02,0.01)"),
    ("beta(1e5,0.01)", "beta(1e5,0.01)"),
    ("normal(1e9,1000)", "normal(0,1e-6)"),
    ("gamma(0.01,1e9)", "gamma(1e5,1e-9)"),
    ("bernoulli(1e-9)", "bernoulli(0.999999999)"),
    ("poisson(0.001)", "poisson(1e5)"),
]
AWKWARD = [
    *(
        ("pairs", {"f": f, "g": g, "story": story, "pairs": 100})
        for f, g in AWKWARD_PAIRS
        for story in ("joint", "covariance", "long-runs")
    ),
    *(("shuffle", {"process": "once", "f": f, "g": g}) for f, g in AWKWARD_PAIRS),
    ("shuffle", {"red": 1, "black": 1, "add": -1}),
    ("shuffle", {"process": "trend", "tiles": 60}),
    *(
        ("mixing", {"mixing": mixing, "story": story, "seen": seen, "sequences": 10})
        for mixing in ("0.5*point(0)+0.5*point(1)", "0*flat+1*point(0.5)", "beta(0.01,1e5)", "beta(0.01,0.01)")
        for story, seen in (("limits", 10), ("posterior", 0), ("posterior", 10**9))
    ),
    *(("finite", {"counts": counts}) for counts in ("1,0,0", "0.24999,0.50002,0.24999", "0,0,0,0,0,1,0,0,0,0,0")),
]


@pytest.mark.parametrize(("view", "chosen"), AWKWARD, ids=str)
def test_awkward_settings_draw_and_read_cleanly(qapp, view, chosen):
    result = compute(view, **chosen)
    drawing, image = Drawing(view, result, LIGHT, (1000, 520), {}), QImage(1000, 520, QImage.Format.Format_RGB32)
    for step in {0, result.steps}:
        drawing.move_to(step)
        with QPainter(image) as painter:
            drawing.figure.paint(painter)
        readouts = [
            plot.readout(*map(mean, (plot.frame.x_range, plot.frame.y_range)))
            for plot in drawing.figure.plots
            if plot.readout
        ]
        assert not re.search(r"\bnan\b|undefined", " ".join([result.sentence(step), *readouts]))
        assert len(result.sentence(step)) <= 220


def test_no_axis_of_a_coins_chances_is_numbered_past_one(lab):
    lab.open("pairs", f="bernoulli(0.99)", g="bernoulli(0.01)")
    for name in ("mean", "forecast"):
        axis = lab.plot(name).y
        assert all(0 <= value <= 1 for value, _ in axis.ticks(axis.low, axis.high, 20))
