"""Every string of an urn's first few draws, with exact probabilities, given what is known of one draw."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product

from finetti.maths.urns.urn import Urn


@dataclass(frozen=True)
class Tree:
    """Strings are spelled with R and B. In a pattern, "?" is a draw of either colour."""

    urn: Urn
    depth: int
    # What is known: "?R" says that the second draw was red.
    evidence: str = ""

    @cached_property
    def before(self) -> dict[str, Fraction]:
        """Each string's probability, given only the urn."""
        strings = ("".join(letters) for letters in product("RB", repeat=self.depth))
        return {string: self.urn.string_probability(self.depth, string.count("R")) for string in strings}

    @cached_property
    def given(self) -> dict[str, Fraction]:
        """Each string's probability, given the evidence too."""
        kept = {string: chance * _matches(string, self.evidence) for string, chance in self.before.items()}
        total = sum(kept.values())
        return {string: chance / total for string, chance in kept.items()}

    def chance(self, pattern: str) -> Fraction:
        return sum((chance for string, chance in self.given.items() if _matches(string, pattern)), Fraction(0))

    def red_at(self, index: int) -> Fraction:
        return self.chance("?" * index + "R")

    @property
    def covariance(self) -> Fraction:
        """Of the first two draws, counting red as 1."""
        return self.chance("RR") - self.red_at(0) * self.red_at(1)

    @property
    def correlation(self) -> float | None:
        """None where one of the two draws is certain."""
        variances = math.prod(self.red_at(index) * (1 - self.red_at(index)) for index in (0, 1))
        return float(self.covariance) / math.sqrt(variances) if variances else None

    def branch(self, prefix: str) -> Fraction | None:
        """The chance of the prefix's last draw, given those before it. None where they cannot occur."""
        reached = self.chance(prefix[:-1])
        return self.chance(prefix) / reached if reached else None

    def reorderings(self, string: str) -> list[str]:
        return [other for other in self.before if other.count("R") == string.count("R")]


def _matches(string: str, pattern: str) -> bool:
    return all(wanted in ("?", letter) for letter, wanted in zip(string, pattern, strict=False))
