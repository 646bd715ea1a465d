import math

import pytest

from finetti.core.errors import BadInput
from helpers import compute


@pytest.mark.parametrize(
    ("f", "g", "w", "ratio", "words"),
    [
        ("beta(1,5)", "beta(1,2)", 0, 2.5, "The draw 0 is 2.5 times as likely under f"),
        ("beta(1,5)", "beta(3,1.2)", 0, math.inf, "In the limit at 0, a draw is infinitely more likely under f"),
        ("beta(1,5)", "beta(3,1.2)", 1, 0, "In the limit at 1, a draw is infinitely more likely under g"),
        ("beta(2,1)", "beta(8,1)", 1, 1 / 4, "The draw 1 is 4 times as likely under g"),
        ("beta(50,50)", "beta(50,51)", 0, 1 / 2, "In the limit at 0, a draw is twice as likely under g"),
        ("gamma(0.5,4)", "gamma(0.5,1)", 0, 2, "In the limit at 0, a draw is twice as likely under f"),
        ("gamma(1,3)", "gamma(1,1)", 0, 3, "The draw 0 is 3 times as likely under f"),
        ("poisson(50)", "poisson(51)", 0, math.e, "The draw 0 is 2.7 times as likely under f"),
    ],
)
def test_an_end_of_the_support_has_its_ratio_or_the_limit(f, g, w, ratio, words):
    field = compute("field", f=f, g=g, w=w, prior=0.5)
    assert math.exp(field.values()["log_ratio_at_w"]) == pytest.approx(ratio)
    assert field.values()["belief_after"] == pytest.approx(1 - 1 / (1 + ratio))
    for result in (field, compute("ratio", f=f, g=g, w=w), compute("overview", f=f, g=g, what_if_w=w, horizon=1)):
        assert words in result.sentence(0)


def test_the_density_at_an_end_is_read_off():
    tried = compute("densities", f="beta(1,5)", w=0).tried()
    assert (tried.density_f, tried.density_g) == pytest.approx((5, 0))


@pytest.mark.parametrize("w", [-0.001, 1.001])
def test_a_draw_outside_the_support_is_refused(w):
    with pytest.raises(BadInput, match="from 0 to 1"):
        compute("ratio", w=w)


@pytest.mark.parametrize(
    ("chosen", "words"),
    [
        # A draw takes belief to 3/4 or 1/4, and the true law makes its own side three times as likely.
        ({"f": "bernoulli(0.75)", "g": "bernoulli(0.25)"}, "0.5 to 0.625 if f is true, and to 0.375 if g is"),
        ({"f": "normal(0,1)", "g": "normal(1e-6,1)"}, "to just above that if f is true, and to just below that if g"),
        ({"f": "normal(0,1)", "g": "normal(100,1)"}, "to almost 1 if f is true, and to almost 0 if g is"),
    ],
)
def test_drift_says_where_belief_goes(chosen, words):
    assert words in compute("drift", **chosen).sentence(0)


@pytest.mark.parametrize("shape", [0.01, 0.05, 0.2, 0.5])
def test_beside_a_pole_the_first_draw_tried_is_a_plain_one(shape):
    for f, g in ((f"gamma({shape},1)", "gamma(20,1)"), (f"beta({shape},2)", "beta(5,5)"), (f"beta(2,{shape})",) * 2):
        w = compute("field", f=f, g=g).settings.to_json()["w"]
        assert w >= 1e-4
        assert f.startswith("gamma") or w <= 1 - 1e-4
