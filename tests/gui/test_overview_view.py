import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter
from scipy import stats
from scipy.special import expit

from driver import words_on_screen
from finetti.gui.theme import LIGHT
from finetti.gui.views.learning.one_draw import draw_at
from finetti.gui.views.view import Drawing
from finetti.maths.pair import Pair
from finetti.models.families import Beta
from finetti.studies.learning.draw_settings import W_SCALE, W
from finetti.studies.learning.ensemble import FOLLOW
from helpers import compute
from maths.law_cases import name, random_pairs


def bayes(belief, w):
    f, g = belief * stats.beta(1, 1).pdf(w), (1 - belief) * stats.beta(3, 1.2).pdf(w)
    return f / (f + g)


def test_the_followed_path_is_bayes_rule_on_its_draws():
    table = compute("overview", nature="once", prior=0.3, horizon=12, follow=5).table()
    assert table["belief"][0] == pytest.approx(0.3)
    assert table["belief"][1:] == pytest.approx(bayes(table["belief"][:-1], table["w"][1:]), rel=1e-9)


def test_the_field_is_bayes_rule():
    table = compute("field").table()
    assert table["change"] == pytest.approx(bayes(table["belief"], table["w"]) - table["belief"], rel=1e-9)


@pytest.mark.parametrize("scale", ["even", "mass"])
def test_the_shaded_areas_are_the_regions_probabilities(scale):
    one = compute("densities", f="gamma(2,1)", g="gamma(3,2)", w_scale=scale).one
    middle, places = one.zones[1], one.ruler.places
    across = np.linspace(middle.low, middle.high, 2001)
    for density, chance in ((one.density_f, middle.under_f), (one.density_g, middle.under_g)):
        assert np.trapezoid(np.interp(across, places, density), across) == pytest.approx(chance, abs=1e-3)


def test_dragging_asks_what_if_until_the_transport_moves(lab):
    real = lab.open("overview", step=3).update(3)
    lab.drag("densities", (0.5, real.place), (0.5, 0.4), (0.5, 0.25))
    lab.drag("field", (expit(real.before), 0.25), (0.5, 0.25))
    supposed = lab.result.update(3)
    assert (supposed.place, expit(supposed.before)) == pytest.approx((0.25, 0.5), abs=0.006)
    assert expit(supposed.after) == pytest.approx(bayes(expit(supposed.before), supposed.place))
    assert lab.sentence.startswith("What if?")
    assert "would rise from 0.5 to 0.8" in lab.sentence
    lab.press("Right")
    assert not lab.result.supposing
    assert lab.pane.clock.step == 4


def test_the_keys_ask_what_if_too(lab):
    real = lab.open("overview", step=1).update(1)
    lab.press("Up")
    lab.press("Shift+Left")
    supposed = lab.result.update(1)
    assert (supposed.place, expit(supposed.before)) == pytest.approx((real.place + 0.02, 0.45), abs=1e-3)
    assert lab.press("Esc").update(1) == real


def test_clicking_a_path_follows_it(lab):
    beliefs = expit(lab.open("overview", step=50).ensemble.sample.log_odds[:, 9])
    lowest = int(beliefs.argmin())
    assert lab.click("paths", 8, beliefs[lowest]).settings[FOLLOW] == lowest + 1


def test_a_crossing_at_the_very_end_is_labelled_by_its_distance(lab):
    lab.open("ratio", g="beta(3,1.01)")
    assert "\n1 − 3" in words_on_screen(lab)
    assert "×10⁻⁴⁹" in lab.sentence


def test_the_axis_follows_a_spike(lab):
    result = lab.open("densities", f="beta(9999,1)", g="beta(9000,1)", w=0.3)
    low, high = lab.plot("densities").frame.y_range
    assert 0.999 < low < result.settings[W] < high == 1
    assert result.settings[W_SCALE] == "even"
    assert lab.open("densities", f="beta(9999,1)", g="beta(1,1)").settings[W_SCALE] == "mass"


def test_an_infinite_density_is_said_so(lab):
    lab.open("densities", f="beta(0.5,0.5)", g="beta(2,2)")
    assert words_on_screen(lab).count("f → ∞") == 2


@pytest.mark.parametrize("pair", [Pair(Beta(9680, 0.0762), Beta(9680, 0.0762)), *random_pairs(30, seed=3)], ids=name)
def test_any_pair_is_drawn_and_any_place_on_its_axis_can_be_tried(qapp, pair):
    for view, scale in (("ratio", "even"), ("densities", "even"), ("densities", "mass"), ("field", "mass")):
        result = compute(view, f=pair.f, g=pair.g, w_scale=scale)
        image = QImage(600, 400, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            Drawing(view, result, LIGHT, (600, 400), {}).figure.paint(painter)
        assert "undefined" not in result.sentence(0)
        assert np.isfinite([*result.one.log_ratio_range, result.one.tallest_density]).all()
        ruler = result.one.ruler
        for w in (*W.span(result.settings), *(draw_at(ruler, place) for place in np.linspace(*ruler.ends, 5))):
            assert compute(view, f=pair.f, g=pair.g, w_scale=scale, w=w).settings[W] == w


def test_an_axis_of_probabilities_stops_at_one(lab):
    lab.open("densities", f="bernoulli(0.99)", g="bernoulli(0.05)")
    assert lab.plot("densities").x.high == 1
