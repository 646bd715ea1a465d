"""How long an exchangeable sequence can begin with a given law on n draws.

The law extends to N draws when it is a mixture of urns of N balls, and for ever when it is a mixture of coins. Each
is a linear programme with n + 1 rows, solved by the simplex method.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import binom

from finetti.maths.arrays import Floats

# A law counts as inside if some law that is inside exceeds none of its probabilities by more than this.
TOLERANCE = 1e-9
# Past here, the step from N to N + 1 moves a boundary by less than the tolerance.
LONGEST_SOUGHT = 10_000

# Neighbouring urns have nearly the same law, so a basis can be far too ill-conditioned for floats.
_DIGITS = 90
_SMALLEST_PIVOT = Decimal("1e-45")
_PRICE_ROUNDING = Decimal("1e-14")

Decimals = NDArray[Any]
# Given a price for each count, finds the source whose law is cheapest: its fraction of red, and that law.
Cheapest = Callable[[Decimals], tuple[float, Decimals]]


@dataclass(frozen=True, eq=False)
class Mixture:
    """A mixture of urns or of coins, each known by its fraction of red."""

    fractions: Floats
    weights: Floats


@dataclass(frozen=True, eq=False)
class Extension:
    # Infinite for a mixture of coins, and LONGEST_SOUGHT for any other law that reaches so far.
    length: float
    # One mixture that gives the law: of urns of `length` balls, or of coins.
    mixture: Mixture
    # False while the search may yet find a longer one.
    settled: bool

    @property
    def is_longest(self) -> bool:
        return self.settled and self.length != LONGEST_SOUGHT


def extensions(counts: Sequence[float]) -> Iterator[Extension]:
    """The longest found so far, after each trial of the search. `counts` lists P(k reds) for k = 0 … n."""
    draws = len(counts) - 1
    if coins := as_coins(counts):
        yield Extension(math.inf, coins, settled=True)
        return
    length, too_long = draws, LONGEST_SOUGHT + 1
    mixture = Mixture(np.flatnonzero(counts) / draws, np.array([p for p in counts if p]))
    while too_long - length > 1:
        balls = min(4 * length, (length + too_long) // 2)
        if urns := as_urns(counts, balls):
            length, mixture = balls, urns
        else:
            too_long = balls
        yield Extension(length, mixture, settled=too_long - length == 1)


def as_urns(counts: Sequence[float], balls: int) -> Mixture | None:
    """The law as a mixture of urns of this many balls, drawn without replacement, if it is one."""
    draws = len(counts) - 1
    laws = urn_laws(draws, balls)
    ways = Decimal(math.comb(balls, draws))

    def cheapest(prices: Decimals) -> tuple[float, Decimals]:
        red = int(np.einsum("k,kj->j", prices.astype(float), laws).argmin())
        law = [math.comb(red, k) * math.comb(balls - red, draws - k) / ways for k in range(draws + 1)]
        return red / balls, np.array(law)

    return _fill(counts, cheapest)


def as_coins(counts: Sequence[float]) -> Mixture | None:
    """The law as a mixture of IID draws, if it is one."""
    draws = len(counts) - 1

    def cheapest(prices: Decimals) -> tuple[float, Decimals]:
        # The price is a Bernstein polynomial in θ, so its slope is a plain polynomial in the odds θ/(1 − θ).
        slope = np.diff(prices).astype(float) * binom(draws - 1, np.arange(draws))
        odds = np.abs(np.roots(slope[::-1]))
        chances = np.concatenate(([0, 1], odds / (1 + odds)))
        chance = float(chances[(prices.astype(float) @ coin_laws(draws, chances)).argmin()])
        red, black = _powers(Decimal(chance), draws), _powers(1 - Decimal(chance), draws)
        return chance, np.array([math.comb(draws, k) * red[k] * black[draws - k] for k in range(draws + 1)])

    return _fill(counts, cheapest)


def urn_laws(draws: int, balls: int) -> Floats:
    """Entry (k, j) is C(j, k) C(N − j, n − k) / C(N, n): the chance of k reds from the urn with j red balls."""
    reds = np.arange(balls + 1.0)
    ways = np.ones((draws + 1, balls + 1))
    for k in range(draws):
        ways[k + 1] = ways[k] * np.maximum(reds - k, 0) / (k + 1)
    return ways * ways[::-1, ::-1] / float(math.comb(balls, draws))


def coin_laws(draws: int, chances: Floats) -> Floats:
    """Entry (k, j) is C(n, k) θⱼ^k (1 − θⱼ)^(n − k)."""
    reds = np.arange(draws + 1)[:, None]
    return np.asarray(binom(draws, reds) * chances**reds * (1 - chances) ** (draws - reds))


def _powers(base: Decimal, highest: int) -> list[Decimal]:
    return [Decimal(1), *(base**power for power in range(1, highest + 1))]


def _fill(counts: Sequence[float], cheapest: Cheapest) -> Mixture | None:
    """Fit as much weight of the sources' laws under counts + TOLERANCE as will go. A weight of 1 is a mixture."""
    rows = len(counts)
    with localcontext(prec=_DIGITS):
        # The inverse of the basis, with the basic weights as a last column. The basis starts as the slacks.
        tableau = np.array([[Decimal(int(row == column)) for column in range(rows + 1)] for row in range(rows)])
        tableau[:, -1] = [Decimal(p) + Decimal(TOLERANCE) for p in counts]
        fractions = np.full(rows, np.nan)
        while True:
            sources = ~np.isnan(fractions)
            totals = tableau[sources].sum(axis=0, initial=Decimal(0))
            prices, filled = totals[:-1], totals[-1]
            if filled >= 1:
                return _mixture(fractions[sources], (tableau[sources, -1] / filled).astype(float))
            if prices.min() < -_SMALLEST_PIVOT:
                fraction, column = math.nan, tableau[:, prices.argmin()].copy()
            else:
                fraction, law = cheapest(prices)
                # By duality, no more than filled / (the least price) will ever go.
                if filled < prices @ law * (1 + _PRICE_ROUNDING):
                    return None
                column = tableau[:, :-1] @ law
            fractions[_pivot(tableau, column)] = fraction


def _pivot(tableau: Decimals, column: Decimals) -> int:
    """Bring `column` into the basis, and return the row that it takes."""
    limiting = np.flatnonzero(column > _SMALLEST_PIVOT)
    row = int(limiting[(tableau[limiting, -1] / column[limiting]).argmin()])
    scaled = tableau[row] / column[row]
    tableau -= np.outer(column, scaled)
    tableau[row] = scaled
    return row


def _mixture(fractions: Floats, weights: Floats) -> Mixture:
    order = np.argsort(fractions)
    return Mixture(fractions[order], weights[order])
