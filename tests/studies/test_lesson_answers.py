"""Every problem in the lessons, against a closed form that sees only the settings which its wording states."""

from dataclasses import replace
from fractions import Fraction
from math import log, prod, sqrt
from types import SimpleNamespace

import pytest
from scipy import stats

from finetti.core.errors import BadInput
from finetti.core.parameters import Choice, Number
from finetti.document.marking import answer_in, mark
from finetti.document.notes import questions_in, read_notes
from finetti.document.questions import check_question, question_scene, stated_names, with_question_picture
from finetti.document.scene import Lecture, Scene
from finetti.files.scene_file import read_lecture, write_lecture
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.stories import NO_STORY, WORDS, Name
from helpers import compute
from lesson_steps import PROBLEMS, STEPS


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


def two_draws(s, add):
    balls = s.red + s.black
    return [s.red / balls, add * s.red * s.black / balls**2 / (balls + add)]


def moments(s):
    _, one, two = (Fraction(str(each)) for each in s.counts)
    p = one / 2 + two
    return p, (two - p**2) / (p * (1 - p))


def longest(s):
    p, rho = moments(s)
    fits = (n for n in range(2, 1000) if n * p * (1 - p) * (1 + (n - 1) * rho) >= (n * p % 1) * (1 - n * p % 1))
    return [max(fits)]


def errors_after_one_draw(s):
    overlap = sum(f * g / h for f, g, h in flips(s))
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
    "Wald’s test": (lambda s: [(1 - s.alpha) / s.beta], {"alpha": 0.005, "beta": 0.2}),
    "Covariance when nature picks once": (covariance_of(lambda s, law: law.mean()), BETAS | {"cut": 0.3}),
    "Any function of the draws": (covariance_of(lambda s, law: law.sf(s.cut)), BETAS | {"cut": 0.6}),
    "What the first draw foretells": (after_first_draw, BETAS | {"w0": 0.4}),
    "The two-ball urn, and larger ones": (lambda s: two_draws(s, -1), {"red": 3, "black": 50}),
    "Exchangeable, but is it a mixture?": (lambda s: [float(moments(s)[1])], {"counts": "0.5,0.3,0.2"}),
    "How far can it go on?": (longest, {"counts": "0.45,0.5,0.05"}),
    "The error after one draw": (lambda s: [(1 - s.prior) * sum(f * g / h for f, g, h in flips(s))], COINS),
    "Two errors, one curve": (errors_after_one_draw, COINS),
    "The typical rate": (typical_rates, WAITS),
    "Where the prior comes in": (median_log_odds, {"f": "normal(0.5,1)", "g": "normal(2,1)", "prior": 0.8}),
    "The rate of the mean error": (chernoff, WAITS),
    "Drift in one step": (
        lambda s: [sum(f * f / h for f, _, h in flips(s)), sum(f * g / h for f, g, h in flips(s))],
        COINS,
    ),
    "The probability of a string": (string_probability, URN | {"depth": 5, "string": "BRRRB"}),
    "Alike, but are they independent?": (lambda s: two_draws(s, s.add), URN),
    "Looking backward": (lambda s: [(s.red + s.add) / (s.red + s.black + s.add)], URN),
    "The urn and the Bayesian": (
        lambda s: [stats.beta(*shapes(s, s.reds, s.seen)).mean()] * 2,
        URN | {"seen": 4, "reds": 1},
    ),
    "Several draws ahead": (
        lambda s: [stats.betabinom(s.ahead, *shapes(s, s.reds, s.seen)).pmf(s.next_reds)],
        URN | {"seen": 4, "reds": 1, "ahead": 6, "next_reds": 5},
    ),
    "Does the spread ever go?": (
        lambda s: [sqrt(stats.betabinom(s.draws, *shapes(s)).var()) / s.draws],
        URN | {"draws": 9},
    ),
}
QUESTIONS = {title: (STEPS[title], [key for _, key in questions_in(STEPS[title].notes)]) for title in PROBLEMS}


# For the settings that are neither choices nor numbers.
OTHER_TEXTS = {
    "mixing": ["point(0.3)"],
    "f": ["beta(4,2)", "poisson(2)"],
    "g": ["beta(2,9)", "normal(3,2)"],
    "string": ["BB", "BRBBR"],
}


