"""The chance of a number of reds, worked out as a student would on paper."""

import math
from dataclasses import dataclass

from scipy import special

from finetti.core.wording import exponential, probability
from finetti.maths.urns.urn import Urn

_MAX_FACTORS = 4


@dataclass(frozen=True)
class WorkingLine:
    sign: str
    amount: str
    meaning: str
    colour: str = ""


def chance_text(urn: Urn, draws: int, reds: int, chance: float) -> str:
    """A chance too small for a float is still not 0."""
    if chance > 1e-300 or reds not in urn.possible_reds(draws):
        return probability(chance)
    return exponential(_log_orders(draws, reds) + urn.log_string_probability(draws, reds))


def working_lines(urn: Urn, draws: int, reds: int, chance: float) -> list[WorkingLine]:
    log_orders = _log_orders(draws, reds)
    orders = f"{math.comb(draws, reds):,}" if log_orders < 20 else exponential(log_orders)
    return [
        WorkingLine("", orders, "orders, all equally likely" if 0 < reds < draws else "order"),
        WorkingLine("×", _product(urn.red, urn.add, reds), "red balls, at each red draw", "R"),
        WorkingLine("×", _product(urn.black, urn.add, draws - reds), "black balls, at each black draw"),
        WorkingLine("÷", _product(urn.balls, urn.add, draws), "all the balls, at each draw"),
        WorkingLine("=", chance_text(urn, draws, reds, chance), "with no parameter"),
    ]


def _log_orders(draws: int, reds: int) -> float:
    return -math.log(draws + 1) - float(special.betaln(reds + 1, draws - reds + 1))


def _product(start: int, add: int, terms: int) -> str:
    """A product that reaches 0, because the colour has run out, stops there."""
    terms = min(terms, start + 1) if add < 0 else terms
    if terms <= (_MAX_FACTORS if start + add * terms < 10_000 else 2):
        return " · ".join(f"{start + add * term:,}" for term in range(terms)) or "1"
    second = f"{start + add:,} · " if start < 10_000 else ""
    return f"{start:,} · {second}… · {start + add * (terms - 1):,}" + ("" if add else f"  ({terms:,} times)")
