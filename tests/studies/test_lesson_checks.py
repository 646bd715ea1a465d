"""The questions that check understanding in the lessons, against sums worked here from their wording."""

from fractions import Fraction
from itertools import pairwise
from math import prod

import numpy as np
import pytest
from scipy import stats

from finetti.document.answer_keys import letters
from finetti.document.marking import answer_in, answer_text, reply_to
from finetti.document.mistakes import mistakes_in
from finetti.document.notes import questions_in
from lesson_steps import CHECKS, PROBLEMS, STEPS, eight_schools, result_of

FAIR, LOADED = {"H": 0.5, "T": 0.5}, {"H": 0.75, "T": 0.25}


def the_true_one(choices):
    (true,) = (choice for choice, holds in choices.items() if holds)
    return true


def nearest(value, choices):
    return min(choices, key=lambda choice: abs(choices[choice] - value))


def compared(first, second, less, same, more):
    return same if first == pytest.approx(second) else less if first < second else more


def chance_of(flips):
    return (prod(FAIR[flip] for flip in flips) + prod(LOADED[flip] for flip in flips)) / 2


def belief_in_fair(flips):
    return prod(FAIR[flip] for flip in flips) / 2 / chance_of(flips)


def weather(days):
    return prod(0.8 if today == tomorrow else 0.2 for today, tomorrow in pairwise(days)) / 2


def urn(string, red, black):
    chance, balls = Fraction(1), {"R": red, "B": black}
    for colour in string:
        chance *= Fraction(balls[colour], sum(balls.values()))
        balls[colour] += 1
    return float(chance)


def settling(red, black):
    """The chance that an urn ends in each tenth of the way from no reds to all."""
    return stats.betabinom(999, red, black).pmf(range(1000)).reshape(10, 100).sum(axis=1)


def pull_from_three_quarters(draws):
    return 0.75 - stats.beta(5 + 0.75 * draws, 5 + 0.25 * draws).mean()


def mean_belief_after_a_flip(belief):
    forecast = {flip: belief * FAIR[flip] + (1 - belief) * LOADED[flip] for flip in "HT"}
    return sum(forecast[flip] * (belief * FAIR[flip] / forecast[flip]) for flip in "HT")


GAINS = eight_schools().gains
# By the step's title: a number, or the words of the right choice.
ANSWERS = {
    "A fair coin, or a loaded one?": compared(FAIR["T"], LOADED["T"], "The loaded one", "Neither", "The fair one"),
    "How strong is a clue?": FAIR["H"] / LOADED["H"],
    "Bayes’s rule": belief_in_fair("T"),
    "Where you start matters": nearest(160 / (160 + 392), {"About 95%": 0.95, "About 80%": 0.8, "About 30%": 0.3}),
    "The truth comes out": the_true_one({"They saw many heads, by luck": belief_in_fair("H" * 8) < 0.05}),
    "A coin that you know": compared(FAIR["H"] ** 2 / FAIR["H"], 1 / 2, "Less than", "Exactly 1/2", "More than"),
    "An unknown coin links the flips": chance_of("HH") / chance_of("H"),
    "Does the order matter?": compared(belief_in_fair("HHT"), belief_in_fair("THH"), "Tail", "Neither", "Head"),
    "When the order does matter": compared(weather("WWDD"), weather("WDWD"), "Wet, dry", "They are", "Wet, wet"),
    "Pólya’s urn": urn("RR", 2, 3) / urn("R", 2, 3),
    "Is the urn exchangeable?": urn("BR", 2, 3),
    "Where urns settle": the_true_one({"In many different places": settling(2, 3).max() < 0.2}),
    "The theorem at work": chance_of("HH"),
    "Which prior?": the_true_one({"No": stats.beta(1 + 8, 1 + 2).mean() != stats.beta(9 + 8, 9 + 2).mean()}),
    "An unknown θ": compared(stats.beta(201, 401).std(), stats.beta(21, 41).std(), "Grow narrower", "", "Grow wider"),
    "What comes next?": compared(
        stats.binom(60, 1 / 3).std(), stats.betabinom(60, 21, 41).std(), "One that allows", "Neither", "One that takes"
    ),
    "Draws that are numbers": (1 / 4 * 3) / (1 / 4 * 3 + 3 / 4),
    "Drift and the martingale": compared(mean_belief_after_a_flip(0.9), 0.9, "Less than", "Exactly", "More than"),
    "An urn that remembers": urn("RRR", 1, 1) / urn("RR", 1, 1),
    "The same balls in another order": urn("BRR", 1, 1),
    "Where does an urn settle?": the_true_one({"Evenly": np.allclose(settling(1, 1), 0.1)}),
    "Guessing one urn’s θ": (3 + 1) / (3 + 2),
    "Many groups, a θ for each": the_true_one({"No": pytest.approx(1 / 3, abs=0.01) == 0.7**3}),
    "Pooling": compared(
        pull_from_three_quarters(3), pull_from_three_quarters(45), "The one with 45", "Both", "The one with 3 "
    ),
    "The eight schools": eight_schools().raw[0] - 2 * eight_schools().errors[0],
    "All the same, or unrelated?": the_true_one(
        {
            "The one with the largest gain": eight_schools().weights.argmax() == eight_schools().raw.argmax(),
            "The one with the smallest": eight_schools().weights.argmax() == eight_schools().errors.argmin(),
        }
    ),
    "Let the data set the spread": nearest(GAINS[:, 0].mean(), {f"About {gain}": gain for gain in (8, 11, 22, 28)}),
    "Which school is best?": nearest(
        np.mean(GAINS.argmax(axis=1) == 0), {f"About {k} in {n}": k / n for k, n in ((9, 10), (1, 2), (1, 4), (1, 8))}
    ),
}


@pytest.mark.parametrize("title", CHECKS)
def test_a_check_has_the_right_key(title):
    ((question, key),) = questions_in(STEPS[title].notes)
    if key.kind == "choice":
        lettered = zip(letters(len(question.choices)), question.choices, strict=True)
        assert [letter for letter, choice in lettered if choice.startswith(ANSWERS[title])] == [key.text]
    else:
        assert answer_in(result_of(STEPS[title]), key) == pytest.approx(ANSWERS[title])


@pytest.mark.parametrize("title", CHECKS + PROBLEMS)
def test_each_likely_wrong_answer_gets_its_own_reply(title):
    step = STEPS[title]
    result = result_of(step)
    assert mistakes_in(step, result) == []
    for question, key in questions_in(step.notes):
        answers = [answer_in(result, reply.to) for reply in question.replies]
        assert answers
        assert set(letters(len(question.choices))) <= {key.text, *answers}
        for answer, reply in zip(answers, question.replies, strict=True):
            assert reply_to(answer_text(answer), question, result) == reply
