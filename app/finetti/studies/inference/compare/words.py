"""How a comparison's numbers read, in its sentences and its figure."""

import math
from itertools import takewhile
from operator import eq

import numpy as np

from finetti.core.wording import exponential, number
from finetti.maths.arrays import Floats
from finetti.studies.inference.words import interval_text, interval_texts

# A Bayes factor between this and its reciprocal says little.
WEAK = math.log(3)
_GRADES = ((math.log(100), "very strong"), (math.log(10), "strong"), (WEAK, "moderate"), (0, "weak"))
# Losses are right to about 1e-9 of the larger one.
_LEAST_LOSS = 1e-5
_LONGEST_NAME = 24
_MOST_DECIMALS = 6


def median_text(interval: Floats) -> str:
    return interval_texts(*map(float, interval))[1]


def ends_text(interval: Floats) -> str:
    return interval_text(float(interval[0]), float(interval[2]))


def grade(log_factor: float) -> str:
    return next(name for least, name in _GRADES if abs(log_factor) >= least)


def odds_text(log_factor: float) -> str:
    return f"{exponential(abs(log_factor), 2)} to 1"


def factor_text(log_factor: float) -> str:
    if exponential(abs(log_factor), 2) == "1":
        return "about even"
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
