"""Every question in the lessons, against a closed form, with the lesson's numbers and with a student's own."""

from fractions import Fraction
from math import log, prod, sqrt
from types import SimpleNamespace

import pytest
from scipy import integrate, stats

from finetti.document.marking import answer_in, mark
from finetti.document.notes import read_notes
from finetti.files.lessons import LESSONS
from finetti.files.scene_file import read_lecture
from helpers import compute

QUESTIONS = {
    scene.title: (scene, sources)
    for path in LESSONS.values()
    for scene in read_lecture(path).scenes
    if (sources := [block.source for block in read_notes(scene.notes) if block.source])
}


def betas(s):
    return stats.beta(*s.f.parameters), stats.beta(*s.g.parameters)


def flips(s):
    """The chance of each side under f, under g and in the forecast."""
    (p,), (q,) = s.f.parameters, s.g.parameters
    return [(f, g, s.prior * f + (1 - s.prior) * g) for f, g in ((p, q), (1 - p, 1 - q))]


def covariance_of(mean_of):
    return lambda s: [s.prior * (1 - s.prior) * (mean_of(s, betas(s)[0]) - mean_of(s, betas(s)[1])) ** 2]


def after_first_draw(s):
    f, g = betas(s)
    belief = 1 / (1 + (1 - s.prior) * g.pdf(s.w0) / (s.prior * f.pdf(s.w0)))
    return [belief, belief * f.mean() + (1 - belief) * g.mean()]


def two_draws(s):
    balls = s.red + s.black
    return [s.red / balls, s.add * s.red * s.black / balls**2 / (balls + s.add)]


def moments(s):
    _, one, two = (Fraction(str(each)) for each in s.counts)
    p = one / 2 + two
    return p, (two - p**2) / (p * (1 - p))


def longest(s):
    p, rho = moments(s)
    fits = (n for n in range(2, 1000) if n * p * (1 - p) * (1 + (n - 1) * rho) >= (n * p % 1) * (1 - n * p % 1))
    return [max(fits)]


def errors_after_one_draw(s):
    f, g = betas(s)
    overlap, _ = integrate.quad(lambda w: 1 / (s.prior / g.pdf(w) + (1 - s.prior) / f.pdf(w)), 0, 1, epsabs=1e-11)
    return [s.prior * overlap, s.prior * (1 - s.prior) * overlap]


def typical_rates(s):
    ratio = s.f.parameters[1] / s.g.parameters[1]
    return [log(ratio) + 1 / ratio - 1, -log(ratio) + ratio - 1]


def chernoff(s):
    a, b = s.f.parameters[1], s.g.parameters[1]
    least = 1 / log(a / b) - b / (a - b)
    return [least, -log(a**least * b ** (1 - least) / (least * a + (1 - least) * b))]


def median_log_odds(s):
    (mean_f, sd), (mean_g, _) = s.f.parameters, s.g.parameters
    return [log(s.prior / (1 - s.prior)) + 10 * ((mean_f - mean_g) / sd) ** 2 / 2]


def string_probability(s):
    def rising(start, terms):
        return prod(start + j * s.add for j in range(terms))

    reds, blacks = s.string.count("R"), s.string.count("B")
    return [rising(s.red, reds) * rising(s.black, blacks) / rising(s.red + s.black, reds + blacks)]


def shapes(s, reds=0, seen=0):
    return s.red / s.add + reds, s.black / s.add + seen - reds


BETAS = {"f": "beta(2,5)", "g": "beta(3,1)", "prior": 0.2}
COINS = {"f": "bernoulli(0.1)", "g": "bernoulli(0.35)", "prior": 0.6}
WAITS = {"f": "gamma(1,5)", "g": "gamma(1,2)"}
URN = {"red": 4, "black": 7, "add": 3}
# By the scene's title: its answers from the settings, and other settings to try.
CLOSED_FORMS = {
    "Wald’s test": (lambda s: [(1 - s.alpha) / s.beta], {"alpha": 0.005}),
    "Covariance when nature picks once": (covariance_of(lambda s, law: law.mean()), BETAS),
    "Any function of the draws": (covariance_of(lambda s, law: law.sf(s.cut)), BETAS | {"cut": 0.6}),
    "What the first draw foretells": (after_first_draw, BETAS | {"w0": 0.4}),
    "The two-ball urn": (two_draws, {"red": 3, "black": 50}),
    "Exchangeable, and no mixture": (lambda s: [float(moments(s)[1])], {"counts": "0.5,0.3,0.2"}),
    "How far can it go on?": (longest, {"counts": "0.45,0.5,0.05"}),
    "The error after one draw": (lambda s: [(1 - s.prior) * sum(f * g / h for f, g, h in flips(s))], COINS),
    "Two errors, one curve": (errors_after_one_draw, BETAS),
    "The typical rate": (typical_rates, WAITS),
    "Where the prior comes in": (median_log_odds, {"f": "normal(0.5,1)", "prior": 0.8}),
    "The rate of the mean error": (chernoff, WAITS),
    "Drift in one step": (
        lambda s: [sum(f * f / h for f, _, h in flips(s)), sum(f * g / h for f, g, h in flips(s))],
        COINS,
    ),
    "The probability of a string": (string_probability, URN | {"string": "BRRR"}),
    "Alike, but not independent": (two_draws, URN),
    "Looking backward": (lambda s: [(s.red + s.add) / (s.red + s.black + s.add)], URN),
    "The urn and the Bayesian": (lambda s: [stats.beta(*shapes(s, s.reds, s.seen)).mean()] * 2, URN | {"reds": 1}),
    "Several draws ahead": (
        lambda s: [stats.betabinom(s.ahead, *shapes(s, s.reds, s.seen)).pmf(s.next_reds)],
        URN | {"ahead": 6},
    ),
    "The spread that never goes": (lambda s: [sqrt(stats.betabinom(s.draws, *shapes(s)).var()) / s.draws], URN),
}


@pytest.mark.parametrize("changed", [False, True])
@pytest.mark.parametrize("title", QUESTIONS)
def test_answer(title, changed):
    (scene, sources), (closed_form, changes) = QUESTIONS[title], CLOSED_FORMS[title]
    result = compute(scene.view, **{**scene.chosen, **(changes if changed else {})})
    settings = SimpleNamespace(**{each.name: result.settings[each] for each in result.settings})
    for source, expected in zip(sources, closed_form(settings), strict=True):
        answer = answer_in(result, source)
        assert answer == pytest.approx(expected, rel=1e-4 if source.name == "log_odds_q50" else 1e-8)
        assert mark(f"{expected:.3g}", answer) == "right"
        assert mark(f"{expected * 1.1:.3g}", answer) != "right"
