"""How a comparison's numbers read, in its sentences and its figure."""

import math
from itertools import takewhile
from operator import eq

import numpy as np

from finetti.core.wording import exponential, number, percent, probability
from finetti.maths.arrays import Floats
from finetti.studies.inference.words import to_width

# A Bayes factor between this and its reciprocal says little.
WEAK = math.log(3)
_GRADES = ((math.log(100), "very strong"), (math.log(10), "strong"), (WEAK, "moderate"), (0, "weak"))
LEAST_CHANCE = 1e-4
# Losses are right to about 1e-9 of the larger one.
_LEAST_LOSS = 1e-5
_LONGEST_NAME = 24
# A width of 0.008 gets the decimals of 0.01, and one of 0.007 gets one more.
_DIGIT_EARLY = 1.3
_MOST_DECIMALS = 6


def chance_text(chance: float) -> str:
    """Never rounded to certainty: 34%, 98.8%, over 99.99%."""
    if chance > 1 - LEAST_CHANCE:
        return f"over {percent(1 - LEAST_CHANCE, 4)}"
    if chance < LEAST_CHANCE:
        return f"under {percent(LEAST_CHANCE)}"
    lesser = min(chance, 1 - chance)
    return f"{100 * chance:.{0 if lesser >= 0.095 else 1 if lesser >= 0.00095 else 2}f}%"


def level_text(level: float) -> str:
    return percent(level, 6)


def median_text(interval: Floats) -> str:
    return _texts(interval)[1]


def ends_text(interval: Floats) -> str:
    low, _, high = _texts(interval)
    return f"{low} to {high}"


def _texts(interval: Floats) -> list[str]:
    """To the one decimal place that the width deserves, or to two digits each where the ends are of unlike sizes."""
    values = [float(each) for each in interval]
    width = values[2] - values[0]
    if not 0 < width < math.inf:
        return [number(value, 6) for value in values]
    if 0 <= 10 * values[0] < values[2]:
        return [probability(value, 2) if value < 1 else number(float(f"{value:.2g}"), 2) for value in values]
    decimals = 1 - math.floor(math.log10(_DIGIT_EARLY * width))
    rounded = [round(value, decimals) + 0.0 for value in values]
    # A chance that is nearly 1 must not read as certain.
    if 0 <= decimals <= _MOST_DECIMALS and not (values[2] < 1 == rounded[2] and width < 0.1):
        return [f"{value:,.{decimals}f}".replace("-", "−") for value in rounded]
    return [to_width(value, width) if shown else "0" for value, shown in zip(values, rounded, strict=True)]


def grade(log_factor: float) -> str:
    return next(name for least, name in _GRADES if abs(log_factor) >= least)


def odds_text(log_factor: float) -> str:
    return f"{exponential(abs(log_factor), 2)} to 1"


def factor_text(log_factor: float) -> str:
    return f"{odds_text(log_factor)} {'for' if log_factor >= 0 else 'against'}"


def loss_text(loss: float, other: float) -> str:
    if not loss > _LEAST_LOSS * other:
        return "next to nothing"
    # Beside 0.019, 0.00009 is easier to weigh than 9×10⁻⁵.
    is_small = 10.0**-_MOST_DECIMALS <= loss < 1
    return np.format_float_positional(loss, 2, fractional=False, trim="-") if is_small else number(loss, 2)


def short_names(a: str, b: str) -> tuple[str, str]:
    """Names that fit in a label, and still differ. Long ones lose the words that both begin with."""
    words_a, words_b = a.split(), b.split()
    shared = 0
    if max(len(a), len(b)) > _LONGEST_NAME:
        shared = len(list(takewhile(bool, map(eq, words_a[:-1], words_b[:-1]))))
    short_a, short_b = (_shortened("…" * bool(shared) + " ".join(words[shared:])) for words in (words_a, words_b))
    return (short_a, short_b) if short_a != short_b else (f"{short_a} (A)", f"{short_b} (B)")


def _shortened(name: str) -> str:
    if len(name) <= _LONGEST_NAME:
        return name
    start = name[:_LONGEST_NAME]
    return (start.rpartition(" ")[0] if " " in start[_LONGEST_NAME // 2 :] else start[:-1]) + "…"
