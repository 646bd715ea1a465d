"""The answer to each of Compare's questions, at one step."""

import math
from dataclasses import dataclass

from finetti.maths.arrays import Floats
from finetti.studies.inference.compare.words import (
    WEAK,
    ends_text,
    factor_text,
    grade,
    loss_text,
    median_text,
    odds_text,
)
from finetti.studies.inference.words import LEAST_CHANCE, chance_text, level_text, mean_wait_text

# From these chances on, a group is said to be probably higher, and to look clearly so.
_PROBABLY, _CLEARLY = 0.75, 0.9
# Losses that differ by less than this share are a toss-up.
_TOSS_UP = 0.05


@dataclass(frozen=True, kw_only=True, eq=False)
class Moment:
    """What is known at one step. Its arrays are as in `Answers`."""

    # As a sentence writes them.
    names: tuple[str, str]
    theta: str
    model: str
    level: float
    has_own_prior: bool
    higher_is_better: bool
    is_rough: bool
    intervals: Floats
    chances: Floats
    difference: Floats
    ratio: Floats
    # Allowing for which way θ is better.
    losses: Floats
    log_bayes_factor: float

    def which_is_higher(self) -> str:
        return f"{self._direction()}{self._for_waits} {self._evidence()}".strip()

    def by_how_much(self) -> str:
        (a, b), (low, _, high) = self.names, self.difference
        level = f"{'roughly ' * self.is_rough}{level_text(self.level)}"
        text = f"For {b}, {self.theta} is about {_signed(self.difference)} for {a} ({level} interval"
        text += f" of the difference: {ends_text(self.difference)})."
        if not math.isnan(self.ratio[1]):
            text += f" That is {median_text(self.ratio)} times as high ({ends_text(self.ratio)})."
        return text + " It could still be either way." * bool(low < 0 < high) + self._for_waits

    def which_to_choose(self) -> str:
        if math.isnan(self.losses[0]):
            return "An expected loss needs a mean, and so at least three measurements in each group."
        best = int(self.losses[1] < self.losses[0])
        least, most = float(self.losses[best]), float(self.losses[1 - best])
        aim = f"If {'higher' if self.higher_is_better else 'lower'} is better"
        meaning = f"A loss is how much of {self.theta} is given up by missing the better group."
        if most - least <= _TOSS_UP * most:
            return f"{aim}, it is a toss-up: either choice has an expected loss of {loss_text(most, 0)}. {meaning}"
        losses = f"{loss_text(least, most)}, against {loss_text(most, least)} for {self.names[1 - best]}"
        return f"{aim}, choose {self.names[best]}: its expected loss is {losses}. {meaning}{self._for_waits}"

    def _direction(self) -> str:
        for_a, equal, for_b = map(float, self.chances)
        # With no data the two are equal but for rounding, and B is the one asked about.
        (other, leader), chance = (self.names, for_b) if for_b >= for_a - 1e-6 else (self.names[::-1], for_a)
        if equal > chance:
            same = f"With probability {chance_text(equal)}, {self.theta} is the same for {other} and {leader}"
            return f"{same}, and with {chance_text(chance)} it is higher for {leader}."
        odds = f"probability {chance_text(chance)}, {self.theta} is higher for {leader} than for {other}"
        odds += f", and with {chance_text(equal)} they are equal" * bool(equal >= LEAST_CHANCE)
        return f"With {odds}." if chance >= _PROBABLY else f"Neither is clearly higher: with {odds}."

    def _evidence(self) -> str:
        log_factor, (for_a, equal, for_b) = self.log_bayes_factor, self.chances
        if math.isnan(log_factor) or abs(log_factor) < 0.005:
            return ""
        factor = f"Bayes factor {odds_text(log_factor)}"
        if abs(log_factor) < WEAK:
            said = f"the evidence on whether they differ at all is weak (Bayes factor {factor_text(log_factor)})"
        else:
            finding = "that they differ" if log_factor > 0 else "of little or no difference"
            said = f"there is {grade(log_factor)} evidence {finding} ({factor})"
        looks_clear = max(for_a, for_b) >= (_PROBABLY if log_factor <= -WEAK else _CLEARLY)
        if looks_clear and log_factor < WEAK and equal < LEAST_CHANCE:
            reason = "the probability assumes some difference and asks which way; the factor asks if there is one."
            return f"Yet {said}: {reason}"
        doubts_difference = log_factor >= WEAK and max(for_a, for_b) < _CLEARLY
        doubts_equality = log_factor <= -WEAK and LEAST_CHANCE <= equal < 1 - _PROBABLY
        if doubts_difference or doubts_equality or (looks_clear and log_factor < WEAK):
            own = "its own priors" + ", not yours" * self.has_own_prior + ", and one σ" * (self.model == "normal")
            return f"Yet {said}: the factor uses {own}."
        return f"{said[0].upper()}{said[1:]}."

    @property
    def _for_waits(self) -> str:
        if self.model != "exponential":
            return ""
        a, b = (f"{mean_wait_text(rates)} for {name}" for rates, name in zip(self.intervals, self.names, strict=True))
        return f" The mean wait is {a}, and {b}."


def _signed(difference: Floats) -> str:
    size = median_text(difference).removeprefix("−")
    return "the same as" if not size.strip("0.") else f"{size} {'higher' if difference[1] > 0 else 'lower'} than"