def other_values(parameter, settings):
    if isinstance(parameter, Name):
        return ["another name"]
    if parameter is WORDS:
        return [NO_STORY]
    if isinstance(parameter, Choice):
        return list(parameter.options)
    if isinstance(parameter, Number):
        low, high = parameter.span(settings)
        return [parameter.nearest(each, settings) for each in (low, (low + high) / 2, high)]
    return OTHER_TEXTS[parameter.name]


def unstated_changes(scene):
    settings, stated = scene.settings(), stated_names(scene.notes)
    return [
        (each.name, value) for each in settings if each.name not in stated for value in other_values(each, settings)
    ]


def keys_of(scene):
    asked = question_scene(scene)
    check_question(scene, asked)
    result = compute(asked.view, **asked.settings().to_json())
    return [answer_in(result, block.answer_key) for block in read_notes(scene.notes) if block.answer_key]


@pytest.mark.parametrize("changed", [False, True])
@pytest.mark.parametrize("title", QUESTIONS)
def test_a_key_follows_from_the_stated_settings(title, changed):
    (scene, keys), (closed_form, changes) = QUESTIONS[title], CLOSED_FORMS[title]
    names = stated_names(scene.notes) & {each.name for each in scene.settings()}
    assert names == changes.keys()
    scene = scene.with_choices(changes if changed else {})
    stated = SimpleNamespace(**{each.name: scene.settings()[each] for each in scene.settings() if each.name in names})
    for key, answer, expected in zip(keys, keys_of(scene), closed_form(stated), strict=True):
        assert answer == pytest.approx(expected, rel=1e-4 if key.name == "log_odds_q50" else 1e-8)
        assert mark(f"{expected:.3g}", answer) == "right"
        assert mark(f"{expected * 1.1:.3g}", answer) != "right"


@pytest.mark.parametrize("title", QUESTIONS)
def test_no_other_setting_or_view_reaches_the_question(title):
    scene, _ = QUESTIONS[title]
    stated = stated_names(scene.notes)
    edited = [scene.with_choices({name: value}) for name, value in unstated_changes(scene)]
    edited += [replace(scene, view=view) for view in CATALOGUE]
    for each in edited:
        asked = question_scene(each)
        assert asked.view == scene.view
        for parameter in scene.settings():
            # A stated setting may move with another, as reds do with draws, and then the wording moves too.
            moves_along = parameter.name in stated and each.view == scene.view
            if not moves_along or each.settings()[parameter] == scene.settings()[parameter]:
                assert asked.settings()[parameter] == scene.settings()[parameter], parameter.name
        assert with_question_picture(each).settings() == asked.settings()


def test_looking_backward_stays_three_eighths_in_a_saved_file(tmp_path):
    scene = QUESTIONS["Looking backward"][0].with_choices({"reveal": "first-black", "depth": 4})
    write_lecture(tmp_path / "mine.finetti", Lecture((scene,)))
    (reopened,) = read_lecture(tmp_path / "mine.finetti").scenes
    assert keys_of(reopened) == [pytest.approx(3 / 8)]
    assert keys_of(reopened.with_choices({"add": 10})) == [pytest.approx(12 / 17)]


OWN = "Question: With {red} red and 3 black, after 6 reds in 10?\nAnswer: next_red\nHint: Add {add}."


def test_an_own_question_keeps_its_defaults_and_ignores_its_hint():
    scene = Scene("urn-forecast", {"urns": 10}, notes=OWN)
    assert keys_of(scene) == [pytest.approx(8 / 15)]
    # The picture's reds, left at their default, now rise to 10.
    assert keys_of(scene.with_choices({"red": 50, "add": 2})) == [pytest.approx(56 / 63)]


def test_numbers_that_go_against_the_question_get_no_key():
    scene = Scene("urn-forecast", {"red": 20, "black": 20, "add": -1, "reds": 6}, notes=OWN)
    with pytest.raises(BadInput, match="keeps “Reds: 6”"):
        keys_of(scene.with_choices({"red": 5}))
